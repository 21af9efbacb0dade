"""Real loader processes that are killed, disconnected, concurrent or out of disk space."""

import os
import resource
import signal
import subprocess
import sys
import threading

import pytest

from phrasewalk import Paraphraser
from phrasewalk.local_neo4j import ensure_running, get_server_status, stop_server
from phrasewalk_loaders import disk, executors
from phrasewalk_loaders.pipeline import load_paths
from phrasewalk_loaders.publishing import generations, rows
from phrasewalk_loaders.resources import Resources
from tests.corpus import write_corpus
from tests.loaders.graphs import read_graph_content

# The real command, which waits for a line of input when a given stage has ended.
PAUSING_CLI_SCRIPT = """
import contextlib, signal, sys
from phrasewalk.cli.main import main
from phrasewalk_loaders.progress import Progress

# A process that was started in the background ignores Ctrl-C, and so would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)
track_stage, pause_stage = Progress.track_stage, sys.argv.pop(1)

@contextlib.contextmanager
def track_stage_and_pause(self, name, *rest):
    with track_stage(self, name, *rest) as advance:
        yield advance
    if name == pause_stage:
        print("paused", flush=True)
        input()

Progress.track_stage = track_stage_and_pause
main()
"""
OLD_TEXT = "sofa\tSofa\ncouch\tSofa\n"
NEW_TEXT = "sofa\tSofa\nsettee\tSofa\n"


@pytest.fixture
def changed_file(scratch_home, tmp_path):
    """A file that was loaded, and has changed since."""
    path = tmp_path / "en-de.tsv"
    path.write_text(OLD_TEXT)
    load_paths([path])
    path.write_text(NEW_TEXT)
    return path


@pytest.fixture
def paused_load():
    processes = []

    def start_paused_load(stage, *args, **environment):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-c", PAUSING_CLI_SCRIPT, stage, "load", *map(str, args)]
        processes.append(
            subprocess.Popen(command, text=True, env=os.environ | environment, **pipes)
        )
        assert processes[-1].stdout.readline() == "paused\n"
        return processes[-1]

    yield start_paused_load
    for process in processes:
        with process:
            process.kill()


def query_paraphrases(paraphraser=None):
    if paraphraser is None:
        with Paraphraser() as new_paraphraser:
            return query_paraphrases(new_paraphraser)
    return [
        paraphrase.text
        for paraphrase in paraphraser.paraphrase("sofa", "en", method="pivot").paraphrases
    ]


def count_generations(cypher):
    [row] = cypher("MATCH (n:Phrase|Feature|Pattern) RETURN count(DISTINCT n.generation) AS n")
    return row["n"]


def make_remote_environment(home):
    """Return the environment of a second home that writes to the server of `home`."""
    address = ensure_running(home)
    return {
        "PHRASEWALK_HOME": str(home / "other"),
        "NEO4J_URI": address.uri,
        "NEO4J_PASSWORD": address.password,
    }


@pytest.mark.parametrize(
    ("stage", "stop_signal"),
    [
        ("Aligning", signal.SIGKILL),
        ("Writing nodes", signal.SIGKILL),
        ("Writing ALIGNS", signal.SIGINT),
        ("Indexing", signal.SIGKILL),
    ],
)
def test_an_interrupted_load_keeps_the_old_graph_and_its_alignment(
    scratch_home, changed_file, paused_load, cypher, stage, stop_signal
):
    process = paused_load(stage, changed_file)
    process.send_signal(stop_signal)
    assert process.wait(60) != 0
    assert query_paraphrases() == ["couch"]

    inodes = {path: path.stat().st_ino for path in scratch_home.rglob("*.a_of_b.parquet")}
    load_paths([changed_file])
    [links_path] = scratch_home.rglob("*.a_of_b.parquet")
    assert inodes[links_path] == links_path.stat().st_ino
    assert (query_paraphrases(), count_generations(cypher)) == (["settee"], 1)


def test_a_second_load_is_refused_from_any_home(scratch_home, changed_file, paused_load, run):
    first = paused_load("Writing nodes", changed_file)
    assert "Another load is running" in run("load", changed_file).stderr
    with pytest.MonkeyPatch.context() as patch:
        for name, value in make_remote_environment(scratch_home).items():
            patch.setenv(name, value)
        assert "Another load is writing" in run("load", changed_file).stderr
    first.communicate("\n")
    assert (first.returncode, query_paraphrases()) == (0, ["settee"])


