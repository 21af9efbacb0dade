"""Chinese."""

import re
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, override

from phrasewalk.lang.base import Language
from phrasewalk.lang.tokenizer import WORD_CACHE_SIZE
from phrasewalk.lang.zh.script import to_simplified, to_traditional

if TYPE_CHECKING:
    from phrasewalk.lang.grammar import Grammar
    from phrasewalk.lang.phrases import AnalyzedPhrase


class Chinese(Language):
    ranker = "chinese"
    max_mask_count = 2
    encoder_window_size = 8
    max_probe_count = 7

    def __init__(self, code: str) -> None:
        super().__init__(code)
        morphemes = self.read_word_lists("morphemes")
        self._negation = re.compile(morphemes["negation"])
        self._number = re.compile(morphemes["number"])
        self._padding_characters: str = morphemes["padding_characters"]
        self._leading_particles = frozenset(morphemes["leading_particles"])
        self._trailing_particles = frozenset(morphemes["trailing_particles"])

    @override
    def normalize_script(self, text: str) -> str:
        return to_simplified(text)

    @override
    def choose_script(self, *texts: str, prefers_traditional: bool) -> Callable[[str], str]:
        for text in texts:
            if to_simplified(text) != text:
                return to_traditional
            if to_traditional(text) != text:
                return to_simplified
        return to_traditional if prefers_traditional else to_simplified

    @override
    def is_negation(self, word: str) -> bool:
        return super().is_negation(word) or self._negation.search(word) is not None

    @override
    def find_invariants(self, word: str) -> tuple[str, ...]:
        if word not in self._invariants and (match := self._number.search(word)):
            number = match[1] or match[2]
            return (self._invariants.get(number, number),)
        return super().find_invariants(word)

    @cached_property
    @override
    def grammar(self) -> Grammar:
        from phrasewalk.lang.zh.grammar import GRAMMAR

        return GRAMMAR

    @override
    def is_variant(self, query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> bool:
        if self.is_short_and_long_form(query, candidate):
            return False
        if super().is_variant(query, candidate):
            return True
        # Some of the query's characters are an abbreviation only if they form a dictionary word.
        if set(candidate.key) < set(query.key) and len(self.segment(candidate.key, False)) > 1:
            return True
        # Two simplified spellings can have one traditional spelling, as 计划 and 计画 do.
        is_similar = len(query.key) == len(candidate.key) and not set(query.key).isdisjoint(
            candidate.key
        )
        return is_similar and not _list_spellings(query.key).isdisjoint(
            _list_spellings(candidate.key)
        )

    @override
    def is_short_and_long_form(self, phrase: AnalyzedPhrase, other: AnalyzedPhrase) -> bool:
        """Accept pairs such as 买 and 购买, in which each is a dictionary word."""
        shorter, longer = sorted((phrase, other), key=lambda each: len(each.key))
        if (
            len(shorter.key) != 1
            or len(longer.key) != 2
            or len(self.segment(longer.key, False)) != 1
        ):
            return False
        added = longer.key.replace(shorter.key, "")
        return (
            len(added) == 1
            and added not in self.word_classes
            and added not in self._padding_characters
        )

    @override
    def has_padded_end(self, query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> bool:
        return candidate.classes[-1] == "particle" != query.classes[-1]

    @override
    def is_fragment(self, query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> bool:
        """Detect a particle that belongs to a neighboring word, as in 时用 and 包中."""
        first, last = candidate.key[0], candidate.key[-1]
        has_leading = first in self._leading_particles and first != query.key[0]
        has_trailing = last in self._trailing_particles and last != query.key[-1]
        if not (has_leading or has_trailing) or len(candidate.key) == 1:
            return False
        words = self.segment(candidate.key, False)
        is_single_word = len(query.words) == 1
        return is_single_word and (
            (has_leading and words[0] == first) or (has_trailing and words[-1] == last)
        )

    @override
    def get_morphemes(self, phrase: AnalyzedPhrase) -> Collection[str]:
        return phrase.key


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _list_spellings(key: str) -> frozenset[str]:
    traditional = to_traditional(key)
    return frozenset((key, traditional, to_simplified(traditional)))
