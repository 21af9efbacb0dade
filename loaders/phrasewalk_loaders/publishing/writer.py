"""Write one generation's nodes and relationships over Bolt."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import neo4j
import numpy as np

from phrasewalk.errors import GraphError
from phrasewalk_loaders.counting.stage import GraphStatistics
from phrasewalk_loaders.disk import check_server_disk_space
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.publishing import rows
from phrasewalk_loaders.publishing.lease import Lease
from phrasewalk_loaders.workspace import Workspace

THREAD_COUNT = 3


class BoltWriter:
    def __init__(
        self,
        lease: Lease,
        generation: int,
        workspace: Workspace,
        statistics: GraphStatistics,
        temporary_directory: Path,
    ) -> None:
        self._lease, self._generation = lease, generation
        self._workspace, self._statistics = workspace, statistics
        # Looking up a node by its element id is much faster than an index seek. Neo4j reuses
        # the element ids of deleted nodes, so each batch checks the lease and its size.
        self._element_ids = np.memmap(
            temporary_directory / "element_ids", "S64", "w+", shape=statistics.node_count
        )
        self._cancelled = threading.Event()

    def write(self, progress: Progress) -> None:
        statistics, node_count = self._statistics, len(self._element_ids)
        with progress.track_stage("Writing nodes", node_count, "nodes") as advance:
            self._run_in_parallel(
                partial(self._write_nodes, label, read_nodes, node_range, advance)
                for label, read_nodes, node_ranges in rows.plan_node_batches(statistics)
                for node_range in node_ranges
            )
        for table, edge_count in (
            ("aligns", statistics.pairs),
            ("has_feature", statistics.feature_links),
        ):
            with progress.track_stage(f"Writing {table.upper()}", edge_count, "edges") as advance:
                for conditions in rows.partition_relationships(table, statistics):
                    self._run_in_parallel(
                        partial(self._write_relationships, table, condition, advance)
                        for condition in conditions
                    )

    def _run_in_parallel(self, jobs: Iterable[Callable[[], None]]) -> None:
        with ThreadPoolExecutor(THREAD_COUNT) as pool:
            try:
                list(pool.map(lambda job: job(), jobs))
            except BaseException:
                self._cancelled.set()
                raise

    def _write_nodes(
        self,
        label: str,
        read_nodes: rows.NodeReader,
        node_range: range,
        advance: Callable[[int], object],
    ) -> None:
        with self._workspace.cursor() as cursor:
            columns = read_nodes(cursor, node_range).to_pydict()
        name = f"{label.lower()}s"
        [record] = self._send_batch(name, name, columns)
        element_ids = record["element_ids"]
        if found_ids := record.get("ids"):
            # The lookup of an already committed batch returns its nodes in storage order.
            element_id_by_id = dict(zip(found_ids, element_ids, strict=True))
            element_ids = [element_id_by_id.get(node_id, "") for node_id in columns["id"]]
        self._element_ids[node_range.start : node_range.stop] = element_ids
        advance(len(node_range))

    def _write_relationships(
        self, table: str, condition: str, advance: Callable[[int], object]
    ) -> None:
        with self._workspace.cursor() as cursor:
            for batch in rows.read_relationship_batches(cursor, table, condition):
                if self._cancelled.is_set():
                    return
                columns: dict[str, Any] = {
                    name: batch[name].to_numpy().tolist() for name in batch.schema.names[2:]
                }
                for endpoint in "ab":
                    element_ids = self._element_ids[batch[endpoint].to_numpy()].tolist()
                    columns[endpoint] = list(map(bytes.decode, element_ids))
                [record] = self._send_batch(table, "relationships", columns)
                self._check_relationship_count(record["relationship_count"], len(batch))
                advance(len(batch))

    def _check_relationship_count(self, count: int, expected_count: int) -> None:
        if count != expected_count:
            # The usual cause is a loader that acquired the lease and deleted this generation.
            self._lease.renew()
            raise GraphError(
                f"Neo4j found the nodes of only {count:,} of {expected_count:,} new relationships,"
                " so the old graph stays live. Load again, with nothing else writing to"
                " Phrasewalk's nodes."
            )

    def _send_batch(
        self, name: str, lookup_name: str, columns: dict[str, Any]
    ) -> list[neo4j.Record]:
        # Another process may also be filling the disk.
        check_server_disk_space(0)
        # Neo4j also locks the relationships adjacent to a new one, so partitions can still
        # deadlock. That error is transient, so the batch is retried.
        return self._lease.database.write_once(
            f"publish/create_{name}",
            f"publish/find_written_{lookup_name}",
            generation=self._generation,
            token=self._lease.token,
            **columns,
        )
