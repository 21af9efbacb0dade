"""The structured form of a learned pattern, and its conversion to the pattern notation."""

import hashlib
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from phrasewalk.lang.grammar import PUNCTUATION, Grammar, LearningRules
from phrasewalk.patterns.files import ARROW
from phrasewalk.patterns.parser import is_bare_literal
from phrasewalk.patterns.pattern import LEARNED, Pattern

QUESTION_END = '( before( "?" ) | not-before( _|/PU ) )'
STATEMENT_END = '$ not-before( "?" )'
_STRUCTURAL_WORD = "LEARNED-STRUCTURAL"


class Item(NamedTuple):
    """A word with `tag` that is one of `words`, or else a variable of one of `types`.

    A type is a tag, for one word, or the name of a span type. Without `words` and `types`, any
    word with `tag` matches. `repeats` is the index of an earlier item whose word this one must
    equal, as in 去不去.
    """

    tag: str = ""
    words: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    repeats: int = -1

    @property
    def alternatives(self) -> tuple[str, ...]:
        return self.words or self.types

    def is_function_word(self, rules: LearningRules) -> bool:
        is_structural = not rules.structural_words.isdisjoint(self.words)
        return is_structural or (bool(self.words) and self.tag not in rules.open_class_tags)


class Template(NamedTuple):
    """Rewrites a clause that starts with `source`. An integer in `target` is an index into
    `source`. If `is_open`, more words may follow. `ending` is QUESTION_END, STATEMENT_END or $."""

    group: str
    source: tuple[Item, ...]
    target: tuple[int | Item, ...]
    is_open: bool
    ending: str

    def replace_alternatives(self, index: int, values: Iterable[str]) -> Template:
        item, ordered = self.source[index], tuple(sorted(set(values)))
        item = item._replace(types=ordered) if item.types else item._replace(words=ordered)
        return self._replace(source=(*self.source[:index], item, *self.source[index + 1 :]))

    def find_crossing_pairs(self) -> list[tuple[int, int]]:
        """Return the pairs of source indexes whose order the template reverses."""
        copied = [entry for entry in self.target if isinstance(entry, int)]
        return [(first, second) for first, second in combinations(copied, 2) if first > second]

    def is_copied(self, index: int) -> bool:
        """Return whether the output contains the words that `source[index]` matches."""
        return any(
            isinstance(entry, int) and index in (entry, self.source[entry].repeats)
            for entry in self.target
        )


def _quote_word(word: str) -> str:
    return word if is_bare_literal(word) else "'\"'" if word == '"' else f'"{word}"'


def format_words(words: Iterable[str], tag: str = "") -> str:
    # A literal keeps its tag, except for punctuation, whose tag adds no constraint.
    return "|".join(map(_quote_word, words)) + (f"/{tag}" if tag not in (PUNCTUATION, "") else "")


def name_pattern(match: str, generate: str) -> str:
    return f"{LEARNED}-" + hashlib.sha256(f"{match}{ARROW}{generate}".encode()).hexdigest()[:10]


def name_variable(template: Template, index: int, rules: LearningRules) -> str:
    item = template.source[index]
    letter = "Y" if any(name in rules.span_types for name in item.types) else "X"
    return f"{letter}{1 + (index if item.repeats < 0 else item.repeats)}"


def _format_test(item: Item, rules: LearningRules) -> str:
    if item.words:
        return format_words(item.words, item.tag)
    spans = [f"<{name}>" for name in item.types if name in rules.span_types]
    tags = [name for name in item.types or [item.tag] if name not in rules.span_types]
    if not tags:
        return "|".join(spans)
    word_test = f"/{'|'.join(tags)}&!<{_STRUCTURAL_WORD}>"
    return f"( {'|'.join(spans)} | {word_test} )" if spans else word_test


def _format_match(template: Template, order: Iterable[int | Item], rules: LearningRules) -> str:
    start = "^"
    if rules.opening_words:
        start = f"after( ^ {format_words(sorted(rules.opening_words))}? )"
    tests = []
    for entry in order:
        if isinstance(entry, Item):
            tests.append(_format_test(entry, rules))
            continue
        item = template.source[entry]
        test = _format_test(item if item.repeats < 0 else template.source[item.repeats], rules)
        tests.append(f"{name_variable(template, entry, rules)}:{test}")
    last, end = template.target[-1], template.ending
    adds_particle = isinstance(last, Item) and not rules.question_particles.isdisjoint(last.words)
    if template.is_open:
        end = f"before( ... {end} )"
    elif rules.final_particles and not adds_particle:
        end = f"before( {format_words(sorted(rules.final_particles))}? {end} )"
    return " ".join([start, *tests, end])


def build_pattern(template: Template, grammar: Grammar, *, match_target: bool = False) -> Pattern:
    """Return the pattern of `template`. With `match_target`, it matches the template's outputs
    instead of its inputs, and binds the same variables."""
    rules = grammar.learning
    order = template.target if match_target else range(len(template.source))
    match = _format_match(template, order, rules)
    generate = " ".join(
        _format_test(entry, rules)
        if isinstance(entry, Item)
        else name_variable(template, entry, rules)
        for entry in template.target
    )
    bodies = {**rules.span_types, _STRUCTURAL_WORD: format_words(sorted(rules.structural_words))}
    return Pattern(
        name_pattern(match, generate),
        grammar.lang,
        match,
        generate,
        template.group,
        definitions=tuple(f"{name} = {bodies[name]}" for name in bodies if f"<{name}>" in match),
        origin=LEARNED,
    )
