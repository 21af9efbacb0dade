"""Looks up English phrases in WordNet."""

from collections.abc import Sequence

import numpy as np

from phrasewalk.lang import get_language
from phrasewalk.lang.en.lexicon.wordnet import SenseDistribution, WordNet
from phrasewalk.lang.phrases import AnalyzedPhrase, get_word_id


def find_exact_entry(wordnet: WordNet, phrase: AnalyzedPhrase) -> np.ndarray:
    """Return the entry of a whole phrase or of its base form, in an array of length 1 or 0."""
    ids = np.array([get_word_id(phrase.base, "en"), get_word_id(phrase.key, "en")])
    entries: np.ndarray = wordnet.find_entries(ids)
    return entries[entries >= 0][:1]


def compute_query_senses(
    wordnet: WordNet, entry: np.ndarray, query: AnalyzedPhrase
) -> SenseDistribution:
    """Return the senses of a query's entry, narrowed to its part of speech if that is unusual."""
    senses = wordnet.compute_senses(entry, np.ones(len(entry)))
    part = get_language("en").get_unusual_part(query)
    return wordnet.reweight_senses(senses, part, None) if part else senses


def find_closest_entries(wordnet: WordNet, phrases: Sequence[AnalyzedPhrase]) -> np.ndarray:
    """Return for each phrase the entry of its base form, key or content words, or else -1."""
    ids = [get_word_id(key, "en") for p in phrases for key in (p.base, p.key, " ".join(p.core))]
    entries = wordnet.find_entries(np.array(ids)).reshape(-1, 3)
    closest: np.ndarray = entries[np.arange(len(entries)), (entries >= 0).argmax(axis=1)]
    return closest
