"""Converts result dataclasses to JSON values.

`msgspec.to_builtins` keeps tuples and cannot omit a single dataclass field, so it is not used here.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

Json = dict[str, Any]

# Field metadata: leave the key out while the field has its default value. If a field's JSON has
# another shape than its value, "encode" gives the conversion and "json_type" the resulting type.
OMIT_DEFAULT: dict[str, Any] = {"omit_default": True}

_SCALAR_TYPES = frozenset({str, int, float, bool, type(None)})
_NEVER_OMITTED = object()


@dataclass(frozen=True, slots=True)
class JsonSerializable:
    def to_json(self) -> Json:
        """Return the JSON object that the CLI prints and the HTTP API sends."""
        json = {}
        result_type: type = type(self)
        for name, omitted_value, encode in _get_field_encoders(result_type):
            value = getattr(self, name)
            if omitted_value is _NEVER_OMITTED or value != omitted_value:
                json[name] = value if type(value) in _SCALAR_TYPES else encode(value)
        return json


@cache
def _get_field_encoders(result_type: Any) -> list[tuple[str, object, Callable[[Any], Any]]]:
    return [
        (
            field.name,
            field.default if field.metadata.get("omit_default") else _NEVER_OMITTED,
            field.metadata.get("encode", _encode_value),
        )
        for field in fields(result_type)
    ]


def _encode_value(value: object) -> object:
    if isinstance(value, JsonSerializable):
        return value.to_json()
    if isinstance(value, tuple):
        return [_encode_value(item) for item in value]
    return dict(value) if isinstance(value, dict) else value
