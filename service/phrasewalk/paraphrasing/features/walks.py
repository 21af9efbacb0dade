"""Hitting times of the candidates, without and with feature nodes."""

from collections.abc import Sequence

import numpy as np

from phrasewalk.graph.layout import EDGE, MAX_EDGES
from phrasewalk.graph.packed import unpack_rows
from phrasewalk.graph.snapshot import PhraseSummary
from phrasewalk.options import WalkSettings
from phrasewalk.paraphrasing.candidates import Candidate
from phrasewalk.paraphrasing.retrieval import Retrieval
from phrasewalk.paraphrasing.trees import Features
from phrasewalk.walks.chain import Chain, build_chain
from phrasewalk.walks.hitting_times import FirstPass, run_second_pass
from phrasewalk.walks.neighborhood import Neighborhood
from phrasewalk.walks.sampling import sample_hitting_times


def compute_walk_features(
    retrieval: Retrieval, candidates: Sequence[Candidate], settings: WalkSettings
) -> Features:
    """Return both passes' hitting times as shares of the walk length, which a request can change.
    A candidate has the time of its nearest form."""
    if not retrieval.forms:
        return {}
    neighborhood = retrieval.neighborhood or _build_neighborhood(retrieval)
    ids, steps = neighborhood.ids, settings.steps
    times = sample_hitting_times(neighborhood.chain, settings.walks, steps, int(ids[0]))[: len(ids)]
    rows = retrieval.candidate_rows | retrieval.forms
    reached = np.flatnonzero(times < steps).tolist()
    nodes = np.array([n for n, i in zip(reached, ids[reached].tolist(), strict=True) if i in rows])
    first_pass = FirstPass(neighborhood, times, nodes, ids[nodes].tolist())
    phrases = {i: PhraseSummary(*rows[i][:3]) for i in first_pass.ids}

    def pool_forms(node_times: np.ndarray) -> np.ndarray:
        by_id = dict(zip(first_pass.ids, node_times.tolist(), strict=True))
        nearest = [min([by_id.get(i, steps) for i in candidate.ids]) for candidate in candidates]
        return np.array(nearest, np.float64) / steps

    return {
        "hitting_time": pool_forms(run_second_pass(first_pass, phrases, retrieval.lang, settings)),
        "hitting_time_without_features": pool_forms(times[nodes]),
    }


def _build_neighborhood(retrieval: Retrieval) -> Neighborhood:
    """Return the neighborhood of depth 2 that retrieval has already fetched."""
    rows = {i: form.edges + form.more_edges for i, form in retrieval.forms.items()}
    rows |= {i: retrieval.pivot_rows[i] for i in retrieval.followed_pivot_ids}
    rows |= {i: row.edges for i, row in retrieval.candidate_rows.items() if row.edges}
    ids = np.fromiter(rows, np.int64, len(rows))
    *chain, langs = build_chain(ids, *unpack_rows(rows, rows, EDGE), MAX_EDGES)
    return Neighborhood(ids, langs, Chain._make(chain), [], rows)
