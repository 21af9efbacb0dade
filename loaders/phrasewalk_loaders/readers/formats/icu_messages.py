"""ICU MessageFormat: expansion of `plural` and `select` arguments into one text per selector.

icu4py is not used: it formats a message, but does not expose its branches.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from phrasewalk_loaders.readers.detection.languages import LanguageOption
from phrasewalk_loaders.readers.records import Record, RecordLocation, SentencePair, Skip
from phrasewalk_loaders.readers.units import MAX_UNIT_PAIRS, pair_message_texts

# The tokenizer reads this as code, so it ends a phrase.
PLACEHOLDER = "{}"

# This also limits the recursion depth of parsing and of expansion.
_MAX_CHOICES = 50
_MAX_MESSAGE_LENGTH = 20_000
_CHOICE_START = re.compile(
    r"\{\s*+([\w.]++)\s*+,\s*+(plural|selectordinal|select)\s*+,(?:\s*+offset:\s*\d+)?"
)
_BRANCH_START = re.compile(r"\s*+([^\s{}]++)\s*+\{")
_CHOICE_END = re.compile(r"\s*+\}")
_SYNTAX_TOKEN = re.compile(r"''|'[{}#]++'|[{}#]")
# The branches to try when a plural argument lacks a selector. Languages differ in their categories.
_PLURAL_FALLBACKS = {
    "=1": ("one",),
    "zero": ("=0", "other"),
    "one": ("=1", "other"),
    "two": ("=2", "other"),
    "few": ("other",),
    "many": ("other",),
}


class _Choice(NamedTuple):
    """A `plural`, `selectordinal` or `select` argument, with its branches by selector."""

    name: str
    is_plural: bool
    branches: dict[str, _Message]


type _Message = list[str | _Choice]


def pair_messages(
    texts: Sequence[tuple[str, str]], langs: LanguageOption, location: RecordLocation
) -> Iterator[Record]:
    """Pair the (language, text) tuples of a unit. ICU branches are paired by selector."""
    for _, text in texts:
        if "{" in text and _CHOICE_START.search(text):
            return _pair_branches(texts, langs, location)
    return pair_message_texts(texts, langs, location)


def _pair_branches(
    texts: Sequence[tuple[str, str]], langs: LanguageOption, location: RecordLocation
) -> Iterator[Record]:
    try:
        _check_size([text for _, text in texts])
        messages = [(lang, _parse_message(text)[0]) for lang, text in texts]
    except ValueError:
        yield Skip("malformed ICU message", location)
        return
    variants = _expand_choices(messages)
    seen_pairs: set[Record] = set()
    for variant in islice(variants, MAX_UNIT_PAIRS):
        for record in pair_message_texts(variant, langs, location):
            if record not in seen_pairs:
                yield record
            if isinstance(record, SentencePair):
                seen_pairs.add(record)
    if next(variants, None) is not None:
        yield Skip(f"unit cut off at {MAX_UNIT_PAIRS} pairs", location)


def _check_size(texts: list[str]) -> None:
    """Raise `ValueError` if `texts` exceed the limits that bound the cost of expansion."""
    arguments = {argument for text in texts for argument in _CHOICE_START.findall(text)}
    if len(arguments) > _MAX_CHOICES or max(map(len, texts)) > _MAX_MESSAGE_LENGTH:
        raise ValueError("The message is too long or has too many arguments.")


def _parse_message(
    text: str, position: int = 0, depth: int = 0, is_plural: bool = False
) -> tuple[_Message, int]:
    """Parse to the end of `text`, or of the branch if `depth` > 0. Return the end position too."""
    message: _Message = []
    open_brace_count = 0
    while token := _SYNTAX_TOKEN.search(text, position):
        message.append(text[position : token.start()])
        position = token.end()
        if choice_start := _CHOICE_START.match(text, token.start()):
            choice, position = _parse_choice(text, choice_start, depth + 1, is_plural)
            message.append(choice)
        elif token[0] == "}" and depth and not open_brace_count:
            return message, position
        elif token[0].startswith("'"):
            message.append(token[0].strip("'") or "'")
        elif token[0] == "#":
            message.append(PLACEHOLDER if is_plural and not open_brace_count else "#")
        else:
            open_brace_count += 1 if token[0] == "{" else -1
            message.append(token[0])
    if depth:
        raise ValueError("A branch has no closing brace.")
    return [*message, text[position:]], len(text)


def _parse_choice(
    text: str, start: re.Match[str], depth: int, is_within_plural: bool
) -> tuple[_Choice, int]:
    if depth > _MAX_CHOICES:
        raise ValueError(f"Arguments are nested more than {_MAX_CHOICES} levels deep.")
    choice, position = _Choice(start[1], start[2] != "select", {}), start.end()
    while branch := _BRANCH_START.match(text, position):
        choice.branches[branch[1]], position = _parse_message(
            text, branch.end(), depth, choice.is_plural or is_within_plural
        )
    if not (choice.branches and (end := _CHOICE_END.match(text, position))):
        raise ValueError(f"Argument {choice.name!r} has no branches or no closing brace.")
    return choice, end.end()


def _iterate_choices(message: _Message) -> Iterator[_Choice]:
    for part in message:
        if isinstance(part, _Choice):
            yield part
            for branch in part.branches.values():
                yield from _iterate_choices(branch)


def _expand_choices(messages: list[tuple[str, _Message]]) -> Iterator[list[tuple[str, str]]]:
    """Yield the (language, text) tuples for each combination of selectors."""
    choices = [choice for _, message in messages for choice in _iterate_choices(message)]
    if not choices:
        yield [(lang, "".join(map(str, message))) for lang, message in messages]
        return
    name = choices[0].name
    selectors = (key for choice in choices if choice.name == name for key in choice.branches)
    for selector in dict.fromkeys(selectors):
        selected_messages = []
        for lang, message in messages:
            # The text for an exact value, such as "just now", translates no general text.
            if selector.startswith("=") and all(
                choice.name != name for choice in _iterate_choices(message)
            ):
                continue
            with suppress(KeyError):
                selected_messages.append((lang, _select_branch(message, name, selector)))
        yield from _expand_choices(selected_messages) if len(selected_messages) > 1 else [[]]


def _select_branch(message: _Message, name: str, selector: str) -> _Message:
    """Replace each argument `name` with its branch for `selector`, or raise `KeyError`."""
    selected: _Message = []
    for part in message:
        if isinstance(part, str):
            selected.append(part)
        elif part.name == name:
            fallbacks = _PLURAL_FALLBACKS.get(selector, ()) if part.is_plural else ()
            key = next((key for key in (selector, *fallbacks) if key in part.branches), selector)
            selected += _select_branch(part.branches[key], name, selector)
        else:
            branches = {}
            for key, branch in part.branches.items():
                with suppress(KeyError):
                    branches[key] = _select_branch(branch, name, selector)
            if not branches:
                raise KeyError(selector)
            selected.append(part._replace(branches=branches))
    return selected
