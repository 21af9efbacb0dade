"""The notation of a pattern's `match`, `unless` and `generate` lines. See docs/patterns.md."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from phrasewalk.errors import InputError
from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import NO_OFFSET, Grammar, Token
from phrasewalk.lang.tokenizer import fold_case, normalize_text
from phrasewalk.patterns.expressions import (
    ANY_WORD,
    AllOf,
    Alternation,
    Anchor,
    Concatenation,
    Expression,
    Lookaround,
    Negation,
    Repetition,
    WordTest,
    build_alternation,
    build_conjunction,
    get_key_test,
)
from phrasewalk.patterns.tables import ReplacementTable

MAX_EXPRESSION_SIZE = 5000
MAX_BRACKET_DEPTH = 12
MAX_EXPRESSION_DEPTH = 60

VARIABLE = r"[XY][0-9]+"
_QUOTED = r'"[^"]+"|\'"\''
_BARE = r"""[^\s"()|/<>?*+!&^$~:#]+"""
_LITERAL = rf"(?:{_QUOTED}|{_BARE})"
_TAGS = r"[A-Za-z][A-Za-z$]*(?:\|[A-Z][A-Z$]*(?![A-Za-z]))*"
_OPTION = rf"(?:<[\w-]+>|/{_TAGS}|~?{_LITERAL})"
_TEST = rf"!?{_OPTION}(?:\|{_OPTION})*(?:/{_TAGS})?"
_match_symbol = re.compile(
    rf"""\s*(?:(?P<bind>{VARIABLE}):
    |(?P<variable>{VARIABLE})(?:/(?P<tags>{_TAGS}))?(?=[\s?*+)]|$)
    |(?P<open>(?:(?:not-)?(?:before|after))?\()|(?P<close>\))(?P<group_quantifier>[?*+])?
    |(?P<bar>\|)|(?P<anchor>\^\^?|\$\$?)
    |(?P<test>{_TEST}(?:&{_TEST})*)(?P<quantifier>[?*+])?(?=[\s)]|$))""",
    re.VERBOSE,
).match
_find_tests = re.compile(_TEST).findall
_find_test_parts = re.compile(rf"(!?)({_OPTION}(?:\|{_OPTION})*)(?:/({_TAGS}))?").findall
_find_options = re.compile(_OPTION).findall
_match_output = re.compile(
    rf"""\s*(?:(?P<bar>\|)|(?P<words>{_LITERAL}(?:\|{_LITERAL})*)(?:/(?P<tag>[A-Za-z$]+))?
    (?:>(?P<form>[\w$-]+|<[\w-]+>)(?:\((?P<reference>{VARIABLE})\))?)?)(?=\s|$)""",
    re.VERBOSE,
).match
_ENTRY = r"\w+(?:[=>]\w+)+"
_is_table = re.compile(rf"\s*{_ENTRY}(?:\s*\|\s*{_ENTRY})*\s*").fullmatch
is_variable = re.compile(VARIABLE).fullmatch
is_bare_literal = re.compile(rf"(?!(?:{VARIABLE}|_|\.\.\.)$){_BARE}").fullmatch

_ANCHORS = {
    operator: Anchor(is_start=operator[0] == "^", is_clause=len(operator) == 1)
    for operator in ("^", "^^", "$", "$$")
}
_ANY_WORDS = Repetition(ANY_WORD, "*")


type Definitions = Mapping[str, Expression]
# Takes the tokens to change and those of a reference variable, and returns each possible result.
type Form = Callable[[Sequence[Token], Sequence[Token]], Sequence[Sequence[Token]]]
# The definitions that a part of a line uses, as a hashable cache key.
type UsedDefinitions = tuple[tuple[str, Expression], ...]


class Item(NamedTuple):
    """One item of a `match` line, and the variable that captures its tokens."""

    expression: Expression
    variable: str | None = None


class Output(NamedTuple):
    """One item of a `generate` line: a variable, or a choice of literal words."""

    variable: str | None
    choices: tuple[tuple[Token, ...], ...]
    form: Form | None
    reference_variable: str | None


def _make_syntax_error(text: str) -> InputError:
    return InputError(
        f"cannot parse {text.split()[0][:40]!r}. Put spaces between items, and quotes around"
        ' punctuation, as in "?".'
    )


def _unquote_literal(literal: str) -> str:
    return literal[1:-1] if literal[0] == '"' or literal == "'\"'" else literal


def _validate_tag(tag: str, grammar: Grammar) -> str:
    if tag not in grammar.tags:
        raise InputError(
            f"{tag!r} is not a tag of {grammar.lang}. Use one of {' '.join(sorted(grammar.tags))}."
        )
    return tag


@lru_cache(maxsize=4096)
def _build_tag_test(tags: str, grammar: Grammar) -> WordTest:
    return get_key_test(frozenset("/" + _validate_tag(tag, grammar) for tag in tags.split("|")))


@lru_cache(maxsize=65536)
def _build_literal(literal: str, grammar: Grammar, is_single_token: bool) -> Expression:
    """Match one token, or the tokens into which the tagger splits it, as with 能不能."""
    text = _unquote_literal(literal.removeprefix("~"))
    word = fold_case(normalize_text(text, grammar.lang), grammar.lang)
    if not word:
        raise InputError(f"{literal!r} contains only invisible characters. Delete it.")
    if literal[0] == "~":
        return get_key_test(frozenset({"~" + word}))
    word_test = get_key_test(frozenset({word}))
    if (
        is_single_token
        or len(word) == 1
        or (word.isalpha() and not get_language(grammar.lang).is_unspaced)
    ):
        return word_test
    parts = [get_key_test(frozenset({token.word})) for token in grammar.tag(text)]
    return Alternation([word_test, Concatenation(parts)]) if len(parts) > 1 else word_test


def _require_word_test(expression: Expression, source: str) -> WordTest:
    if isinstance(expression, WordTest):
        return expression
    # `build_alternation` puts the single-token alternatives first.
    if isinstance(expression, Alternation) and isinstance(expression.options[0], WordTest):
        return expression.options[0]
    raise InputError(f"{source!r} uses !, & or a tag on several words. Use not-before( … ).")


class _Parser:
    def __init__(self, text: str, grammar: Grammar, definitions: Definitions) -> None:
        self.text = text.rstrip()
        self.grammar = grammar
        self.definitions = definitions
        self.offset = 0

    def read_symbol(self) -> re.Match[str] | None:
        if self.offset == len(self.text):
            return None
        if not (symbol := _match_symbol(self.text, self.offset)):
            raise _make_syntax_error(self.text[self.offset :])
        self.offset = symbol.end()
        return symbol

    def parse_items(self) -> list[Item]:
        items = []
        while symbol := self.read_symbol():
            if symbol["variable"]:
                items.append(Item(self.parse_variable(symbol), symbol["variable"]))
            elif symbol["bind"]:
                items.append(Item(self.parse_term(self.read_symbol(), 0), symbol["bind"]))
            else:
                items.append(Item(self.parse_term(symbol, 0)))
        return items

    def parse_variable(self, symbol: re.Match[str]) -> Expression:
        last = _build_tag_test(symbol["tags"], self.grammar) if symbol["tags"] else ANY_WORD
        return last if symbol["variable"][0] == "X" else Concatenation([_ANY_WORDS, last])

    def parse_term(self, symbol: re.Match[str] | None, depth: int) -> Expression:
        if not symbol:
            raise InputError("unexpected end of line. Close each ( and finish each variable.")
        if symbol["anchor"]:
            return _ANCHORS[symbol["anchor"]]
        if symbol["test"]:
            source = symbol["test"]
            test = _parse_conjunction(
                source, self.grammar, select_used_definitions(source, self.definitions)
            )
            return Repetition(test, symbol["quantifier"]) if symbol["quantifier"] else test
        if symbol["open"]:
            return self.parse_group(symbol["open"], depth + 1)
        if symbol["bind"] or symbol["variable"]:
            raise InputError(f"{symbol[0].strip()!r} is a variable inside brackets. Move it out.")
        raise InputError(f"{symbol[0].strip()!r} has no ( before it. Write ( a b | c ).")

    def parse_group(self, opening: str, depth: int) -> Expression:
        if depth > MAX_BRACKET_DEPTH:
            raise InputError(f"brackets nest over {MAX_BRACKET_DEPTH} deep. Simplify the pattern.")
        options: list[list[Expression]] = [[]]
        while not ((symbol := self.read_symbol()) and symbol["close"]):
            if symbol and symbol["bar"]:
                options.append([])
            else:
                options[-1].append(self.parse_term(symbol, depth))
        if not all(options):
            raise InputError("an alternative is empty. Write ( … )? for an optional part.")
        body = build_alternation(
            [parts[0] if len(parts) == 1 else Concatenation(parts) for parts in options]
        )
        if opening != "(":
            body = Lookaround(
                body, is_lookahead="before" in opening, is_positive="not-" not in opening
            )
        return Repetition(body, symbol["group_quantifier"]) if symbol["group_quantifier"] else body


def find_references(line: str) -> list[str]:
    """Return the names that a line uses, as in <NP>."""
    return [part.partition(">")[0] for part in line.split("<")[1:]]


def select_used_definitions(line: str, definitions: Definitions) -> UsedDefinitions:
    return tuple(
        [(name, definitions[name]) for name in find_references(line) if name in definitions]
    )


@lru_cache(maxsize=65536)
def _parse_conjunction(
    source: str, grammar: Grammar, used_definitions: UsedDefinitions
) -> Expression:
    # Identical tests are shared, so each is parsed once and evaluated once per sentence.
    tests = [_parse_test(test, grammar, dict(used_definitions)) for test in _find_tests(source)]
    return (
        build_conjunction([_require_word_test(test, source) for test in tests])
        if tests[1:]
        else tests[0]
    )


def _parse_test(source: str, grammar: Grammar, definitions: Definitions) -> Expression:
    negated, words, tags = _find_test_parts(source)[0]
    is_single_token = bool(negated or tags)
    alternation = build_alternation(
        [
            _parse_option(option, is_single_token, grammar, definitions)
            for option in _find_options(words)
        ]
    )
    if not is_single_token:
        return alternation
    test = _require_word_test(alternation, source)
    if tags:
        test = AllOf([test, _build_tag_test(tags, grammar)])
    return Negation(test) if negated else test


def _parse_option(
    source: str,
    is_single_token: bool,
    grammar: Grammar,
    definitions: Definitions,
) -> Expression:
    if source == "_":
        return ANY_WORD
    if source == "...":
        return _ANY_WORDS
    if source[0] == "/":
        return _build_tag_test(source[1:], grammar)
    if source[0] != "<":
        return _build_literal(source, grammar, is_single_token)
    if source[1:-1] not in definitions:
        raise InputError(f"{source} is not defined. Add a `define` line above its first use.")
    return definitions[source[1:-1]]


def _check_limits(expression: Expression) -> None:
    if expression.depth > MAX_EXPRESSION_DEPTH:
        raise InputError(
            f"with its definitions, the line nests over {MAX_EXPRESSION_DEPTH} deep. Flatten it."
        )
    if expression.size > MAX_EXPRESSION_SIZE:
        raise InputError(
            f"the line has over {MAX_EXPRESSION_SIZE} parts with its definitions. Split it."
        )


def parse_match(text: str, grammar: Grammar, definitions: Definitions) -> list[Item]:
    """Parse a `match` line, which may refer to `definitions`."""
    items = _Parser(text, grammar, definitions).parse_items()
    _check_limits(Concatenation([item.expression for item in items]))
    return items


def parse_expression(text: str, grammar: Grammar, definitions: Definitions) -> Expression:
    """Parse a definition or a guard, neither of which has variables."""
    if _is_table(text):
        return ReplacementTable(text, grammar)
    parser = _Parser(f"{text} )", grammar, definitions)
    expression = parser.parse_group("(", 0)
    if parser.read_symbol():
        raise InputError("')' has no ( before it. Write ( a b | c ).")
    _check_limits(expression)
    return expression


@lru_cache(maxsize=65536)
def _make_literal_tokens(literal: str, tag: str | None, grammar: Grammar) -> tuple[Token, ...]:
    text = _unquote_literal(literal)
    tokens = tuple(token._replace(start=NO_OFFSET, end=NO_OFFSET) for token in grammar.tag(text))
    if not tag:
        return tokens
    word = fold_case(normalize_text(text, grammar.lang), grammar.lang)
    lemma = tokens[0].lemma if len(tokens) == 1 else word
    return (Token(text, word, _validate_tag(tag, grammar), lemma),)


def _resolve_form(name: str, grammar: Grammar, definitions: Definitions) -> Form:
    if name[0] == "<":
        if not isinstance(table := definitions.get(name[1:-1]), ReplacementTable):
            raise InputError(f"{name} is not a table. Define it as in `define NAME = a=b|c>d`.")
        return table.replace_word
    if name not in grammar.forms:
        supported = " ".join(sorted(grammar.forms)) or "none"
        raise InputError(f"{name!r} is not a form. {grammar.lang} has: {supported}.")
    return lambda words, reference: (
        [] if (result := grammar.forms[name](words, reference)) is None else [result]
    )


def parse_generate(text: str, grammar: Grammar, definitions: Definitions) -> list[list[Output]]:
    """Parse a `generate` line into one list of outputs for each alternative."""
    options: list[list[Output]] = [[]]
    text, offset = text.rstrip(), 0
    while offset < len(text):
        if not (symbol := _match_output(text, offset)):
            raise _make_syntax_error(text[offset:])
        offset = symbol.end()
        if symbol["bar"]:
            options.append([])
            continue
        variable = symbol["words"] if is_variable(symbol["words"]) else None
        words = [] if variable else _find_options(symbol["words"])
        choices = tuple(_make_literal_tokens(word, symbol["tag"], grammar) for word in words)
        form = _resolve_form(symbol["form"], grammar, definitions) if symbol["form"] else None
        options[-1].append(Output(variable, choices, form, symbol["reference"]))
    if not all(options):
        raise InputError("the output is empty. Write at least one word or variable.")
    return options
