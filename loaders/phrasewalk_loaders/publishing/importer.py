"""Write a first large graph with Neo4j's offline importer, which is much faster than Bolt.

The importer creates a new store, so it is used only on a local server without user data.
"""

import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from neo4j.exceptions import DriverError
from numpy.typing import NDArray

from phrasewalk.io.cypher import read_statement
from phrasewalk.local_neo4j import control
from phrasewalk.local_neo4j.instance import Instance
from phrasewalk.local_neo4j.offline_import import import_store
from phrasewalk.settings import get_configured_address, get_home_directory
from phrasewalk_loaders.counting.stage import GraphStatistics
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.publishing import rows
from phrasewalk_loaders.publishing.lease import Lease
from phrasewalk_loaders.workspace import Workspace

# Below this, restarting the server would take longer than the importer saves.
MIN_IMPORT_EDGES = 500_000

_NEO4J_TYPES = {
    pa.string(): "string",
    pa.large_binary(): "byte[]",
    pa.int64(): "long",
    pa.float64(): "double",
    pa.bool_(): "boolean",
}
_ID_HEADERS = {"n": ":ID", "a": ":START_ID", "b": ":END_ID"}
_IMPORT_OPTIONS = (
    "--id-type=actual",
    "--legacy-style-quoting=false",
    "--normalize-types=false",
    "--bad-tolerance=0",
    "--max-off-heap-memory=1G",
)
_BYTE_DECIMALS = np.array([f"{n};" for n in np.arange(256, dtype=np.uint8).view(np.int8)], "S8")


@numba.njit(cache=True, nogil=True)
def _format_byte_arrays(
    data: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    decimals: NDArray[np.uint8],
    decimal_lengths: NDArray[np.int64],
) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    text, ends = np.empty(5 * len(data) + 5, np.uint8), np.zeros(len(offsets), np.int64)
    position = 0
    for row in range(len(offsets) - 1):
        for byte in data[offsets[row] : offsets[row + 1]]:
            for k in range(5):
                text[position + k] = decimals[byte, k]
            position += decimal_lengths[byte]
        position -= offsets[row + 1] > offsets[row]
        ends[row + 1] = position
    return ends, text[:position]


def _format_column(column: pa.Array) -> pa.Array:
    """Format byte strings for the importer, as signed decimals separated by semicolons."""
    if column.type != pa.large_binary():
        return column
    validity, offsets, data = column.buffers()
    buffers = _format_byte_arrays(
        np.frombuffer(data, np.uint8),
        np.frombuffer(offsets, np.int64, len(column) + 1),
        _BYTE_DECIMALS.view(np.uint8).reshape(256, -1),
        np.char.str_len(_BYTE_DECIMALS),
    )
    return pa.Array.from_buffers(
        pa.large_string(), len(column), [validity, *map(pa.py_buffer, buffers)]
    )


def _write_csv(path: Path, batches: Iterable[pa.RecordBatch]) -> bool:
    """Write batches under the importer's typed header. Return whether there were any."""
    with path.open("wb") as file:
        for batch in batches:
            headers = [
                _ID_HEADERS.get(field.name) or f"{field.name}:{_NEO4J_TYPES[field.type]}"
                for field in batch.schema
            ]
            if not file.tell():
                file.write(f"{','.join(headers)}\n".encode())
            text = pa.record_batch([_format_column(column) for column in batch.columns], headers)
            pyarrow.csv.write_csv(text, file, pyarrow.csv.WriteOptions(include_header=False))
        return file.tell() > 0


def _generate_import_files(
    workspace: Workspace,
    statistics: GraphStatistics,
    generation: int,
    retained_state: dict[str, Any],
) -> Iterable[tuple[str, str, Iterable[pa.RecordBatch]]]:
    def add_generation(batch: pa.RecordBatch, node_range: range) -> pa.RecordBatch:
        columns = dict(zip(batch.schema.names, batch.columns, strict=True))
        columns["id"] = pc.add(batch["id"], generation)
        columns["generation"] = pa.repeat(generation, len(batch))
        return pa.record_batch({"n": np.arange(node_range.start, node_range.stop)} | columns)

    for label, read_nodes, node_ranges in rows.plan_node_batches(statistics):
        batches = (
            add_generation(read_nodes(workspace, node_range), node_range)
            for node_range in node_ranges
        )
        yield "nodes", label, batches
    state_node = {"n": statistics.node_count}
    yield "nodes", "Phrasewalk", [pa.RecordBatch.from_pylist([state_node | retained_state])]
    for table in rows.RELATIONSHIP_COLUMNS:
        yield "relationships", table.upper(), rows.read_relationship_batches(workspace, table)


def import_generation(
    lease: Lease,
    generation: int,
    workspace: Workspace,
    statistics: GraphStatistics,
    temporary_directory: Path,
    progress: Progress,
) -> bool:
    """Replace the local store with one that contains only `generation`. Return False, and change
    nothing, if the server is external or has user data, or if the graph is small."""
    database = lease.database
    if get_configured_address() or statistics.edge_count < MIN_IMPORT_EDGES:
        return False
    if not (records := database.write("publish/lock_if_replaceable", token=lease.token)):
        return False

    # Use a unique directory, since the importer of a killed load may still be running.
    directory = Path(tempfile.mkdtemp(dir=temporary_directory))
    arguments = list(_IMPORT_OPTIONS)
    with progress.track_stage("Writing import files", 5, "files") as advance:
        for option, label, batches in _generate_import_files(
            workspace, statistics, generation, records[0]["retained_state"]
        ):
            if _write_csv(directory / f"{label}.csv", batches):
                arguments.append(f"--{option}={label}=./{label}.csv")
            advance(1)
    with progress.track_stage("Writing the store", 1, "steps"):
        data_directory = import_store(directory, arguments)
        replaced = _replace_store(lease, data_directory)
    shutil.rmtree(directory)
    return replaced


def _replace_store(lease: Lease, data_directory: Path) -> bool:
    database, instance = lease.database, Instance(get_home_directory())
    # The open transaction blocks other writes from this final check until the server stops.
    with (
        database.translate_errors(),
        database.driver.session(database=database.address.database) as session,
    ):
        transaction = session.begin_transaction()
        statement = read_statement("publish/lock_if_replaceable")
        if not transaction.run(statement, token=lease.token).single():
            return False
        control.replace_store(instance, data_directory)
        with suppress(DriverError):
            transaction.close()
    database.reconnect(instance.get_address())
    database.write("publish/create_key_constraint")
    database.read("publish/warm_page_cache")
    return True
