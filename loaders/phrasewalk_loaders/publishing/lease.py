"""The lease in Neo4j that lets one loader at a time change a graph."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import neo4j

from phrasewalk.errors import GraphError, UnavailableError
from phrasewalk.graph.database import Database

LEASE_SECONDS = 60


@dataclass(frozen=True)
class Lease:
    """`state` holds the properties of the Phrasewalk node when the lease was acquired."""

    database: Database
    token: str
    state: dict[str, Any]

    def write(self, name: str, /, **parameters: Any) -> neo4j.Record:
        """Run a statement that returns a row only if the lease is held, and return that row."""
        if rows := self.database.write(name, token=self.token, **parameters):
            return rows[0]
        raise GraphError(
            f"This load stalled for over {LEASE_SECONDS} s, and another acquired its lease. It"
            " changed nothing. Run it again when the other has finished."
        )

    def renew(self) -> None:
        self.write("publish/renew_lease", milliseconds=LEASE_SECONDS * 1000)


@contextmanager
def acquire_lease(database: Database, owner: str) -> Iterator[Lease]:
    """Hold the lease. `owner` identifies a home whose lock the caller holds, so an existing lease
    with the same `owner` belongs to a terminated loader, and is replaced immediately."""
    token = secrets.token_hex(16)
    rows = database.write(
        "publish/acquire_lease", owner=owner, token=token, milliseconds=LEASE_SECONDS * 1000
    )
    if not rows:
        raise GraphError(
            f"Another load is writing to {database.address.uri}. Try again when it has finished,"
            f" or {LEASE_SECONDS} s after it was killed."
        )
    lease = Lease(database, token, rows[0]["state"])
    released = threading.Event()

    def renew_periodically() -> None:
        while not released.wait(LEASE_SECONDS / 6):
            with suppress(GraphError, UnavailableError):
                lease.renew()

    threading.Thread(target=renew_periodically, daemon=True).start()
    try:
        yield lease
    finally:
        released.set()
        with suppress(UnavailableError):
            database.write("publish/release_lease", token=token)
