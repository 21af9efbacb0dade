"""Time rewrites in bulk, beside nlpaug's ContextualWordEmbsAug with the same model.

Install nlpaug, transformers and torch in another environment, and pass its interpreter. Both sides
get the same sentences and the same number of threads, and neither's start-up is timed.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

MODELS = {"en": "distilbert/distilbert-base-uncased", "zh": "google-bert/bert-base-chinese"}
WARMUP_COUNT = 20


def measure_rate(process_batch, sentences):
    process_batch(sentences[:WARMUP_COUNT])
    start = time.perf_counter()
    process_batch(sentences[WARMUP_COUNT:])
    return len(sentences[WARMUP_COUNT:]) / (time.perf_counter() - start)


def measure_baseline(sentences, lang):
    """Return nlpaug's rate at its defaults: one output for each sentence, in batches of 32."""
    from nlpaug.augmenter.word import ContextualWordEmbsAug

    augmenter = ContextualWordEmbsAug(MODELS[lang], model_type="bert", action="substitute")
    return measure_rate(augmenter.augment, sentences)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="a file with one sentence per line")
    parser.add_argument("--lang", choices=MODELS, required=True)
    parser.add_argument("--count", type=int, default=220)
    parser.add_argument("--threads", default="1")
    parser.add_argument("--baseline-python", help="the interpreter that has nlpaug")
    parser.add_argument("--as-baseline", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = args.threads
    sentences = args.sentences.read_text("utf-8").splitlines()[: args.count]
    if args.as_baseline:
        print(measure_baseline(sentences, args.lang))
        return

    from phrasewalk import Paraphraser

    rates = {}
    for only in (None, "patterns"):
        with Paraphraser(timeout=60) as paraphraser:
            rates[only] = measure_rate(
                lambda batch, only=only: paraphraser.rewrite_many(batch, args.lang, only=only),
                sentences,
            )
    print(f"rewrite: {rates[None]:.1f} sentences/s; --only patterns: {rates['patterns']:.0f}")
    if args.baseline_python:
        command = [args.baseline_python, *sys.argv, "--as-baseline"]
        baseline = float(subprocess.check_output(command, text=True).split()[-1])
        print(f"nlpaug: {baseline:.1f} sentences/s; rewrite is {rates[None] / baseline:.1f}x")


if __name__ == "__main__":
    main()
