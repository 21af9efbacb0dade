"""Check free disk space before a stage, and report disk and memory errors."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from phrasewalk.errors import PhrasewalkError
from phrasewalk.local_neo4j.instance import Instance
from phrasewalk.settings import get_configured_address, get_home_directory

_RESERVED_BYTES = 100_000_000


def check_disk_space(directory: Path, required_bytes: float, operation: str) -> None:
    free_bytes = shutil.disk_usage(directory).free
    if free_bytes < required_bytes + _RESERVED_BYTES:
        raise PhrasewalkError(
            f"{operation} needs about {(required_bytes + _RESERVED_BYTES) / 1e9:.1f} GB in"
            f" {directory}, and {free_bytes / 1e9:.1f} GB is free. Free some space, or move"
            " PHRASEWALK_HOME."
        )


def check_server_disk_space(required_bytes: float) -> None:
    """Check the local server's disk, since Neo4j stops responding when it is full."""
    if get_configured_address() is None:
        check_disk_space(
            Instance(get_home_directory()).directory, required_bytes, "Writing the graph"
        )


@contextmanager
def translate_resource_errors(directory: Path) -> Iterator[None]:
    """Convert I/O and out-of-memory errors to a one-line `PhrasewalkError`."""
    try:
        yield
    except (OSError, duckdb.IOException) as error:
        cause = " ".join(str(error).split())
        raise PhrasewalkError(
            f"I/O error in {directory}: {cause}. The graph is intact. Check the directory's free"
            " space and permissions, and load again."
        ) from error
    except duckdb.OutOfMemoryException as error:
        raise PhrasewalkError(
            f"Counting ran out of memory, or of disk space in {directory}. The graph is intact."
            " Load again with more --memory or free space; the alignment is reused."
        ) from error
