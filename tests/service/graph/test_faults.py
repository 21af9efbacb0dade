"""Reads from a real Neo4j, through proxies that act as the members of a faulty cluster."""

import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from phrasewalk import Address, UnavailableError
from phrasewalk.graph import reader, sessions
from phrasewalk.graph.database import Database, find_address
from phrasewalk.graph.reader import GraphReader
from phrasewalk.graph.timeouts import Watchdog
from phrasewalk.lang.tokenizer import compute_phrase_id
from phrasewalk.settings import get_configured_address
from tests.bolt_proxy import run_bolt_proxy

DATABASE_UNAVAILABLE = "Neo.TransientError.General.DatabaseUnavailable"
SOFA_ID = compute_phrase_id("sofa", "en")


@pytest.fixture
def exit_stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start_proxy(sample_home, exit_stack):
    uri = find_address().uri
    return lambda ssl_context=None: exit_stack.enter_context(run_bolt_proxy(uri, ssl_context))


@pytest.fixture
def proxy(start_proxy):
    return start_proxy()


@pytest.fixture
def open_reader(exit_stack, monkeypatch):
    monkeypatch.setattr(reader, "_STATE_TTL_SECONDS", 0)

    def open_graph_reader(proxy, scheme="neo4j", timeout=10):
        address = make_address(proxy, scheme)
        graph_reader = GraphReader(lambda: address, cache=False, timeout=timeout)
        return exit_stack.enter_context(closing(graph_reader))

    return open_graph_reader


def make_address(proxy, scheme="bolt"):
    return Address(f"{scheme}://{proxy.authority}", password=find_address().password)


def read_sofa(graph_reader):
    return graph_reader.run_on_snapshot(
        lambda snapshot: (
            snapshot.state.generation,
            snapshot.fetch_phrases([SOFA_ID])[SOFA_ID].name,
        )
    )


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_lagging_reader_fails_no_request_and_serves_no_old_generation(
    proxy, start_proxy, open_reader
):
    lagging = start_proxy()
    proxy.readers.append(lagging)
    graph_reader = open_reader(proxy)
    expected = read_sofa(graph_reader)
    lagging.is_lagging = True
    assert {read_sofa(graph_reader) for _ in range(30)} == {expected}
    assert len(lagging.queries) > 2


def test_a_slow_state_read_does_not_restore_an_older_generation(proxy, open_reader, monkeypatch):
    graph_reader = open_reader(proxy)
    read, newer_snapshots = graph_reader._read, []

    def read_old_state_during_another_read(name):
        monkeypatch.setattr(graph_reader, "_read", read)
        newer_snapshots.append(graph_reader.get_snapshot())
        return [{"state": read(name)[0]["state"] | {"generation": 0}}]

    monkeypatch.setattr(graph_reader, "_read", read_old_state_during_another_read)
    assert [graph_reader.get_snapshot()] == newer_snapshots


def test_bookmarks_that_no_server_reaches_are_discarded(proxy):
    with Database(make_address(proxy, "neo4j"), retry_seconds=0) as database:
        generation = database.read("read/read_state")[0]["state"]["generation"]
        proxy.is_lagging = True
        proxy.faults += [("", "Neo.TransientError.Transaction.BookmarkTimeout")] * 3
        with pytest.raises(UnavailableError):
            database.read("read/read_state")
        assert database.read("read/read_state")[0]["state"]["generation"] == generation - 1


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_silently_dropped_connection_is_bypassed(proxy, open_reader, scheme):
    graph_reader = open_reader(proxy, scheme, timeout=2.4)
    expected = read_sofa(graph_reader)
    proxy.drop_connections()
    assert read_sofa(graph_reader) == expected


def test_a_frozen_reader_is_bypassed(proxy, start_proxy, open_reader):
    frozen = start_proxy()
    proxy.readers.append(frozen)
    graph_reader = open_reader(proxy, timeout=2.4)
    expected = read_sofa(graph_reader)
    wait_until(lambda: read_sofa(graph_reader) and frozen.queries)
    frozen.is_frozen = True
    assert {read_sofa(graph_reader) for _ in range(20)} == {expected}


@pytest.mark.parametrize(
    "setting", ["_LIVENESS_CHECK_IDLE_SECONDS", "_MAX_CONNECTION_LIFETIME_SECONDS"]
)
def test_the_driver_replaces_an_idle_connection_without_a_watchdog(proxy, monkeypatch, setting):
    monkeypatch.setattr(sessions, setting, 0)
    monkeypatch.setattr(sessions, "_ACQUISITION_TIMEOUT_SECONDS", 2)
    with Database(make_address(proxy)) as database:
        expected = database.write("read/read_state")
        proxy.drop_connections()
        assert database.write("read/read_state") == expected


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_read_is_retried_while_the_database_is_unavailable(proxy, open_reader, scheme):
    proxy.faults += [("", DATABASE_UNAVAILABLE)] * 3
    assert read_sofa(open_reader(proxy, scheme))[1] == "sofa"
    assert proxy.faults == []


def test_an_unavailable_external_database_is_not_reported_as_a_full_disk(proxy):
    proxy.faults += [("", DATABASE_UNAVAILABLE)] * 100
    with (
        Database(make_address(proxy), retry_seconds=0.1) as database,
        pytest.raises(UnavailableError, match=r"Injected\. Check that the database is online"),
    ):
        database.read("read/read_state")


def test_a_permanent_error_is_not_retried(proxy):
    proxy.faults += [("", "Neo.ClientError.Security.Forbidden")] * 2
    with Database(make_address(proxy)) as database, pytest.raises(UnavailableError):
        database.read("read/read_state")
    assert len(proxy.queries) == 1


def test_the_home_database_is_the_default_and_is_resolved_once(proxy, monkeypatch):
    proxy.database_name = "a1b2c3d4"
    monkeypatch.setenv("NEO4J_PASSWORD", find_address().password)
    monkeypatch.setenv("NEO4J_URI", f"neo4j://{proxy.authority}")
    with Database(get_configured_address()) as database:
        assert all(database.read("read/read_state") for _ in range(3))
        database.ping()
    assert proxy.route_count == 1

    monkeypatch.setenv("NEO4J_DATABASE", "neo4j")
    with (
        Database(get_configured_address()) as database,
        pytest.raises(UnavailableError, match="Check NEO4J_DATABASE"),
    ):
        database.read("read/read_state")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_self_signed_certificate_error_names_the_fixes(
    start_proxy, open_reader, tmp_path, monkeypatch, scheme
):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    ssl_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    ssl_context.load_cert_chain(certificate, key)
    proxy = start_proxy(ssl_context)
    with pytest.raises(UnavailableError, match=rf"self.signed certificate.* {scheme}\+ssc://"):
        read_sofa(open_reader(proxy, f"{scheme}+s"))
    assert read_sofa(open_reader(proxy, f"{scheme}+ssc"))[1] == "sofa"
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert read_sofa(open_reader(proxy, f"{scheme}+s"))[1] == "sofa"


def test_closing_during_a_ping_leaves_no_socket_open(proxy):
    proxy.may_connect.clear()
    with ThreadPoolExecutor(1) as executor:
        with Database(make_address(proxy)) as database:
            ping = executor.submit(database.ping)
            wait_until(lambda: proxy.connections)
        proxy.may_connect.set()
        assert ping.result() is None
    wait_until(lambda: not proxy.connections)


def test_a_slow_call_without_hedging_runs_once():
    calls = []
    with closing(Watchdog(lambda: None, 0.5, "the server")) as watchdog:
        watchdog.call(lambda: calls.append(1) or time.sleep(0.4))
    assert calls == [1]
