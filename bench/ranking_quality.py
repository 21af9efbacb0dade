"""Print the paraphrase tables of docs/evaluation.md, from the dev rows of the gold sets.

It reads the graph of PHRASEWALK_HOME or NEO4J_URI.
"""

import argparse
import random
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fit_samples import NO_LEXICON, NO_MODELS, load_models_without
from gold import GOLD_SETS, compute_measures, read_gold, read_hits

from phrasewalk import Paraphraser
from phrasewalk.dispatch import rank_batch
from phrasewalk.options import MAX_BATCH_SIZE, ParaphraseOptions, Query
from phrasewalk.paraphrasing.best import rank_queries
from phrasewalk.results import Paraphrase

ANTONYM_QUERY_COUNT = 2_000


class System(NamedTuple):
    method: str = "best"
    removed: tuple[str, ...] = ()


SYSTEMS = {
    "best": System(),
    "best, no encoder": System(removed=("encoder_directory",)),
    "best, no lexical resources": System(removed=NO_LEXICON),
    "best, neither": System(removed=NO_MODELS),
    "pivot": System("pivot"),
    "htp": System("htp"),
}
COLUMNS = {
    "context": (("coinco-context", "p@1"), ("swords", "p@1"), ("chnls-wiki", "p@1")),
    "alone": (("coinco", "p@1"), ("coinco", "p@5"), ("ppdb-ratings", "mrr@10"), ("cilin", "p@1")),
}


def rank_all(
    paraphraser: Paraphraser, system: System, queries: list[Query], lang: str
) -> list[list[Paraphrase]]:
    options = ParaphraseOptions(lang=lang, method=system.method)
    models = load_models_without(lang, system.removed)

    def rank_on(snapshot, batch):
        if system.method == "best":
            return rank_queries(snapshot, batch, options, models)
        return rank_batch(snapshot, batch, options)[0]

    return [
        ranking.paraphrases
        for batch in batched(queries, MAX_BATCH_SIZE, strict=False)
        for ranking in paraphraser.run_on_snapshot(lambda snapshot, b=batch: rank_on(snapshot, b))
    ]


def judge_answers(
    paraphraser: Paraphraser, system: System, gold: Path, name: str
) -> list[list[tuple[float, bool]]]:
    """Return the score of each answer to each dev query, and whether it is a hit."""
    hits = read_hits(gold, name, "dev")
    answers = rank_all(paraphraser, system, list(hits), GOLD_SETS[name].lang)
    return [
        [(p.score, (p.lemma or p.text).lower() in expected) for p in paraphrases]
        for paraphrases, expected in zip(answers, hits.values(), strict=True)
    ]


def print_measures(paraphraser: Paraphraser, gold: Path, systems: list[str], table: str) -> None:
    """Print a table's rows, and for `best` the share of hits by score."""
    columns = COLUMNS[table]
    print("| |", " | ".join(f"{name} {metric.upper()}" for name, metric in columns), "|")
    for system in systems:
        results = {n: judge_answers(paraphraser, SYSTEMS[system], gold, n) for n in dict(columns)}
        cells = [
            compute_measures([[hit for _, hit in row] for row in results[name]])[metric]
            for name, metric in columns
        ]
        print(f"| {system} |", " | ".join(f"{cell:.3f}" for cell in cells), "|", flush=True)
        if system == "best":
            scores, hits = np.array([pair for row in results[columns[0][0]] for pair in row]).T
            bands = (scores * 5).astype(int)
            shares = np.bincount(bands, hits) / np.maximum(np.bincount(bands), 1)
            print(f"{columns[0][0]} hits by fifth of the score:", shares.round(2))


def print_opposites(paraphraser: Paraphraser, gold: Path, systems: list[str]) -> None:
    for lang in ("en", "zh"):
        opposites = read_gold(gold, f"antonyms-{lang}", None)
        queries = random.Random(0).sample(list(opposites), min(len(opposites), ANTONYM_QUERY_COUNT))
        for system in systems:
            answers = rank_all(paraphraser, SYSTEMS[system], queries, lang)
            error_count = sum(
                any(paraphrase.text.lower() in opposites[query] for paraphrase in paraphrases[:5])
                for query, paraphrases in zip(queries, answers, strict=True)
            )
            answered_count = sum(map(bool, answers))
            print(f"{lang}, {system}: {error_count} of {len(queries)} ({answered_count} answered)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="the directory of gold files")
    tables = [*COLUMNS, "opposites"]
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    args = parser.parse_args()
    with Paraphraser(timeout=3600) as paraphraser:
        for table in args.tables:
            if table == "opposites":
                print_opposites(paraphraser, args.gold, args.systems)
            else:
                print_measures(paraphraser, args.gold, args.systems, table)


if __name__ == "__main__":
    main()
