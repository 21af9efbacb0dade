"""Features of English phrases from WordNet, the word vectors and their grammatical frames."""

from collections.abc import Sequence

import numpy as np

from phrasewalk.arrays import normalize_rows
from phrasewalk.lang.en.frames import Frame, build_frame
from phrasewalk.lang.en.lexicon import relations
from phrasewalk.lang.en.lexicon.vectors import Vectors
from phrasewalk.lang.en.lexicon.wordnet import SenseDistribution, WordNet
from phrasewalk.lang.en.wordnet_lookup import compute_query_senses, find_closest_entries
from phrasewalk.lang.phrases import AnalyzedPhrase, get_word_id
from phrasewalk.models import Models
from phrasewalk.paraphrasing.trees import Features

# The content words that only the query has, and those that only the candidate has.
type Difference = tuple[str, str]


def compute_lexical_features(
    query: AnalyzedPhrase, candidates: Sequence[AnalyzedPhrase], models: Models
) -> Features:
    """Where two phrases share words, compare the rest: "fast" and "slowly" in "very fast" and
    "very slowly"."""
    features = _compute_frame_features(query, candidates) if len(query.words) > 1 else {}
    differences = [_find_difference(query, c) for c in candidates] if len(query.core) > 1 else []
    if wordnet := models.wordnet:
        entries = find_closest_entries(wordnet, [query, *candidates])
        table = _compare_entries(wordnet, entries, query)
        frequencies = np.where(entries >= 0, wordnet.tables.frequencies[entries], 0)
        features["query_general_frequency"] = float(frequencies[0])
        features["general_frequency"] = frequencies[1:]
        starts = wordnet.tables.sense_starts
        sense_count = starts[entries[0] + 1] - starts[entries[0]]
        features["query_sense_count"] = float(sense_count) if entries[0] >= 0 else np.nan
        for word in query.core:
            if rows := [row for row, (old, new) in enumerate(differences) if old == word and new]:
                keys = [word, *(differences[row][1] for row in rows)]
                ids = np.array([get_word_id(key, "en") for key in keys])
                table[rows] = _compare_entries(wordnet, wordnet.find_entries(ids), query)
        features |= dict(zip(relations.FEATURE_NAMES, table.T, strict=True))
    if vectors := models.vectors:
        table = vectors.embed_phrases([phrase.base for phrase in (query, *candidates)])
        features |= compute_vector_features(table)
        features["vector_cosine_of_differences"] = (
            _compare_differences(vectors, differences) if differences else features["vector_cosine"]
        )
    return features


def compute_wordnet_features(
    wordnet: WordNet, senses: SenseDistribution, entries: np.ndarray, weights: np.ndarray
) -> Features:
    """Compare the query's senses with each candidate, given as a row of weighted entries."""
    columns = relations.compare_meanings(wordnet.tables, senses, entries, weights).T
    return dict(zip(relations.FEATURE_NAMES, columns, strict=True))


def compute_vector_features(table: np.ndarray) -> Features:
    """Compare row 0, the query's vector, with each further row."""
    query, candidates = table[0], table[1:]
    is_known = candidates.any(axis=1) & query.any()
    cosines = candidates @ query
    centroid = normalize_rows(candidates.sum(axis=0))
    return {
        "vector_cosine": np.where(is_known, cosines, np.nan),
        "vector_cosine_to_best": np.where(is_known, cosines - cosines.max(), np.nan),
        "vector_rank": np.where(is_known, np.argsort(np.argsort(-cosines)), np.nan),
        "vector_centrality": np.where(is_known, candidates @ centroid, np.nan),
    }


def _compare_entries(wordnet: WordNet, entries: np.ndarray, query: AnalyzedPhrase) -> np.ndarray:
    """Return a row of WordNet features for each entry after the first, which is the query's."""
    senses = compute_query_senses(wordnet, entries[:1], query)
    weights = np.ones((len(entries) - 1, 1))
    return relations.compare_meanings(wordnet.tables, senses, entries[1:, None], weights)


def _find_difference(query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> Difference:
    return (
        " ".join([stem for stem in query.core if stem not in candidate.core]),
        " ".join([stem for stem in candidate.core if stem not in query.core]),
    )


def _compare_differences(vectors: Vectors, differences: list[Difference]) -> np.ndarray:
    table = vectors.embed_phrases([text for pair in differences for text in pair])
    cosines: np.ndarray = np.einsum("ij,ij->i", table[::2], table[1::2])
    return np.where([all(pair) for pair in differences], cosines, np.nan)


def _compute_frame_features(
    query: AnalyzedPhrase, candidates: Sequence[AnalyzedPhrase]
) -> Features:
    frame = build_frame(query.words)
    rows = [[a == b for a, b in zip(frame, build_frame(c.words), strict=True)] for c in candidates]
    columns = np.array(rows).T
    names = [f"same_{name}" for name in Frame._fields]
    return dict(zip(names, columns, strict=True)) | {
        "frame_agreement": columns[2:].mean(axis=0),
        "query_has_verb": float(bool(frame.verb_forms or frame.helping_verbs)),
    }
