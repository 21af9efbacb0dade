"""The records that readers yield. Every `lang` is a code from `parse_language_code`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class RecordLocation(NamedTuple):
    """A record's position in its file, for messages. Line 0 means the whole file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class SentencePair(NamedTuple):
    """A text and its translation, as written, without inline codes."""

    lang_a: str
    lang_b: str
    a: str
    b: str
    location: RecordLocation


class AlignedPair(NamedTuple):
    """A tokenized sentence pair with its word links, which are 0-based and in range."""

    lang_a: str
    lang_b: str
    a: Sequence[str]
    b: Sequence[str]
    links: Sequence[tuple[int, int]]
    location: RecordLocation


class PhrasePair(NamedTuple):
    """A row of a phrase table, or of a paraphrase table when both languages are the same.

    `count` is the table's joint count. A table without counts gives a positive weight instead,
    on the same scale: about 10 for a high-confidence pair, and under 1 for a low-confidence one.
    """

    lang_a: str
    lang_b: str
    a: str
    b: str
    count: float  # type: ignore[assignment]
    location: RecordLocation


class Skip(NamedTuple):
    """An entry that is not loaded. `reason` is a short fixed phrase, such as "fuzzy entry"."""

    reason: str
    location: RecordLocation


type Record = SentencePair | AlignedPair | PhrasePair | Skip


@dataclass(frozen=True)
class Input:
    """One file, or a group that is read together, such as a line-aligned pair and its links.

    `name` is the full path of the first file. `read` streams the records, and raises
    `InputError` for a file that cannot be used at all. An input can be pickled, so that it is
    read in a worker process, unless it is standard input, whose `paths` is empty.
    An unusable file or a hidden subdirectory in a directory is an input that yields only skips.
    """

    name: str
    paths: tuple[Path, ...]
    read: Callable[[], Iterator[Record]]
