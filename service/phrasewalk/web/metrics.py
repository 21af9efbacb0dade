"""Prometheus metrics. Under gunicorn each worker writes a file, and a scrape sums them."""

import os
from functools import cache

import prometheus_client as prometheus
from flask import Response
from prometheus_client.multiprocess import MultiProcessCollector

_BUCKETS_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
_METHODS = frozenset({"GET", "HEAD", "POST", "OPTIONS"})


class Metrics:
    """Labels come from fixed sets, so a client can neither add series nor put text in them."""

    def __init__(self) -> None:
        self._registry = prometheus.CollectorRegistry()
        self._requests = prometheus.Counter(
            "phrasewalk_requests_total",
            "Requests answered.",
            ["route", "method", "status"],
            registry=self._registry,
        )
        self._durations = prometheus.Histogram(
            "phrasewalk_request_duration_seconds",
            "Time taken to answer a request.",
            ["route", "method"],
            buckets=_BUCKETS_SECONDS,
            registry=self._registry,
        )
        self.batch_items = prometheus.Counter(
            "phrasewalk_batch_items_total",
            "Items of batches, answered or refused.",
            ["route", "outcome"],
            registry=self._registry,
        )
        # Finding a series by its labels costs more than updating it.
        self._series = cache(self._get_series)

    def _get_series(
        self, route: str, method: str, status: int
    ) -> tuple[prometheus.Counter, prometheus.Histogram]:
        return self._requests.labels(route, method, status), self._durations.labels(route, method)

    def record_request(self, route: str, method: str, status: int, seconds: float) -> None:
        requests, durations = self._series(route, method if method in _METHODS else "other", status)
        requests.inc()
        durations.observe(seconds)

    def render_metrics(self) -> Response:
        registry = self._registry
        if metrics_directory := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
            registry = prometheus.CollectorRegistry()
            MultiProcessCollector(registry, metrics_directory)  # type: ignore[no-untyped-call]
        text = prometheus.generate_latest(registry)
        return Response(text, content_type=prometheus.CONTENT_TYPE_PLAIN_0_0_4)
