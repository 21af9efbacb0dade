"""Fetches the part of the graph that walks from a phrase are likely to reach."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from phrasewalk.graph.layout import EDGE, HEAD_EDGES
from phrasewalk.graph.packed import unpack_rows
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.kernels import FloatArray, IntArray
from phrasewalk.options import WalkSettings
from phrasewalk.walks.chain import Chain, build_chain, propagate_probabilities


@dataclass(frozen=True)
class Neighborhood:
    """Phrase i has `ids[i]` and `langs[i]`, and is node i of `chain`. Phrase 0 is the query.

    `levels[t]` holds the phrases that a walk most likely visits at step t, with those
    probabilities. `rows` has the packed edges of these phrases, and of others in the batch.
    """

    ids: IntArray
    langs: IntArray
    chain: Chain
    levels: list[tuple[IntArray, FloatArray]]
    rows: Mapping[int, bytes]


class _BeamSearch:
    """A breadth-first search that expands only the phrases with the highest probability mass."""

    def __init__(self, start_id: int, rows: dict[int, bytes], settings: WalkSettings) -> None:
        self.rows = rows
        self.settings = settings
        self.levels = [(np.array([start_id]), np.ones(1))]
        self.frontier = [start_id]
        self.visited = dict.fromkeys(self.frontier)

    def expand_frontier(self) -> None:
        """Take one step from the frontier, whose rows must have been fetched."""
        settings = self.settings
        if len(self.visited) == settings.max_nodes:
            return
        edges, sizes = unpack_rows(self.rows, self.frontier, EDGE)
        ids, masses = propagate_probabilities(
            edges, sizes, self.levels[-1][1], settings.edges, settings.threshold
        )
        if len(ids) > settings.width:
            top_indexes = np.argsort(-masses, kind="stable")[: settings.width]
            ids, masses = ids[top_indexes], masses[top_indexes]
        remaining_capacity = settings.max_nodes - len(self.visited)
        if len(ids) > remaining_capacity:
            unvisited = np.flatnonzero([i not in self.visited for i in ids.tolist()])
            dropped = unvisited[np.argsort(-masses[unvisited], kind="stable")[remaining_capacity:]]
            ids, masses = np.delete(ids, dropped), np.delete(masses, dropped)
        self.levels.append((ids, masses))
        self.frontier = ids.tolist()
        self.visited.update(dict.fromkeys(self.frontier))

    def build_neighborhood(self, language_index: int) -> Neighborhood:
        ids = np.fromiter(self.visited, np.int64, len(self.visited))
        edges, sizes = unpack_rows(self.rows, self.visited, EDGE)
        offsets, targets, probabilities, langs = build_chain(ids, edges, sizes, self.settings.edges)
        langs[0] = language_index
        chain = Chain(offsets, targets, probabilities)
        return Neighborhood(ids, langs, chain, self.levels, self.rows)


def fetch_neighborhoods(
    snapshot: Snapshot, ids: Sequence[int], lang: str, settings: WalkSettings
) -> list[Neighborhood]:
    """Return each phrase's neighborhood. The searches advance together, so each level costs one
    fetch for the batch. The neighborhood of an unknown phrase contains only that phrase."""
    fetch_edges = snapshot.fetch_edges if settings.edges <= HEAD_EDGES else snapshot.fetch_all_edges
    rows: dict[int, bytes] = {}
    searches = [_BeamSearch(i, rows, settings) for i in ids]
    for level in range(settings.depth + 1):
        if level:
            for search in searches:
                search.expand_frontier()
        missing = {i for search in searches for i in search.frontier if i not in rows}
        rows.update(dict.fromkeys(missing, b""))
        rows.update(fetch_edges(missing))
    language_index = snapshot.state.get_language_index(lang)
    return [search.build_neighborhood(language_index) for search in searches]
