"""The graph's tables as batches of nodes and relationships, with their stored properties."""

from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phrasewalk.graph.layout import EDGE, FEATURE, HEAD_EDGES, FeatureKind
from phrasewalk.lang.tokenizer import join_words
from phrasewalk_loaders.counting.packing import pack_records
from phrasewalk_loaders.counting.stage import GraphStatistics
from phrasewalk_loaders.workspace import Workspace

type NodeReader = Callable[[Workspace, range], pa.RecordBatch]

BATCH_SIZE = 10_000
# A batch of ALIGNS edges connects only two of these node partitions.
NODE_PARTITION_COUNT = 4

# Neo4j Browser shows a probability on its edge, so it is rounded. The packed copies are not.
_ROUNDED_COLUMN = "round({0}, 3 - floor(log10({0}))::INT) AS {0}"
RELATIONSHIP_COLUMNS = {
    "aligns": ", ".join(["a, b, count", *map(_ROUNDED_COLUMN.format, ["forward", "backward"])]),
    "has_feature": "a, b",
}


def _select_range(workspace: Workspace, table: str, column: str, node_range: range) -> pa.Table:
    condition = f"{column} >= {node_range.start} AND {column} < {node_range.stop}"
    return workspace.sql(f"SELECT * FROM {table} WHERE {condition}").to_arrow_table()


def _convert_to_records(rows: pa.Table, dtype: np.dtype[np.void]) -> NDArray[np.void]:
    records = np.empty(len(rows), dtype)
    for name in dtype.names or ():
        records[name] = rows[name].to_numpy()
    return records


def _join_tokens(texts: pa.ChunkedArray, langs: pa.ChunkedArray) -> list[str]:
    pairs = zip(texts.to_pylist(), langs.to_pylist(), strict=True)
    return [join_words(text.split(" "), lang) for text, lang in pairs]


def _build_batch(columns: dict[str, Any]) -> pa.RecordBatch:
    [batch] = pa.table(columns).combine_chunks().to_batches()
    return batch


def _read_phrase_nodes(workspace: Workspace, node_range: range) -> pa.RecordBatch:
    def pack_by_phrase(records: NDArray[np.void], phrase_numbers: NDArray[np.int32]) -> pa.Array:
        return pack_records(
            records, np.bincount(phrase_numbers - node_range.start, minlength=len(node_range))
        )

    phrases = _select_range(workspace, "phrases", "n", node_range)
    edge_rows = _select_range(workspace, "packed_edges", "n", node_range)
    edges, phrase_numbers = _convert_to_records(edge_rows, EDGE), edge_rows["n"].to_numpy()
    edge_ranks = np.arange(len(phrase_numbers)) - np.searchsorted(phrase_numbers, phrase_numbers)
    is_head = edge_ranks < HEAD_EDGES
    feature_links = _select_range(workspace, "has_feature", "a", node_range)
    contexts = _select_range(workspace, "contexts", "n", node_range)
    context_indexes = pc.index_in(phrases["n"], contexts["n"].combine_chunks())
    return _build_batch(
        {
            "id": phrases["id"],
            "edges": pack_by_phrase(edges[is_head], phrase_numbers[is_head]),
            "name": _join_tokens(phrases["spelling"], phrases["lang"]),
            "lang": phrases["lang"],
            "count": phrases["count"],
            "features": pack_by_phrase(
                _convert_to_records(feature_links, FEATURE), feature_links["a"].to_numpy()
            ),
            "more_edges": pack_by_phrase(edges[~is_head], phrase_numbers[~is_head]),
            "contexts": contexts["contexts"].cast(pa.large_binary()).take(context_indexes),
        }
    )


def _read_feature_nodes(workspace: Workspace, node_range: range) -> pa.RecordBatch:
    features = _select_range(workspace, "features", "n", node_range)
    return _build_batch(
        {
            "id": features["id"],
            "name": _join_tokens(features["name"], features["lang"]),
            "lang": features["lang"],
            "kind": pa.array([kind.name.lower() for kind in FeatureKind]).take(features["kind"]),
        }
    )


def plan_node_batches(statistics: GraphStatistics) -> Iterator[tuple[str, NodeReader, list[range]]]:
    """Yield each label, with the function that reads a range of its nodes, and the ranges."""
    phrase_count = sum(statistics.phrase_counts)
    for label, read_nodes, node_range in (
        ("Phrase", _read_phrase_nodes, range(phrase_count)),
        ("Feature", _read_feature_nodes, range(phrase_count, statistics.node_count)),
    ):
        batches = [node_range[i : i + BATCH_SIZE] for i in range(0, len(node_range), BATCH_SIZE)]
        yield label, read_nodes, batches


def partition_relationships(table: str, statistics: GraphStatistics) -> list[list[str]]:
    """Divide relationships into rounds of partitions, each an SQL condition. The partitions of a
    round share no node, so they can be written concurrently without lock contention."""
    if table == "has_feature":
        # A feature belongs to one language, whose phrases are numbered together.
        ranges = pairwise(accumulate(statistics.phrase_counts, initial=0))
        largest_first = sorted(ranges, key=lambda bounds: bounds[0] - bounds[1])
        return [[f"a >= {start} AND a < {stop}" for start, stop in largest_first]]
    if statistics.pairs < NODE_PARTITION_COUNT * BATCH_SIZE:
        return [["true"]]
    return [
        [
            f"xor(a, b) % {NODE_PARTITION_COUNT} = {round_index}"
            f" AND a % {NODE_PARTITION_COUNT} IN ({low}, {low ^ round_index})"
            for low in range(NODE_PARTITION_COUNT)
            if low <= low ^ round_index
        ]
        for round_index in range(NODE_PARTITION_COUNT)
    ]


def read_relationship_batches(
    workspace: Workspace, table: str, condition: str = "true"
) -> Iterator[pa.RecordBatch]:
    query = f"SELECT {RELATIONSHIP_COLUMNS[table]} FROM {table} WHERE {condition} ORDER BY a, b"
    yield from workspace.sql(query).to_arrow_reader(BATCH_SIZE)
