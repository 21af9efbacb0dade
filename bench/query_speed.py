"""Time phrase queries on the loaded graph: sequentially, against an unoptimized baseline, in bulk
with --input, and from a cold command line."""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import baseline_query
import numpy as np
from phrases import sample_stored_phrases
from timing import time_call

from phrasewalk import Paraphraser
from phrasewalk.graph.database import Database, find_address

METHODS = ("htp", "best", "pivot")
COMMAND = [str(Path(sys.executable).with_name("phrasewalk")), "paraphrase", "--lang", "en"]


def run_command(command, environment=None):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)


def report_sequential(paraphraser, phrases, warmup_phrases):
    """Return each method's times. The JVM warms up on `warmup_phrases`."""
    times = {}
    for method in METHODS:
        run_query = partial(paraphraser.paraphrase, lang="en", method=method)
        for phrase in warmup_phrases:
            run_query(phrase)
        times[method] = np.array([time_call(run_query, phrase) for phrase in phrases])
        median, p95 = np.percentile(times[method], [50, 95])
        print(
            f"{method}, caches off: median {median * 1e3:.1f} ms"
            f" ({median / np.median(times['htp']):.2f}x htp), p95 {p95 * 1e3:.1f} ms"
            f" ({p95 / median:.2f}x its median), {1 / times[method].mean():.0f} phrases/s"
        )
    return times


def report_baseline(paraphraser, phrases, htp_times):
    snapshot = paraphraser.run_on_snapshot(lambda snapshot: snapshot)
    with Database(find_address()) as database:
        run_query = partial(baseline_query.find_paraphrases, database, snapshot, lang="en")
        median = np.median([time_call(run_query, phrase) for phrase in phrases])
    print(f"baseline: median {median:.1f} s, {median / np.median(htp_times):.0f}x that of htp")


def report_bulk(phrases, times):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "phrases.txt")
        path.write_text("\n".join(phrases), "utf-8")
        for method in "htp", "best":
            command = [*COMMAND, "--method", method, "--input", path]
            rate = len(phrases) / time_call(run_command, command)
            print(
                f"{method} --input, {len(phrases):,} phrases, startup included:"
                f" {rate:.0f} phrases/s ({rate * times[method].mean():.1f}x one by one)"
            )


def report_startup(repeat_count):
    commands = {"import numba, neo4j": [sys.executable, "-c", "import numba, neo4j"]}
    commands |= {method: [*COMMAND, "give up", "--method", method] for method in METHODS}
    commands["--help"] = [COMMAND[0], "--help"]
    with tempfile.TemporaryDirectory() as directory:
        # Every command gets cached bytecode, as in an ordinary installation.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": directory}
        rounds = [
            [time_call(run_command, command, environment) for command in commands.values()]
            for _ in range(repeat_count + 1)
        ]
    medians = np.median(rounds[1:], axis=0)
    for name, median in zip(commands, medians, strict=True):
        print(f"one command, {name}: {median:.2f} s ({median / medians[0]:.2f}x the imports)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="+", type=Path, help="English gold files, for phrases")
    parser.add_argument("--phrases", type=int, default=300)
    parser.add_argument("--baseline", type=int, default=30, help="phrases for the baseline")
    parser.add_argument("--bulk", type=int, default=5000, help="phrases for --input")
    parser.add_argument("--starts", type=int, default=7, help="runs of each single command")
    args = parser.parse_args()

    with Paraphraser(cache=False, timeout=60) as paraphraser:
        stored_phrases = sample_stored_phrases(paraphraser, args.gold)
        timed_phrases = stored_phrases[: args.phrases]
        warmup_phrases = stored_phrases[args.phrases : 2 * args.phrases]
        times = report_sequential(paraphraser, timed_phrases, warmup_phrases)
        if args.bulk:
            report_bulk(stored_phrases[: args.bulk], times)
        if args.starts:
            report_startup(args.starts)
        if args.baseline:
            report_baseline(paraphraser, timed_phrases[: args.baseline], times["htp"])


if __name__ == "__main__":
    main()
