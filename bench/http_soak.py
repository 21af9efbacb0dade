"""Run the service at full load, and kill and restart the local Neo4j halfway through.

    python bench/http_soak.py GOLD... --seconds 600

It kills the Neo4j of the current home. It fails on any status but 200, except 503 while Neo4j is
down; on a 503 that took over 3 s; and on a response that differs from the Python API's. Each pass
over the gold files' phrases requests a different k, to miss the result cache.
"""

import argparse
import itertools
import os
import random
import signal
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import psutil
from http_load import (
    SERVE_COMMAND,
    Response,
    build_get_request,
    read_stored_phrases,
    run_service,
    send_requests,
)

from phrasewalk import Paraphraser, local_neo4j
from phrasewalk.settings import get_configured_address, get_home_directory
from phrasewalk.web.responses import encode_json
from phrasewalk.workers import CLI_TIMEOUT_SECONDS

DOWN_SECONDS = 5
# A 503 is accepted for this long after Neo4j restarts.
RECOVERY_SECONDS = 3
# Every response until this long after the restart is checked. Of the others, a sample is.
OUTAGE_WINDOW_SECONDS = 5
SAMPLE_SIZE = 1_000
PERIOD_COUNT = 10


class SoakTest:
    def __init__(self, phrases: list[str], pid: int) -> None:
        self.phrases = phrases
        self.service = psutil.Process(pid)
        self.start_time = time.monotonic()
        self.kill_time = self.restart_time = float("inf")
        self.status_counts: Counter[int] = Counter()
        self.failure_counts: Counter[str] = Counter()
        self.max_503_seconds = 0.0
        self.digests: dict[tuple[str, int], int] = {}
        self.outage_queries: set[tuple[str, int]] = set()
        self.memory_samples: list[tuple[float, int]] = []

    def get_elapsed_seconds(self) -> float:
        return time.monotonic() - self.start_time

    def get_query(self, request_index: int) -> tuple[str, int]:
        pass_index, phrase_index = divmod(request_index, len(self.phrases))
        return self.phrases[phrase_index], 5 + pass_index % 11

    def generate_requests(self) -> Iterator[bytes]:
        for phrase, k in map(self.get_query, itertools.count()):
            yield build_get_request("/v1/paraphrases", phrase=phrase, lang="en", k=str(k))

    def interrupt_neo4j(self) -> None:
        home = get_home_directory()
        pid = local_neo4j.get_server_status(home).pid
        self.kill_time = self.get_elapsed_seconds()
        os.kill(pid, signal.SIGKILL)
        time.sleep(DOWN_SECONDS)
        local_neo4j.ensure_running(home)
        self.restart_time = self.get_elapsed_seconds()

    def record_response(self, response: Response) -> None:
        now = self.get_elapsed_seconds()
        self.status_counts[response.status] += 1
        if not self.memory_samples or now - self.memory_samples[-1][0] >= 1:
            self.memory_samples.append(
                (now, sum(worker.memory_info().rss for worker in self.service.children()))
            )
        if response.status == 200:
            query = self.get_query(response.request_index)
            if self.digests.setdefault(query, hash(response.body)) != hash(response.body):
                self.failure_counts["different responses to one query"] += 1
            if self.kill_time <= now <= self.restart_time + OUTAGE_WINDOW_SECONDS:
                self.outage_queries.add(query)
        elif (
            response.status == 503 and self.kill_time <= now <= self.restart_time + RECOVERY_SECONDS
        ):
            self.max_503_seconds = max(self.max_503_seconds, response.seconds)
            self.failure_counts["a 503 that took over 3 s"] += response.seconds > 3
        else:
            self.failure_counts[f"status {response.status}: {response.body.decode().strip()}"] += 1

    def check_responses(self) -> int:
        sample = random.Random(0).sample(sorted(self.digests), min(SAMPLE_SIZE, len(self.digests)))
        queries = sorted(self.outage_queries.union(sample))
        with Paraphraser(timeout=CLI_TIMEOUT_SECONDS) as paraphraser:
            for phrase, k in queries:
                body = encode_json(paraphraser.paraphrase(phrase, "en", k=k).to_json())
                is_incorrect = self.digests[phrase, k] != hash(body)
                self.failure_counts["an incorrect response"] += is_incorrect
        return len(queries)

    def compute_memory_megabytes(self) -> list[int]:
        """Return the workers' memory in each tenth of the run."""
        period = self.memory_samples[-1][0] / PERIOD_COUNT * 1.001
        groups = itertools.groupby(self.memory_samples, lambda sample: sample[0] // period)
        return [round(statistics.median(size for _, size in group) / 1e6) for _, group in groups]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("gold", type=Path, nargs="+")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--no-outage", action="store_true", help="do not kill Neo4j")
    arguments = parser.parse_args()
    if get_configured_address():
        sys.exit("The soak kills only a local Neo4j. Unset NEO4J_URI.")

    phrases = read_stored_phrases(arguments.gold)
    with run_service(SERVE_COMMAND, arguments.workers) as (port, pid):
        soak = SoakTest(phrases, pid)
        outage = threading.Timer(arguments.seconds / 2, soak.interrupt_neo4j)
        outage.daemon = True
        if not arguments.no_outage:
            outage.start()
        send_requests(
            port,
            soak.generate_requests(),
            arguments.clients,
            arguments.seconds,
            soak.record_response,
        )
    if not arguments.no_outage:
        soak.failure_counts["no time after the outage"] += soak.restart_time > arguments.seconds
        outage.join()
        print(f"Neo4j was down from {soak.kill_time:.0f} s to {soak.restart_time:.0f} s.")
        print(f"The slowest 503 took {soak.max_503_seconds:.2f} s.")

    print(
        "Responses:",
        ", ".join(f"{count:,} of {status}" for status, count in soak.status_counts.items()),
    )
    print("The workers' memory in each tenth of the run, in MB:", *soak.compute_memory_megabytes())
    print(f"Checked against Python: {soak.check_responses():,} responses.")
    if failure_counts := +soak.failure_counts:
        sys.exit(
            "\n".join(
                f"FAILED, {count:,} times: {failure}" for failure, count in failure_counts.items()
            )
        )
    print("No failures.")


if __name__ == "__main__":
    main()
