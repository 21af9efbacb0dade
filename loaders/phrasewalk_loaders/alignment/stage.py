"""Align every shard that has no stored word links. Each direction is a separate task."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa

from phrasewalk_loaders.alignment.aligner import align_words
from phrasewalk_loaders.alignment.shards import Shard, select_auxiliary_rows
from phrasewalk_loaders.executors import Workers
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.resources import ALIGNMENT_WORKSPACE_MEMORY_GB
from phrasewalk_loaders.sources.store import SourceStore
from phrasewalk_loaders.workspace import Workspace, open_workspace

# The name of each direction in the store, and the slice step that orders the columns for it.
DIRECTIONS = {"a_of_b": 1, "b_of_a": -1}


def align_shards(
    shards: Sequence[Shard], store: SourceStore, workers: Workers, progress: Progress
) -> None:
    unaligned_shards = [
        shard
        for shard in shards
        if shard.kind == "sentences" and shard.is_missing_outputs(store.shard_directory, DIRECTIONS)
    ]

    def create_tasks(workspace: Workspace) -> Iterator[tuple[Path, Callable[[], pa.Table]]]:
        for shard in unaligned_shards:
            rows = shard.read_rows(store.table_directory).select(["a", "b"])
            shard_row_count = len(rows)
            if shard.auxiliary_tables:
                rows = pa.concat_tables(
                    [rows, select_auxiliary_rows(workspace, shard, rows, store.table_directory)]
                )
            for direction, step in DIRECTIONS.items():
                if not (path := shard.get_output_path(store.shard_directory, direction)).exists():
                    langs = shard.langs[::step]
                    columns = rows.select(["a", "b"][::step])
                    yield path, partial(align_words, columns, (langs[0], langs[1]), shard_row_count)

    with (
        open_workspace(store.temporary_directory, ALIGNMENT_WORKSPACE_MEMORY_GB, 1) as workspace,
        progress.track_stage("Aligning", 2 * len(unaligned_shards), "shards") as advance,
    ):
        for path, links in workers.run_tasks(create_tasks(workspace)):
            store.write_table(path, links)
            advance(1)
