"""Validates and describes one option, from its type annotation and its `msgspec.Meta`."""

import dataclasses
from typing import Any, Self, Union, get_args, get_origin

import msgspec
from msgspec import inspect

from phrasewalk.errors import InputError

_VALUE_TYPES: dict[type, type] = {
    inspect.BoolType: bool,
    inspect.IntType: int,
    inspect.FloatType: float,
    inspect.StrType: str,
    inspect.LiteralType: str,
    inspect.VarTupleType: tuple,
}


def strip_optional(annotation: Any) -> Any:
    """Return `X` for `X | None`, and any other annotation unchanged."""
    return get_args(annotation)[0] if get_origin(annotation) is Union else annotation


@dataclasses.dataclass(frozen=True)
class OptionField:
    """One option, as the Python API, the CLI and HTTP see it. `annotation` excludes None."""

    name: str
    annotation: Any
    type_info: inspect.Type
    description: str
    default: Any
    required: bool

    @classmethod
    def from_dataclass_field(cls, field: dataclasses.Field[Any]) -> Self:
        annotation = strip_optional(field.type)
        metadata = inspect.type_info(annotation)
        if not (isinstance(metadata, inspect.Metadata) and metadata.extra_json_schema):
            raise TypeError(f"The option {field.name!r} needs a Meta(description=...).")
        description = metadata.extra_json_schema["description"]
        required = field.default is dataclasses.MISSING
        default = None if required else field.default
        return cls(field.name, annotation, metadata.type, description, default, required)

    @property
    def value_type(self) -> type:
        return _VALUE_TYPES[type(self.type_info)]

    @property
    def choices(self) -> tuple[Any, ...]:
        """The values of a Literal, in declaration order. Empty for any other type."""
        return get_args(get_args(self.annotation)[0]) if self.value_type is str else ()

    def validate(self, value: object) -> Any:
        """Return `value` in canonical, hashable form. None selects the default."""
        if value is None and self.required:
            raise InputError(f"{self.name} is missing. {self.description}")
        if value is None:
            return self.default
        try:
            # msgspec rejects subclasses of float, such as numpy.float64.
            builtin_value = float(value) if isinstance(value, float) else value
            return msgspec.convert(builtin_value, self.annotation)
        except msgspec.ValidationError, UnicodeEncodeError:
            raise InputError(
                f"{self.name} cannot be {value!r:.60}. Give {self._format_constraints()}."
            ) from None

    def _format_constraints(self) -> str:
        match self.type_info:
            case inspect.LiteralType():
                return f"one of {', '.join(self.choices)}"
            case inspect.IntType(ge=minimum, le=maximum):
                return f"an integer from {minimum:,} to {maximum:,}"
            case inspect.FloatType(ge=minimum, le=maximum):
                return f"a number from {minimum:,g} to {maximum:,g}"
            case inspect.VarTupleType(item_type=inspect.StrType() as item, max_length=max_count):
                lengths = f"{item.min_length} to {item.max_length}"
                return f"a list of up to {max_count} strings of {lengths} characters"
            case inspect.BoolType():
                return "true or false"
        return "a string"
