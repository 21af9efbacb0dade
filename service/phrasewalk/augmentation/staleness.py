"""Detects fields that depend on the wording of a row's text, and that cannot be updated."""

import re
from collections.abc import Iterator
from typing import Any

from phrasewalk.augmentation.json_values import list_children
from phrasewalk.augmentation.spans import find_offset_keys, parse_offset, parse_spans
from phrasewalk.augmentation.tags import is_tag

_MAX_SEARCH_DEPTH = 6
_OFFSET_WORDS = frozenset("start starts end ends begin offset offsets span spans".split())
_OFFSET_LIST_WORDS = frozenset("pos position positions indices indexes".split())
_LENGTH_WORDS = frozenset("len length chars words tokens word char token".split())
_TOKEN_LIST_WORDS = frozenset("ner pos upos xpos lemmas heads tokens".split())
_ENCODING_NAMES = frozenset(
    "input_ids token_ids attention_mask token_type_ids offset_mapping embedding embeddings".split()
)
_INLINE_MARKUP = re.compile(r"\[[^\[\]]+\]|<(\w+)[^<>]*>[^<>]+</\1>|\{[^{}]+\}")
_DELIMITED_OFFSETS = re.compile(r"(?:^|[\s,;])(\d{1,4}):(\d{1,4}):[^\W\d]")


def split_field_name(name: str) -> set[str]:
    """Return the lowercase words of a name in snake case, kebab case or camel case."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def describe_stale_content(name: str, value: Any, text: str) -> str | None:
    """Return what makes a field stale once `text` is rewritten, or None if it can be copied."""
    descriptions = (_describe_value(key, item, text) for key, item in _walk(name, value, 0))
    return next(filter(None, descriptions), None)


def list_strings(value: Any) -> list[str]:
    """Return the strings in `value`, at any depth."""
    return [item for _, item in _walk("", value, 0) if isinstance(item, str)]


def _walk(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    """Yield `value` and its descendants, each with the nearest enclosing key."""
    yield name, value
    if depth < _MAX_SEARCH_DEPTH:
        items = value.items() if isinstance(value, dict) else ()
        for key, child in items or ((name, child) for child in list_children(value)):
            yield from _walk(str(key), child, depth + 1)


def _describe_value(name: str, value: Any, text: str) -> str | None:
    if isinstance(value, list | tuple):
        return _describe_list(name, value, text) if value else None
    if (number := parse_offset(value)) is not None:
        words = split_field_name(name)
        if words & _OFFSET_WORDS and number <= len(text):
            return "offsets"
        is_length = number in (len(text), len(text.split())) and not words & {"id", "index"}
        return "the text's length" if is_length and words & _LENGTH_WORDS else None
    return _describe_string(value, text) if isinstance(value, str) else None


def _describe_list(name: str, items: list[Any] | tuple[Any, ...], text: str) -> str | None:
    words = split_field_name(name)
    if name.lower() in _ENCODING_NAMES:
        return "an encoding of the text"
    if any(end <= len(text) for _, end in parse_spans(items) or ()):
        return "offsets"
    if all(_is_offset_tuple(item, text) for item in items):
        return "offsets"
    if words & _OFFSET_LIST_WORDS and all(isinstance(item, int) for item in items):
        return "offsets"
    is_parallel = len(items) in (len(text.split()), len(text)) and len(items) > 2
    # A list of classes may have the same length by chance, but it repeats no item.
    are_tags = len(set(map(str, items))) < len(items) and (
        "tags" in words or all(parse_offset(item) is not None for item in items)
    )
    if is_parallel and (are_tags or words & _TOKEN_LIST_WORDS):
        return "a value for each token"
    if all(isinstance(item, str) for item in items):
        if _is_tag_sequence(items):
            return "a tag for each token"
        if len(items) > 1 and _remove_punctuation("".join(items)) == _remove_punctuation(text):
            return "the text's tokens"
    return None


def _describe_string(value: str, text: str) -> str | None:
    items = value.split()
    are_ids = len(items) == len(text.split()) > 2 and "0" in items and "".join(items).isdecimal()
    if are_ids or _is_tag_sequence(items):
        return "a tag for each token"
    if any(int(a) < int(b) <= len(text) for a, b in _DELIMITED_OFFSETS.findall(value)):
        return "offsets"
    if len(text) < len(value) < 10 * len(text) and text not in value:
        characters = iter(value)
        if _INLINE_MARKUP.search(value) and all(c in characters for c in "".join(text.split())):
            return "the text with inline annotations"
    return None


def _is_offset_tuple(item: Any, text: str) -> bool:
    """Return whether `item` is like [start, end] or [label, start, end]."""
    if not isinstance(item, list | tuple) or find_offset_keys(item):
        return False
    numbers = [value for value in item if type(value) is int]
    return len(numbers) == 2 and 0 <= numbers[0] <= numbers[1] <= len(text)


def _is_tag_sequence(items: list[str] | tuple[str, ...]) -> bool:
    # Letters such as B and E alone may be the options of a multiple-choice question.
    has_evidence = any(item == "O" or len(item) > 2 for item in items)
    return len(items) > 1 and has_evidence and all(map(is_tag, items))


def _remove_punctuation(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
