"""Compiles one pattern, matches it against a sentence, and generates its outputs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice, product

from phrasewalk.errors import InputError
from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import NO_OFFSET, Grammar, Token
from phrasewalk.patterns.expressions import Expression, IndexedSentence, StepLimitError
from phrasewalk.patterns.parser import (
    Definitions,
    Item,
    Output,
    UsedDefinitions,
    is_variable,
    parse_expression,
    parse_generate,
    parse_match,
    select_used_definitions,
)
from phrasewalk.patterns.pattern import Pattern

# Limits on one pattern's work for one sentence.
MAX_STEPS = 30_000
MAX_OUTPUTS = 8
MAX_ITEMS = 60

type Tokens = tuple[Token, ...]
type Guard = tuple[str | None, Expression]
type Bindings = dict[str, tuple[int, int]]


@lru_cache(maxsize=4096)
def _compile_definition(
    body: str, grammar: Grammar, used_definitions: UsedDefinitions
) -> Expression:
    # Patterns that share a definition share its tests, which are then evaluated once per sentence.
    return parse_expression(body, grammar, dict(used_definitions))


def add_definition(line: str, grammar: Grammar, definitions: dict[str, Expression]) -> str:
    """Add a definition, NAME = EXPRESSION, to `definitions`, and return its name."""
    name, _, body = line.partition("=")
    name = name.strip()
    if not body.strip() or not name.replace("-", "").replace("_", "").isalnum():
        raise InputError(f"{line[:40]!r} is not a definition. Write `define NAME = EXPRESSION`.")
    definitions[name] = _compile_definition(
        body, grammar, select_used_definitions(body, definitions)
    )
    return name


@lru_cache(maxsize=4096)
def _compile_definitions(lines: tuple[str, ...], grammar: Grammar) -> Definitions:
    definitions: dict[str, Expression] = {}
    for line in lines:
        add_definition(line, grammar, definitions)
    return definitions


def compile_match(line: str, grammar: Grammar, definitions: Definitions) -> list[Item]:
    items = parse_match(line, grammar, definitions)
    if len(items) > MAX_ITEMS:
        raise InputError(f"the match has over {MAX_ITEMS} items. Shorten it.")
    with suppress(StepLimitError):
        empty_sentence = IndexedSentence(())
        empty_sentence.remaining_steps = MAX_STEPS
        if all(item.expression.match_forward(empty_sentence, 1) for item in items):
            raise InputError("the match can be empty. Add a required word.")
    return items


def _check_bound(variable: str | None, items: Sequence[Item]) -> None:
    if variable and all(item.variable != variable for item in items):
        raise InputError(f"{variable} is not in the match line. Bind it there.")


def compile_guard(
    line: str, grammar: Grammar, definitions: Definitions, items: Sequence[Item]
) -> Guard:
    """Compile an `unless` line: an expression, prefixed by "Y1 has" to test one variable."""
    first, separator, rest = line.partition(" has ")
    variable = first.strip() if separator and is_variable(first.strip()) else None
    _check_bound(variable, items)
    return variable, parse_expression(rest if variable else line, grammar, definitions)


def compile_generate(
    line: str, grammar: Grammar, definitions: Definitions, items: Sequence[Item]
) -> list[list[Output]]:
    options = parse_generate(line, grammar, definitions)
    for output in chain.from_iterable(options):
        _check_bound(output.variable, items)
        _check_bound(output.reference_variable, items)
    return options


def iterate_set_bits(bitset: int) -> Iterator[int]:
    while bitset:
        lowest = bitset & -bitset
        yield lowest.bit_length() - 1
        bitset ^= lowest


class Matcher:
    """A compiled pattern. The constructor raises `InputError` if the pattern is invalid."""

    def __init__(self, pattern: Pattern) -> None:
        grammar = get_language(pattern.lang).grammar
        definitions = _compile_definitions(pattern.definitions, grammar)
        self.pattern = pattern
        self._items = compile_match(pattern.match, grammar, definitions)
        self._guards = [compile_guard(g, grammar, definitions, self._items) for g in pattern.unless]
        self._options = compile_generate(pattern.generate, grammar, definitions, self._items)
        self._output_variables = {output.variable for output in chain.from_iterable(self._options)}
        self._forward_functions = [item.expression.match_forward for item in self._items]
        self.requirements = {keys for item in self._items for keys in item.expression.requirements}

    def apply(self, sentence: IndexedSentence) -> list[Tokens]:
        """Return the rewritten tokens for each match and each binding of the variables."""
        outputs: list[Tokens] = []
        if reached := self._match_forward(sentence):
            with suppress(StepLimitError):
                outputs.extend(islice(self._generate_outputs(sentence, reached), MAX_OUTPUTS))
        return outputs

    def find_bindings(self, sentence: IndexedSentence) -> list[Bindings]:
        """Return the token range of each variable, for each match."""
        matches: list[tuple[list[int], Bindings]] = []
        if reached := self._match_forward(sentence):
            with suppress(StepLimitError):
                matches.extend(islice(self._find_matches(sentence, reached), MAX_OUTPUTS))
        return [bindings for _, bindings in matches]

    def _match_forward(self, sentence: IndexedSentence) -> list[int] | None:
        """Return the positions reached before and after each item, or None without a match."""
        sentence.remaining_steps = MAX_STEPS
        reached = [positions := sentence.all_positions]
        try:
            for match_forward in self._forward_functions:
                if not (positions := match_forward(sentence, positions)):
                    return None
                reached.append(positions)
        except StepLimitError:
            return None
        return reached

    def _find_matches(
        self, sentence: IndexedSentence, reached: list[int]
    ) -> Iterator[tuple[list[int], Bindings]]:
        for variable, guard in self._guards:
            if not variable and guard.match_forward(sentence, sentence.all_positions):
                return
        for boundaries in self._find_boundaries(sentence, reached):
            if (bindings := self._bind_variables(sentence, boundaries)) is not None:
                yield boundaries, bindings

    def _generate_outputs(self, sentence: IndexedSentence, reached: list[int]) -> Iterator[Tokens]:
        for (start, *_, end), bindings in self._find_matches(sentence, reached):
            yield from self._generate_tokens(sentence.tokens, start, end, bindings)

    def _find_boundaries(
        self, sentence: IndexedSentence, reached: list[int]
    ) -> Iterator[list[int]]:
        """Yield the item boundaries of each match. Only positions that the forward pass reached
        are visited, so every partial path leads to a match."""
        last = len(self._items)
        stack = [[end] for end in iterate_set_bits(reached[last])][::-1]
        while stack:
            boundaries = stack.pop()
            if (i := last - len(boundaries)) < 0:
                yield boundaries[::-1]
                continue
            expression, starts = self._items[i].expression, reached[i]
            sentence.consume_steps(expression.size + 4)
            if starts & starts - 1:
                starts &= expression.match_backward(sentence, 1 << boundaries[-1])
            if starts & starts - 1:
                sentence.consume_steps(starts.bit_count())
                stack += [[*boundaries, start] for start in iterate_set_bits(starts)]
            else:
                boundaries.append(starts.bit_length() - 1)
                stack.append(boundaries)

    def _bind_variables(self, sentence: IndexedSentence, boundaries: list[int]) -> Bindings | None:
        bindings: Bindings = {}
        tokens = sentence.tokens
        for (_, variable), start, end in zip(self._items, boundaries, boundaries[1:], strict=False):
            if variable in bindings:
                first = tokens[slice(*bindings[variable])]
                if [t.word for t in first] != [t.word for t in tokens[start:end]]:
                    return None
            elif variable:
                bindings[variable] = start, end
        for variable, guard in self._guards:
            if variable:
                start, end = bindings[variable]
                span_positions = (2 << end) - (1 << start)
                sentence.consume_steps(guard.size)
                if guard.match_forward(sentence, span_positions) & span_positions:
                    return None
        return bindings

    def _generate_tokens(
        self, tokens: Sequence[Token], start: int, end: int, bindings: Bindings
    ) -> Iterator[Tokens]:
        unused_tokens = dict(enumerate(tokens[start:end], start))
        for variable, span in bindings.items():
            if variable in self._output_variables:
                for i in range(*span):
                    del unused_tokens[i]
        for option in self._options:
            choice_lists = [_list_choices(output, tokens, bindings) for output in option]
            for choices in product(*choice_lists):
                replacement = _reuse_input_tokens(
                    chain.from_iterable(choices), list(unused_tokens.values())
                )
                yield (*tokens[:start], *replacement, *tokens[end:])


def _list_choices(
    output: Output, tokens: Sequence[Token], bindings: Bindings
) -> Sequence[Sequence[Token]]:
    choices = [tokens[slice(*bindings[output.variable])]] if output.variable else output.choices
    if not output.form:
        return choices
    reference = (
        tokens[slice(*bindings[output.reference_variable])] if output.reference_variable else ()
    )
    return [inflected for choice in choices for inflected in output.form(choice, reference)]


def _reuse_input_tokens(
    output_tokens: Iterator[Token], unused_tokens: list[Token]
) -> Iterator[Token]:
    """Replace each generated token by an equal one in `unused_tokens`, to keep its original
    spelling. An input token that is output twice loses its offsets the second time."""
    used_offsets = set()
    for token in output_tokens:
        if token.start in used_offsets:
            token = token._replace(start=NO_OFFSET, end=NO_OFFSET)
        elif token.start != NO_OFFSET:
            used_offsets.add(token.start)
        else:
            for i, input_token in enumerate(unused_tokens):
                if input_token.word == token.word:
                    token = unused_tokens.pop(i)
                    break
        yield token
