import multiprocessing
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from phrasewalk import Address, GraphError, Paraphraser, UnavailableError
from phrasewalk.graph.database import Database, find_address
from phrasewalk.graph.timeouts import Watchdog
from phrasewalk.local_neo4j import get_server_status

TABLE = [("en", "sofa", "de", "Sofa", 20), ("en", "couch", "de", "Sofa", 20)]


def get_top_paraphrase(paraphraser):
    return paraphraser.paraphrase("sofa", "en", method="pivot").paraphrases[0].text


def test_a_hung_server_fails_requests_until_it_resumes(sample_home):
    pid = get_server_status(sample_home).pid
    with Paraphraser(cache=False, timeout=1) as paraphraser, ThreadPoolExecutor(8) as executor:
        assert get_top_paraphrase(paraphraser) == "couch"
        os.kill(pid, signal.SIGSTOP)
        try:
            for future in [executor.submit(get_top_paraphrase, paraphraser) for _ in range(16)]:
                with pytest.raises(UnavailableError, match="does not answer"):
                    future.result(timeout=20)
        finally:
            os.kill(pid, signal.SIGCONT)
        for _ in range(100):
            if not executor.submit(get_top_paraphrase, paraphraser).exception():
                break
        assert get_top_paraphrase(paraphraser) == "couch"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_process_does_not_close_parent_connections(sample_home):
    with Paraphraser(cache=False, timeout=10) as paraphraser:
        expected = get_top_paraphrase(paraphraser)

        def query_and_close():
            with paraphraser:
                assert get_top_paraphrase(paraphraser) == expected

        child = multiprocessing.get_context("fork").Process(target=query_and_close)
        child.start()
        child.join()
        assert (child.exitcode, get_top_paraphrase(paraphraser)) == (0, expected)


def test_slow_call_succeeds_while_pings_return():
    watchdog = Watchdog(lambda: None, 0.5, "the server")
    assert watchdog.call(lambda: time.sleep(0.8) or "done") == "done"
    watchdog.close()


def test_routed_address_connects_and_wrong_password_fails(sample_home):
    address = find_address()
    routed = replace(address, uri=address.uri.replace("bolt://", "neo4j://"))
    with Paraphraser(routed, timeout=60) as paraphraser:
        assert get_top_paraphrase(paraphraser) == "couch"
    with (
        Paraphraser(replace(address, password="wrong"), timeout=60) as paraphraser,
        pytest.raises(UnavailableError, match="refused the login"),
    ):
        get_top_paraphrase(paraphraser)


def test_newer_format_version_is_rejected(load_table):
    load_table(TABLE)
    with Database(find_address()) as database:
        database.driver.execute_query("MATCH (graph:Phrasewalk) SET graph.format = 99")
    with Paraphraser(timeout=60) as paraphraser, pytest.raises(GraphError, match="version 99"):
        get_top_paraphrase(paraphraser)


def test_unreachable_server_raises_unavailable_error():
    with socket.socket() as bound_socket:
        bound_socket.bind(("127.0.0.1", 0))
        address = Address(f"bolt://127.0.0.1:{bound_socket.getsockname()[1]}")
        with Paraphraser(address) as paraphraser, pytest.raises(UnavailableError, match="reach"):
            get_top_paraphrase(paraphraser)


def test_error_omits_password_from_uri():
    address = Address("bolt://neo4j:secret@127.0.0.1")
    with Paraphraser(address) as paraphraser, pytest.raises(UnavailableError) as exc_info:
        get_top_paraphrase(paraphraser)
    assert "NEO4J_PASSWORD" in str(exc_info.value)
    assert "secret" not in str(exc_info.value)


def test_a_web_worker_never_starts_the_server(tmp_path, monkeypatch):
    monkeypatch.delenv("NEO4J_URI", raising=False)
    with (
        Paraphraser(home=tmp_path, start_server=False) as paraphraser,
        pytest.raises(UnavailableError, match="db start"),
    ):
        get_top_paraphrase(paraphraser)
    assert not get_server_status(tmp_path).running