def test_a_load_that_lost_its_lease_publishes_nothing(
    scratch_home, changed_file, paused_load, cypher
):
    stalled = paused_load("Writing nodes", changed_file, **make_remote_environment(scratch_home))
    stalled.send_signal(signal.SIGSTOP)
    cypher("MATCH (g:Phrasewalk) SET g.lease_until = 0")
    changed_file.write_text("sofa\tSofa\ndivan\tSofa\n")
    load_paths([changed_file])
    expected = read_graph_content(cypher)
    stalled.send_signal(signal.SIGCONT)
    assert "another acquired its lease" in stalled.communicate("\n")[1]
    assert (query_paraphrases(), read_graph_content(cypher)) == (["divan"], expected)


def test_a_dropped_connection_keeps_the_old_graph(scratch_home, changed_file, paused_load, cypher):
    process = paused_load("Writing nodes", changed_file)
    stop_server(scratch_home)
    assert process.communicate("\n")[1].startswith("Error: Cannot reach Neo4j")
    assert query_paraphrases() == ["couch"]
    load_paths([changed_file])
    assert (query_paraphrases(), count_generations(cypher)) == (["settee"], 1)


def test_a_full_disk_keeps_the_old_graph(changed_file):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    command = [sys.executable, "-m", "phrasewalk", "load", changed_file]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert "The graph is intact. Check the directory's free space" in result.stderr
    assert query_paraphrases() == ["couch"]


def test_a_load_stops_before_it_fills_the_servers_disk(changed_file, monkeypatch, run):
    def simulate_full_disk(*_):
        monkeypatch.setattr(disk, "_RESERVED_BYTES", 1e18)
        return False

    monkeypatch.setattr(generations, "import_generation", simulate_full_disk)
    assert "Writing the graph needs about" in run("load", changed_file).stderr
    assert query_paraphrases() == ["couch"]


def test_a_server_with_a_full_disk_restarts_with_the_old_graph(
    scratch_home, changed_file, paused_load, run
):
    run("overrides", "allow", "lamp", "light", "--lang", "en")
    process = paused_load("Learning patterns", changed_file)
    logs = scratch_home.glob("neo4j/data/transactions/neo4j/neostore.transaction.db.*")
    log = max(logs, key=lambda path: int(path.suffix[1:]))
    size_limit, pid = log.stat().st_size + 50_000, get_server_status(scratch_home).pid
    original_limits = resource.prlimit(
        pid, resource.RLIMIT_FSIZE, (size_limit, resource.RLIM_INFINITY)
    )
    assert "If its disk is full, free some space" in process.communicate("\n")[1]
    resource.prlimit(pid, resource.RLIMIT_FSIZE, original_limits)
    stop_server(scratch_home)
    assert log.stat().st_size == size_limit
    assert query_paraphrases() == ["couch"]
    assert "light" in run("overrides", "list").stdout


def test_readers_see_the_whole_old_graph_or_the_whole_new_one(changed_file, run):
    run("overrides", "allow", "lamp", "light", "--lang", "en")
    answers, done = [], threading.Event()

    def query_repeatedly():
        with Paraphraser(cache=False, timeout=30) as paraphraser:
            while not (done.is_set() and answers[-1] == ["settee"]):
                answers.append(query_paraphrases(paraphraser))

    reader = threading.Thread(target=query_repeatedly, daemon=True)
    reader.start()
    for text in NEW_TEXT, OLD_TEXT, NEW_TEXT:
        changed_file.write_text(text)
        load_paths([changed_file])
    done.set()
    reader.join(30)
    assert not reader.is_alive()
    assert set(map(tuple, answers)) == {("couch",), ("settee",)}
    assert "light" in run("overrides", "list").stdout


def test_processes_a_dask_cluster_and_parallel_writes_build_the_same_graph(
    scratch_home, tmp_path, cypher, monkeypatch
):
    from distributed import LocalCluster

    def rebuild_graph(resources):
        cypher("MATCH (g:Phrasewalk) REMOVE g.fingerprint")
        for path in scratch_home.glob("loader/shards/*"):
            path.unlink()
        load_paths(paths, resources=resources)
        return read_graph_content(cypher)

    paths = write_corpus(tmp_path, 60, ["de", "zh"])
    expected = rebuild_graph(Resources(memory_gb=1.5))
    monkeypatch.setattr(executors, "_MAX_IN_PROCESS_PAIRS", 0)
    monkeypatch.setattr(rows, "BATCH_SIZE", 100)
    assert rebuild_graph(Resources()) == expected
    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert rebuild_graph(Resources(scheduler=cluster.scheduler_address)) == expected
