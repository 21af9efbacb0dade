"""The lifecycle of a real local server. A start takes seconds, so the tests share one."""

import json
import os
import shutil
import socket
import stat
import subprocess
import sys
from pathlib import Path

import neo4j
import psutil
import pytest

from phrasewalk import local_neo4j
from phrasewalk.errors import UnavailableError
from phrasewalk.local_neo4j import configuration
from phrasewalk.local_neo4j.instance import Instance, StartRecord

COMMAND = [sys.executable, "-m", "phrasewalk", "db"]


def run_query(address, text):
    auth = (address.username, address.password)
    with neo4j.GraphDatabase.driver(address.uri, auth=auth) as driver:
        return [record.values() for record in driver.execute_query(text).records]


def list_server_pids(home):
    return [pid for pid in psutil.pids() if Instance(home).owns_process(pid)]


@pytest.fixture(scope="module")
def concurrent_start(tmp_path_factory):
    """A home whose record names an unrelated process, after two concurrent starts."""
    home = tmp_path_factory.mktemp("a home, 家")
    instance = Instance(home)
    instance.directory.mkdir()
    environment = {name: value for name, value in os.environ.items() if name[:6] != "NEO4J_"}
    environment |= {"PHRASEWALK_HOME": str(home), "PHRASEWALK_NEO4J_MEMORY": "600m"}
    with socket.create_server(("127.0.0.1", 0)) as occupied_socket:
        port = occupied_socket.getsockname()[1]
        instance.write_record(StartRecord(os.getpid(), port, port))
        processes = [
            subprocess.Popen([*COMMAND, "start"], env=environment, stdout=subprocess.PIPE)
            for _ in range(2)
        ]
        outputs = [process.communicate()[0].decode() for process in processes]
    yield home, outputs, port
    local_neo4j.stop_server(home)


@pytest.fixture
def home(concurrent_start, monkeypatch):
    monkeypatch.setenv("PHRASEWALK_HOME", str(concurrent_start[0]))
    monkeypatch.delenv("NEO4J_URI", raising=False)
    return concurrent_start[0]


def test_racing_starts_over_a_stale_record_give_one_server_on_a_free_port(concurrent_start):
    home, outputs, occupied_port = concurrent_start
    status = local_neo4j.get_server_status(home)
    assert outputs == [f"Neo4j is running at {status.uri}.\n"] * 2
    assert list_server_pids(home) == [status.pid]
    assert not status.uri.endswith(f":{occupied_port}")


def test_it_listens_on_loopback_only_and_has_no_socket_to_broadcast_from(home):
    sockets = psutil.Process(local_neo4j.get_server_status(home).pid).net_connections("inet")
    assert {connection.laddr.ip.removeprefix("::ffff:") for connection in sockets} == {"127.0.0.1"}
    assert {connection.type for connection in sockets} == {socket.SOCK_STREAM}


def test_neo4j_applies_the_settings(home):
    settings = dict(run_query(local_neo4j.ensure_running(home), "SHOW SETTINGS YIELD name, value"))
    privacy_settings = {name: value for name, value in settings.items() if "telemetry" in name}
    for name in ("dbms.usage_report.enabled", *configuration.PRIVACY_SETTINGS_SINCE_2025):
        privacy_settings[name] = settings.get(name, "false")
    assert set(privacy_settings.values()) == {"false"}
    assert settings["server.memory.pagecache.size"] == "300.00MiB"


def test_the_password_is_required_and_stored_only_in_a_private_file(home):
    address, status = local_neo4j.ensure_running(home), local_neo4j.get_server_status(home)
    assert stat.S_IMODE(Path(status.password_file).stat().st_mode) == 0o600
    process, instance = psutil.Process(status.pid), Instance(home)
    files = [
        *instance.log_directory.iterdir(),
        *instance.config_directory.iterdir(),
        instance.record_file,
    ]
    exposed = [*process.cmdline(), *process.environ().values(), *map(Path.read_text, files)]
    assert not any(address.password in text for text in exposed)
    with pytest.raises(neo4j.exceptions.AuthError):
        run_query(type(address)(address.uri, password="neo4j"), "RETURN 1")


