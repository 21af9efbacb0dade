"""Counts from the stored contexts of words."""

from collections.abc import Mapping

import numpy as np

from phrasewalk.graph.layout import BOUNDARY, CONTEXT, ContextSlot


class WordContexts:
    """The contexts of the words `ids`. `totals` holds each word's number of occurrences."""

    def __init__(self, ids: list[int], context_rows: Mapping[int, bytes]) -> None:
        rows = [context_rows.get(i, b"") for i in ids]
        self.ids = ids
        self._context_rows = context_rows
        self._entries = np.frombuffer(b"".join(rows), CONTEXT)
        self._owners = np.repeat(np.arange(len(ids)), [len(r) // CONTEXT.itemsize for r in rows])
        is_total = self._entries["slot"] == ContextSlot.SELF
        self.totals = np.bincount(
            self._owners[is_total], self._entries["count"][is_total], len(ids)
        )

    def count_in_slot(self, slot: ContextSlot, ids: np.ndarray) -> np.ndarray:
        """Return how often each word (a row) had each of `ids` (a column) in `slot`."""
        in_slot = np.flatnonzero(self._entries["slot"] == slot)
        rows, columns = np.nonzero(self._entries["word"][in_slot, None] == ids.astype(np.uint32))
        counts = np.zeros((len(self.ids), len(ids)))
        counts[self._owners[in_slot[rows]], columns] = self._entries["count"][in_slot[rows]]
        return counts

    def count_adjacent(self, slot: ContextSlot, neighbor: int) -> np.ndarray:
        """Return how often each word had `neighbor`, or BOUNDARY, on the side that `slot` names."""
        counts = self.count_in_slot(slot, np.array([neighbor]))[:, 0]
        if neighbor == BOUNDARY:
            return counts
        # A word stores only its most frequent neighbors, so either word may hold the pair.
        opposite = ContextSlot.RIGHT if slot == ContextSlot.LEFT else ContextSlot.LEFT
        neighbor_contexts = WordContexts([neighbor], self._context_rows)
        reverse_counts = neighbor_contexts.count_in_slot(opposite, np.array(self.ids))[0]
        maximum: np.ndarray = np.maximum(counts, reverse_counts)
        return maximum
