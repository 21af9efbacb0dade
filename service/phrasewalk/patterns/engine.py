"""Applies a language's patterns to a sentence, one group at a time."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import reduce
from itertools import starmap
from operator import or_
from typing import Literal, NamedTuple

from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import Token
from phrasewalk.patterns.detokenization import CopiedSpan, Detokenizer
from phrasewalk.patterns.expressions import IndexedSentence, estimate_frequency
from phrasewalk.patterns.matcher import Matcher, Tokens, iterate_set_bits
from phrasewalk.patterns.pattern import BUILT_IN, GROUPS, LEARNED, USER, Pattern

MAX_WORDS = 200
MAX_REWRITES = 32
_MAX_INDEXED_REQUIREMENTS = 5


class PatternRewrite(NamedTuple):
    """`rules` are the ids of the patterns applied, and `score` the product of their confidences.

    `copies` are in the order of the output; the text between them is new. `origins` has the
    origin of each rule.
    """

    text: str
    score: float
    rules: tuple[str, ...]
    tokens: Tokens
    copies: tuple[CopiedSpan, ...]
    origins: tuple[str, ...]

    @property
    def user_rules(self) -> Literal["all", "some", "none"]:
        """How many of the rules are the user's own."""
        if USER not in self.origins:
            return "none"
        return "all" if set(self.origins) == {USER} else "some"

    @property
    def origin(self) -> str:
        """The origin of the least trusted rule: learned, then built-in, then user."""
        return min(self.origins, key=(LEARNED, BUILT_IN, USER).index)

    def locate(self, start: int, end: int) -> int | None:
        """Return the output offset of an input span, or None if it was changed or split."""
        for copy in self.copies:
            if copy.start <= start and end <= copy.end:
                return copy.output_start + start - copy.start
        return None


class PatternIndex:
    """Finds the patterns whose rarest required words and tags all occur in a sentence.

    Bit i of a bitset represents pattern i. A key's entry concatenates one bitset for each
    indexed requirement, so a lookup costs one OR for each key of the sentence.
    """

    def __init__(self, matchers: Sequence[Matcher]) -> None:
        self._matchers = matchers
        self._pattern_count = len(matchers)
        self._unconstrained = 0
        satisfied_by_key: dict[str, int] = defaultdict(int)
        for i, matcher in enumerate(matchers):
            requirements = sorted(matcher.requirements, key=estimate_frequency)
            for slot in range(_MAX_INDEXED_REQUIREMENTS):
                bit = 1 << slot * self._pattern_count + i
                if slot >= len(requirements):
                    self._unconstrained |= bit
                    continue
                for key in requirements[slot]:
                    satisfied_by_key[key] |= bit
        self._satisfied_by_key = dict(satisfied_by_key)

    def find_candidates(self, sentence: IndexedSentence) -> int:
        """Return the bitset of the patterns that may match `sentence`."""
        satisfied = reduce(
            or_,
            filter(None, map(self._satisfied_by_key.get, sentence.positions_by_key)),
            self._unconstrained,
        )
        candidates = (1 << self._pattern_count) - 1
        for slot in range(_MAX_INDEXED_REQUIREMENTS):
            candidates &= satisfied >> slot * self._pattern_count
        return candidates

    def iterate_matchers(self, candidates: int) -> Iterator[Matcher]:
        return map(self._matchers.__getitem__, iterate_set_bits(candidates))


class _Derivation(NamedTuple):
    tokens: Tokens
    score: float = 1.0
    patterns: tuple[Pattern, ...] = ()

    @property
    def has_only_user_patterns(self) -> bool:
        return all(pattern.origin == USER for pattern in self.patterns)


