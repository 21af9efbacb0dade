"""Divide the tables into shards. The division depends only on the set of tables."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from phrasewalk_loaders.limits import MAX_SHARD_PAIRS, MIN_STANDALONE_PAIRS
from phrasewalk_loaders.sources.tables import ROW_GROUP_SIZE, Kind, Table, compute_digest
from phrasewalk_loaders.workspace import Workspace

# Increment this when alignment or extraction changes, to invalidate the stored shards.
SHARD_ALGORITHM_VERSION = 1
AUXILIARY_SENTENCES_PER_WORD = 4


@dataclass(frozen=True)
class Shard:
    """Rows that are aligned together: a part of one large table, or several small tables.

    Sentences from `auxiliary_tables` also train the aligner, but are not counted in this shard.
    """

    tables: tuple[Table, ...]
    part_index: int = 0
    part_count: int = 1
    auxiliary_tables: tuple[Table, ...] = ()

    @property
    def kind(self) -> Kind:
        return self.tables[0].kind

    @property
    def langs(self) -> tuple[str, str]:
        return self.tables[0].lang_a, self.tables[0].lang_b

    @property
    def row_count(self) -> int:
        return sum(table.rows for table in self.tables) // self.part_count

    @property
    def fingerprint(self) -> str:
        table_fingerprints = [
            [table.fingerprint for table in group] for group in (self.tables, self.auxiliary_tables)
        ]
        return compute_digest(
            SHARD_ALGORITHM_VERSION, table_fingerprints, self.part_index, self.part_count
        )

    def get_output_path(self, directory: Path, output_name: str) -> Path:
        return directory / f"{self.fingerprint}.{output_name}.parquet"

    def is_missing_outputs(self, directory: Path, output_names: Iterable[str]) -> bool:
        return not all(
            self.get_output_path(directory, output_name).exists() for output_name in output_names
        )

    def read_rows(self, directory: Path) -> pa.Table:
        """Return the rows, each with the size of the table that it came from."""
        partitions = []
        for table in self.tables:
            group_count = math.ceil(table.rows / ROW_GROUP_SIZE)
            group_indexes = range(
                group_count * self.part_index // self.part_count,
                group_count * (self.part_index + 1) // self.part_count,
            )
            with pq.ParquetFile(directory / table.file_name) as file:
                rows = file.read_row_groups(group_indexes, columns=["a", "b", "links", "weight"])
            partitions.append(rows.append_column("source_size", pa.repeat(table.rows, len(rows))))
        return pa.concat_tables(partitions).combine_chunks()


def _group_small_tables(tables: Sequence[Table], bit: int = 0) -> Iterator[tuple[Table, ...]]:
    """Group small tables by their hashes, so that adding a table changes only one group."""
    if sum(table.rows for table in tables) > MAX_SHARD_PAIRS - MIN_STANDALONE_PAIRS:
        for bit_value in 0, 1:
            selected = [
                table for table in tables if int(table.fingerprint, 16) >> bit & 1 == bit_value
            ]
            yield from _group_small_tables(selected, bit + 1)
    elif tables:
        yield tuple(tables)


def plan_shards(tables: Iterable[Table]) -> list[Shard]:
    def get_group_key(table: Table) -> tuple[str, str, str]:
        return table.lang_a, table.lang_b, table.kind

    distinct_tables = sorted(set(tables))
    large_tables = [table for table in distinct_tables if table.rows >= MIN_STANDALONE_PAIRS]
    shards = []
    for table in large_tables:
        part_count = math.ceil(table.rows / MAX_SHARD_PAIRS)
        shards += [Shard((table,), part_index, part_count) for part_index in range(part_count)]
    small_tables = sorted(
        (table for table in distinct_tables if table.rows < MIN_STANDALONE_PAIRS), key=get_group_key
    )
    for (lang_a, lang_b, kind), matching_tables in groupby(small_tables, get_group_key):
        auxiliary_tables = tuple(
            table
            for table in large_tables
            if kind == "sentences" and table.kind != "phrases"
            if (table.lang_a, table.lang_b) == (lang_a, lang_b)
        )
        shards += [
            Shard(group, auxiliary_tables=auxiliary_tables)
            for group in _group_small_tables(list(matching_tables))
        ]
    return sorted(shards, key=lambda shard: -shard.row_count)


def select_auxiliary_rows(
    workspace: Workspace, shard: Shard, rows: pa.Table, directory: Path
) -> pa.Table:
    """Return the shortest sentences of the auxiliary tables that contain each word of `rows`."""
    workspace.register("shard_rows", rows)
    paths = [str(directory / table.file_name) for table in shard.auxiliary_tables]
    selected = workspace.sql(
        """
        WITH auxiliary AS NOT MATERIALIZED (
            SELECT a, b, (strlen(a) + strlen(b))::HUGEINT << 64 | md5_number_upper(a || b) AS rank
            FROM read_parquet($files)
        ), examples AS (
            SELECT min(rank, $examples) AS ranks
            FROM (SELECT rank, unnest(split(lower(a || ' ' || b), ' ')) AS word FROM auxiliary)
            SEMI JOIN (SELECT unnest(split(lower(a || ' ' || b), ' ')) AS word FROM shard_rows)
                USING (word)
            GROUP BY word
        ), best AS (
            SELECT rank
            FROM (SELECT unnest(ranks) AS rank, generate_subscripts(ranks, 1) AS word_rank
                  FROM examples)
            GROUP BY rank ORDER BY min(word_rank), rank LIMIT $limit
        )
        SELECT DISTINCT a, b FROM auxiliary SEMI JOIN best USING (rank) ORDER BY a, b
        """,
        params={
            "files": paths,
            "examples": AUXILIARY_SENTENCES_PER_WORD,
            "limit": MIN_STANDALONE_PAIRS,
        },
    ).to_arrow_table()
    workspace.unregister("shard_rows")
    return selected
