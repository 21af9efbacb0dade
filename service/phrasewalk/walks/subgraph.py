"""Selects a part of a phrase's neighborhood that is small enough to draw."""

from collections import defaultdict
from heapq import nlargest
from operator import itemgetter

import numpy as np

from phrasewalk.graph.layout import EDGE, HEAD_EDGES
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.results import Edge, Node

_MAX_NODES = 48
_MAX_LINKS_PER_NODE = 3
# Without this weight, translations of translations would outrank the paraphrases.
_QUERY_LANGUAGE_WEIGHT = 10


def select_subgraph(
    snapshot: Snapshot, start_id: int, lang: str, depth: int
) -> tuple[list[Node], list[Edge]]:
    """Return the most probable phrases at each distance, each with its strongest incoming links."""
    query_language = snapshot.state.get_language_index(lang)
    distances, langs = {start_id: 0}, {start_id: query_language}
    frontier = {start_id: 1.0}
    incoming_links: dict[int, list[tuple[float, int, float]]] = {}
    for distance in range(1, depth + 1):
        masses: defaultdict[int, float] = defaultdict(float)
        incoming_edges: dict[int, list[tuple[float, int, float]]] = {}
        rows = snapshot.fetch_edges(frontier)
        for source, mass in frontier.items():
            outgoing_edges = np.frombuffer(rows.get(source, b""), EDGE).tolist()
            for target, forward, _, _, language_index in outgoing_edges:
                if target not in distances:
                    langs[target] = language_index
                    weight = _QUERY_LANGUAGE_WEIGHT if language_index == query_language else 1
                    masses[target] += mass * forward * weight
                    incoming_edges.setdefault(target, []).append((mass * forward, source, forward))
        frontier = dict(
            nlargest(min(HEAD_EDGES, _MAX_NODES // depth), masses.items(), itemgetter(1))
        )
        distances |= dict.fromkeys(frontier, distance)
        incoming_links |= {
            i: sorted(incoming_edges[i], reverse=True)[:_MAX_LINKS_PER_NODE] for i in frontier
        }

    phrases = snapshot.fetch_phrases(distances)
    if start_id not in phrases:
        return [], []
    node_indexes = {i: index for index, i in enumerate(distances)}
    nodes = [
        Node(phrases[i].name, snapshot.state.languages[langs[i]], phrases[i].frequency, distance)
        for i, distance in distances.items()
    ]
    links = [
        Edge(node_indexes[source], node_indexes[target], round(forward, 6))
        for target, edges in incoming_links.items()
        for _, source, forward in edges
    ]
    return nodes, links
