"""Features from the text of a query and its candidates."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

import numpy as np

from phrasewalk.lang import get_language
from phrasewalk.lang.en.inflection import get_tag_family
from phrasewalk.lang.phrases import AnalyzedPhrase
from phrasewalk.paraphrasing.trees import Features

_FEATURE_NAMES = (
    "words",
    "added_words",
    "added_content_words",
    "dropped_content_words",
    "added_function_words",
    "dropped_function_words",
    "same_first_word",
    "same_last_word",
    "same_first_class",
    "same_last_class",
    "function_word_first",
    "function_word_last",
    "shared_characters",
    "shared_beginning",
    "shared_ending",
    "abbreviation",
    "letters",
    "length_ratio",
    "same_tag",
    "same_part_of_speech",
)


def compute_text_features(
    query: AnalyzedPhrase, candidates: Sequence[AnalyzedPhrase], lang: str
) -> Features:
    is_unspaced = get_language(lang).is_unspaced
    rows = np.array(
        [_compare_texts(query, candidate, is_unspaced) for candidate in candidates], np.float32
    )
    features: Features = dict(zip(_FEATURE_NAMES, rows.T, strict=True))
    if is_unspaced:
        features |= _compute_character_features(query, candidates)
    return features | {
        "query_words": len(query.words),
        "query_function_words": len(query.words) - query.classes.count(None),
    }


def _compute_character_features(
    query: AnalyzedPhrase, candidates: Sequence[AnalyzedPhrase]
) -> Features:
    """Synonyms tend to share characters with each other, even if not with the query."""
    counts = Counter(
        character for candidate in (query, *candidates) for character in set(candidate.key)
    )
    shared = [[counts[character] - 1 for character in candidate.key] for candidate in candidates]
    return {
        "same_first_character": np.array(
            [candidate.key[0] == query.key[0] for candidate in candidates]
        ),
        "same_last_character": np.array(
            [candidate.key[-1] == query.key[-1] for candidate in candidates]
        ),
        "characters_among_candidates": np.array([sum(row) / len(row) for row in shared]),
        "rarest_character_among_candidates": np.array(list(map(min, shared))),
    }


def _compare_texts(
    query: AnalyzedPhrase, candidate: AnalyzedPhrase, is_unspaced: bool
) -> tuple[float, ...]:
    added = [
        c for s, c in zip(candidate.stems, candidate.classes, strict=True) if s not in query.stems
    ]
    dropped = [
        c for s, c in zip(query.stems, query.classes, strict=True) if s not in candidate.stems
    ]
    # A Han character carries meaning, and a letter does not.
    shared = (
        len(set(query.key) & set(candidate.key)) / len(set(candidate.key))
        if is_unspaced
        else np.nan
    )
    has_same_start = not is_unspaced and query.key[:2] == candidate.key[:2]
    return (
        len(candidate.words),
        len(candidate.words) - len(query.words),
        added.count(None),
        dropped.count(None),
        len(added) - added.count(None),
        len(dropped) - dropped.count(None),
        query.stems[0] == candidate.stems[0],
        query.stems[-1] == candidate.stems[-1],
        query.classes[0] == candidate.classes[0],
        query.classes[-1] == candidate.classes[-1],
        candidate.classes[0] is not None,
        candidate.classes[-1] is not None,
        shared,
        sum(takewhile(bool, map(eq, query.key, candidate.key, strict=False)))
        if has_same_start
        else 0,
        not is_unspaced and candidate.base.endswith(query.base[-5:]),
        _is_abbreviation(query, candidate) or _is_abbreviation(candidate, query),
        len(candidate.letters) * (3 if is_unspaced else 1),
        len(candidate.letters) / len(query.letters),
        *compare_tags(query, candidate),
    )


def _is_abbreviation(short: AnalyzedPhrase, long: AnalyzedPhrase) -> bool:
    """Return whether `long` has the letters of `short` in order, and at least 1.5 times as many."""
    if short.base[0] != long.base[0] or 3 * len(short.base) > 2 * len(long.base):
        return False
    letters = iter(long.base)
    return all(letter in letters for letter in short.base)


def compare_tags(query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> tuple[float, float]:
    """Return whether two tagged phrases have the same tag, and the same part of speech."""
    if not (query.tag and candidate.tag):
        return np.nan, np.nan
    return query.tag == candidate.tag, get_tag_family(query.tag) == get_tag_family(candidate.tag)
