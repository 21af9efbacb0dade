"""Features for how far the loaded text departs from general usage.

Where it departs, the lexical resources describe other senses, and the ranker discounts them.
"""

import numpy as np

from phrasewalk.paraphrasing.trees import Features

# The lexical similarities that the graph's own answers are checked against.
_SIMILARITIES = ("wordnet_same_reach", "sense_cosine", "vector_cosine", "cedict_word_overlap")


def compute_domain_features(features: Features) -> Features:
    """Derive the features from those of the graph and of the lexical resources."""
    derived: Features = {}
    weights = np.asarray(features["pivot_mutual"])
    for name in _SIMILARITIES:
        if name in features and (total := weights.sum()):
            derived[f"query_{name}_agreement"] = float(np.fmax(features[name], 0) @ weights / total)
    if "general_frequency" in features:
        # Keyness is a word's frequency in the loaded text over its frequency in general text.
        for prefix in ("", "query_"):
            general_frequency = features[f"{prefix}general_frequency"] + 1
            derived[f"{prefix}keyness"] = features[f"{prefix}frequency"] / general_frequency
    return derived
