"""Features from the graph: a candidate's paths and its neighbors."""

from collections.abc import Sequence

import numpy as np

from phrasewalk.graph.layout import EDGE
from phrasewalk.graph.packed import unpack_rows
from phrasewalk.paraphrasing.candidates import Candidate
from phrasewalk.paraphrasing.retrieval import Pivots, Retrieval
from phrasewalk.paraphrasing.trees import Features


def compute_graph_features(
    retrieval: Retrieval, candidates: Sequence[Candidate], word_count: int
) -> Features:
    """`word_count` is the size of the loaded text in the query's language."""
    # Each of these arrays has one entry for each stored form of a candidate.
    ids = np.array([i for candidate in candidates for i in candidate.ids])
    owners = np.repeat(np.arange(len(candidates)), [len(c.ids) for c in candidates])
    counts = np.array([retrieval.candidate_rows[i].frequency for i in ids.tolist()], np.float64)
    totals = np.bincount(owners, counts)
    shares = counts / np.maximum(totals[owners], 1)

    query_count = float(sum(form.frequency for form in retrieval.forms.values()))
    features = _compute_path_features(retrieval, ids, owners, shares)
    pivot = np.asarray(features["pivot"])
    features |= _compute_neighbor_features(retrieval, ids, owners, shares, pivot)
    return features | {
        "count": totals,
        "frequency": totals / max(word_count, 1),
        "query_count": query_count,
        "query_frequency": query_count / max(word_count, 1),
        "count_ratio": totals / (query_count + 1),
        "forms": np.bincount(owners),
    }


def _compute_path_features(
    retrieval: Retrieval, ids: np.ndarray, owners: np.ndarray, shares: np.ndarray
) -> Features:
    paths, pivots = retrieval.paths, retrieval.pivots
    order = np.argsort(ids)
    forms = order[np.minimum(np.searchsorted(ids, paths.target_ids, sorter=order), len(ids) - 1)]
    matched = np.flatnonzero(ids[forms] == paths.target_ids)
    forms = forms[matched]
    height, width = owners[-1] + 1, paths.pivot_indexes.max(initial=0) + 1
    cells = owners[forms] * width + paths.pivot_indexes[matched]
    # Each matrix has a row for each candidate and a column for each pivot.
    forward, backward, counts = (
        np.bincount(cells, values, height * width).reshape(height, width)
        for values in (
            paths.forward[matched],
            paths.backward[matched] * shares[forms],
            paths.counts[matched],
        )
    )
    if not len(pivots.ids):
        pivots = Pivots(*(np.zeros(1, column.dtype) for column in pivots))
    langs, direct, pooled, _, query_counts = (column[:width] for column in pivots[1:])
    # P(query | pivot), on the scale of `forward`.
    is_return = np.isin(paths.target_ids, list(retrieval.forms))
    to_query = np.bincount(paths.pivot_indexes[is_return], paths.forward[is_return], width)
    probabilities = forward * pooled
    pivot = probabilities.sum(axis=1)
    in_language = langs[:, None] == np.unique(langs)
    by_language = probabilities @ in_language
    support = np.minimum(counts, query_counts)
    overlap_terms = np.sqrt(backward * pooled)
    overlap = overlap_terms.sum(axis=1)
    # A synonym overlaps in every language, and a word that shares an ambiguous pivot in only one.
    language_overlaps = np.sort(overlap_terms @ in_language / (pooled @ in_language + 0.02))
    reverse = backward @ to_query
    mutual = np.sqrt(forward * backward) @ np.sqrt(pooled * to_query)
    language_counts = (by_language > 0).sum(axis=1)
    return {
        "pivot": pivot,
        "pivot_own_form": forward @ direct,
        "pivot_share": pivot / (pivot.sum() + 1e-12),
        "pivot_to_best": pivot / (pivot.max() + 1e-12),
        "pivot_reverse": reverse,
        "pivot_both_ways": np.sqrt(pivot * reverse),
        "pivot_significant": (probabilities * (support > 1)).sum(axis=1),
        "pivot_strongest": probabilities.max(axis=1) / (pivot + 1e-12),
        "pivot_mutual": mutual,
        "pivot_mutual_to_best": mutual / (mutual.max() + 1e-12),
        "translation_overlap": overlap,
        "translation_overlap_to_best": overlap / (overlap.max() + 1e-12),
        "translation_overlap_significant": (overlap_terms * (support > 1)).sum(axis=1),
        "translation_intersection": np.minimum(backward, pooled).sum(axis=1),
        "language_overlap_best": language_overlaps[:, -1],
        "language_overlap_second": language_overlaps[:, -2] if in_language.shape[1] > 1 else np.nan,
        "language_overlap_worst": language_overlaps[:, 0],
        "language_overlap_mean": language_overlaps.mean(axis=1),
        "translation_coverage": (counts > 0) @ pooled,
        "translation_coverage_reverse": backward.sum(axis=1),
        "pivots": (counts > 0).sum(axis=1),
        "languages": language_counts,
        "language_share": language_counts / by_language.shape[1],
        "support": support.sum(axis=1),
        "query_return": float(to_query @ pooled),
    }


def _compute_neighbor_features(
    retrieval: Retrieval, ids: np.ndarray, owners: np.ndarray, shares: np.ndarray, pivot: np.ndarray
) -> Features:
    """Take two more steps, from each candidate to the others. This finds a candidate that shares
    no pivot with the query but many with its paraphrases."""
    rows = {i: retrieval.candidate_rows[i].edges for i in ids.tolist()}
    edges, sizes = unpack_rows(rows, rows, EDGE)
    _, translations = np.unique(edges["id"], return_inverse=True)
    sources, height = np.repeat(owners, sizes), len(pivot)
    outgoing = edges["forward"] * np.repeat(shares, sizes)
    _, pairs = np.unique(translations * height + sources, return_inverse=True)

    def sum_other_candidates(weights: np.ndarray) -> np.ndarray:
        """Return the probability that each edge's translation gets from the other candidates."""
        sent = outgoing * weights[sources]
        total, own = np.bincount(translations, sent)[translations], np.bincount(pairs, sent)[pairs]
        others: np.ndarray = total - own
        return others.clip(0)

    weighted = sum_other_candidates(pivot / (pivot.sum() + 1e-12))
    uniform = sum_other_candidates(np.full(height, 1 / height))
    return {
        "four_steps": np.bincount(sources, weighted * edges["backward"], height),
        "neighbor_overlap": np.bincount(sources, np.sqrt(weighted * outgoing), height),
        "centrality": np.bincount(sources, np.sqrt(uniform * outgoing), height),
        "translation_focus": np.bincount(sources, outgoing * edges["backward"], height),
    }
