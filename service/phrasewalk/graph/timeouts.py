"""Detects a hung server or connection, for which the Neo4j driver would block for minutes."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from phrasewalk.errors import UnavailableError

# The timeout of one statement, even if the server still answers pings.
_STATEMENT_TIMEOUT_SECONDS = 60.0
# The ping timeout for a server whose previous pings timed out.
_HUNG_SERVER_TIMEOUT_SECONDS = 0.1
_PINGS_PER_TIMEOUT = 5
_MAX_CONCURRENT_ATTEMPTS = 3

# A function, and the queue that receives its result or its exception.
type _Job = tuple[Callable[[], Any], SimpleQueue[Any]]


class Watchdog:
    """Runs calls on worker threads, so that the caller can time out.

    During a slow statement, the caller keeps waiting as long as a `ping` returns every `timeout`
    seconds. Otherwise, calls fail fast until a ping succeeds.
    """

    def __init__(self, ping: Callable[[], None], timeout: float, server_uri: str) -> None:
        self._ping = ping
        self._timeout = timeout
        self._ping_interval = timeout / _PINGS_PER_TIMEOUT
        self._server_uri = server_uri
        self._idle_queues: list[SimpleQueue[_Job | None]] = []
        self._lock = threading.Lock()
        self._next_ping_time = 0.0
        self._last_ping_success_time = 0.0
        self._is_responsive = threading.Event()
        self._is_responsive.set()
        self._is_closed = False

    def call[T](self, function: Callable[[], T], *, hedge: bool = False) -> T:
        """Return `function()`. With `hedge`, a slow call is also started again after a ping
        succeeds, and the first result wins: the ping used another connection, and so proves
        nothing about the call's own."""
        if not self._is_responsive.is_set():
            self._start_ping()
            if not self._is_responsive.wait(_HUNG_SERVER_TIMEOUT_SECONDS):
                raise self._make_hung_error()
        outcomes: SimpleQueue[T | Exception] = SimpleQueue()
        start_time = attempt_time = time.monotonic()
        self._submit(function, outcomes)
        attempt_count, failure_count = 1, 0
        while True:
            try:
                outcome = outcomes.get(timeout=self._ping_interval)
            except Empty:
                self._check_deadlines(start_time)
                if (
                    hedge
                    and attempt_count < _MAX_CONCURRENT_ATTEMPTS
                    and self._last_ping_success_time > attempt_time
                ):
                    attempt_count, attempt_time = attempt_count + 1, time.monotonic()
                    self._submit(function, outcomes)
                else:
                    self._start_ping()
                continue
            if not isinstance(outcome, Exception):
                return outcome
            failure_count += 1
            if failure_count == attempt_count:
                raise outcome

    def _check_deadlines(self, start_time: float) -> None:
        now = time.monotonic()
        if now - max(start_time, self._last_ping_success_time) >= self._timeout:
            self._is_responsive.clear()
            raise self._make_hung_error()
        if now - start_time > max(_STATEMENT_TIMEOUT_SECONDS, self._timeout):
            raise UnavailableError(f"Neo4j at {self._server_uri} is too slow. Try again later.")

    def _make_hung_error(self) -> UnavailableError:
        return UnavailableError(
            f"Neo4j at {self._server_uri} does not answer. Check that it is running and not"
            " overloaded, then try again."
        )

    def _start_ping(self) -> None:
        """Start a ping, unless a recent one is pending. An older one may be blocked on a dropped
        connection, so it does not delay the next."""
        with self._lock:
            if (now := time.monotonic()) < self._next_ping_time:
                return
            self._next_ping_time = now + self._ping_interval / 2
        self._submit(self._ping_server, SimpleQueue())

    def _ping_server(self) -> None:
        try:
            self._ping()
        finally:
            self._next_ping_time = 0.0
        self._last_ping_success_time = time.monotonic()
        self._is_responsive.set()

    def _submit(self, function: Callable[[], Any], outcomes: SimpleQueue[Any]) -> None:
        try:
            queue = self._idle_queues.pop()
        except IndexError:
            queue = SimpleQueue()
            # A daemon, so that a thread blocked on a hung server cannot keep the process alive.
            threading.Thread(target=self._run_worker, args=(queue,), daemon=True).start()
        queue.put((function, outcomes))

    def _run_worker(self, queue: SimpleQueue[_Job | None]) -> None:
        while job := queue.get():
            function, outcomes = job
            try:
                outcome = function()
            except Exception as error:
                outcome = error
            self._idle_queues.append(queue)
            outcomes.put(outcome)
            if self._is_closed:
                self.close()

    def close(self) -> None:
        """Stop the idle threads. A busy thread stops when its call returns."""
        self._is_closed = True
        with suppress(IndexError):
            while True:
                self._idle_queues.pop().put(None)
