"""Features of Chinese phrases from CC-CEDICT and from word frequencies in general text."""

from collections.abc import Sequence

import numpy as np

from phrasewalk.lang.phrases import AnalyzedPhrase, get_word_id
from phrasewalk.lang.zh.lexicon.cedict import FEATURE_NAMES, Cedict
from phrasewalk.paraphrasing.trees import Features


def compute_dictionary_features(
    query: AnalyzedPhrase, candidates: Sequence[AnalyzedPhrase], cedict: Cedict
) -> Features:
    ids = np.array([get_word_id(phrase.key, "zh") for phrase in (query, *candidates)])
    entries, frequencies, parts = cedict.look_up_words(ids)
    table = cedict.compare_entries(int(entries[0]), entries[1:])
    features: Features = dict(zip(FEATURE_NAMES, table.T, strict=True))
    for name in ("cedict_joint_share", "cedict_cosine"):
        features[f"{name}_to_best"] = features[name] - np.fmax.reduce(features[name])
    return features | {
        "in_cedict": entries[1:] >= 0,
        "query_in_cedict": float(entries[0] >= 0),
        "general_frequency": frequencies[1:],
        "query_general_frequency": float(frequencies[0]),
        "general_frequency_ratio": (frequencies[1:] + 10) / (frequencies[0] + 10),
        "same_dictionary_part": np.where(parts[1:] * bool(parts[0]), parts[1:] == parts[0], np.nan),
    }
