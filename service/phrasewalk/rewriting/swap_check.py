"""Estimates the probability that a substitution is correct in its sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from phrasewalk.graph.layout import EDGE, ContextSlot
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.graph.word_contexts import WordContexts
from phrasewalk.lang import TAGGED_LANGUAGES, get_language
from phrasewalk.lang.phrases import get_word_id
from phrasewalk.paraphrasing.candidates import Candidate
from phrasewalk.paraphrasing.features.context import MIN_GLOSSARY_OVERLAP
from phrasewalk.paraphrasing.job import RankingJob
from phrasewalk.rewriting.model import predict_probabilities
from phrasewalk.rewriting.segmentation import TaggedSentence
from phrasewalk.rewriting.spans import Word, WordRange, join_keys
from phrasewalk.rewriting.synonym_table import is_listed
from phrasewalk.rewriting.word_lists import load_word_lists

_OVERRIDE_SCORE = 0.99
# A glossary has no running text for the model to check. Its terms are accepted with a fixed score
# if they share `MIN_GLOSSARY_OVERLAP` of their translations.
_GLOSSARY_SCORE = 0.9
# Two nouns have one gender if the articles before them are distributed this similarly.
_MIN_ARTICLE_SIMILARITY = 0.85
# A word is a noun if an article precedes this share of its occurrences.
_MIN_NOUN_ARTICLE_SHARE = 0.15
_DETERMINER_CLASSES = ("article", "possessive")
_REFERRING_CLASSES = ("pronoun", "determiner")
_MIN_COHYPONYM_GLOSS_OVERLAP = 0.4
_PREVERBAL_CLASSES = ("pronoun", "auxiliary", "modal", "infinitive")
# Each frame is the span with this many words to its left and right.
_FRAMES = {"left": (1, 0), "right": (0, 1), "both": (1, 1)}


@dataclass
class Swap:
    """The replacement of `words[span]` by a candidate. `counts` has each run's frequency."""

    sentence_index: int
    sentence: TaggedSentence
    words: Sequence[Word]
    span: WordRange
    counts: Mapping[WordRange, int]
    job: RankingJob
    candidate: Candidate
    features: dict[str, float] = field(default_factory=dict)
    score: float = 0.0

    def get_neighbor(self, offset: int) -> Word:
        """Return the word at an offset from the span, which is negative for the left side."""
        index = self.span[0] + offset if offset < 0 else self.span[1] - 1 + offset
        return self.words[index] if 0 <= index < len(self.words) else Word("", "", 0, 0, False)


def check_swaps(snapshot: Snapshot, swaps: Sequence[Swap], lang: str) -> list[Swap]:
    """Return the swaps that keep the grammar, each with its `features` and `score`."""
    overrides = [s for s in swaps if s.candidate.origin == "override" and _fits_part_of_speech(s)]
    for swap in overrides:
        swap.score = _OVERRIDE_SCORE
    swaps = [s for s in swaps if s.candidate.origin != "override" and _is_admissible(s)]
    for swap in swaps:
        swap.features = _copy_ranking_features(swap)
    swaps = [s for s in swaps if s.features["is_listed"] or not _changes_referent(s)]
    _add_frame_features(snapshot, swaps, lang)
    if lang not in load_word_lists(lang).genderless_languages:
        _add_article_features(snapshot, swaps, lang)
        swaps = list(filter(_keeps_agreement, swaps))
    probabilities = predict_probabilities("substitution", [swap.features for swap in swaps])
    for swap, probability in zip(swaps, probabilities, strict=True):
        swap.score = _GLOSSARY_SCORE if _is_glossary_pair(swap) else probability
    return overrides + swaps


def _fits_part_of_speech(swap: Swap) -> bool:
    if swap.span[1] - swap.span[0] > 1:
        return True
    word = swap.words[swap.span[0]]
    return get_language(swap.sentence.lang).fits_part_of_speech(
        swap.candidate.phrase.text,
        word.key,
        word.tag,
        swap.get_neighbor(-1).tag,
        swap.get_neighbor(1).key,
    )


def _is_admissible(swap: Swap) -> bool:
    """Reject a changed name, quantity or negation, and a repetition, whatever the evidence."""
    lang, new = swap.sentence.lang, swap.candidate.phrase
    if new.negation_count or not set(new.words).isdisjoint(load_word_lists(lang).fixed_words):
        return False
    # In "a sofa or a couch", the writer distinguishes the two.
    nearby = swap.words[max(swap.span[0] - 20, 0) : swap.span[1] + 20]
    if any(word.key == new.key for word in nearby):
        return False
    # 这列火车 must not become 这列列车.
    if get_language(lang).is_unspaced and (
        swap.get_neighbor(-1).key.endswith(new.key[0])
        or swap.get_neighbor(1).key.startswith(new.key[-1])
    ):
        return False
    return _keeps_case(swap)


def _changes_referent(swap: Swap) -> bool:
    """Detect Chinese words that translate alike, but name different members of one class."""
    language, features = get_language(swap.sentence.lang), swap.features
    if not language.is_unspaced:
        return False
    # Glosses such as "older sister" and "younger sister" share a word, but are not equal.
    if features.get("cedict_shared_glosses") == 0 and (
        features["cedict_word_overlap"] >= _MIN_COHYPONYM_GLOSS_OVERLAP
    ):
        return True
    characters = set(swap.job.query.key) ^ set(swap.candidate.phrase.key)
    return any(language.word_classes.get(c) in _REFERRING_CLASSES for c in characters)


