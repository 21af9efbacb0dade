"""A source in the store: one Parquet table for each language pair and kind of record."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

import pyarrow as pa
import pyarrow.parquet as pq

type Kind = Literal["sentences", "aligned", "phrases"]

ROW_GROUP_SIZE = 1_000
SCHEMA = pa.schema(
    [
        ("a", pa.string()),  # Normalized tokens with their case, separated by single spaces.
        ("b", pa.string()),
        ("text_a", pa.string()),  # The sentence as written.
        ("text_b", pa.string()),
        ("links", pa.list_(pa.uint8())),  # For aligned text: i, j, i, j...
        ("weight", pa.float64()),
    ]
)
type Row = tuple[str, str, str | None, str | None, list[int] | None, float]


def compute_digest(*parts: object) -> str:
    """Return a short hash of JSON-serializable values."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@dataclass(frozen=True, order=True)
class Table:
    """Describes one stored table. `lang_a` sorts before `lang_b`, or equals it."""

    fingerprint: str
    kind: Kind
    lang_a: str
    lang_b: str
    rows: int

    @property
    def file_name(self) -> str:
        return f"{self.fingerprint}.parquet"


@dataclass(frozen=True)
class SourceContent:
    """The tables of a source, independent of its name."""

    tables: tuple[Table, ...]

    @property
    def fingerprint(self) -> str:
        return compute_digest(*sorted(table.fingerprint for table in self.tables))

    @property
    def pair_count(self) -> int:
        return sum(table.rows for table in self.tables)

    @property
    def langs(self) -> list[str]:
        return sorted({lang for table in self.tables for lang in (table.lang_a, table.lang_b)})

    def to_json(self) -> str:
        return json.dumps([asdict(table) for table in self.tables])

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(tuple(Table(**table) for table in json.loads(text)))


class TableWriter:
    """Streams rows into a table, which is named by its content hash when it is complete."""

    def __init__(self, directory: Path, kind: Kind, lang_a: str, lang_b: str) -> None:
        self._table_key = kind, lang_a, lang_b
        self._path = directory / "-".join(self._table_key)
        self._writer = pq.ParquetWriter(
            self._path, SCHEMA, compression="zstd", use_dictionary=False
        )
        self._hash = hashlib.sha256(self._path.name.encode())
        self._buffered_rows: list[Row] = []
        self._row_count = 0

    def add(self, row: Row) -> None:
        self._buffered_rows.append(row)
        if len(self._buffered_rows) == ROW_GROUP_SIZE:
            self._flush()

    def _flush(self) -> None:
        self._hash.update(json.dumps(self._buffered_rows).encode())
        self._writer.write_table(
            pa.table(list(zip(*self._buffered_rows, strict=True)), schema=SCHEMA)
        )
        self._row_count += len(self._buffered_rows)
        self._buffered_rows = []

    def finish(self, directory: Path) -> Table:
        if self._buffered_rows:
            self._flush()
        self._writer.close()
        table = Table(self._hash.hexdigest()[:32], *self._table_key, self._row_count)
        self._path.replace(directory / table.file_name)
        return table
