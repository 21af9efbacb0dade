"""Combines pattern outputs with substitutions, and selects the best distinct rewrites."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from phrasewalk.lang import TAGGED_LANGUAGES, get_language
from phrasewalk.lang.tokenizer import split_words
from phrasewalk.rewriting.edits import SCORE_DIGITS, SentenceRewrite, Substitution
from phrasewalk.rewriting.word_lists import load_word_lists

_MIN_SCORE = 0.8
# Substitutions have a cross-validated precision of 94% from this score. In a language without a
# tagger, they have 90% from `_MIN_SCORE`.
_MIN_TAGGED_SUBSTITUTION_SCORE = 0.88
_MAX_SUBSTITUTIONS = 8


def combine_rewrites(
    source: str,
    pattern_rewrites: Sequence[SentenceRewrite],
    substitutions: Iterable[Substitution],
    lang: str,
) -> list[SentenceRewrite]:
    """Return each pattern's output with zero or one substitution, and `source` with one or two."""
    top_substitutions = sorted(
        substitutions, key=lambda each: (-each.score, each.edit.start, each.edit.replacement)
    )[:_MAX_SUBSTITUTIONS]
    original = SentenceRewrite.from_source(source)
    rewrites: list[SentenceRewrite] = []
    for base in (original, *pattern_rewrites):
        rewrites += filter(None, map(base.apply_substitution, top_substitutions))
    for first, second in combinations(top_substitutions, 2):
        with_first = original.apply_substitution(first)
        if with_first and (with_both := with_first.apply_substitution(second)):
            rewrites.append(with_both)
    threshold = _MIN_TAGGED_SUBSTITUTION_SCORE if lang in TAGGED_LANGUAGES else _MIN_SCORE
    return [*pattern_rewrites, *(rewrite for rewrite in rewrites if rewrite.score >= threshold)]


def select_rewrites(
    source: str, rewrites: Iterable[SentenceRewrite], lang: str, k: int, min_score: float
) -> list[SentenceRewrite]:
    """Return the best `k` rewrites that differ from `source`, without near duplicates."""
    threshold = max(min_score, _MIN_SCORE)
    selected: dict[tuple[str, ...], SentenceRewrite] = {}
    for rewrite in sorted(rewrites, key=lambda each: (-round(each.score, SCORE_DIGITS), each.text)):
        if round(rewrite.score, SCORE_DIGITS) < threshold or len(selected) == k:
            break
        words = extract_plain_words(rewrite.text, lang)
        if rewrite.text != source and not any(
            _is_near_duplicate(words, other_words, lang) for other_words in selected
        ):
            selected[words] = rewrite
    return list(selected.values())


def extract_plain_words(text: str, lang: str) -> tuple[str, ...]:
    """Return a text's words without case, punctuation or contractions."""
    return get_language(lang).expand_contractions(split_words(text, lang))


def _is_near_duplicate(left: tuple[str, ...], right: tuple[str, ...], lang: str) -> bool:
    """Return whether two word sequences differ by at most one added or replaced function word."""
    if "".join(left) == "".join(right):
        return True
    left_only, right_only = Counter(left) - Counter(right), Counter(right) - Counter(left)
    if max(left_only.total(), right_only.total()) != 1:
        return False
    differing = [*left_only, *right_only]
    function_words = get_language(lang).word_classes
    politeness_markers = load_word_lists(lang).politeness_markers
    if not all(word in function_words or word in politeness_markers for word in differing):
        return False
    left_shared = [word for word in left if word not in differing]
    return left_shared == [word for word in right if word not in differing]
