"""Splits paraphrases into clauses, and finds the blocks of words that two clauses share."""

from collections.abc import Callable, Sequence
from itertools import groupby, product
from typing import NamedTuple

from phrasewalk.lang.grammar import LearningRules, Token, list_words
from phrasewalk.patterns.expressions import CLAUSE_MARKS

_MAX_UNSHARED_WORDS = 4


class Clause(NamedTuple):
    """`tokens` exclude the final particles and punctuation, which carry only `is_question`.
    `words` is the set of their normal forms."""

    tokens: Sequence[Token]
    words: frozenset[str]
    is_question: bool


class Block(NamedTuple):
    """A run of `length` words that occurs in both clauses."""

    source_start: int
    target_start: int
    length: int


def split_clauses(tokens: Sequence[Token], rules: LearningRules) -> list[Clause]:
    runs = [list(run) for _, run in groupby(tokens, lambda token: token.word in CLAUSE_MARKS)]
    if runs and runs[0][0].word in CLAUSE_MARKS:
        del runs[0]
    clauses = []
    for words, marks in zip(runs[::2], [*runs[1::2], []], strict=False):
        while words and words[-1].word in rules.final_particles:
            words.pop()
        if word_set := frozenset(list_words(words)):
            clauses.append(Clause(words, word_set, rules.is_question([*words, *marks])))
    return clauses


def remove_lexical_differences(
    source: Clause, target: Clause, rules: LearningRules, is_negation: Callable[[str], bool]
) -> tuple[Clause, Clause]:
    """Undo the synonyms and omitted modifiers that accompany a change of structure.

    A word of `target` is replaced by its counterpart in `source`, so no pattern learns the
    substitution. Other differences remain, and then the pair belongs to no pattern group.
    """
    source_only, target_only = (
        [
            index
            for index, token in enumerate(clause.tokens)
            if token.word not in other.words and not is_negation(token.word)
        ]
        for clause, other in ((source, target), (target, source))
    )
    unshared_count = len(source_only) + len(target_only)
    if not 0 < unshared_count <= _MAX_UNSHARED_WORDS or source.words.isdisjoint(target.words):
        return source, target
    target_tokens = list(target.tokens)
    for i, j in product(source_only, target_only):
        if (
            i in source_only
            and j in target_only
            and _can_substitute(source.tokens[i], target.tokens[j], rules)
        ):
            target_tokens[j] = source.tokens[i]
            source_only.remove(i)
            target_only.remove(j)
    return (
        source._replace(tokens=_remove_modifiers(source.tokens, source_only, rules)),
        target._replace(tokens=_remove_modifiers(target_tokens, target_only, rules)),
    )


def _can_substitute(old: Token, new: Token, rules: LearningRules) -> bool:
    is_interrogative = old.word in rules.interrogatives
    return (
        old.tag == new.tag
        and is_interrogative == (new.word in rules.interrogatives)
        and (is_interrogative or old.tag in rules.open_class_tags | rules.optional_tags)
    )


def _remove_modifiers(
    tokens: Sequence[Token], indexes: Sequence[int], rules: LearningRules
) -> list[Token]:
    """Remove the optional words and the parts of compound nouns among `indexes`."""
    noun_tags = rules.noun_tags & rules.open_class_tags
    kept_nouns = {i for i, t in enumerate(tokens) if t.tag in noun_tags and i not in indexes}
    return [
        token
        for i, token in enumerate(tokens)
        if i not in indexes
        or token.word in rules.interrogatives
        or not (
            token.tag in rules.optional_tags
            or (token.tag in noun_tags and not kept_nouns.isdisjoint((i - 1, i + 1)))
        )
    ]


def find_blocks(source: Sequence[Token], target: Sequence[Token]) -> list[Block]:
    """Return the shared blocks in source order. The longest is chosen first, so that a repeated
    word stays with its neighbors."""
    source_words: list[str | None] = [token.word for token in source]
    target_words: list[str | None] = [token.word for token in target]
    blocks = []
    while block := _find_longest_block(source_words, target_words):
        blocks.append(block)
        source_start, target_start, length = block
        source_words[source_start : source_start + length] = [None] * length
        target_words[target_start : target_start + length] = [None] * length
    return sorted(blocks)


def _find_longest_block(source: list[str | None], target: list[str | None]) -> Block | None:
    lengths: dict[tuple[int, int], int] = {}
    for i, source_word in enumerate(source):
        for j, target_word in enumerate(target):
            if source_word is not None and source_word == target_word:
                lengths[i, j] = lengths.get((i - 1, j - 1), 0) + 1
    blocks = [Block(i + 1 - length, j + 1 - length, length) for (i, j), length in lengths.items()]
    return max(blocks, key=lambda block: block.length, default=None)
