"""Fits the weights of the feature families: those whose hitting times alone rank best."""

import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from gold import compute_measures, read_english_phrases, read_hits

from phrasewalk import Paraphraser
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang.phrases import analyze_phrase
from phrasewalk.lang.tokenizer import make_phrase_key
from phrasewalk.models import Models
from phrasewalk.paraphrasing.candidates import Candidate
from phrasewalk.paraphrasing.features.walks import compute_walk_features
from phrasewalk.paraphrasing.model import load_default_settings
from phrasewalk.paraphrasing.retrieval import retrieve_candidates

FAMILIES = ("f_phrase", "f_ngram", "f_syntax", "f_substring")
# The grid, in tenths. It includes the paper's weights.
GRID = [
    (10 - sum(rest), *rest)
    for rest in product((0, 1), (0, 1, 4), (0, 1, 2, 4, 6))
    if sum(rest) < 10
]
QUERIES_PER_SET = 300


def fit_families(home: Path, gold_directory: Path) -> dict[str, float]:
    """Search the grid on single words and on longer phrases."""
    phrases = {q: {t for t, score in r.items() if score} for q, r in read_english_phrases().items()}
    hits = {}
    for labels in (read_hits(gold_directory, "coinco", "train"), phrases):
        pairs = [(q.phrase, t) for q, t in labels.items() if t and make_phrase_key(q.phrase, "en")]
        hits |= dict(random.Random(0).sample(pairs, QUERIES_PER_SET))
    with Paraphraser(home=home, timeout=600) as paraphraser:
        scores = paraphraser.run_on_snapshot(lambda snapshot: _score_grid(snapshot, hits))
    for tenths, score in scores.items():
        print(_convert_to_weights(tenths), "MRR@10", score)
    return _convert_to_weights(max(scores, key=scores.get))


def _convert_to_weights(tenths: tuple[int, ...]) -> dict[str, float]:
    return {name: n / 10 for name, n in zip(FAMILIES, tenths, strict=True)}


def _score_grid(snapshot: Snapshot, hits: dict[str, set[str]]) -> dict[tuple[int, ...], float]:
    defaults = load_default_settings()
    queries = [analyze_phrase(phrase, "en") for phrase in hits]
    retrievals = retrieve_candidates(snapshot, queries, "en", defaults, Models())
    rankings = {tenths: [] for tenths in GRID}
    for retrieval, expected in zip(retrievals, hits.values(), strict=True):
        # The filters stay off, because the feature nodes exist to do part of their work.
        rows = retrieval.candidate_rows.items()
        candidates = [Candidate(analyze_phrase(row.name, "en"), "graph", [i]) for i, row in rows]
        for tenths in GRID if candidates else ():
            settings = replace(defaults, **_convert_to_weights(tenths))
            times = compute_walk_features(retrieval, candidates, settings)["hitting_time"]
            rankings[tenths].append(
                [candidates[i].phrase.key in expected for i in np.argsort(times)]
            )
    return {tenths: compute_measures(lists)["mrr@10"] for tenths, lists in rankings.items()}
