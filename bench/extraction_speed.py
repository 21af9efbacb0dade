"""Time extraction and counting beside NLTK's phrase_extraction with a Counter, on one core.

The arguments are files of aligned text, in any format that `phrasewalk load` reads.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from nltk.translate.phrase_based import phrase_extraction

from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk_loaders.alignment.shards import plan_shards
from phrasewalk_loaders.counting.pairs import count_pairs
from phrasewalk_loaders.executors import Workers
from phrasewalk_loaders.extraction.phrases import extract_phrase_pairs
from phrasewalk_loaders.extraction.stage import extract_shards
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.readers.discovery import find_inputs
from phrasewalk_loaders.sources.ingestion import ingest_source
from phrasewalk_loaders.sources.store import SourceStore
from phrasewalk_loaders.workspace import open_workspace


def measure_nltk_rate(rows: list[dict], limit: int) -> float:
    counts: Counter[tuple[str, str]] = Counter()
    start = time.perf_counter()
    for row in rows:
        links = list(zip(row["links"][::2], row["links"][1::2], strict=True))
        pairs = phrase_extraction(row["a"], row["b"], links, limit)
        for (start_a, end_a), (start_b, end_b), a, b in pairs:
            if max(end_a - start_a, end_b - start_b) <= MAX_PHRASE_WORDS:
                counts[a, b] += 1
    return len(rows) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--nltk-sentences", type=int, default=2000)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as directory, (store := SourceStore(Path(directory))).open():
        content, _ = ingest_source(
            find_inputs(args.files), store.table_directory, store.temporary_directory
        )
        shards = plan_shards(content.tables)
        sample = shards[0].read_rows(store.table_directory)[: args.nltk_sentences]
        extract_phrase_pairs(sample, shards[0].langs)  # Loads the compiled kernels.
        with open_workspace(store.temporary_directory, 2, 1) as workspace:
            start = time.perf_counter()
            extract_shards(shards, store, Workers(), Progress())
            count_pairs(
                workspace,
                [str(shard.get_output_path(store.shard_directory, "pairs")) for shard in shards],
            )
            rate = content.pair_count / (time.perf_counter() - start)
    print(f"Phrasewalk, with writing and reading its Parquet: {rate:,.0f} sentence pairs/s")
    for limit, label in (0, "filtered afterward"), (MAX_PHRASE_WORDS, "with its inexact limit"):
        nltk_rate = measure_nltk_rate(sample.to_pylist(), limit)
        print(f"NLTK, {label}: {nltk_rate:,.0f} sentence pairs/s. Ratio {rate / nltk_rate:.1f}.")


if __name__ == "__main__":
    main()
