"""Time a load into a new home, against its alignment stage and an UNWIND and MERGE loader.

Every tenth line of the corpus is loaded first, into a temporary home, to show how time and memory
grow, and to time publishing over Bolt.
"""

import argparse
import gzip
import itertools
import os
import statistics
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from phrasewalk import local_neo4j
from phrasewalk.graph.database import Database
from phrasewalk_loaders.limits import Pruning
from phrasewalk_loaders.pipeline import LoadSummary, load_paths
from phrasewalk_loaders.resources import Resources

SAMPLE_QUERY = """
MATCH (a:Phrase)-[r:ALIGNS]->(b:Phrase)
RETURN a.name AS a, a.lang AS lang_a, b.name AS b, b.lang AS lang_b, properties(r) AS edge LIMIT $n
"""
MERGE_QUERY = """
UNWIND $rows AS row
MERGE (a:Phrase {name: row.a, lang: row.lang_a})
MERGE (b:Phrase {name: row.b, lang: row.lang_b})
MERGE (a)-[r:ALIGNS]->(b) SET r = row.edge
"""


def measure_loader_memory() -> int:
    """Return the memory of this process and its workers, excluding Neo4j, in bytes."""
    total = 0
    for process in psutil.Process(), *psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss if process.name() != "java" else 0
    return total


def time_load(corpus: Path, home: Path, memory_gb: float) -> LoadSummary:
    os.environ["PHRASEWALK_HOME"] = str(home)
    local_neo4j.ensure_running(home)
    samples, done = [], threading.Event()

    def sample_usage() -> None:
        while not done.wait(0.5):
            samples.append((measure_loader_memory(), psutil.cpu_percent()))

    threading.Thread(target=sample_usage, daemon=True).start()
    start = time.perf_counter()
    summary = load_paths([corpus], resources=Resources(memory_gb))
    total = time.perf_counter() - start
    done.set()

    stage_seconds = summary.stage_seconds
    for stage, seconds in stage_seconds.items():
        print(f"  {stage:24}{seconds:8.1f} s")
    alignment_start = int(2 * stage_seconds["Reading"])
    alignment_end = alignment_start + int(2 * stage_seconds["Aligning"])
    mean_cpu = statistics.fmean([cpu for _, cpu in samples[alignment_start:alignment_end]] or [0])
    ratio = total / stage_seconds["Aligning"]
    print(
        f"{summary.pair_count:,} sentence pairs in {total:.0f} s, {ratio:.2f} times the alignment,"
        f" during which the cores were {mean_cpu:.0f}% busy."
        f" Peak memory {max(rss for rss, _ in samples) / 1e9:.2f} GB.\n{summary.graph}",
        flush=True,
    )
    return summary


def measure_merge_rate(home: Path, empty_home: Path, edge_count: int) -> float:
    """Copy `edge_count` edges to an empty server with UNWIND and MERGE. Return the edges/s."""
    with Database(local_neo4j.ensure_running(home)) as database:
        rows = [
            row.data() for row in database.driver.execute_query(SAMPLE_QUERY, n=edge_count).records
        ]
    try:
        with Database(local_neo4j.ensure_running(empty_home)) as database:
            run_query = database.driver.execute_query
            run_query("CREATE CONSTRAINT FOR (p:Phrase) REQUIRE (p.name, p.lang) IS UNIQUE")
            start = time.perf_counter()
            for i in range(0, len(rows), 10_000):
                run_query(MERGE_QUERY, rows=rows[i : i + 10_000])
            return len(rows) / (time.perf_counter() - start)
    finally:
        local_neo4j.stop_server(empty_home)


def copy_tenth(corpus: Path, output_directory: Path) -> None:
    for path in corpus.rglob("*.tsv.gz"):
        output_path = output_directory / path.relative_to(corpus).with_suffix("")
        output_path.parent.mkdir(parents=True, exist_ok=True)
        with gzip.open(path) as lines:
            output_path.write_bytes(b"".join(itertools.islice(lines, 0, None, 10)))


def compute_publishing_rate(summary: LoadSummary) -> float:
    stage_seconds = [
        seconds
        for name, seconds in summary.stage_seconds.items()
        if name.startswith(("Writing", "Index"))
    ]
    return (summary.graph["pairs"] + summary.graph["feature_links"]) / sum(stage_seconds)


def time_tenth(corpus: Path, memory_gb: float, merge_edges: int) -> None:
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        copy_tenth(corpus, directory / "tenth")
        time_load(directory / "tenth", directory / "home", memory_gb)
        # A changed setting builds a second generation, which is published over Bolt.
        second_summary = load_paths([directory / "tenth"], keep_rare=Pruning.keep_rare + 1)
        merge_rate = measure_merge_rate(directory / "home", directory / "merge", merge_edges)
        local_neo4j.stop_server(directory / "home")
    stage_seconds = {
        stage: round(seconds, 1) for stage, seconds in second_summary.stage_seconds.items()
    }
    bolt_rate = compute_publishing_rate(second_summary)
    print("The tenth again:", stage_seconds)
    print(f"Over Bolt, with nodes and indexes: {bolt_rate:,.0f} edges/s.")
    print(f"UNWIND and MERGE: {merge_rate:,.0f} edges/s.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("home", type=Path, help="a new home, in which the graph is stored")
    parser.add_argument("--memory", type=float, default=Resources.memory_gb, help="in GB")
    parser.add_argument("--merge-edges", type=int, default=400_000)
    parser.add_argument("--only", choices=["tenth", "whole"])
    args = parser.parse_args()
    if args.only != "whole":
        time_tenth(args.corpus, args.memory, args.merge_edges)
    if args.only != "tenth":
        rate = compute_publishing_rate(time_load(args.corpus, args.home, args.memory))
        print(f"Publishing, with nodes and indexes: {rate:,.0f} edges/s.")


if __name__ == "__main__":
    main()
