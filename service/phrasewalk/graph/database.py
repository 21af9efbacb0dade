"""A connection to one Neo4j database. Driver errors become `UnavailableError`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from phrasewalk.errors import UnavailableError
from phrasewalk.graph.driver_errors import describe_error, is_transient
from phrasewalk.graph.sessions import SessionFactory
from phrasewalk.io.cypher import read_statement
from phrasewalk.local_neo4j import ensure_running, get_local_address
from phrasewalk.settings import Address, get_configured_address, get_home_directory

# Long enough for a cluster to elect a leader.
_DEFAULT_RETRY_SECONDS = 30.0
_MIN_RETRY_DELAY_SECONDS = 0.05
_MAX_RETRY_DELAY_SECONDS = 2.0
_UNREACHABLE_BOOKMARK_CODES = (
    "Neo.TransientError.Transaction.BookmarkTimeout",
    "Neo.ClientError.Transaction.InvalidBookmark",
)

type _Work = Callable[[neo4j.Session], list[neo4j.Record]]


def find_address(home: Path | None = None, *, start: bool = True) -> Address:
    """Return the address in NEO4J_URI, or else that of the local server, started if `start`."""
    if address := get_configured_address():
        return address
    return (ensure_running if start else get_local_address)(home or get_home_directory())


class Database:
    """Runs the named statements of cypher/. Thread-safe.

    A statement is retried for `retry_seconds` after a transient error. The driver's managed
    transactions do not fit: they add a round trip to each read, cannot run `IN TRANSACTIONS`, and
    do not retry a commit whose response was lost.
    """

    def __init__(self, address: Address, retry_seconds: float = _DEFAULT_RETRY_SECONDS) -> None:
        if "@" in address.uri:
            # The driver also rejects this URI, but its error message would include the password.
            raise UnavailableError(
                "NEO4J_URI must not contain a login. Set NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        self._retry_seconds = retry_seconds
        self._connect(address)

    def reconnect(self, address: Address) -> None:
        """Discard the connections and bookmarks, as is required after the store was replaced."""
        self.close()
        self._connect(address)

    def _connect(self, address: Address) -> None:
        self.address = address
        with self.translate_errors():
            self._sessions = SessionFactory(address)
        self.driver = self._sessions.driver
        self._database_name = address.database
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._is_routed = isinstance(self.driver, neo4j.Neo4jDriver)
        self._last_success_time = 0.0
        self._is_failing = False

    def read(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run the read-only statement `name`, and return all its records. It sees at least what
        every earlier statement saw or wrote, whichever cluster member runs it."""
        return self._run_with_retries(
            lambda session: self._run_statement(session, name, parameters), neo4j.READ_ACCESS
        )

    def write(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run the idempotent statement `name` in a separate transaction, after every earlier
        write."""
        return self._run_with_retries(
            lambda session: self._run_statement(session, name, parameters), neo4j.WRITE_ACCESS
        )

    def write_once(self, name: str, lookup_name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run the statement `name`, which is not idempotent. If a commit's outcome is unknown,
        the statement `lookup_name` decides: if it finds records, they are returned instead."""
        has_sent_commit = False

        def run_transaction(session: neo4j.Session) -> list[neo4j.Record]:
            nonlocal has_sent_commit
            with session.begin_transaction() as transaction:
                if has_sent_commit and (
                    records := self._run_statement(transaction, lookup_name, parameters)
                ):
                    return records
                records = self._run_statement(transaction, name, parameters)
                has_sent_commit = True
                return records

        return self._run_with_retries(run_transaction, neo4j.WRITE_ACCESS)

    def ping(self) -> None:
        """Return when a server responds, even with an error. This plans no query."""
        with (
            self.translate_errors(),
            suppress(Neo4jError),
            self._sessions.open_session(
                database=self._database_name, default_access_mode=neo4j.READ_ACCESS
            ) as session,
        ):
            session.begin_transaction().close()

    def _run_statement(
        self, runner: neo4j.Session | neo4j.Transaction, name: str, parameters: dict[str, Any]
    ) -> list[neo4j.Record]:
        result = runner.run(read_statement(name), parameters)
        records = list(result)
        if self._database_name is None:
            # Resolving the home database can cost a round trip for each session.
            self._database_name = result.consume().database
        return records

    def _run_with_retries(self, work: _Work, access_mode: str) -> list[neo4j.Record]:
        deadline, delay = 0.0, 0.0
        while True:
            try:
                return self._run_attempt(work, access_mode)
            except UnavailableError as error:
                deadline = deadline or time.monotonic() + self._retry_seconds
                # Once a statement has failed, others get only the immediate retry until one
                # succeeds, so that their waits do not add up.
                has_timed_out = delay and (self._is_failing or time.monotonic() + delay > deadline)
                cause = error.__cause__ or error
                if has_timed_out or not is_transient(cause, bool(self._last_success_time)):
                    self._is_failing = True
                    raise
            time.sleep(delay)
            delay = min(2 * delay or _MIN_RETRY_DELAY_SECONDS, _MAX_RETRY_DELAY_SECONDS)

    def _run_attempt(self, work: _Work, access_mode: str) -> list[neo4j.Record]:
        # A single server never lags behind itself.
        use_bookmarks = self._is_routed or access_mode == neo4j.WRITE_ACCESS
        start_time = time.monotonic()
        with (
            self.translate_errors(),
            self._sessions.open_session(
                database=self._database_name,
                default_access_mode=access_mode,
                bookmark_manager=self._bookmarks if use_bookmarks else None,
            ) as session,
        ):
            try:
                records = work(session)
            except Neo4jError as error:
                # After a restore from a backup, no server reaches the bookmarks. If another
                # statement has succeeded meanwhile, only this server lags.
                if (
                    access_mode == neo4j.READ_ACCESS
                    and error.code in _UNREACHABLE_BOOKMARK_CODES
                    and self._last_success_time < start_time
                    and self._is_failing
                ):
                    self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
                raise
        self._last_success_time, self._is_failing = time.monotonic(), False
        return records

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Convert driver errors to `UnavailableError`, with a message that gives the fix."""
        try:
            yield
        except (Neo4jError, DriverError, OSError) as error:
            raise UnavailableError(describe_error(error, self.address.uri)) from error

    def close(self) -> None:
        """Close the connections, as soon as the statements of other threads have ended."""
        self._sessions.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()
