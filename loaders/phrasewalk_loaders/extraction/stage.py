"""Extract the phrase pairs of shards."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pyarrow.parquet as pq

from phrasewalk_loaders.alignment.shards import Shard
from phrasewalk_loaders.alignment.stage import DIRECTIONS
from phrasewalk_loaders.disk import check_disk_space
from phrasewalk_loaders.executors import Workers
from phrasewalk_loaders.extraction.phrases import ExtractionResult, extract_phrase_pairs
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.sources.store import SourceStore

# Disk usage of the shards and of spilled counts, relative to the size of the source tables.
_DISK_EXPANSION_FACTOR = 20


def find_unextracted_shards(shards: Sequence[Shard], store: SourceStore) -> list[Shard]:
    return [
        shard
        for shard in shards
        if shard.is_missing_outputs(store.shard_directory, ExtractionResult._fields)
    ]


def check_shard_disk_space(shards: Sequence[Shard], store: SourceStore) -> None:
    paths = {store.table_directory / table.file_name for shard in shards for table in shard.tables}
    table_bytes = sum(path.stat().st_size for path in paths)
    check_disk_space(store.root, table_bytes * _DISK_EXPANSION_FACTOR, "Counting the phrases")


def extract_shards(
    shards: Sequence[Shard], store: SourceStore, workers: Workers, progress: Progress
) -> None:
    def create_tasks() -> Iterator[tuple[Shard, Callable[[], ExtractionResult]]]:
        for shard in shards:
            direction_names = DIRECTIONS if shard.kind == "sentences" else ()
            directions = tuple(
                pq.read_table(shard.get_output_path(store.shard_directory, name))
                for name in direction_names
            )
            yield (
                shard,
                partial(
                    extract_phrase_pairs,
                    shard.read_rows(store.table_directory),
                    shard.langs,
                    directions,
                ),
            )

    with progress.track_stage("Extracting", len(shards), "shards") as advance:
        for shard, result in workers.run_tasks(create_tasks()):
            for name, table in result._asdict().items():
                store.write_table(shard.get_output_path(store.shard_directory, name), table)
            advance(1)
