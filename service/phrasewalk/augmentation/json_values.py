"""Parses and formats JSON without changing the spelling or the precision of any number."""

import json
from dataclasses import dataclass
from typing import Any

from phrasewalk.errors import InputError

# Formatting and pickling are recursive.
MAX_DEPTH = 100
_MAX_INTEGER_DIGITS = 18


@dataclass(frozen=True, slots=True)
class NumberLiteral:
    """A JSON number as it was written."""

    text: str

    def __repr__(self) -> str:
        return self.text


def parse_json(text: str) -> Any:
    """Raise ValueError for invalid JSON, and InputError for nesting deeper than `MAX_DEPTH`."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise _make_depth_error() from None
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        if not (level := [child for parent in level for child in list_children(parent)]):
            return value
    raise _make_depth_error()


def format_json(value: Any) -> str:
    match value:
        case NumberLiteral(text):
            return text
        case dict():
            members = (f"{format_json(key)}: {format_json(item)}" for key, item in value.items())
            return f"{{{', '.join(members)}}}"
        case list():
            return f"[{', '.join(map(format_json, value))}]"
    return _ENCODER.encode(value)


def list_children(value: Any) -> list[Any]:
    """Return the values of an object or the items of an array. A scalar has none."""
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple) else []


def _parse_integer(text: str) -> int | NumberLiteral:
    return int(text) if len(text) <= _MAX_INTEGER_DIGITS and text != "-0" else NumberLiteral(text)


def _make_depth_error() -> InputError:
    return InputError(f"the JSON is nested more than {MAX_DEPTH} levels deep. Flatten it.")


_DECODER = json.JSONDecoder(parse_float=NumberLiteral, parse_int=_parse_integer)
_ENCODER = json.JSONEncoder(ensure_ascii=False)
