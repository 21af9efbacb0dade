"""Recognizes and updates spans with character offsets: objects, and [start, end, label] triples."""

import re
from typing import Any

from phrasewalk.augmentation.rows import Span

_MAX_OFFSET_DIGITS = 9
_OFFSET_KEYS = (
    ("start", "end"),
    ("start_offset", "end_offset"),
    ("startOffset", "endOffset"),
    ("start_char", "end_char"),
    ("char_start", "char_end"),
    ("begin", "end"),
)
_TEXT_KEYS = ("text", "word")
_is_inside_word = re.compile(r"(?<=[A-Za-zÀ-ÖØ-öø-ɏ])[A-Za-zÀ-ÖØ-öø-ɏ]").match


def parse_offset(value: Any) -> int | None:
    """Parse 12, 12.0 or "12", as data frames and annotation tools write it."""
    if isinstance(value, dict | list | tuple):
        return None
    digits = str(value).removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) <= _MAX_OFFSET_DIGITS else None


def find_offset_keys(item: Any) -> tuple[Any, Any] | None:
    """Return the keys or indexes of the start and the end, or None if `item` is not a span."""
    if isinstance(item, dict):
        candidates: list[tuple[Any, Any]] = [k for k in _OFFSET_KEYS if item.keys() >= set(k)]
    elif isinstance(item, list | tuple) and len(item) >= 3:
        candidates = [(0, 1)] if isinstance(item[2], str | int) else []
    else:
        return None
    for keys in candidates:
        if all(parse_offset(item[key]) is not None for key in keys):
            return keys
    return None


def has_offset_keys(item: Any) -> bool:
    """Return whether `item` is meant as a span: an object with both keys and some valid offset."""
    return isinstance(item, dict) and any(
        item.keys() >= set(keys) and any(parse_offset(item[key]) is not None for key in keys)
        for keys in _OFFSET_KEYS
    )


def parse_spans(value: Any) -> list[Span] | None:
    """Return the offsets in a list of spans, or None if `value` is anything else."""
    if not isinstance(value, list | tuple):
        return None
    spans = []
    for item in value:
        if (keys := find_offset_keys(item)) is None:
            return None
        start, end = (parse_offset(item[key]) or 0 for key in keys)
        spans.append((start, end))
    return spans


def is_aligned(item: Any, span: Span, text: str) -> bool:
    """Return whether `span` plausibly counts characters of `text`, and not tokens or bytes."""
    start, end = span
    if not start < end <= len(text):
        return False
    for key in _TEXT_KEYS:
        if isinstance(item, dict) and isinstance(item.get(key), str):
            return bool(item[key].strip().casefold() == text[start:end].strip().casefold())
    return not (_is_inside_word(text, start) or _is_inside_word(text, end))


def move_span(item: Any, span: Span) -> Any:
    """Return a copy of `item` with the offsets of `span`."""
    if isinstance(item, dict):
        return item | dict(zip(find_offset_keys(item) or (), span, strict=True))
    return type(item)([*span, *item[2:]])
