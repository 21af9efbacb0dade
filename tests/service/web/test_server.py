"""The real command under gunicorn. The tests share one service, and depend on their order."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from phrasewalk import local_neo4j
from phrasewalk.web.settings import ServiceSettings
from tests.service_process import API_KEY, AUTHORIZATION, run_service, wait_until

SECRET = "confidential"


@contextmanager
def suspend_process(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


@pytest.fixture(scope="module")
def service(loaded_sample, tmp_path_factory):
    with run_service(loaded_sample, tmp_path_factory.mktemp("service"), workers=2) as service:
        yield service


def test_server_listens_on_loopback_and_starts_ready(service):
    assert ServiceSettings().host == "127.0.0.1"
    assert service.get("/readyz").json() == {"status": "ready"}
    sockets = psutil.Process(service.process.pid).net_connections("all")
    assert [connection.laddr for connection in sockets if connection.laddr] == [
        ("127.0.0.1", service.port)
    ]


def test_url_may_contain_unencoded_chinese(service):
    assert "大夫" in service.send_raw_request(
        "GET /v1/paraphrases?phrase=医生&lang=zh&method=pivot HTTP/1.1"
    )


def test_metrics_are_summed_across_workers(service):
    for worker in psutil.Process(service.process.pid).children():
        with suspend_process(worker.pid):
            assert {service.get("/v1/stats").status_code for _ in range(3)} == {200}
    counts = {
        sample.name: sample.value
        for family in text_string_to_metric_families(service.get("/metrics").text)
        for sample in family.samples
        if sample.labels["route"] == "/v1/stats"
    }
    assert counts["phrasewalk_requests_total"] == 6
    assert counts["phrasewalk_request_duration_seconds_count"] == 6


def test_connections_are_balanced_across_workers(service):
    def count_connections(worker):
        return sum(
            connection.laddr.port == service.port and bool(connection.raddr)
            for connection in worker.net_connections()
        )

    workers = psutil.Process(service.process.pid).children()
    with ExitStack() as pool:
        for _ in range(12):
            pool.enter_context(service.connect())
        wait_until(lambda: sum(map(count_connections, workers)) == 12)
        assert min(map(count_connections, workers)) >= 4


def test_hung_neo4j_returns_503_and_service_recovers(service, loaded_sample):
    def request_paraphrases(number):
        return service.get("/v1/paraphrases", phrase=f"{SECRET} {number}", lang="en")

    before = service.get("/v1/paraphrases", phrase="sofa", lang="en").json()
    # There are more clients than threads.
    with (
        suspend_process(local_neo4j.get_server_status(loaded_sample).pid),
        ThreadPoolExecutor(80) as pool,
    ):
        responses = list(pool.map(request_paraphrases, range(80)))
        assert service.get("/readyz").status_code == 503
        assert service.get("/healthz").status_code == 200
    assert {response.status_code for response in responses} == {503}
    assert max(response.elapsed.total_seconds() for response in responses) < 3
    wait_until(lambda: all(request_paraphrases(number).ok for number in range(8)))
    assert service.get("/v1/paraphrases", phrase="sofa", lang="en").json() == before


@pytest.mark.parametrize(
    ("line", "status"),
    [(f"GET /?phrase=a {SECRET} HTTP/1.1", 400), (f"GET /?phrase={SECRET * 700} HTTP/1.1", 414)],
    ids=["space", "long"],
)
def test_malformed_request_gets_a_problem_document(service, line, status):
    reply = service.send_raw_request(line)
    assert reply.startswith(f"HTTP/1.1 {status} ")
    assert "Content-Type: application/problem+json" in reply


def test_log_and_metrics_contain_no_user_text_or_credentials(service, loaded_sample):
    assert service.get(f"/{SECRET}").status_code == 404
    assert service.get("/v1/paraphrases", phrase="a", lang=SECRET).status_code == 400
    output = service.log + service.get("/metrics").text
    for secret in SECRET, API_KEY, local_neo4j.get_local_address(loaded_sample).password:
        assert secret not in output


def test_sigterm_lets_a_request_finish(service):
    body = b'{"phrases": ["sofa"], "lang": "en", "method": "pivot"}'
    head = (
        f"POST /v1/paraphrases HTTP/1.1\r\n{AUTHORIZATION}Content-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
    )
    with service.connect() as connection, connection.makefile("rb") as reply:
        connection.sendall(head.encode())
        assert b"100 Continue" in reply.readline()
        service.process.terminate()
        # The idle worker's exit shows that the signal has reached every worker.
        wait_until(lambda: len(psutil.Process(service.process.pid).children()) == 1)
        connection.sendall(body)
        assert b"couch" in reply.read()
    assert service.process.wait(30) == 0
    assert not list(service.directory.glob("phrasewalk-metrics-*"))


def test_empty_database_is_not_ready_until_a_load(scratch_home, load_table, tmp_path):
    with run_service(scratch_home, tmp_path, workers=1) as service:
        response = service.get("/readyz")
        assert response.status_code == 503
        assert "phrasewalk load" in response.json()["detail"]
        assert "phrasewalk load" in service.log
        load_table([("en", "sofa", "fr", "canapé", 5), ("en", "couch", "fr", "canapé", 5)])
        wait_until(lambda: service.get("/readyz").ok)
        assert "couch" in service.get("/v1/paraphrases", phrase="sofa", lang="en").text
