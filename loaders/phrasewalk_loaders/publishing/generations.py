"""Publish a graph: write a new generation, verify it, activate it, and delete the old one."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from phrasewalk.errors import GraphError
from phrasewalk.graph.database import Database
from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk_loaders.counting.stage import GraphStatistics
from phrasewalk_loaders.disk import check_server_disk_space
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.publishing.importer import import_generation
from phrasewalk_loaders.publishing.lease import Lease
from phrasewalk_loaders.publishing.plan import GraphPlan
from phrasewalk_loaders.publishing.writer import BoltWriter
from phrasewalk_loaders.sources.store import SourceStore
from phrasewalk_loaders.workspace import Workspace

_INDEX_NAMES = "phrase_id", "phrase_name", "feature_id"
_INDEX_POLL_SECONDS = 0.2
# Disk usage in Neo4j, including transaction logs.
_BYTES_PER_NODE = 900
_BYTES_PER_EDGE = 200


class Generation(NamedTuple):
    number: int
    statistics: GraphStatistics


def write_generation(
    lease: Lease,
    workspace: Workspace,
    statistics: GraphStatistics,
    vocabularies: Mapping[str, Vocabulary],
    patterns: Sequence[dict[str, Any]],
    temporary_directory: Path,
    progress: Progress,
) -> Generation:
    """Write and verify a new generation. Readers do not see it until it is activated."""
    check_server_disk_space(
        statistics.node_count * _BYTES_PER_NODE + statistics.edge_count * _BYTES_PER_EDGE
    )
    database = lease.database
    number: int = lease.write("publish/begin_generation")["generation"]
    counts_before = database.write("publish/count_elements")[0].data()
    if import_generation(lease, number, workspace, statistics, temporary_directory, progress):
        counts_before = dict.fromkeys(counts_before, 0)
    elif statistics.languages:
        BoltWriter(lease, number, workspace, statistics, temporary_directory).write(progress)
    word_rows = [{"lang": lang, "words": list(each.words)} for lang, each in vocabularies.items()]
    database.write("publish/create_learned_words", rows=word_rows, generation=number)
    database.write("publish/create_patterns", patterns=patterns, generation=number)
    with progress.track_stage("Indexing", 1, "steps"):
        _build_indexes(database)
    lease.renew()
    _verify_counts(database, counts_before, statistics)
    return Generation(number, statistics)


def activate_generation(
    lease: Lease,
    generation: Generation | None,
    plan: GraphPlan,
    store: SourceStore,
    progress: Progress,
) -> dict[str, Any]:
    """Make `generation` live, delete what it replaces, and return the new graph state.

    If `generation` is None, the live one stays, and only its Source nodes are replaced.
    """
    number = generation.number if generation else lease.state.get("generation", 0)
    state: dict[str, Any] = {"demo": plan.is_demo}
    if generation:
        state |= asdict(generation.statistics) | asdict(plan.pruning)
        state["fingerprint"] = plan.fingerprint
    source_nodes = [
        {
            "name": name,
            "pairs": content.pair_count,
            "langs": content.langs,
            "fingerprint": content.fingerprint,
        }
        for name, content in plan.sources.items()
    ]
    lease.write("publish/activate_generation", generation=number, state=state, sources=source_nodes)
    if generation and number > 1:
        delete_stale_generations(lease, number, number, progress)
    else:
        lease.database.write("publish/clear_untidy_flag", token=lease.token)
    store.write_references(lease.state["uuid"], plan.file_fingerprints)
    store.delete_unreferenced_files()
    return lease.state | state


def delete_stale_generations(
    lease: Lease, live_generation: int, last_generation: int, progress: Progress
) -> None:
    """Delete the generations up to `last_generation`, except `live_generation`."""
    with progress.track_stage("Deleting the old graph", 2, "steps") as advance:
        for statement in "publish/delete_generations", "publish/delete_features":
            lease.database.write(statement, live=live_generation, last=last_generation)
            advance(1)
    lease.database.write("publish/clear_untidy_flag", token=lease.token)


def _build_indexes(database: Database) -> None:
    # On a first load, building the indexes last is faster than updating them on each write.
    for name in _INDEX_NAMES:
        database.write(f"publish/create_{name}_index")
    while pending_indexes := [
        row for row in database.write("publish/list_indexes") if row["state"] != "ONLINE"
    ]:
        for index in pending_indexes:
            if index["state"] == "FAILED":
                raise GraphError(
                    f"Neo4j could not build the index {index['name']}, so the graph is unchanged."
                    " See its log for the cause, drop that index, and load again."
                )
        time.sleep(_INDEX_POLL_SECONDS)


def _verify_counts(
    database: Database, counts_before: dict[str, int], statistics: GraphStatistics
) -> None:
    [counts_after] = database.write("publish/count_elements")
    expected = asdict(statistics) | {"phrases": sum(statistics.phrase_counts)}
    for name, count in counts_after.data().items():
        if (added_count := count - counts_before[name]) != expected[name]:
            raise GraphError(
                f"Neo4j gained {added_count:,} {name.replace('_', ' ')} instead of"
                f" {expected[name]:,}, so the old graph stays live. Load again, with nothing else"
                " writing to Phrasewalk's nodes."
            )
