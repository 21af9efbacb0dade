"""Recognizes the Chinese paraphrases that yield patterns: question forms and 把 sentences."""

from collections import Counter
from collections.abc import Sequence
from typing import override

from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import LearningRules, Token, list_words, parse_learning_settings

_WORD_LISTS = get_language("zh").read_word_lists("learning")
_NEGATIONS = frozenset(_WORD_LISTS["negations"])
_QUESTION_PARTICLES = frozenset(_WORD_LISTS["rules"]["question_particles"])
_INTERROGATIVES = frozenset(_WORD_LISTS["rules"]["interrogatives"])
_QUESTION_FORM_WORDS = _INTERROGATIVES.union(_WORD_LISTS["question_function_words"])
_BA_FUNCTION_WORDS = frozenset(_WORD_LISTS["ba_function_words"])


class _ChineseLearningRules(LearningRules):
    @override
    def classify_pair(
        self, source: Sequence[Token], target: Sequence[Token], *, has_same_mood: bool
    ) -> str | None:
        source_words, target_words = list_words(source), list_words(target)
        if _deletes_negation(source_words, target_words):
            return "delete-negation"
        if group := super().classify_pair(source, target, has_same_mood=has_same_mood):
            return group
        if has_same_mood and (group := _classify_ba_change(source, target)):
            return group if _differ_only_in_ba(source_words, target_words) else None
        return "other" if _changes_question_form(source_words, target_words) else None

    @override
    def classify_marked_pair(self, source: Sequence[Token], target: Sequence[Token]) -> str:
        if group := _classify_ba_change(source, target):
            return group
        if _remove_negation(list_words(source)) and _NEGATIONS.isdisjoint(list_words(target)):
            return "delete-negation"
        return super().classify_marked_pair(source, target)


def _remove_negation(words: list[str]) -> list[str] | None:
    """Return an A-not-A question, or one that ends in 没有, without its negation. Return None
    for any other sentence."""
    if words[-1:] == ["呢"]:
        words = words[:-1]
    for i in range(1, len(words) - 1):
        if words[i] in _NEGATIONS and words[i] != "没有" and words[i + 1].startswith(words[i - 1]):
            return words[: i - 1] + words[i + 1 :]
        if words[i - 1 : i + 1] == ["有", "没有"]:
            return words[:i] + words[i + 1 :]
    return words[:-1] if words[-1:] in (["没有"], ["没"]) else None


def _deletes_negation(source: list[str], target: list[str]) -> bool:
    if _QUESTION_PARTICLES.isdisjoint(target[-1:]):
        return False
    return Counter(_remove_negation(source)) == Counter(target[:-1]) != Counter()


def _changes_question_form(source: list[str], target: list[str]) -> bool:
    """Return whether two questions differ only in their interrogative and its function words, as
    in 是什么意思 and 什么意思."""
    if source == target or any(map(_INTERROGATIVES.isdisjoint, (source, target))):
        return False
    source_content, target_content = (
        [word for word in words if word not in _QUESTION_FORM_WORDS] for words in (source, target)
    )
    return source_content == target_content != []


def _classify_ba_change(source: Sequence[Token], target: Sequence[Token]) -> str | None:
    if _has_ba(source) == _has_ba(target):
        return None
    return "insert-ba" if _has_ba(target) else "delete-ba"


def _has_ba(tokens: Sequence[Token]) -> bool:
    return any(token.tag == "BA" for token in tokens)


def _differ_only_in_ba(source: list[str], target: list[str]) -> bool:
    source_counts, target_counts = Counter(source), Counter(target)
    difference = set((source_counts - target_counts) + (target_counts - source_counts))
    # 给 is a function word only in the sentence that has 把.
    without_ba = source if "把" in target else target
    return difference <= _BA_FUNCTION_WORDS and ("给" not in difference or "给" not in without_ba)


LEARNING_RULES = _ChineseLearningRules(
    **parse_learning_settings(_WORD_LISTS["rules"]),
    is_case_sensitive=lambda token: token.tag == "X",
)
