"""Runs `phrasewalk serve` in a child process."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import requests

API_KEY = "correct-horse"
AUTHORIZATION = f"Host: localhost\r\nX-API-Key: {API_KEY}\r\n"


class Service:
    def __init__(self, process, directory):
        self.process = process
        self.directory = directory
        self.port = int(wait_until(lambda: re.search(r"127.0.0.1:(\d+) ", self.log))[1])

    @property
    def log(self):
        return (self.directory / "log").read_text()

    def get(self, path, **parameters):
        with requests.Session() as session:
            session.trust_env = False
            url = f"http://127.0.0.1:{self.port}{path}"
            return session.get(url, params=parameters, headers={"X-API-Key": API_KEY}, timeout=120)

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def send_raw_request(self, request_line):
        with self.connect() as connection, connection.makefile("rb") as reply:
            connection.sendall(
                f"{request_line}\r\n{AUTHORIZATION}Connection: close\r\n\r\n".encode()
            )
            return reply.read().decode()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@contextmanager
def run_service(home, directory, workers):
    environment = {
        "PHRASEWALK_HOME": str(home),
        "PHRASEWALK_API_KEY": API_KEY,
        "TMPDIR": str(directory),
    }
    command = [sys.executable, "-m", "phrasewalk", "serve", "--port=0", f"--workers={workers}"]
    with (
        (directory / "log").open("w") as log,
        subprocess.Popen(command, env=os.environ | environment, stdout=log, stderr=log) as process,
    ):
        try:
            yield Service(process, directory)
        finally:
            process.send_signal(signal.SIGINT)
