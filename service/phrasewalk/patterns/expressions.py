"""Regular expressions over tagged tokens, evaluated on sets of positions.

A set of positions is a bitset in which bit i represents the boundary before token i. An
expression maps all its start positions to all its end positions in one pass, so it never
backtracks.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import fsum

from phrasewalk.lang.grammar import PUNCTUATION, Token

CLAUSE_MARKS = frozenset(",.!?;:。…—~ ") | {"...", "......", "--"}

# A token has three keys: its normal form, "/" + its tag, and "~" + its lemma. An expression's
# `requirements` are sets of keys: it can match only a sentence that has a key from each set.
type Keys = frozenset[str]


class StepLimitError(Exception):
    """A pattern exceeded its step limit on one sentence."""


class IndexedSentence(dict["PositionTest", int]):
    """Tagged tokens indexed by key, and a lazy cache of the positions at which each test
    matches."""

    __slots__ = ("all_positions", "key_set", "positions_by_key", "remaining_steps", "tokens")

    def __init__(self, tokens: Sequence[Token]) -> None:
        positions_by_key: dict[str, int] = {}
        bit = 1
        for _, word, tag, lemma, _, _ in tokens:
            positions_by_key[word] = positions_by_key.get(word, 0) | bit
            key = "/" + tag
            positions_by_key[key] = positions_by_key.get(key, 0) | bit
            if lemma:
                key = "~" + lemma
                positions_by_key[key] = positions_by_key.get(key, 0) | bit
            bit += bit
        self.tokens = tokens
        self.positions_by_key = positions_by_key
        self.key_set = frozenset(positions_by_key)
        self.all_positions = 2 * bit - 1
        self.remaining_steps = 0

    def __missing__(self, test: PositionTest) -> int:
        positions = self[test] = test.find_positions(self)
        return positions

    def consume_steps(self, step_count: int) -> None:
        self.remaining_steps -= step_count
        if self.remaining_steps < 0:
            raise StepLimitError


class Expression:
    """A node of the syntax tree. `size` is its node count, and the cost in steps of one pass."""

    size = 1
    depth = 1
    requirements: tuple[Keys, ...] = ()

    def set_size_and_depth(self, *parts: Expression) -> None:
        self.size = 1 + sum(part.size for part in parts)
        self.depth = 1 + max((part.depth for part in parts), default=0)

    def match_forward(self, sentence: IndexedSentence, starts: int) -> int:
        """Return the end positions of the matches that begin at one of `starts`."""
        raise NotImplementedError

    def match_backward(self, sentence: IndexedSentence, ends: int) -> int:
        """Return the start positions of the matches that finish at one of `ends`."""
        raise NotImplementedError


class PositionTest(Expression):
    """An expression that matches at a set of positions. By default it consumes no token."""

    def find_positions(self, sentence: IndexedSentence) -> int:
        raise NotImplementedError

    def match_forward(self, sentence: IndexedSentence, starts: int) -> int:
        return starts & sentence[self]

    def match_backward(self, sentence: IndexedSentence, ends: int) -> int:
        return ends & sentence[self]


class WordTest(PositionTest):
    """An expression that consumes exactly one token."""

    def match_forward(self, sentence: IndexedSentence, starts: int) -> int:
        return (starts & sentence[self]) << 1

    def match_backward(self, sentence: IndexedSentence, ends: int) -> int:
        return ends >> 1 & sentence[self]


class OneOf(WordTest):
    """A word that has one of the keys."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self.requirements = (keys,)

    def find_positions(self, sentence: IndexedSentence) -> int:
        positions = 0
        for key in self.keys & sentence.key_set:
            positions |= sentence.positions_by_key[key]
        return positions


class SingleKey(OneOf):
    """The most common test, for a single key. A direct lookup is faster than the cache."""

    def __init__(self, key: str) -> None:
        super().__init__(frozenset({key}))
        self.key = key

    def match_forward(self, sentence: IndexedSentence, starts: int) -> int:
        return (starts & sentence.positions_by_key.get(self.key, 0)) << 1

    def match_backward(self, sentence: IndexedSentence, ends: int) -> int:
        return ends >> 1 & sentence.positions_by_key.get(self.key, 0)


@lru_cache(maxsize=65536)
def get_key_test(keys: Keys) -> OneOf:
    """Return a shared test for `keys`, so that it is evaluated once per sentence."""
    return SingleKey(*keys) if len(keys) == 1 else OneOf(keys)


class AllOf(WordTest):
    """A word that passes every test."""

    def __init__(self, tests: Sequence[WordTest]) -> None:
        self.tests = tests
        self.set_size_and_depth(*tests)
        self.requirements = tuple(keys for test in tests for keys in test.requirements)

    def find_positions(self, sentence: IndexedSentence) -> int:
        positions = -1
        for test in self.tests:
            if not (positions := positions & sentence[test]):
                break
        return positions


class AnyOf(WordTest):
    """A word that passes one of the tests."""

    def __init__(self, tests: Sequence[WordTest]) -> None:
        self.tests = tests
        self.set_size_and_depth(*tests)
        self.requirements = _merge_requirements(tests)

    def find_positions(self, sentence: IndexedSentence) -> int:
        positions = 0
        for test in self.tests:
            positions |= sentence[test]
        return positions


class Negation(WordTest):
    """A word that fails the test. Punctuation never matches."""

    def __init__(self, test: WordTest) -> None:
        self.test = test
        self.set_size_and_depth(test)

    def find_positions(self, sentence: IndexedSentence) -> int:
        punctuation = sentence.positions_by_key.get("/" + PUNCTUATION, 0)
        return sentence.all_positions >> 1 & ~punctuation & ~sentence[self.test]


