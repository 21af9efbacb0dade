"""Converts a pair of clauses to a template, with span variables inside their shared blocks."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, takewhile
from typing import NamedTuple

from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import Grammar, Token
from phrasewalk.patterns.expressions import IndexedSentence
from phrasewalk.patterns.matcher import MAX_STEPS
from phrasewalk.patterns.parser import parse_expression
from phrasewalk_loaders.pattern_learning.alignment import Block, Clause, find_blocks
from phrasewalk_loaders.pattern_learning.templates import (
    QUESTION_END,
    STATEMENT_END,
    Item,
    Template,
)


class _Chunk(NamedTuple):
    """A source item, and the index of its first word in the target, or None if it is deleted."""

    item: Item
    first_token: Token
    target_start: int | None


class TemplateExtractor:
    def __init__(self, grammar: Grammar) -> None:
        self._rules = grammar.learning
        self._is_negation = get_language(grammar.lang).is_negation
        self._span_expressions = {
            name: parse_expression(body, grammar, {})
            for name, body in self._rules.span_types.items()
        }

    def extract_template(self, source: Clause, target: Clause, group: str) -> Template | None:
        """Return the template that rewrites `source` to `target`, or None if it is unsafe."""
        blocks = find_blocks(source.tokens, target.tokens)
        chunks = list(self._chunk_clause(IndexedSentence(source.tokens), blocks))
        items = self._link_repeated_words([chunk.item for chunk in chunks])
        entries: dict[int, int | Item] = {
            j: Item(token.tag, (self._rules.get_output_text(token),))
            for j, token in enumerate(target.tokens)
            if not any(0 <= j - block.target_start < block.length for block in blocks)
        }
        entries |= {c.target_start: i for i, c in enumerate(chunks) if c.target_start is not None}
        if group != "delete-negation" and any(map(self._is_interrogative, items)):
            ending = "$"
        else:
            ending = QUESTION_END if source.is_question or target.is_question else STATEMENT_END
        template = Template(
            group, tuple(items), tuple(entries[j] for j in sorted(entries)), False, ending
        )
        if (
            self._changes_roles(template)
            or self._inverts_subject(template)
            or self._changes_negation_scope(template)
        ):
            return None
        return self._truncate_tail(template, chunks)

    def find_filler(self, item: Item, sentence: IndexedSentence, start: int, end: int) -> str:
        """Return the word or type with which the tokens from `start` to `end` match `item`."""
        if not item.types:
            return sentence.tokens[start].word
        span_types = (
            name
            for name in self._span_expressions
            if name in item.types and self._match_span(name, sentence, start) >> end & 1
        )
        return next(span_types, sentence.tokens[start].tag)

    def _match_span(self, span_type: str, sentence: IndexedSentence, start: int) -> int:
        """Return the bitset of the end positions of the spans that begin at `start`."""
        sentence.remaining_steps = MAX_STEPS
        return self._span_expressions[span_type].match_forward(sentence, 1 << start)

    def _chunk_clause(self, clause: IndexedSentence, blocks: Sequence[Block]) -> Iterator[_Chunk]:
        tokens, position = clause.tokens, 0
        for start, target_start, length in [*blocks, Block(len(tokens), 0, 0)]:
            yield from (_Chunk(Item(t.tag, (t.word,)), t, None) for t in tokens[position:start])
            position = start
            while position < start + length:
                item, end = self._read_item(clause, position, start + length)
                yield _Chunk(item, tokens[position], target_start + position - start)
                position = end

    def _read_item(self, clause: IndexedSentence, start: int, limit: int) -> tuple[Item, int]:
        """Return the longest span from `start` to at most `limit`, or else a word, and its end."""
        ends = {
            name: (self._match_span(name, clause, start) % (2 << limit)).bit_length() - 1
            for name in self._span_expressions
        }
        token, end = clause.tokens[start], max(ends.values(), default=-1)
        word_item = Item(token.tag, (token.word,))
        if end <= start + 1 and self._is_interrogative_head(clause.tokens, start):
            return word_item, start + 1
        if end > start:
            return Item(types=(max(ends, key=ends.__getitem__),)), end
        is_variable = self._rules.can_be_variable(token) and not self._is_negation(token.word)
        return Item(types=(token.tag,)) if is_variable else word_item, start + 1

    def _is_interrogative_head(self, tokens: Sequence[Token], index: int) -> bool:
        """Return whether a word follows an interrogative determiner, as in 什么时候 and 哪个牌子.
        It determines the role of the phrase, so it is not a variable."""
        start = index - 2 if index > 1 and tokens[index - 1].tag == "M" else index - 1
        return start >= 0 and tokens[start].word in self._rules.interrogative_determiners

    def _link_repeated_words(self, items: list[Item]) -> list[Item]:
        return [
            Item(repeats=items.index(item))
            if item.words and not item.is_function_word(self._rules) and item in items[:index]
            else item
            for index, item in enumerate(items)
        ]

    def _is_interrogative(self, item: Item) -> bool:
        return not self._rules.interrogatives.isdisjoint(item.words)

    def _is_span(self, item: Item) -> bool:
        return any(name in self._span_expressions for name in item.types)

    def _changes_roles(self, template: Template) -> bool:
        """Return whether two nominals exchange positions, as in "A saw B" and "B saw A", or two
        nouns are joined or separated, which changes a compound."""
        source, target, noun_tags = template.source, template.target, self._rules.noun_tags
        nominals = [
            index
            for index, item in enumerate(source[: len(target)])
            if self._is_span(item) or not noun_tags.isdisjoint(item.types)
        ]
        swaps_nominals = any(
            (target[i], target[j]) == (j, i) and [item.tag for item in source[i + 1 : j]] != ["CC"]
            for i, j in combinations(nominals, 2)
        )
        nouns = {
            index
            for index, item in enumerate(source)
            if self._is_span(item)
            or (item.tag in noun_tags and not item.is_function_word(self._rules))
        }
        source_pairs, target_pairs = (
            {pair for pair in pairwise(order) if nouns.issuperset(pair)}
            for order in (range(len(source)), target)
        )
        return swaps_nominals or source_pairs != target_pairs

    def _inverts_subject(self, template: Template) -> bool:
        """Return whether a pronoun and a verb swap at the start of the clause. That changes the
        mood, or depends on another clause, as in "Boy, am I hungry"."""
        first_items, rules = template.source[:2], self._rules
        return (
            template.target[:2] == (1, 0)
            and any(rules.noun_tags.intersection(item.types) for item in first_items)
            and any(item.words and not item.is_function_word(rules) for item in first_items)
        )

    def _changes_negation_scope(self, template: Template) -> bool:
        """Return whether anything but a span crosses a negation, as in 不都 and 都不."""
        crossing_pairs = (
            (template.source[first], template.source[second])
            for first, second in template.find_crossing_pairs()
        )
        return any(
            any(map(self._is_negation, first.words + second.words))
            and not (self._is_span(first) or self._is_span(second))
            for first, second in crossing_pairs
        )

    def _truncate_tail(self, template: Template, chunks: Sequence[_Chunk]) -> Template:
        """Generalize the items that end both clauses: keep them up to the last interrogative, or
        else keep only the tag that starts their predicate."""
        source, target, rules = template.source, template.target, self._rules
        aligned_ends = zip(reversed(range(len(source))), reversed(target), strict=False)
        tail_length = len(list(takewhile(lambda pair: pair[0] == pair[1], aligned_ends)))
        tail_start = len(source) - tail_length
        tail = source[tail_start:]
        # If a content word moves, a span may be its object, whose end only the tail can confirm.
        moves_content_word = any(
            source[index].words and not source[index].is_function_word(rules)
            for first, second in template.find_crossing_pairs()
            for index in (first, second)
        )
        if tail_length < 2 or moves_content_word:
            return template
        if interrogatives := [i for i, item in enumerate(tail) if self._is_interrogative(item)]:
            # Whether a function word is needed, as 是 in 是什么意思, depends on what follows.
            if template.group != "reorder":
                return template
            kept = tail[: interrogatives[-1] + 1]
        elif (tag := chunks[tail_start].first_token.tag) in rules.predicate_tags:
            # A function word selects the sense of a replaced neighbor: 怎么才 is how, 怎么不 why.
            is_literal = template.group != "reorder" and tail[0].is_function_word(rules)
            kept = (tail[0] if is_literal else Item(types=(tag,)),)
        else:
            return template
        return template._replace(
            source=source[:tail_start] + kept,
            target=target[: len(target) - tail_length + len(kept)],
            is_open=True,
        )
