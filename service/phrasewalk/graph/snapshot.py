"""Cached reads from one generation of the graph."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from phrasewalk.graph.row_cache import RowCache
from phrasewalk.graph.state import GraphState

type ReadFunction = Callable[..., list[Any]]

# Larger fetches are split, to bound the duration of each statement.
_MAX_IDS_PER_FETCH = 5_000
# The capacity of each statement's cache, in rows. A row of edges takes about 400 bytes.
_CACHE_CAPACITIES = {"read/fetch_edges": 400_000, "read/fetch_phrases": 200_000}
_DEFAULT_CACHE_CAPACITY = 40_000


class StaleGenerationError(Exception):
    """A load replaced the generation that a request was reading. The request is retried."""


class PhraseSummary(NamedTuple):
    name: str
    frequency: int
    features: bytes


class Snapshot:
    """Reads one generation at one revision, and never returns rows from another generation.

    Ids are those of `compute_phrase_id`. Results omit the ids that are not in the graph.
    """

    def __init__(
        self, state: GraphState, read: ReadFunction, use_cache: bool, previous: Snapshot | None
    ) -> None:
        self.state = state
        self.version = (state.uuid, state.generation, state.revision)
        self._read = read
        self._use_cache = use_cache
        self._derived: dict[Callable[..., Any], Any] = {}
        self._row_caches: dict[str, RowCache] = {}
        if previous and previous.version[:2] == self.version[:2]:
            self._row_caches = previous._row_caches

    def fetch_edges(self, ids: Iterable[int]) -> dict[int, bytes]:
        """Return each phrase's most probable edges, packed as `layout.EDGE`."""
        return self.fetch_rows("read/fetch_edges", ids)

    def fetch_all_edges(self, ids: Iterable[int]) -> dict[int, bytes]:
        """Return each phrase's `edges` and `more_edges`, concatenated."""
        return {
            i: head + more
            for i, (head, more) in self.fetch_rows("read/fetch_all_edges", ids).items()
        }

    def fetch_phrases(self, ids: Iterable[int]) -> dict[int, PhraseSummary]:
        """Return each phrase's text, its count, and its features packed as `layout.FEATURE`."""
        return {
            i: PhraseSummary(*row) for i, row in self.fetch_rows("read/fetch_phrases", ids).items()
        }

    def fetch_contexts(self, ids: Iterable[int]) -> dict[int, bytes]:
        """Return each word's context words, packed as `layout.CONTEXT`."""
        return self.fetch_rows("read/fetch_contexts", ids)

    def fetch_rows(self, name: str, ids: Iterable[int]) -> dict[int, Any]:
        """Return rows by id, through the cache. Statement `name` has the parameters and columns
        of read/fetch_edges."""
        unique_ids = set(ids)
        if not self._use_cache:
            return self._fetch_uncached(name, list(unique_ids))
        if name not in self._row_caches:
            self._row_caches[name] = RowCache(_CACHE_CAPACITIES.get(name, _DEFAULT_CACHE_CAPACITY))
        cache = self._row_caches[name]
        rows = cache.get(unique_ids)
        if missing := list(unique_ids.difference(rows)):
            fetched = dict.fromkeys(missing) | self._fetch_uncached(name, missing)
            cache.add(fetched)
            rows |= fetched
        return {i: row for i, row in rows.items() if row is not None}

    def _fetch_uncached(self, name: str, ids: list[int]) -> dict[int, Any]:
        rows: dict[int, Any] = {}
        generation = self.state.generation
        for start in range(0, len(ids), _MAX_IDS_PER_FETCH):
            chunk = ids[start : start + _MAX_IDS_PER_FETCH]
            records = self._read(name, ids=chunk, generation=generation, empty_bytes=b"")
            self._check_generation(records[0]["live"] if records else None)
            rows.update(records[0]["rows"])
        return rows

    def read(self, name: str, /, **parameters: Any) -> list[Any]:
        """Run a read-only statement with `$generation` set, and return its records."""
        records = self._read(name, generation=self.state.generation, **parameters)
        state_records = self._read("read/read_state")
        self._check_generation(
            state_records[0]["state"].get("generation") if state_records else None
        )
        return records

    def get_derived[T](self, build: Callable[[Snapshot], T]) -> T:
        """Return `build(self)`, cached until the generation or the revision changes."""
        if build not in self._derived:
            self._derived[build] = build(self)
        value: T = self._derived[build]
        return value

    def _check_generation(self, live_generation: int | None) -> None:
        # A loader switches the live generation before it deletes anything. If this generation is
        # still live after the rows were read, they are complete.
        if live_generation != self.state.generation:
            raise StaleGenerationError