def test_status_is_reported_as_json_and_as_text(home, run):
    status = json.loads(run("db", "status", "--json").stdout)
    assert list(status) == ["running", "pid", "uri", "username", "password_file", "browser_url"]
    assert status["running"] is True
    text = run("db", "status").stdout
    assert all(str(value) in text for name, value in status.items() if name != "running")


def test_a_copy_of_a_home_does_not_claim_the_original_server(home, tmp_path):
    (tmp_path / "neo4j").mkdir()
    shutil.copy(Instance(home).record_file, tmp_path / "neo4j")
    assert not local_neo4j.get_server_status(tmp_path).running
    assert not local_neo4j.stop_server(tmp_path)
    assert local_neo4j.get_server_status(home).running


def test_finding_a_running_server_imports_nothing_heavy(home):
    script = (
        "import sys, pathlib, phrasewalk.local_neo4j as s;"
        "s.ensure_running(pathlib.Path(sys.argv[1]));"
        "print({'neo4j', 'filelock', 'jgo', 'httpx2', 'rattler', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, home], text=True) == "set()\n"


def test_with_neo4j_uri_the_commands_report_on_that_server(home, run, monkeypatch, tmp_path):
    address = local_neo4j.ensure_running(home)
    monkeypatch.setenv("PHRASEWALK_HOME", str(tmp_path))
    monkeypatch.setenv("NEO4J_URI", address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", address.password)
    assert run("db", "start").stdout == f"Neo4j is running at {address.uri}.\n"
    assert "neither starts nor stops" in run("db", "stop").stderr
    status = json.loads(run("db", "status", "--json").stdout)
    assert (status["running"], status["uri"], status["pid"]) == (True, address.uri, None)
    assert not list(tmp_path.iterdir())

    monkeypatch.setenv("NEO4J_PASSWORD", "incorrect")
    rejected = run("db", "status", "--json")
    assert json.loads(rejected.stdout)["running"] is False
    assert "refused the login" in rejected.stderr


def test_after_a_crash_and_a_lost_password_the_graph_and_the_ports_are_preserved(home, run):
    before = local_neo4j.ensure_running(home)
    run_query(before, "CREATE (:Marker)")
    psutil.Process(local_neo4j.get_server_status(home).pid).kill()
    while local_neo4j.get_server_status(home).running:
        pass
    Instance(home).password_file.unlink()

    after = local_neo4j.ensure_running(home)
    assert (after.uri, after.password != before.password) == (before.uri, True)
    assert run_query(after, "MATCH (marker:Marker) RETURN count(marker)") == [[1]]

    # Without its record, the server is still identified and stopped.
    Instance(home).record_file.write_text("{")
    assert run("db", "stop").stdout == "The local Neo4j has stopped.\n"
    assert list_server_pids(home) == []
    assert run("db", "stop").stdout == "The local Neo4j is not running.\n"


def test_a_failed_start_shows_the_end_of_the_log(tmp_path, monkeypatch):
    monkeypatch.setitem(configuration.PRIVACY_SETTINGS, "server.bolt.tls_level", "sometimes")
    with pytest.raises(UnavailableError, match=r"(?s)did not start: it exited.*'sometimes'"):
        local_neo4j.ensure_running(tmp_path)
    assert not local_neo4j.get_server_status(tmp_path).running


def test_a_home_that_cannot_be_created_is_named_in_the_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UnavailableError, match=r"file.*PHRASEWALK_HOME"):
        local_neo4j.ensure_running(tmp_path / "file")


def test_a_home_that_never_started_has_no_address(tmp_path):
    assert local_neo4j.get_server_status(tmp_path) == local_neo4j.Status(running=False)
    with pytest.raises(UnavailableError, match="phrasewalk db start"):
        local_neo4j.get_local_address(tmp_path)
