"""The format-independent view of a dataset, which is all that the augmenter depends on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from phrasewalk.errors import InputError
from phrasewalk.io.tables import NumberedLine
from phrasewalk.io.text_files import BadLine
from phrasewalk.options import Sentence
from phrasewalk.results import Rewrite

type Span = tuple[int, int]
# Each call starts a new pass over the input. The lines keep their line ends.
type LineReader = Callable[[], Iterator[NumberedLine]]


class DatasetOptions(NamedTuple):
    """The language of a dataset, and the roles of its fields."""

    lang: str
    text_field: str = "text"
    spans_field: str = "spans"
    label_field: str = "label"
    row_field: str = "source_row"
    # Whether to write `row_field` even where that changes the layout of a Rasa or CoNLL file.
    forces_row_field: bool = False
    copied_fields: tuple[str, ...] = ()
    dropped_fields: tuple[str, ...] = ()
    # The integer tag of a token outside every entity. None means 0, if that is plausible.
    outside_id: int | None = None


class StaleFieldError(InputError):
    """A field depends on the text and cannot be updated. This refuses the run, not just the row."""

    @classmethod
    def for_field(cls, name: str, content: str) -> StaleFieldError:
        return cls(
            f"{name!r} holds {content}, which a rewrite would make stale. Omit it with"
            f" --drop-field {name}, or copy it unchanged with --copy-field {name}."
        )


class Section(NamedTuple):
    """A group of consecutive rows. `header` is written before the group's first output row."""

    line_number: int = 0
    header: str = ""


@dataclass(frozen=True, kw_only=True)
class Example(ABC):
    """A valid row. It is picklable, and `label` is its class, if it has one."""

    sentence: Sentence
    label: str | None = None
    has_spans_field: bool = False
    section: Section = Section()  # noqa: RUF009

    @abstractmethod
    def format_rewrite(self, rewrite: Rewrite, row_number: int) -> str | None:
        """Return the output row, or None if the format cannot represent `rewrite`."""


class Row(NamedTuple):
    """`example` is an error if the row that starts at `line_number` cannot be parsed."""

    line_number: int
    example: Example | InputError


class DatasetReader(Protocol):
    """A reader is constructed from a file name, a `LineReader` and `DatasetOptions`."""

    def read_rows(self) -> Iterator[Row]:
        """Start a pass over the rows. Memory does not grow with their number."""

    def format_header(self) -> str:
        """Return the text that precedes all output rows."""


def parse_row[*Arguments](
    line_number: int, parse: Callable[[*Arguments], Example], *arguments: *Arguments
) -> Row:
    """Return the row with the result of `parse(*arguments)`, or with its InputError."""
    try:
        return Row(line_number, parse(*arguments))
    except InputError as error:
        return Row(line_number, error)


def make_bad_line_error(line: BadLine) -> InputError:
    return InputError(f"the row has {line.value}. Save it as UTF-8, with one row per line.")


def make_row_field_error(options: DatasetOptions) -> InputError:
    return InputError(
        f"a field is already named {options.row_field!r}. Choose another name with --row-field."
    )
