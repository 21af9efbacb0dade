"""The text format of pattern files. See docs/patterns.md."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from phrasewalk.errors import InputError
from phrasewalk.lang import get_language
from phrasewalk.lang.codes import parse_language_code
from phrasewalk.lang.grammar import Grammar
from phrasewalk.patterns import matcher
from phrasewalk.patterns.expressions import Expression
from phrasewalk.patterns.parser import find_references
from phrasewalk.patterns.pattern import BUILT_IN, GROUPS, REGISTERS, USER, Pattern

ARROW = " -> "
MAX_LINE_LENGTH = 20_000
MAX_DEFINITIONS = 100
_SINGLE_KEYWORDS = ("group", "match", "support", "confidence", "changes-register")
_REPEATABLE_KEYWORDS = ("generate", "unless", "example", "counter")
_KEYWORDS = ("language", "define", "pattern", *_SINGLE_KEYWORDS, *_REPEATABLE_KEYWORDS)


class _Statement(NamedTuple):
    location: str
    keyword: str
    value: str


@contextmanager
def _locate_errors(statement: _Statement) -> Iterator[None]:
    """Prefix an `InputError` with the location of `statement`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{statement.location}: {error}") from None


def _parse_statements(lines: Iterable[str], file_name: str) -> list[_Statement]:
    statements: list[_Statement] = []
    for line_number, line in enumerate(lines, 1):
        location = f"{file_name}, line {line_number}"
        if not (text := line.strip()) or text[0] == "#":
            continue
        keyword, *value = text.split(None, 1)
        if keyword.lower() in _KEYWORDS:
            statements.append(_Statement(location, keyword.lower(), "".join(value)))
        elif text[0] == "|" and statements:
            # A bar without a following space continues a word list, which must stay one test.
            separator = " " if text[1:2].isspace() else ""
            statements[-1] = statements[-1]._replace(value=statements[-1].value + separator + text)
        elif ARROW in text:
            match, _, generate = text.partition(ARROW)
            name = "user-" + hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:8]
            parts = {"pattern": name, "match": match.strip(), "generate": generate.strip()}
            statements += [_Statement(location, *part) for part in parts.items()]
        else:
            raise InputError(
                f"{location}: {keyword[:40]!r} is not a keyword. Start the line with one of"
                f" {', '.join(_KEYWORDS)}, or write MATCH -> GENERATE."
            )
        if not statements[-1].value:
            raise InputError(f"{location}: nothing follows {keyword!r}. Give its value.")
        if max(len(text), len(statements[-1].value)) > MAX_LINE_LENGTH:
            raise InputError(
                f"{location}: the line has over {MAX_LINE_LENGTH} characters. Split it."
            )
    return statements


@dataclass
class _Scope:
    """A language's definitions. `sources` maps each name to the `define` lines it depends on."""

    grammar: Grammar
    definitions: dict[str, Expression] = field(default_factory=dict)
    sources: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def collect_sources(self, *lines: str) -> tuple[str, ...]:
        referenced_names = (name for line in lines for name in find_references(line))
        return tuple(
            dict.fromkeys(
                source for name in referenced_names for source in self.sources.get(name, ())
            )
        )

    def add_definition(self, line: str) -> None:
        dependencies = self.collect_sources(line)
        if len(dependencies) > MAX_DEFINITIONS:
            raise InputError(
                f"over {MAX_DEFINITIONS} definitions depend on each other. Merge them."
            )
        name = matcher.add_definition(line, self.grammar, self.definitions)
        if self.sources.setdefault(name, (*dependencies, line))[-1] != line:
            raise InputError(f"<{name}> is already defined, here or built in. Use another name.")


def _parse_number(statement: _Statement) -> float:
    is_integer = statement.keyword == "support"
    try:
        number = int(statement.value) if is_integer else float(statement.value)
    except ValueError:
        number = -1
    if not 0 <= number <= (10**9 if is_integer else 1):
        expected = "a count, such as 3" if is_integer else "a number from 0 to 1, such as 0.9"
        raise InputError(f"{statement.location}: {statement.value!r} is not {expected}.")
    return number


def _build_pattern(
    header: _Statement, body: list[_Statement], scope: _Scope, origin: str
) -> Pattern:
    by_keyword = {
        key: [statement for statement in body if statement.keyword == key]
        for key in _SINGLE_KEYWORDS + _REPEATABLE_KEYWORDS
    }
    values = {
        key: tuple(statement.value for statement in statements)
        for key, statements in by_keyword.items()
    }
    if not header.value.replace("-", "").replace("_", "").isalnum() or len(header.value) > 100:
        raise InputError(
            f"{header.location}: {header.value[:40]!r} is not a valid name."
            " Use up to 100 letters, digits and hyphens."
        )
    for key in _SINGLE_KEYWORDS:
        if by_keyword[key][1:]:
            raise InputError(
                f"{by_keyword[key][1].location}: duplicate `{key}`. Start a new `pattern`."
            )
    for key in ("match", "generate"):
        if not by_keyword[key]:
            raise InputError(
                f"{header.location}: pattern {header.value} has no `{key}` line. Add one."
            )
    # The engine compiles each pattern later, but only here is the line number of an error known.
    if origin != BUILT_IN:
        _validate_pattern(by_keyword, scope)
    pattern = Pattern(
        header.value,
        scope.grammar.lang,
        values["match"][0],
        " | ".join(values["generate"]),
        unless=values["unless"],
        definitions=scope.collect_sources(*values["match"], *values["unless"], *values["generate"]),
        examples=values["example"],
        counters=values["counter"],
        origin=origin,
        changes_register="".join(values["changes-register"]),
    )
    for statement in by_keyword["group"]:
        pattern = replace(pattern, group=statement.value)
    for statement in by_keyword["support"]:
        pattern = replace(pattern, support=int(_parse_number(statement)))
    for statement in by_keyword["confidence"]:
        pattern = replace(pattern, confidence=_parse_number(statement))
    return pattern


