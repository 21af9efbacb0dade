"""Compare the default walk settings with exact hitting times on the paper's full neighborhood,
and with the paper's settings on gold paraphrases."""

import argparse
import random
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
from exact import find_exact_nearest
from phrases import collect_paraphrases, compute_english_id, sample_stored_phrases

from phrasewalk import Paraphraser
from phrasewalk.options import PAPER_SETTINGS, WalkSettings
from phrasewalk.walks.hitting_times import run_first_pass
from phrasewalk.walks.neighborhood import fetch_neighborhoods

TOP_K = 10


def compute_overlap(snapshot, phrase):
    """Return the fraction of the exact top 10 that the first pass finds, or None if it is empty."""
    start_ids = [compute_english_id(phrase)]
    [full] = fetch_neighborhoods(snapshot, start_ids, "en", PAPER_SETTINGS)
    nodes = np.flatnonzero(full.langs == full.langs[0])[1:]
    expected_ids = full.ids[
        find_exact_nearest(full.chain, PAPER_SETTINGS.steps, nodes, TOP_K)
    ].tolist()
    if not expected_ids:
        return None
    [pruned] = fetch_neighborhoods(snapshot, start_ids, "en", WalkSettings())
    actual_ids = run_first_pass(pruned, WalkSettings()).ids[1 : TOP_K + 1]
    return len(set(actual_ids) & set(expected_ids)) / min(TOP_K, len(expected_ids))


def compute_precision_at_1(paraphraser, gold, phrases, **options):
    results = paraphraser.paraphrase_many(phrases, "en", k=1, **options)
    return np.mean(
        [
            any(top.text.lower() in gold[result.phrase] for top in result.paraphrases)
            for result in results
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="+", type=Path, help="English gold files; P@1 uses the first")
    parser.add_argument("--exact", type=int, default=300, help="phrases for the overlap")
    parser.add_argument("--scored", type=int, default=200, help="dev phrases for P@1")
    args = parser.parse_args()

    with Paraphraser(timeout=60) as paraphraser:
        if args.exact:
            phrases = sample_stored_phrases(paraphraser, args.gold)[: args.exact]
            overlaps = [
                paraphraser.run_on_snapshot(partial(compute_overlap, phrase=phrase))
                for phrase in phrases
            ]
            overlaps = [overlap for overlap in overlaps if overlap is not None]
            print(
                f"top-10 overlap with exact times, {len(overlaps)} phrases: {np.mean(overlaps):.3f}"
            )
        if args.scored:
            gold = collect_paraphrases(args.gold[0], ["dev"])
            phrases = random.Random(0).sample(sorted(gold), args.scored)
            compute_precision = partial(
                compute_precision_at_1, paraphraser, gold, phrases, method="htp"
            )
            print(f"P@1 on {len(phrases)} dev phrases, defaults: {compute_precision():.3f}")
            print(
                f"P@1 with the paper's settings: {compute_precision(**asdict(PAPER_SETTINGS)):.3f}"
            )


if __name__ == "__main__":
    main()