class Engine:
    """The indexed patterns of one language. Instances are thread-safe."""

    def __init__(self, patterns: Iterable[Pattern], lang: str) -> None:
        self.grammar = get_language(lang).grammar
        ordered = sorted(patterns, key=lambda p: (GROUPS.index(p.group), -p.confidence, p.name))
        self._index = PatternIndex([Matcher(pattern) for pattern in ordered])
        group_masks: dict[str, int] = defaultdict(int)
        for i, pattern in enumerate(ordered):
            group_masks[pattern.group] |= 1 << i
        self._group_masks = list(group_masks.values())
        changes_register = sum(
            1 << i for i, p in enumerate(ordered) if p.changes_register and p.origin != USER
        )
        self._same_register_masks = [mask & ~changes_register for mask in self._group_masks]

    def rewrite(
        self,
        sentence: str,
        tokens: Sequence[Token] | None = None,
        protected: Sequence[tuple[int, int]] = (),
        excluded_ids: Container[str] = (),
        keeps_register: bool = False,
    ) -> list[PatternRewrite]:
        """Return the rewrites of `sentence` by descending score, excluding the sentence itself.

        Pass `tokens` to avoid tagging it again. A `protected` span may move, but is never split
        or changed. `excluded_ids` contains the ids of patterns to skip. `keeps_register` also
        skips the patterns that change the register, except the user's own.
        """
        input_tokens = tuple(self.grammar.tag(sentence) if tokens is None else tokens)
        if not 0 < len(input_tokens) <= MAX_WORDS:
            return []
        group_masks = self._same_register_masks if keeps_register else self._group_masks
        if not (derivations := self._find_derivations(input_tokens, group_masks, excluded_ids)):
            return []
        detokenizer = Detokenizer(sentence, input_tokens, self.grammar)
        rewrites: dict[str, PatternRewrite] = {}
        for derivation in derivations:
            text, copies = detokenizer.detokenize(derivation.tokens)
            rules = tuple(pattern.id for pattern in derivation.patterns)
            origins = tuple(pattern.origin for pattern in derivation.patterns)
            rewrite = PatternRewrite(
                text, derivation.score, rules, derivation.tokens, copies, origins
            )
            if text != sentence and None not in starmap(rewrite.locate, protected):
                rewrites.setdefault(text, rewrite)
        return sorted(rewrites.values(), key=lambda rewrite: (-rewrite.score, rewrite.text))

    def _find_derivations(
        self, input_tokens: Tokens, group_masks: Sequence[int], excluded_ids: Container[str]
    ) -> list[_Derivation]:
        derivations = [_Derivation(input_tokens)]
        index_by_words = {_join_words(input_tokens): 0}
        inputs: list[tuple[_Derivation, IndexedSentence, int]] = []
        for group_mask in group_masks:
            for derivation in derivations[len(inputs) :]:
                indexed_sentence = IndexedSentence(derivation.tokens)
                candidates = self._index.find_candidates(indexed_sentence)
                inputs.append((derivation, indexed_sentence, candidates))
            for derivation, indexed_sentence, candidates in inputs:
                if not (candidates := candidates & group_mask):
                    continue
                for pattern, tokens in self._apply_patterns(indexed_sentence, candidates):
                    if pattern.id in excluded_ids:
                        continue
                    score = derivation.score * pattern.confidence
                    output = _Derivation(tokens, score, (*derivation.patterns, pattern))
                    index = index_by_words.setdefault(_join_words(tokens), len(derivations))
                    if index == len(derivations):
                        derivations.append(output)
                        if len(derivations) > MAX_REWRITES:
                            return derivations[1:]
                    elif output.has_only_user_patterns > derivations[index].has_only_user_patterns:
                        # Callers exempt a user's output from checks, so it wins over a duplicate.
                        derivations[index] = output
        return derivations[1:]

    def _apply_patterns(
        self, indexed_sentence: IndexedSentence, candidates: int
    ) -> Iterator[tuple[Pattern, Tokens]]:
        for matcher in self._index.iterate_matchers(candidates):
            for tokens in matcher.apply(indexed_sentence):
                if len(tokens) <= MAX_WORDS and (repaired := self.grammar.repair_output(tokens)):
                    yield matcher.pattern, repaired


def _join_words(tokens: Tokens) -> str:
    return "".join([token.word for token in tokens])
