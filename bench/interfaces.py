"""Time each feature through Python, HTTP and the command line, on one item and on many.

Every item is a cache miss. Python and HTTP are warm, and have one caller. A command's
time includes its startup.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from itertools import batched
from pathlib import Path

from http_load import SERVE_COMMAND, build_post_request, read_stored_phrases, run_service
from http_speed import BATCH_SIZE, measure_requests
from timing import time_call

from phrasewalk import Paraphraser
from phrasewalk.io.text_files import read_lines
from phrasewalk.options import Query
from phrasewalk.workers import CLI_TIMEOUT_SECONDS, tune_process

SINGLE_ITEM_COUNT = 50


def time_cli(*arguments, lines=()) -> float:
    run = partial(subprocess.run, check=True, capture_output=True, input="\n".join(lines).encode())
    return time_call(run, [sys.executable, "-m", "phrasewalk", *arguments])


def report_feature(paraphraser, port, name, verb, items, **options) -> None:
    single_items, bulk_items = items[:SINGLE_ITEM_COUNT], items[SINGLE_ITEM_COUNT:]
    call_api = partial(getattr(paraphraser, f"{verb}_many"), **options)
    field = {"paraphrase": "phrases", "rewrite": "sentences"}[verb]
    flags = [f"--{key}" + f"={value}" * (value is not True) for key, value in options.items()]

    def time_http(items, batch_size):
        items = [item._asdict() if isinstance(item, Query) else item for item in items]
        requests = [
            build_post_request(f"/v1/{verb}s", **{field: batch}, **options)
            for batch in batched(items, batch_size, strict=False)
        ]
        return measure_requests(port, requests, 1)[1]

    def time_cli_input(items):
        lines = [
            f"{item.phrase}\t{item.context}" if isinstance(item, Query) else item for item in items
        ]
        return time_cli(verb, *flags, "--input", "-", lines=lines)

    cells = [
        f"{statistics.median(time_call(call_api, [item]) for item in single_items) * 1e3:.1f} ms",
        f"{statistics.median(time_http(single_items, 1)) * 1e3:.1f} ms",
        f"{min(time_cli_input([item]) for item in single_items[:2]):.2f} s",
        f"{len(bulk_items) / time_call(call_api, bulk_items):,.0f}",
        f"{len(bulk_items) / sum(time_http(bulk_items, BATCH_SIZE)):,.0f}",
        f"{len(bulk_items) / time_cli_input(bulk_items):,.0f}",
    ]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def report_command(name, arguments, lines) -> None:
    single_seconds = time_cli(*arguments, lines=lines[:1])
    bulk_seconds = time_cli(*arguments, lines=lines)
    print(
        f"| {name} | | | {single_seconds:.2f} s | | | {len(lines) / bulk_seconds:,.0f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="an English gold file, for phrases")
    parser.add_argument("english", help="English sentences, one per line")
    parser.add_argument("chinese", help="Chinese sentences, one per line")
    parser.add_argument("--count", type=int, default=1_000)
    args = parser.parse_args()
    tune_process()

    size = args.count + SINGLE_ITEM_COUNT
    stored_phrases = read_stored_phrases([args.gold])
    phrases = [stored_phrases[i * size : (i + 1) * size] for i in range(4)]
    english, chinese = (list(read_lines(path))[:size] for path in (args.english, args.chinese))
    context_queries = [Query(max(text.split(), key=len).strip(".,?!"), text) for text in english]

    print("| feature | one: Python | HTTP | CLI | items/s: Python | HTTP | CLI |")
    print("|---" * 7 + "|")
    with (
        Paraphraser(timeout=CLI_TIMEOUT_SECONDS) as paraphraser,
        run_service(SERVE_COMMAND, 2) as (port, _),
    ):
        paraphraser.warm_up()
        report_row = partial(report_feature, paraphraser, port)
        for method, items in zip(("best", "htp", "pivot"), phrases, strict=False):
            report_row(f"`{method}`", "paraphrase", items, lang="en", method=method)
        report_row("`best`, explained", "paraphrase", phrases[3], lang="en", explain=True)
        report_row("`best` in context", "paraphrase", context_queries, lang="en")
        report_row("rewrite, English", "rewrite", english, lang="en")
        report_row("rewrite, Chinese", "rewrite", chinese, lang="zh")
    with tempfile.TemporaryDirectory() as directory:
        rows = [json.dumps({"text": text}) for text in chinese]
        report_command(
            "`augment`, Chinese", ["augment", "-", f"{directory}/out.jsonl", "--lang=zh"], rows
        )
    report_command("`export`", ["export", "--format=solr", "--lang=en", "--input=-"], phrases[0])


if __name__ == "__main__":
    main()
