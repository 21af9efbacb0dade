"""Opens sessions of one Neo4j driver, and closes the driver when none is open."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j.exceptions import DriverError

from phrasewalk.settings import Address

_CONNECTION_TIMEOUT_SECONDS = 5
# This also bounds the liveness check and the login.
_ACQUISITION_TIMEOUT_SECONDS = 15
# The driver checks a connection that was idle for this long, with one round trip.
_LIVENESS_CHECK_IDLE_SECONDS = 30
# Load balancers and NAT gateways silently drop idle connections, commonly after 4 minutes or more.
_MAX_CONNECTION_LIFETIME_SECONDS = 180


class SessionFactory:
    """Thread-safe, including `close`. The driver's own `close` is not: a connection that another
    thread is opening joins the closed pool, and its socket is never closed."""

    def __init__(self, address: Address) -> None:
        self.driver = neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password) if address.password else None,
            connection_timeout=_CONNECTION_TIMEOUT_SECONDS,
            connection_acquisition_timeout=_ACQUISITION_TIMEOUT_SECONDS,
            liveness_check_timeout=_LIVENESS_CHECK_IDLE_SECONDS,
            max_connection_lifetime=_MAX_CONNECTION_LIFETIME_SECONDS,
            telemetry_disabled=True,
            notifications_min_severity="OFF",
        )
        self._lock = threading.Lock()
        self._session_count = 0
        self._is_closed = False

    @contextmanager
    def open_session(self, **config: Any) -> Iterator[neo4j.Session]:
        with self._lock:
            if self._is_closed:
                raise DriverError("The driver is closed.")
            self._session_count += 1
        try:
            with self.driver.session(fetch_size=-1, **config) as session:
                yield session
        finally:
            with self._lock:
                self._session_count -= 1
                self._close_if_unused()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._close_if_unused()

    def _close_if_unused(self) -> None:
        if self._is_closed and not self._session_count:
            self.driver.close()
