"""The DuckDB database in which a load counts. It spills to disk beyond its memory limit."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

type Workspace = duckdb.DuckDBPyConnection


@contextmanager
def open_workspace(
    parent_directory: Path, memory_gb: float, max_threads: int
) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(dir=parent_directory) as spill_directory:
        config: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": f"{memory_gb:.2f}GB",
            "threads": max(1, min(max_threads, int(memory_gb * 4))),
            "temp_directory": spill_directory,
            "preserve_insertion_order": True,
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=config) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection
