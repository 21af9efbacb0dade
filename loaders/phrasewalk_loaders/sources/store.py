"""The loader/ directory of PHRASEWALK_HOME.

Each file is named by the fingerprint of its inputs and written atomically, so a load can reuse the
completed outputs of an interrupted one.
"""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import pyarrow as pa
import pyarrow.parquet as pq

from phrasewalk.errors import GraphError
from phrasewalk_loaders.sources.tables import SourceContent

HOME_FORMAT = 1


class SourceStore:
    def __init__(self, home: Path) -> None:
        self.root = home / "loader"
        self.table_directory = self.root / "tables"
        self.source_directory = self.root / "sources"
        self.shard_directory = self.root / "shards"
        self.reference_directory = self.root / "graphs"
        self.temporary_directory = self.root / "scratch"

    @contextmanager
    def open(self) -> Iterator[None]:
        """Lock the store for one load."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.root / "lock", blocking=False).acquire()
        except filelock.Timeout:
            raise GraphError(
                f"Another load is running in {self.root.parent}. Try again when it has finished."
            ) from None
        with lock:
            self._check_format()
            shutil.rmtree(self.temporary_directory, ignore_errors=True)
            for directory in (
                self.table_directory,
                self.source_directory,
                self.shard_directory,
                self.reference_directory,
                self.temporary_directory,
            ):
                directory.mkdir(exist_ok=True)
            self._write_text(self.root / "format", str(HOME_FORMAT))
            try:
                yield
            finally:
                shutil.rmtree(self.temporary_directory, ignore_errors=True)

    def _check_format(self) -> None:
        path = self.root / "format"
        if path.exists() and (stored_format := path.read_text().strip()) != str(HOME_FORMAT):
            raise GraphError(
                f"{self.root.parent} has format version {stored_format}, and this Phrasewalk"
                f" reads up to {HOME_FORMAT}. Upgrade Phrasewalk, or set PHRASEWALK_HOME to"
                " another directory."
            )

    def _write_text(self, path: Path, text: str) -> None:
        temporary_path = self.temporary_directory / path.name
        temporary_path.write_text(text, "utf-8")
        temporary_path.replace(path)

    def write_table(self, path: Path, table: pa.Table) -> None:
        temporary_path = self.temporary_directory / path.name
        dictionary_columns = [
            field.name for field in table.schema if pa.types.is_dictionary(field.type)
        ]
        pq.write_table(
            table,
            temporary_path,
            compression="zstd",
            use_dictionary=dictionary_columns,
            write_statistics=False,
        )
        temporary_path.replace(path)

    def save_content(self, content: SourceContent) -> None:
        self._write_text(self.source_directory / f"{content.fingerprint}.json", content.to_json())

    def read_content(self, fingerprint: str) -> SourceContent | None:
        """Return a source's content, or None if any of its files is missing."""
        path = self.source_directory / f"{fingerprint}.json"
        if not path.exists():
            return None
        content = SourceContent.from_json(path.read_text("utf-8"))
        is_complete = all(
            (self.table_directory / table.file_name).exists() for table in content.tables
        )
        return content if is_complete else None

    def read_references(self, graph_uuid: str) -> set[str]:
        """Return the fingerprints of the files that a graph references."""
        path = self.reference_directory / f"{graph_uuid}.json"
        return set(json.loads(path.read_text())) if path.exists() else set()

    def write_references(self, graph_uuid: str, fingerprints: Iterable[str]) -> None:
        """Record the files that a graph references. One home may serve several graphs."""
        self._write_text(
            self.reference_directory / f"{graph_uuid}.json", json.dumps(sorted(fingerprints))
        )

    def delete_unreferenced_files(self) -> None:
        """Delete the files that no graph references."""
        referenced = {
            name
            for path in self.reference_directory.iterdir()
            for name in self.read_references(path.stem)
        }
        for directory in self.source_directory, self.table_directory, self.shard_directory:
            for path in directory.iterdir():
                if path.name.partition(".")[0] not in referenced:
                    path.unlink()
