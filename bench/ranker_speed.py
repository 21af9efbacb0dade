"""Time `best` with and without a 20-word context, beside another installed version.

It reads the graph of PHRASEWALK_HOME or NEO4J_URI. The versions take turns on the same queries,
in processes of their own and with their caches off.
"""

import argparse
import csv
import gzip
import json
import random
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

CONTEXT_WORDS = range(18, 23)
WARMUP_COUNT = 60


def serve_timings():
    """Time each query from standard input. This uses only what every version has."""
    from phrasewalk import Paraphraser

    with Paraphraser(cache=False, timeout=60) as paraphraser:
        for line in sys.stdin:
            phrase, lang, context = json.loads(line)
            start = time.perf_counter()
            paraphraser.paraphrase(phrase, lang, context=context)
            seconds = time.perf_counter() - start
            peak_kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(json.dumps([seconds, peak_kilobytes]), flush=True)


def read_queries(path, lang, count):
    """Return distinct phrases of a gold file, each with a context of about 20 words."""
    from phrasewalk.lang.tokenizer import split_words

    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    pairs = dict.fromkeys((row["phrase"], row["context"]) for row in rows)
    queries = {p: c for p, c in pairs if len(split_words(c, lang)) in CONTEXT_WORDS}
    return random.Random(0).sample(sorted(queries.items()), min(count, len(queries)))


def time_query(process, *query):
    print(json.dumps(query), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("english", type=Path, help="a gold file with contexts")
    parser.add_argument("chinese", type=Path, help="a gold file with contexts")
    parser.add_argument("--baseline-python", required=True, help="the other version's interpreter")
    parser.add_argument("--count", type=int, default=300)
    args = parser.parse_args()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([args.baseline_python, __file__, "--serve"], **pipes) as baseline,
        subprocess.Popen([sys.executable, __file__, "--serve"], **pipes) as current,
    ):
        for lang, path in (("en", args.english), ("zh", args.chinese)):
            times = {"baseline": [], "no context": [], "context": []}
            for index, (phrase, context) in enumerate(read_queries(path, lang, args.count)):
                runs = [("baseline", baseline, None), ("no context", current, None)]
                # The second run finds Neo4j's pages cached, so the order alternates.
                for name, process, text in [*runs[:: (-1) ** index], ("context", current, context)]:
                    seconds, peak_kilobytes = time_query(process, phrase, lang, text)
                    times[name].append(seconds * 1e3)
            skipped = min(WARMUP_COUNT, len(times["context"]) // 4)
            medians = {name: statistics.median(values[skipped:]) for name, values in times.items()}
            for name, median in medians.items():
                ratio = median / medians["baseline"]
                print(f"{lang}, {name}: median {median:.1f} ms, {ratio:.2f}x the baseline")
        print(f"peak memory with both encoders: {peak_kilobytes / 1e3:.0f} MB")


if __name__ == "__main__":
    serve_timings() if sys.argv[1:] == ["--serve"] else main()
