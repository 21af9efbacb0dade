"""The evidence behind a paraphrase: its paths in the graph, and its ranking features."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from phrasewalk.graph.layout import EDGE
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.results import Explanation, FeatureEffect, PivotPath

if TYPE_CHECKING:
    from phrasewalk.paraphrasing.candidates import Candidate

_MAX_PATHS = 3
_MAX_FEATURES = 5


def find_strongest_paths(
    snapshot: Snapshot, id_pairs: Sequence[tuple[int, int]]
) -> list[list[PivotPath]]:
    """Return the most probable translations that join each (query, paraphrase) pair."""
    rows = snapshot.fetch_all_edges(i for pair in id_pairs for i in pair)
    edge_pairs = []
    for pair in id_pairs:
        outgoing, incoming = (np.frombuffer(rows.get(i, b""), EDGE) for i in pair)
        _, left, right = np.intersect1d(outgoing["id"], incoming["id"], True, return_indices=True)
        outgoing, incoming = outgoing[left], incoming[right]
        top = np.argsort(-outgoing["forward"] * incoming["backward"], kind="stable")[:_MAX_PATHS]
        edge_pairs.append(list(zip(outgoing[top], incoming[top], strict=True)))
    pivots = snapshot.fetch_phrases(int(first["id"]) for paths in edge_pairs for first, _ in paths)
    return [
        [
            PivotPath(
                pivot=pivots[int(first["id"])].name,
                lang=snapshot.state.languages[first["lang"]],
                to_pivot=round(float(first["forward"]), 6),
                from_pivot=round(float(second["backward"]), 6),
            )
            for first, second in paths
        ]
        for paths in edge_pairs
    ]


def explain_candidates(snapshot: Snapshot, candidates: Sequence[Candidate]) -> list[Explanation]:
    """Return each candidate's explanation. Its paths are those of the first pair of a query form
    and a candidate form that has any."""
    pair_lists = [[(a, b) for a in c.query_ids for b in c.ids] for c in candidates]
    paths = iter(find_strongest_paths(snapshot, [pair for pairs in pair_lists for pair in pairs]))
    return [
        Explanation(
            paths=next(filter(None, [next(paths) for _ in pairs]), []),
            signals=_list_feature_effects(candidate),
        )
        for candidate, pairs in zip(candidates, pair_lists, strict=True)
    ]


def _list_feature_effects(candidate: Candidate) -> list[FeatureEffect]:
    """Return the features that changed the log-odds most, in either direction."""
    if not candidate.ids:
        return [FeatureEffect(name="override", value=1, effect=0)]
    totals: dict[str, tuple[float, float]] = {}
    for model, row in candidate.model_inputs:
        for name, value, effect in model.attribute_effects(row):
            if not name.startswith("score_alone"):
                totals[name] = (value, effect + totals.get(name, (0, 0))[1])
    largest = sorted(totals.items(), key=lambda item: -abs(item[1][1]))[:_MAX_FEATURES]
    return [
        FeatureEffect(name=name, value=float(f"{value:.4g}"), effect=round(effect, 3))
        for name, (value, effect) in largest
    ]
