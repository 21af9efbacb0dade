"""Balances connections across the workers.

Under gunicorn the first worker to wake often takes every connection of a client's pool. With
keep-alive, those connections then share one core while the other workers are idle.
"""

import mmap
import socket
import time

from gunicorn.workers.gthread import ThreadWorker

_UNAVAILABLE = 2**32 - 1
_SLOT_COUNT = 256
# A worker that accepts no connection for this long is skipped until it polls again.
_ACCEPT_TIMEOUT_SECONDS = 0.05

# Each worker's number of connections, in memory that is mapped before the fork and so shared.
_connection_counts = memoryview(mmap.mmap(-1, 4 * _SLOT_COUNT)).cast("I")
_connection_counts.cast("B")[:] = b"\xff" * _connection_counts.nbytes


class BalancedWorker(ThreadWorker):  # type: ignore[misc]
    """Leaves a new connection to a worker that has fewer."""

    _is_deferring = False
    _defer_deadline = 0.0

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        _connection_counts[self.age % _SLOT_COUNT] = self.nr_conns if self.alive else _UNAVAILABLE
        if not self._is_deferring:
            self._defer_deadline = 0.0
        self._is_deferring = False
        super().wait_for_and_dispatch_events(timeout)

    def accept(self, listener: socket.socket) -> None:
        min_count = min(_connection_counts)
        if self.nr_conns <= min_count:
            super().accept(listener)
            return
        self._defer_deadline = self._defer_deadline or time.monotonic() + _ACCEPT_TIMEOUT_SECONDS
        if time.monotonic() < self._defer_deadline:
            # The poller calls again at once if the connection is still waiting.
            self._is_deferring = True
            time.sleep(0.0001)
        else:
            for slot, count in enumerate(_connection_counts):
                if count == min_count:
                    _connection_counts[slot] = _UNAVAILABLE
