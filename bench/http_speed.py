"""Time the HTTP service against its baselines, on the graph of the current home.

    python bench/http_speed.py GOLD... [--sentences FILE --lang zh]

The English phrases come from the gold files. Every run on new phrases sends the same ones to a new
process, so none is a cache hit. This process generates the load, over loopback.
"""

import argparse
import itertools
import statistics
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from http_load import (
    SERVE_COMMAND,
    Response,
    build_get_request,
    build_post_request,
    read_stored_phrases,
    run_service,
    send_requests,
)
from timing import time_call

from phrasewalk import Paraphraser
from phrasewalk.io.text_files import read_lines
from phrasewalk.workers import CLI_TIMEOUT_SECONDS, tune_process

EMPTY_APP_COMMAND = (sys.executable, str(Path(__file__).with_name("http_empty.py")))
BATCH_SIZE = 100
REPEATED_PHRASE_COUNT = 100
ROUND_COUNT = 3


def measure_requests(
    port: int, requests: Iterable[bytes], client_count: int, max_seconds: float = 600
):
    """Return the requests per second, and the latency of each in seconds."""
    latencies: list[float] = []

    def record_response(response: Response) -> None:
        if response.status != 200:
            sys.exit(f"A request got status {response.status}: {response.body.decode()}")
        latencies.append(response.seconds)

    elapsed = send_requests(port, requests, client_count, max_seconds, record_response)
    return len(latencies) / elapsed, latencies


def measure_python_api(phrases: list[str], lang: str, method: str):
    with Paraphraser(timeout=CLI_TIMEOUT_SECONDS) as paraphraser:
        paraphraser.warm_up()
        run_query = partial(paraphraser.paraphrase, lang=lang, method=method)
        latencies = [time_call(run_query, phrase) for phrase in phrases]
    return len(latencies) / sum(latencies), latencies


def measure_repeated_and_empty(port: int, requests: list[bytes], arguments: argparse.Namespace):
    """Alternate the two, so that background load affects both. Return each one's median round."""
    clients, seconds = arguments.clients, arguments.seconds / ROUND_COUNT
    # Each worker has its own cache to fill.
    measure_requests(port, requests * 30, clients)
    with run_service(EMPTY_APP_COMMAND, arguments.workers) as (empty_port, _):
        rounds = [
            (
                measure_requests(port, itertools.cycle(requests), clients, seconds),
                measure_requests(
                    empty_port, itertools.repeat(build_get_request("/readyz")), clients, seconds
                ),
            )
            for _ in range(ROUND_COUNT)
        ]
    return [sorted(results)[ROUND_COUNT // 2] for results in zip(*rounds, strict=True)]


def report_result(
    name: str, result: tuple[float, list[float]], items_per_request: int = 1
) -> float:
    rate, latencies = result
    p99 = statistics.quantiles(latencies, n=100, method="inclusive")[-1]
    print(
        f"| {name} | {rate * items_per_request:,.0f} | {statistics.median(latencies) * 1e3:,.1f} |"
        f" {p99 * 1e3:,.1f} | {p99 / statistics.median(latencies):.1f} |",
        flush=True,
    )
    return rate * items_per_request


def time_phrases(arguments: argparse.Namespace) -> dict[str, tuple[float, float]]:
    phrases = read_stored_phrases(arguments.gold)[: arguments.count]
    phrases = phrases[: len(phrases) // BATCH_SIZE * BATCH_SIZE]
    if len(phrases) < 2 * BATCH_SIZE:
        sys.exit(f"Give at least {2 * BATCH_SIZE} different phrases.")
    options = {"lang": "en", "method": arguments.method}
    single_requests = [
        build_get_request("/v1/paraphrases", phrase=phrase, **options) for phrase in phrases
    ]
    batches = [
        build_post_request(
            "/v1/paraphrases", phrases=phrases[start : start + BATCH_SIZE], **options
        )
        for start in range(0, len(phrases), BATCH_SIZE)
    ]

    # A first pass leaves Neo4j equally warm for all measured runs.
    measure_python_api(phrases, **options)
    python_rate = report_result(
        "Python, one by one, new phrases", measure_python_api(phrases, **options)
    )
    with run_service(SERVE_COMMAND, arguments.workers) as (port, _):
        single_rate = report_result(
            "GET, new phrases", measure_requests(port, single_requests, arguments.clients)
        )
        results = measure_repeated_and_empty(
            port, single_requests[:REPEATED_PHRASE_COUNT], arguments
        )
    repeated_rate = report_result("GET, repeated phrases", results[0])
    empty_rate = report_result("An empty Flask route", results[1])
    with run_service(SERVE_COMMAND, arguments.workers) as (port, _):
        result = measure_requests(port, batches, arguments.clients)
        batch_rate = report_result(f"POST, batches of {BATCH_SIZE} new phrases", result, BATCH_SIZE)
    return {
        "new phrases over HTTP / in Python": (single_rate / python_rate, 1.4),
        "repeated phrases / the empty route": (repeated_rate / empty_rate, 0.5),
        "batches / single requests": (batch_rate / single_rate, 2.0),
    }


def time_sentences(arguments: argparse.Namespace) -> None:
    unique_lines = dict.fromkeys(filter(None, read_lines(arguments.sentences)))
    sentences = list(unique_lines)[: arguments.count]
    for batch_size in (1, BATCH_SIZE):
        requests = [
            build_post_request(
                "/v1/rewrites", sentences=sentences[start : start + batch_size], lang=arguments.lang
            )
            for start in range(0, len(sentences) - batch_size + 1, batch_size)
        ]
        with run_service(SERVE_COMMAND, arguments.workers) as (port, _):
            result = measure_requests(port, requests, arguments.clients)
        report_result(f"POST, new sentences, {batch_size} a request", result, batch_size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("gold", type=Path, nargs="+")
    parser.add_argument("--sentences", type=Path, help="also time rewrites of these")
    parser.add_argument("--lang", default="en", help="the language of the sentences")
    parser.add_argument("--method", default="best")
    parser.add_argument("--count", type=int, default=2_000, help="maximum phrases or sentences")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=9, help="duration for repeated phrases")
    arguments = parser.parse_args()
    tune_process()

    print("| run | items/s | median ms | p99 ms | p99 / median |\n|---|---|---|---|---|")
    ratios = time_phrases(arguments)
    if arguments.sentences:
        time_sentences(arguments)
    print()
    for name, (ratio, target) in ratios.items():
        print(f"{name}: {ratio:.2f} (target {target})")


if __name__ == "__main__":
    main()