def _keeps_case(swap: Swap) -> bool:
    """A capital marks a name or, in German, a noun. Only a noun may replace a noun there."""
    text, new = swap.sentence.text, swap.candidate.phrase.text
    old = text[swap.words[swap.span[0]].start : swap.words[swap.span[1] - 1].end]
    capitalizes_nouns = get_language(swap.sentence.lang).capitalizes_nouns
    is_initial = not any(word.key for word in swap.words[: swap.span[0]])
    if is_initial or text.isupper() or text.islower():
        return capitalizes_nouns or new == new.lower()
    if capitalizes_nouns:
        return new[0].isupper() == old[0].isupper()
    return old == old.lower() and new == new.lower()


def _copy_ranking_features(swap: Swap) -> dict[str, float]:
    candidate, lang = swap.candidate, swap.sentence.lang
    features = {
        name: value
        for model, row in candidate.model_inputs
        for name, value in zip(model.feature_names, row.tolist(), strict=True)
    }
    return features | {
        "ranker_log_odds": candidate.log_odds,
        "ranker_margin": candidate.score - max(c.score for c in swap.job.candidates),
        "is_listed": is_listed(swap.job.query, candidate.phrase, lang),
        "is_tagged": lang in TAGGED_LANGUAGES,
        "is_unspaced": get_language(lang).is_unspaced,
    }


def _add_frame_features(snapshot: Snapshot, swaps: Sequence[Swap], lang: str) -> None:
    """Compare the stored phrases that span a neighbor. A frame that is frequent with the old word
    and absent with the new one marks a term or a set phrase."""
    frames = []
    for swap in swaps:
        (start, end), new = swap.span, Word(swap.candidate.phrase.key, "", 0, 0, True)
        for name, (left, right) in _FRAMES.items():
            if (run := (start - left, end + right)) in swap.counts:
                new_words = [*swap.words[run[0] : start], new, *swap.words[end : run[1]]]
                keys = (join_keys(words, lang) for words in (swap.words[slice(*run)], new_words))
                old_id, new_id = (get_word_id(key, lang) for key in keys)
                frames.append((swap, name, swap.counts[run], old_id, new_id))
    rows = snapshot.fetch_phrases(new_id for *_, new_id in frames)
    edges = snapshot.fetch_edges(
        i for _, _, count, old, new in frames if count and new in rows for i in (old, new)
    )
    for swap, name, old_count, old_id, new_id in frames:
        features = swap.features
        new_count = rows[new_id].frequency if new_id in rows else 0
        expected_count = old_count * min(features["count_ratio"], 1)
        fit = float(np.log((new_count + 1) / (expected_count + 1)))
        features[f"frame_{name}_count"], features[f"frame_{name}_fit"] = new_count, fit
        features["frame_worst_fit"] = min(fit, features.get("frame_worst_fit", fit))
        if old_count and new_count:
            # Frames that translate alike show that the sense is the same beside this neighbor.
            overlap = _compute_translation_overlap(edges[old_id], edges[new_id])
            features["frame_overlap"] = max(overlap, features.get("frame_overlap", 0))
            features["frame_worst_overlap"] = min(overlap, features.get("frame_worst_overlap", 1))


def _compute_translation_overlap(first_row: bytes, second_row: bytes) -> float:
    first, second = (
        {e[0]: e[1] for e in np.frombuffer(row, EDGE).tolist()} for row in (first_row, second_row)
    )
    return float(sum((p * second[i]) ** 0.5 for i, p in first.items() if i in second))


def _add_article_features(snapshot: Snapshot, swaps: Sequence[Swap], lang: str) -> None:
    classes = get_language(lang).word_classes
    articles = np.array(
        [get_word_id(word, lang) for word, kind in classes.items() if kind in _DETERMINER_CLASSES],
        np.int64,
    )
    pairs = [
        [get_word_id(p.words[0], lang) for p in (s.job.query, s.candidate.phrase)] for s in swaps
    ]
    rows = snapshot.fetch_contexts(i for pair in pairs for i in pair)
    for swap, pair in zip(swaps, pairs, strict=True):
        contexts = WordContexts(pair, rows)
        counts = contexts.count_in_slot(ContextSlot.LEFT, articles)
        totals = counts.sum(axis=1)
        old, new = counts / np.maximum(totals, 1)[:, None]
        swap.features["article_share"] = float((totals / np.maximum(contexts.totals, 1)).max())
        swap.features["article_similarity"] = float(np.sqrt(old * new).sum())


def _keeps_agreement(swap: Swap) -> bool:
    """Return whether the loaded text shows that articles and adjectives still agree."""
    language, features = get_language(swap.sentence.lang), swap.features
    if sum(bool(word.key) for word in swap.words) == swap.span[1] - swap.span[0]:
        return True
    left_class = language.word_classes.get(swap.get_neighbor(-1).key)
    # The article may also depend on the next sound, as in "l'auto".
    if left_class in _DETERMINER_CLASSES and features.get("left_count", 0) <= 0:
        return False
    if left_class in _DETERMINER_CLASSES or features["article_share"] >= _MIN_NOUN_ARTICLE_SHARE:
        return features["article_similarity"] >= _MIN_ARTICLE_SIMILARITY
    if _has_running_text(swap):
        return True
    is_lowercase = swap.candidate.phrase.text.islower() and not swap.sentence.text.islower()
    return left_class in _PREVERBAL_CLASSES or (language.capitalizes_nouns and is_lowercase)


def _has_running_text(swap: Swap) -> bool:
    """Return whether the loaded text has the old phrase in sentences, and not only as a term."""
    start, end = swap.span
    if end - start > 1:
        return swap.counts[start, start + 1] > 0
    return swap.features["query_top_neighbor_share"] > 0


def _is_glossary_pair(swap: Swap) -> bool:
    is_supported = swap.features["translation_overlap"] >= MIN_GLOSSARY_OVERLAP
    return is_supported and not _has_running_text(swap)
