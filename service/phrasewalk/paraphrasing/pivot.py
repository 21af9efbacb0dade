"""Pivoting (Bannard and Callison-Burch, ACL 2005): P(e2|e1) is the sum of P(f|e1) P(e2|f).

`follow_pivots` takes the step from f to e2 for every method.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasewalk.graph.layout import EDGE, MAX_EDGES
from phrasewalk.graph.packed import unpack_rows
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.options import ParaphraseOptions
from phrasewalk.paraphrasing.baselines import SCORE_DIGITS, ScoredPhrase


class PivotPaths(NamedTuple):
    """Paths from pivots to phrases of one language. Each field has one entry for each path."""

    pivot_indexes: np.ndarray
    target_ids: np.ndarray
    # P(target | pivot), among the pivot's edges into the target's language.
    forward: np.ndarray
    # P(pivot | target).
    backward: np.ndarray
    counts: np.ndarray


def select_return_edges(
    rows: Mapping[int, bytes], pivot_ids: Sequence[int], language_index: int
) -> tuple[np.ndarray, NDArray[np.void]]:
    """Return the pivots' edges into one language, preceded by each edge's index in `pivot_ids`."""
    edges, sizes = unpack_rows(rows, pivot_ids, EDGE)
    selected = np.flatnonzero(edges["lang"] == language_index)
    return np.repeat(np.arange(len(sizes)), sizes)[selected], edges[selected]


def follow_pivots(
    rows: Mapping[int, bytes], pivot_ids: Sequence[int], language_index: int
) -> PivotPaths:
    """Return every path from `pivot_ids` into one language. `rows` has their packed edges."""
    indexes, edges = select_return_edges(rows, pivot_ids, language_index)
    # Edges into other languages take no share, so the number of languages does not matter.
    forward = edges["forward"] / np.bincount(indexes, edges["forward"])[indexes]
    return PivotPaths(indexes, edges["id"], forward, edges["backward"], edges["count"])


def score_by_pivoting(
    snapshot: Snapshot, query_ids: Sequence[int], options: ParaphraseOptions
) -> list[list[ScoredPhrase]]:
    """Return the `options.k` most probable paraphrases of each phrase, with ties."""
    language_index = snapshot.state.get_language_index(options.lang)
    query_rows = snapshot.fetch_all_edges(query_ids)
    limit = options.edges or MAX_EDGES
    outgoing = [np.frombuffer(query_rows.get(i, b""), EDGE)[:limit] for i in query_ids]
    outgoing = [edges[edges["lang"] != language_index] for edges in outgoing]
    pivot_rows = snapshot.fetch_all_edges(i for edges in outgoing for i in edges["id"].tolist())
    top_scores = []
    for query_id, edges in zip(query_ids, outgoing, strict=True):
        paths = follow_pivots(pivot_rows, edges["id"].tolist(), language_index)
        ids, groups = np.unique(paths.target_ids, return_inverse=True)
        sums = np.bincount(groups, edges["forward"][paths.pivot_indexes] * paths.forward)
        ids, scores = ids[ids != query_id], np.minimum(sums[ids != query_id], 1).round(SCORE_DIGITS)
        # Ties with the kth score stay, because their texts decide the order.
        is_top = scores >= np.sort(scores)[-options.k :].min(initial=1)
        top_scores.append(dict(zip(ids[is_top].tolist(), scores[is_top].tolist(), strict=True)))
    phrases = snapshot.fetch_phrases(i for scores_by_id in top_scores for i in scores_by_id)
    return [
        [ScoredPhrase(i, phrases[i].name, score) for i, score in scores_by_id.items()]
        for scores_by_id in top_scores
    ]
