"""Read-only access to the graph, across loads and server restarts."""

import os
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from neo4j.exceptions import DriverError, Neo4jError

from phrasewalk.errors import UnavailableError
from phrasewalk.graph.database import Database
from phrasewalk.graph.snapshot import Snapshot, StaleGenerationError
from phrasewalk.graph.state import GraphState
from phrasewalk.graph.timeouts import Watchdog
from phrasewalk.settings import Address

# Changes to overrides and patterns must reach every worker within a second.
_STATE_TTL_SECONDS = 0.5
_MAX_ATTEMPTS = 5
# A failed read is retried only if it used less than this fraction of the timeout.
_MAX_RETRY_TIMEOUT_FRACTION = 0.1
# These statements scan the graph, so they are slow on a healthy connection too.
_UNHEDGED_STATEMENT_PREFIX = "exports/"


class _Connection:
    def __init__(self, address: Address, timeout: float) -> None:
        self.pid = os.getpid()
        self.database = Database(address, retry_seconds=timeout / 2)
        self.watchdog = Watchdog(self.database.ping, timeout, address.uri)

    def close(self) -> None:
        self.watchdog.close()
        self.database.close()


class GraphReader:
    """Provides snapshots. Thread-safe, and connects on first use.

    `resolve_address` is called again after a failure, because a restarted local server may have
    another port. `timeout` is in seconds.
    """

    def __init__(
        self, resolve_address: Callable[[], Address], *, cache: bool = True, timeout: float = 2.4
    ) -> None:
        self._resolve_address = resolve_address
        self._use_cache = cache
        self._timeout = timeout
        self._lock = threading.Lock()
        self._connection: _Connection | None = None
        self._has_failed = False
        self._snapshot: Snapshot | None = None
        self._state_expiry_time = 0.0

    def run_on_snapshot[T](self, function: Callable[[Snapshot], T]) -> T:
        """Call `function` on the live generation, and retry if a load replaces it meanwhile."""
        for _ in range(_MAX_ATTEMPTS):
            snapshot = self.get_snapshot()
            try:
                return function(snapshot)
            except StaleGenerationError:
                self._state_expiry_time = 0.0
            except UnavailableError as error:
                # Neo4j fails a statement that reads a node while a load deletes it.
                if not isinstance(error.__cause__, Neo4jError) or self.get_snapshot() is snapshot:
                    raise
        raise UnavailableError(
            f"The graph was replaced {_MAX_ATTEMPTS} times during the request. Retry after the"
            " load."
        )

    def get_snapshot(self) -> Snapshot:
        """Return the live generation. The object stays the same until the graph changes."""
        now = time.monotonic()
        snapshot = self._snapshot
        if snapshot is None or now >= self._state_expiry_time:
            records = self._read("read/read_state")
            state = GraphState.from_properties(records[0]["state"] if records else {})
            snapshot = self._install_state(state, snapshot)
            self._state_expiry_time = now + _STATE_TTL_SECONDS
        return snapshot

    def _install_state(self, state: GraphState, snapshot_before_read: Snapshot | None) -> Snapshot:
        with self._lock:
            current = self._snapshot
            if current and current is not snapshot_before_read:
                # Another thread's read overlapped this one, and may have seen a later state.
                uuid, *counters = current.version
                if uuid == state.uuid and counters > [state.generation, state.revision]:
                    return current
            if current is None or current.state != state:
                current = self._snapshot = Snapshot(state, self._read, self._use_cache, current)
            return current

    def _read(self, name: str, /, **parameters: Any) -> list[Any]:
        start_time = time.monotonic()
        try:
            return self._read_once(name, parameters)
        except UnavailableError as error:
            # A restarted local server may have another address, which the retry resolves.
            failed_fast = (
                time.monotonic() - start_time < _MAX_RETRY_TIMEOUT_FRACTION * self._timeout
            )
            if not (failed_fast and isinstance(error.__cause__, DriverError | OSError)):
                raise
        return self._read_once(name, parameters)

    def _read_once(self, name: str, parameters: dict[str, Any]) -> list[Any]:
        connection = self._connect()
        try:
            return connection.watchdog.call(
                partial(connection.database.read, name, **parameters),
                hedge=not name.startswith(_UNHEDGED_STATEMENT_PREFIX),
            )
        except UnavailableError:
            self._has_failed = True
            self._state_expiry_time = 0.0
            raise

    def _connect(self) -> _Connection:
        with self._lock:
            self._detach_inherited_connection()
            if self._connection is None or self._has_failed:
                address = self._resolve_address()
                if self._connection is None or self._connection.database.address != address:
                    stale, self._connection = self._connection, _Connection(address, self._timeout)
                    if stale:
                        stale.close()
                self._has_failed = False
            return self._connection

    def _detach_inherited_connection(self) -> None:
        """After a fork, the parent's sockets must be neither used nor closed. A reference to the
        connection remains, so that garbage collection does not close them."""
        if self._connection and self._connection.pid != os.getpid():
            self._inherited_connection, self._connection = self._connection, None

    def close(self) -> None:
        with self._lock:
            self._detach_inherited_connection()
            if self._connection:
                self._connection.close()
            self._connection = self._snapshot = None
