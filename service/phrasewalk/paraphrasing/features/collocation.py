"""Features from the words around the query: collocations, and the senses that they suggest."""

from collections.abc import Mapping, Sequence

import numpy as np

from phrasewalk.arrays import normalize_rows
from phrasewalk.graph.layout import BOUNDARY, ContextSlot
from phrasewalk.graph.word_contexts import WordContexts
from phrasewalk.lang import get_language
from phrasewalk.lang.en import inflection
from phrasewalk.lang.en.wordnet_lookup import find_closest_entries
from phrasewalk.lang.phrases import AnalyzedPhrase, get_word_id
from phrasewalk.models import Models
from phrasewalk.paraphrasing.context import PhraseContext, is_content_word
from phrasewalk.paraphrasing.features.lexical import compute_wordnet_features
from phrasewalk.paraphrasing.trees import Features

# The features that are computed again, with the senses weighted by the sentence.
_SENSE_FEATURES = (
    "wordnet_same_reach",
    "wordnet_same_joint",
    "wordnet_hypernym_reach",
    "wordnet_similar_reach",
    "wordnet_sibling_reach",
    "wordnet_in_definition",
    "wordnet_same_part",
    "sense_cosine",
    "sense_cosine_reach",
)


def list_context_word_ids(
    context: PhraseContext, candidates: Sequence[AnalyzedPhrase], lang: str
) -> set[int]:
    """Return the ids of the words whose stored contexts `compute_collocation_features` reads."""
    words = {word for phrase in (context.query, *candidates) for word in _get_key_words(phrase)}
    return {get_word_id(word, lang) for word in words | {context.left, context.right} if word}


def _get_key_words(phrase: AnalyzedPhrase) -> tuple[str, str, str]:
    return phrase.words[0], phrase.words[-1], phrase.words[phrase.head]


def compute_collocation_features(
    context: PhraseContext,
    candidates: Sequence[AnalyzedPhrase],
    lang: str,
    context_rows: Mapping[int, bytes],
) -> Features:
    """Count how often the loaded text has each candidate beside the sentence's words."""
    # Index 0 of each array is the query's.
    first_words, last_words, heads = (
        WordContexts([get_word_id(word, lang) for word in words], context_rows)
        for words in zip(*map(_get_key_words, (context.query, *candidates)), strict=True)
    )
    features: Features = {"form_count": heads.totals[1:]}
    for side, neighbor, words, slot in (
        ("left", context.left, first_words, ContextSlot.LEFT),
        ("right", context.right, last_words, ContextSlot.RIGHT),
    ):
        if neighbor is None:
            continue
        counts = words.count_adjacent(slot, get_word_id(neighbor, lang) if neighbor else BOUNDARY)
        shares = counts / (words.totals + 5)
        features |= {
            f"{side}_count": counts[1:],
            f"{side}_share": shares[1:],
            f"{side}_share_to_query": (shares[1:] + 1e-3) / (shares[0] + 1e-3),
            f"{side}_share_to_mean": (shares[1:] + 1e-3) / (shares.mean() + 1e-3),
            f"{side}_is_content": float(is_content_word(neighbor, lang)),
        }
    nearby_ids = np.array([get_word_id(word, lang) for word in context.nearby_words], np.int64)
    shares = heads.count_in_slot(ContextSlot.NEAR, nearby_ids) / (heads.totals[:, None] + 5)
    lifts = np.log1p(shares / (shares.mean(axis=0) + 1e-4))
    return features | {"near_fit": (lifts @ np.array(list(context.nearby_words.values())))[1:]}


def compute_sense_features(
    context: PhraseContext, candidates: Sequence[AnalyzedPhrase], models: Models
) -> Features:
    get_usual_part = get_language("en").get_usual_part
    part = inflection.get_tag_family(context.query.tag or "")
    features: Features = {
        "usual_part_of_speech": np.array(
            [get_usual_part(c.stems[c.head]) == part for c in candidates]
        ),
        "is_verb": float(part == "VB"),
        "is_noun": float(part == "NN"),
    }
    topic = None
    if (vectors := models.vectors) and context.nearby_words:
        nearby = vectors.embed_phrases(list(map(inflection.lemmatize_word, context.nearby_words)))
        weights = np.array(list(context.nearby_words.values()), np.float32)
        table = vectors.embed_phrases([phrase.base for phrase in (context.query, *candidates)])
        topic = normalize_rows(weights @ nearby)
        cosines, closest = table @ topic, (table @ nearby.T * weights**0.3).max(axis=1)
        features |= {
            "context_cosine": cosines[1:],
            "context_cosine_to_mean": cosines[1:] - cosines[1:].mean(),
            "context_cosine_to_query": cosines[1:] - cosines[0],
            "context_closest_word": closest[1:],
        }
    if wordnet := models.wordnet:
        entries = find_closest_entries(wordnet, [context.query, *candidates])[:, None]
        senses = wordnet.reweight_senses(
            wordnet.compute_senses(entries[0], np.ones(1)), part, topic
        )
        related = compute_wordnet_features(wordnet, senses, entries[1:], np.ones(entries[1:].shape))
        features |= {f"{name}_in_context": related[name] for name in _SENSE_FEATURES}
        cosines = np.asarray(related["sense_cosine"])
        if (is_known := ~np.isnan(cosines)).any():
            features["sense_fit"] = cosines - cosines[is_known].mean()
    return features