def _validate_pattern(by_keyword: dict[str, list[_Statement]], scope: _Scope) -> None:
    with _locate_errors(by_keyword["match"][0]):
        items = matcher.compile_match(
            by_keyword["match"][0].value, scope.grammar, scope.definitions
        )
    for statement in by_keyword["generate"]:
        with _locate_errors(statement):
            matcher.compile_generate(statement.value, scope.grammar, scope.definitions, items)
    for statement in by_keyword["unless"]:
        with _locate_errors(statement):
            matcher.compile_guard(statement.value, scope.grammar, scope.definitions, items)
    for keyword, noun, choices in (
        ("group", "group", GROUPS),
        ("changes-register", "register", REGISTERS),
    ):
        for statement in by_keyword[keyword]:
            if statement.value not in choices:
                raise InputError(
                    f"{statement.location}: {statement.value!r} is not a {noun}."
                    f" Use one of {', '.join(choices)}."
                )
    for statement in by_keyword["example"]:
        if ARROW not in statement.value:
            raise InputError(
                f"{statement.location}: the example has no arrow. Write SENTENCE -> REWRITE."
            )


def _split_blocks(statements: Iterable[_Statement]) -> list[tuple[_Statement, list[_Statement]]]:
    blocks: list[tuple[_Statement, list[_Statement]]] = []
    for statement in statements:
        if statement.keyword in ("language", "define", "pattern"):
            blocks.append((statement, []))
        elif blocks and blocks[-1][0].keyword == "pattern":
            blocks[-1][1].append(statement)
        else:
            raise InputError(
                f"{statement.location}: `{statement.keyword}` needs a `pattern NAME` line above."
            )
    return blocks


def _create_user_scope(lang: str) -> _Scope:
    scope = _load_built_in(lang)[1]
    return _Scope(scope.grammar, dict(scope.definitions), dict(scope.sources))


def _build_patterns(
    statements: Iterable[_Statement], scope: _Scope | None, origin: str
) -> list[Pattern]:
    patterns: dict[str, Pattern] = {}
    for header, body in _split_blocks(statements):
        if header.keyword == "language":
            with _locate_errors(header):
                lang = parse_language_code(header.value)
            if not scope or scope.grammar.lang != lang:
                scope = _create_user_scope(lang)
        elif not scope:
            raise InputError(
                f"{header.location}: no language is set. Add `language zh` or pass --lang."
            )
        elif header.keyword == "define":
            with _locate_errors(header):
                scope.add_definition(header.value)
        else:
            pattern = _build_pattern(header, body, scope, origin)
            if patterns.setdefault(pattern.id, pattern) != pattern:
                raise InputError(
                    f"{header.location}: two patterns are named {header.value}. Rename one."
                )
    return list(patterns.values())


def parse_patterns(lines: Iterable[str], file_name: str, lang: str | None = None) -> list[Pattern]:
    """Parse a user's patterns, which may use the built-in definitions. `lang` applies until the
    first `language` line. An `InputError` gives the line number and the cause."""
    return _build_patterns(
        _parse_statements(lines, file_name), _create_user_scope(lang) if lang else None, USER
    )


@cache
def _load_built_in(lang: str) -> tuple[tuple[Pattern, ...], _Scope]:
    """Read the *.patterns files of `lang` as one file, in the order of their names."""
    scope = _Scope(get_language(lang).grammar)
    paths = sorted((get_language(lang).data_directory / "patterns").glob("*.patterns"))
    statements = [
        statement
        for path in paths
        for statement in _parse_statements(path.read_text("utf-8").split("\n"), path.name)
    ]
    return tuple(_build_patterns(statements, scope, BUILT_IN)), scope


def read_built_in_patterns(lang: str) -> tuple[Pattern, ...]:
    """Return the patterns that ship with Phrasewalk."""
    return _load_built_in(lang)[0]


def format_patterns(patterns: Iterable[Pattern]) -> Iterator[str]:
    """Yield the lines of a file that `parse_patterns` parses into `patterns`."""
    lang, defined = None, set[str]()
    for pattern in patterns:
        if pattern.lang != lang:
            lang, defined = pattern.lang, set()
            yield from (f"language {lang}", "")
        if new_definitions := [line for line in pattern.definitions if line not in defined]:
            defined.update(new_definitions)
            yield from (*(f"define {line}" for line in new_definitions), "")
        yield f"pattern {pattern.name}"
        lines = [
            ("group", pattern.group),
            ("match", pattern.match),
            *(("unless", guard) for guard in pattern.unless),
            ("generate", pattern.generate),
            *([("support", str(pattern.support))] if pattern.support else []),
            *([("changes-register", pattern.changes_register)] if pattern.changes_register else []),
            ("confidence", str(pattern.confidence)),
            *(("example", example) for example in pattern.examples),
            *(("counter", counter) for counter in pattern.counters),
        ]
        yield from (f"  {keyword:10} {value}" for keyword, value in lines)
        yield ""
