"""The `Pattern` record, as pattern files and the graph store it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

# Each group runs on the input and on the outputs of the groups before it.
GROUPS = ("delete-negation", "insert-ba", "delete-ba", "reorder", "other", "wording")

BUILT_IN, LEARNED, USER = "built-in", "learned", "user"

# The values of a `changes-register` line: the register that the output has, and the input lacks.
REGISTERS = ("polite", "direct", "formal", "informal")

# Patterns below this confidence are stored and listed, but not applied.
MIN_SAFE_CONFIDENCE = 0.8


@dataclass(frozen=True)
class Pattern:
    """The fields are the lines of the text format, and the properties of a Pattern node.

    `definitions` contains the `define` lines that the pattern uses, so that it is
    self-contained.
    """

    name: str
    lang: str
    match: str
    generate: str
    group: str = "other"
    unless: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    support: int = 0
    confidence: float = 0.95
    examples: tuple[str, ...] = ()
    counters: tuple[str, ...] = ()
    origin: str = USER
    changes_register: str = ""

    @property
    def id(self) -> str:
        return f"{self.lang}:{self.name}"

    @property
    def is_safe(self) -> bool:
        return self.confidence >= MIN_SAFE_CONFIDENCE

    def to_properties(self) -> dict[str, Any]:
        """Return the properties of the pattern's node, without its generation."""
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}

    @classmethod
    def from_properties(cls, node: Mapping[str, Any]) -> Self:
        properties = {field.name: node[field.name] for field in fields(cls) if field.name in node}
        values: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in properties.items()
        }
        return cls(**values)
