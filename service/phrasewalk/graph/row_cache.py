"""A bounded cache of fetched rows, by phrase id."""

from collections.abc import Collection
from typing import Any


class RowCache:
    """A two-generation cache: when the young generation is full, it replaces the old one.

    A query looks up a thousand rows, so a hit must cost one dictionary lookup: maintaining an LRU
    list would take longer than the walks. Every operation is atomic, so threads need no lock.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._young: dict[int, Any] = {}
        self._old: dict[int, Any] = {}

    def get(self, ids: Collection[int]) -> dict[int, Any]:
        """Return the cached rows of `ids`, and promote those of the old generation."""
        young, old = self._young, self._old
        rows = {i: young[i] for i in ids if i in young}
        if old and len(rows) < len(ids):
            promoted = {i: old[i] for i in ids if i not in rows and i in old}
            self.add(promoted)
            rows.update(promoted)
        return rows

    def add(self, rows: dict[int, Any]) -> None:
        if 2 * (len(self._young) + len(rows)) > self._capacity:
            self._old, self._young = self._young, {}
        if 2 * len(rows) <= self._capacity:
            self._young.update(rows)
