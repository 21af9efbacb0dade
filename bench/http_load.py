"""A service on loopback and a low-overhead load generator, shared by the HTTP benchmarks."""

import contextlib
import re
import selectors
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from json import dumps
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import psutil
from phrases import sample_stored_phrases

from phrasewalk import Paraphraser
from phrasewalk.workers import CLI_TIMEOUT_SECONDS

LOOPBACK = "127.0.0.1"
SERVE_COMMAND = (sys.executable, "-m", "phrasewalk", "serve", "--host", LOOPBACK)
_RESPONSE_TIMEOUT_SECONDS = 200
_STARTUP_TIMEOUT_SECONDS = 300
_CONTENT_LENGTH = re.compile(rb"\r\ncontent-length: (\d+)", re.IGNORECASE)


class Response(NamedTuple):
    """The response to one request of a run. Status 0 means that the connection closed early."""

    request_index: int
    status: int
    body: bytes
    seconds: float


@dataclass
class _Client:
    connection: socket.socket
    request_index: int = 0
    sent_time: float = 0.0
    received: bytearray = field(default_factory=bytearray)

    def receive_response(self) -> Response | None:
        try:
            data = self.connection.recv(1 << 20)
        except ConnectionError:
            data = b""
        seconds = time.perf_counter() - self.sent_time
        if not data:
            return Response(self.request_index, 0, b"", seconds)
        self.received += data
        head, separator, body = self.received.partition(b"\r\n\r\n")
        if not separator or len(body) < int(_CONTENT_LENGTH.search(head)[1]):
            return None
        self.received.clear()
        return Response(self.request_index, int(head[9:12]), bytes(body), seconds)


def read_stored_phrases(gold_paths: list[Path]) -> list[str]:
    with Paraphraser(timeout=CLI_TIMEOUT_SECONDS) as paraphraser:
        return sample_stored_phrases(paraphraser, gold_paths)


def build_get_request(path: str, **parameters: str) -> bytes:
    return f"GET {path}?{urlencode(parameters)} HTTP/1.1\r\nHost: {LOOPBACK}\r\n\r\n".encode()


def build_post_request(path: str, **fields: object) -> bytes:
    body = dumps(fields)
    headers = f"Host: {LOOPBACK}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode()


def send_requests(
    port: int,
    requests: Iterable[bytes],
    client_count: int,
    max_seconds: float,
    on_response: Callable[[Response], None],
) -> float:
    """Send `requests` until they end or `max_seconds` pass. Return the elapsed seconds."""
    pending_requests = enumerate(requests)
    start = time.perf_counter()

    def send_next_request(client: _Client) -> None:
        if time.perf_counter() - start < max_seconds and (item := next(pending_requests, None)):
            client.request_index, client.sent_time = item[0], time.perf_counter()
            client.connection.sendall(item[1])
        else:
            close_client(client)

    def open_client() -> _Client:
        client = _Client(socket.create_connection((LOOPBACK, port)))
        selector.register(client.connection, selectors.EVENT_READ, client)
        return client

    def close_client(client: _Client) -> None:
        selector.unregister(client.connection)
        client.connection.close()

    with selectors.DefaultSelector() as selector:
        for _ in range(client_count):
            send_next_request(open_client())
        while selector.get_map():
            if not (events := selector.select(timeout=_RESPONSE_TIMEOUT_SECONDS)):
                raise TimeoutError(
                    f"The service did not respond for {_RESPONSE_TIMEOUT_SECONDS} s."
                )
            for key, _ in events:
                client = key.data
                if response := client.receive_response():
                    on_response(response)
                    if not response.status:
                        close_client(client)
                        client = open_client()
                    send_next_request(client)
    return time.perf_counter() - start


@contextlib.contextmanager
def run_service(command: Iterable[str], worker_count: int) -> Iterator[tuple[int, int]]:
    """Start a service on a free port, and yield the port and pid once its workers are ready."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*command, f"--port={port}", f"--workers={worker_count}"]) as process:
        try:
            _wait_until_ready(port, process)
            yield port, process.pid
        finally:
            process.terminate()


def _wait_until_ready(port: int, process: subprocess.Popen) -> None:
    deadline = time.monotonic() + _STARTUP_TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        responses: list[Response] = []
        with contextlib.suppress(ConnectionRefusedError):
            send_requests(
                port, [build_get_request("/readyz")], 1, _STARTUP_TIMEOUT_SECONDS, responses.append
            )
        # A response proves only one worker ready. The others use CPU until their warm-up ends.
        workers = psutil.Process(process.pid).children()
        if (
            responses
            and responses[0].status == 200
            and all(worker.cpu_percent(0.5) < 5 for worker in workers)
        ):
            return
        time.sleep(0.2)
    raise RuntimeError("The service did not become ready.")
