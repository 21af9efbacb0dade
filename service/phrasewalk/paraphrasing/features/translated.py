"""Features for a language without lexical resources, from its English translations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang.phrases import AnalyzedPhrase, analyze_phrase
from phrasewalk.models import Models
from phrasewalk.paraphrasing.features.lexical import (
    compute_vector_features,
    compute_wordnet_features,
)
from phrasewalk.paraphrasing.features.text import compare_tags
from phrasewalk.paraphrasing.job import RankingJob
from phrasewalk.paraphrasing.pivot import select_return_edges
from phrasewalk.paraphrasing.trees import Features

_MAX_TRANSLATIONS = 3


class EnglishTranslations(NamedTuple):
    """Row 0 is for the query, and the others are for the candidates. A row of `ids` and `weights`
    holds the most probable translations, and `phrases` is empty or has the first of each row."""

    ids: np.ndarray
    weights: np.ndarray
    phrases: list[AnalyzedPhrase | None]


def fetch_translations(snapshot: Snapshot, jobs: Sequence[RankingJob], *, with_texts: bool) -> None:
    """Set each job's `translations`, if the graph has English. Their texts cost one more fetch."""
    if "en" not in snapshot.state.languages:
        return
    tables = [_select_translations(job, snapshot.state.get_language_index("en")) for job in jobs]
    first_ids: list[list[int]] = [ids[:, 0].tolist() if with_texts else [] for ids, _ in tables]
    rows = snapshot.fetch_phrases(i for ids in first_ids for i in ids if i)
    for job, (ids, weights), firsts in zip(jobs, tables, first_ids, strict=True):
        phrases = [analyze_phrase(rows[i].name, "en") if i else None for i in firsts]
        job.translations = EnglishTranslations(ids, weights, phrases)


def _select_translations(job: RankingJob, english_index: int) -> tuple[np.ndarray, np.ndarray]:
    retrieval = job.retrieval
    rows = [next((form.edges + form.more_edges for form in retrieval.forms.values()), b"")]
    rows += [retrieval.candidate_rows[candidate.ids[0]].edges for candidate in job.candidates]
    owners, edges = select_return_edges(dict(enumerate(rows)), range(len(rows)), english_index)
    ranks = np.arange(len(owners)) - np.searchsorted(owners, owners)
    is_top = ranks < _MAX_TRANSLATIONS
    ids = np.zeros((len(rows), _MAX_TRANSLATIONS), np.int64)
    weights = np.zeros(ids.shape)
    ids[owners[is_top], ranks[is_top]] = edges["id"][is_top]
    weights[owners[is_top], ranks[is_top]] = edges["forward"][is_top]
    return ids, weights / (weights.sum(axis=1, keepdims=True) + 1e-12)


def compute_translated_features(english: EnglishTranslations, models: Models) -> Features:
    features: Features = {}
    if wordnet := models.wordnet:
        entries = wordnet.find_entries(english.ids)
        senses = wordnet.compute_senses(entries[0], english.weights[0])
        features |= compute_wordnet_features(wordnet, senses, entries[1:], english.weights[1:])
    if english.phrases and (vectors := models.vectors):
        table = vectors.embed_phrases([p.base if p else "" for p in english.phrases])
        features |= compute_vector_features(table)
    query, *candidates = english.phrases or [None]
    if query:
        # Translations show the part of speech and the inflection, which a stemmer does not.
        pairs = [compare_tags(query, c) if c else (np.nan, np.nan) for c in candidates]
        features["same_tag"], features["same_part_of_speech"] = np.array(pairs).T
        features["same_in_english"] = np.array(
            [bool(c and c.core == query.core) for c in candidates]
        )
        features["words_in_english"] = np.array([len(c.words) if c else np.nan for c in candidates])
    is_shared = english.ids[1:, :, None] == english.ids[0]
    overlap = np.sqrt(english.weights[1:, :, None] * english.weights[0]) * is_shared
    return features | {"english_overlap": overlap.sum(axis=(1, 2))}
