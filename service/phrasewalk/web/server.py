"""Runs the application under gunicorn."""

import logging
import os
import shutil
import socket
import struct
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from phrasewalk.capacity import count_cores
from phrasewalk.errors import InputError
from phrasewalk.graph.database import find_address
from phrasewalk.web.parsing import MAX_URL_BYTES
from phrasewalk.web.settings import ServiceSettings
from phrasewalk.web.worker import Worker

_SOCKET_TIMEOUT_SECONDS = 15
_GUNICORN_CONFIG = {
    "worker_class": Worker,
    "threads": 32,
    # Longer than a load balancer keeps an idle connection, so that it never reuses a closed one.
    "keepalive": 75,
    # The first warm-up after an install compiles the walks.
    "timeout": 180,
    "graceful_timeout": 30,
    "limit_request_line": MAX_URL_BYTES,
    # The worker extends this parser.
    "http_parser": "python",
    "loglevel": "warning",
    "control_socket_disable": True,
}


class GunicornApplication(BaseApplication):  # type: ignore[misc]
    """Calls `make_app` in each worker, which accepts no connection until that returns."""

    def __init__(
        self, make_app: Callable[[], Flask], listener: socket.socket, **options: Any
    ) -> None:
        self._make_app = make_app
        self._options = _GUNICORN_CONFIG | options | {"bind": f"fd://{listener.detach()}"}
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._make_app()


def serve(settings: ServiceSettings) -> None:
    """Serve until SIGTERM or Ctrl-C, and then exit the process."""
    listener = _create_listener(settings.host, settings.port)
    url = _format_url(listener)
    # This starts the local Neo4j if necessary, which a worker never does.
    find_address()
    _configure_logging()
    # Each worker's encoder gets its share of the cores.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, count_cores() // settings.workers)))
    # prometheus_client reads this when it is imported, which only the workers do.
    metrics_directory = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(
        prefix="phrasewalk-metrics-"
    )
    GunicornApplication(
        lambda: _make_app(settings, Path(metrics_directory)),
        listener,
        workers=settings.workers,
        when_ready=lambda _: print(f"Serving at {url} (Ctrl-C stops it)", file=sys.stderr),
        on_exit=lambda _: shutil.rmtree(metrics_directory, ignore_errors=True),
    ).run()


def _make_app(settings: ServiceSettings, service_directory: Path) -> Flask:
    from phrasewalk.client import Paraphraser
    from phrasewalk.web.app import create_app
    from phrasewalk.web.model_updates import ModelUpdater

    paraphraser = Paraphraser(start_server=False)
    app = create_app(paraphraser, settings)
    ModelUpdater(paraphraser, service_directory).start()
    return app


def _create_listener(host: str, port: int) -> socket.socket:
    """Bind here, since gunicorn would retry for five seconds and then name no fix."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another with --host or --port."
        ) from None
    # Connections inherit these. Without them, a client that stalls would hold a thread forever.
    for timeout_option in socket.SO_RCVTIMEO, socket.SO_SNDTIMEO:
        listener.setsockopt(
            socket.SOL_SOCKET, timeout_option, struct.pack("ll", _SOCKET_TIMEOUT_SECONDS, 0)
        )
    return listener


def _format_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _configure_logging() -> None:
    handler = logging.StreamHandler()
    log_format = "[%(asctime)s] [%(process)d] [%(levelname)s] %(message)s"
    handler.setFormatter(logging.Formatter(log_format, "%Y-%m-%d %H:%M:%S %z"))
    logging.getLogger("phrasewalk").addHandler(handler)
    # The driver would log each failed attempt, and with it whatever the server said.
    logging.getLogger("neo4j").addHandler(logging.NullHandler())