ANY_WORD = Negation(OneOf(frozenset()))
_CLAUSE_MARK = OneOf(CLAUSE_MARKS)


class Anchor(PositionTest):
    """The start or end of a clause, or of the sentence without its final punctuation."""

    def __init__(self, *, is_start: bool, is_clause: bool) -> None:
        self.is_start = is_start
        self.is_clause = is_clause

    def find_positions(self, sentence: IndexedSentence) -> int:
        if self.is_start:
            return sentence[_CLAUSE_MARK] << 1 | 1 if self.is_clause else 1
        punctuation, end = sentence[_CLAUSE_MARK], 1 << len(sentence.tokens)
        if self.is_clause:
            return punctuation | end
        positions = end
        while (end := end >> 1) & punctuation:
            positions |= end
        return positions


class Lookaround(PositionTest):
    """A positive or negative lookahead or lookbehind."""

    def __init__(self, body: Expression, *, is_lookahead: bool, is_positive: bool) -> None:
        self.match_body = body.match_backward if is_lookahead else body.match_forward
        self.is_positive = is_positive
        self.set_size_and_depth(body)
        self.requirements = body.requirements if is_positive else ()

    def find_positions(self, sentence: IndexedSentence) -> int:
        positions = self.match_body(sentence, sentence.all_positions)
        return positions if self.is_positive else sentence.all_positions & ~positions


class Concatenation(Expression):
    def __init__(self, parts: Sequence[Expression]) -> None:
        self.parts = parts
        self.set_size_and_depth(*parts)
        self.requirements = tuple(keys for part in parts for keys in part.requirements)

    def match_forward(self, sentence: IndexedSentence, starts: int) -> int:
        for part in self.parts:
            if not (starts := part.match_forward(sentence, starts)):
                break
        return starts

    def match_backward(self, sentence: IndexedSentence, ends: int) -> int:
        for part in reversed(self.parts):
            if not (ends := part.match_backward(sentence, ends)):
                break
        return ends


class Alternation(Expression):
    def __init__(self, options: Sequence[Expression]) -> None:
        self.options = options
        self.set_size_and_depth(*options)
        self.requirements = _merge_requirements(options)
        # Most options fail because one rare word is absent, which is cheap to check first.
        self._options_with_rarest_keys = [
            (min(o.requirements, key=estimate_frequency, default=None), o) for o in options
        ]

    def match_forward(self, sentence: IndexedSentence, starts: int) -> int:
        ends, lacks_all = 0, sentence.key_set.isdisjoint
        for keys, option in self._options_with_rarest_keys:
            if not (keys and lacks_all(keys)):
                ends |= option.match_forward(sentence, starts)
        return ends

    def match_backward(self, sentence: IndexedSentence, ends: int) -> int:
        starts, lacks_all = 0, sentence.key_set.isdisjoint
        for keys, option in self._options_with_rarest_keys:
            if not (keys and lacks_all(keys)):
                starts |= option.match_backward(sentence, ends)
        return starts


class Repetition(Expression):
    """`body` with one of the quantifiers ?, * and +."""

    def __init__(self, body: Expression, quantifier: str) -> None:
        self.body = body
        self.is_optional = quantifier != "+"
        self.is_single = quantifier == "?"
        self.set_size_and_depth(body)
        self.requirements = () if self.is_optional else body.requirements

    def match_forward(self, sentence: IndexedSentence, starts: int) -> int:
        reached = starts if self.is_optional else 0
        while starts := self.body.match_forward(sentence, starts) & ~reached:
            reached |= starts
            if self.is_single:
                break
            sentence.consume_steps(self.size)
        return reached

    def match_backward(self, sentence: IndexedSentence, ends: int) -> int:
        reached = ends if self.is_optional else 0
        while ends := self.body.match_backward(sentence, ends) & ~reached:
            reached |= ends
            if self.is_single:
                break
            sentence.consume_steps(self.size)
        return reached


@lru_cache(maxsize=65536)
def estimate_frequency(keys: Keys) -> float:
    """Estimate how often a sentence has one of `keys`. Tags and short words are frequent."""
    return fsum(0.5 if key[0] == "/" else 0.4 ** len(key.lstrip("~")) for key in keys)


def _merge_requirements(options: Sequence[Expression]) -> tuple[Keys, ...]:
    ranked = [sorted(option.requirements, key=estimate_frequency) for option in options]
    return tuple(frozenset().union(*column) for column in zip(*ranked, strict=False))


def build_alternation(options: Sequence[Expression]) -> Expression:
    """Return the alternation of `options`, with the single-token ones merged into one test."""
    words = [option for option in options if isinstance(option, WordTest)]
    multiword_options = [option for option in options if not isinstance(option, WordTest)]
    if len(key_sets := [word.keys for word in words if isinstance(word, OneOf)]) > 1:
        words = [word for word in words if not isinstance(word, OneOf)]
        words.append(get_key_test(frozenset().union(*key_sets)))
    merged = [*([AnyOf(words)] if len(words) > 1 else words), *multiword_options]
    return Alternation(merged) if len(merged) > 1 else merged[0]


def build_conjunction(tests: Sequence[WordTest]) -> WordTest:
    """Return the conjunction of `tests`, with the negated key sets merged into one test."""
    excluded = {t: t.test for t in tests if isinstance(t, Negation) and isinstance(t.test, OneOf)}
    if len(excluded) > 1:
        keys = frozenset().union(*(test.keys for test in excluded.values()))
        tests = [*(test for test in tests if test not in excluded), Negation(get_key_test(keys))]
    return AllOf(tests) if len(tests) > 1 else tests[0]
