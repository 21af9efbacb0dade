"""The registry of file formats: how each is detected, and which function reads it."""

import pkgutil
import re
from collections.abc import Iterator
from dataclasses import dataclass

from phrasewalk_loaders.readers.detection.languages import LanguageOption
from phrasewalk_loaders.readers.records import Record
from phrasewalk_loaders.readers.streams import File

MO_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_CEDICT_ENTRY_START = r"\S++ ++\S++ ++\[[^\]\n]*+\]++ ++/"


@dataclass(frozen=True)
class FileFormat:
    """A format's reader, and the signatures that identify its files.

    `reader` is "module:function" within this package. The function takes a `File` and a
    `LanguageOption`, and yields records. Any one signature identifies a file: it starts with one
    of `magic_numbers`, its XML root element is one of `xml_roots`, its first 64 KB contain
    `text_pattern`, or over half of the non-empty lines in them start with `line_pattern`.
    """

    reader: str
    magic_numbers: tuple[bytes, ...] = ()
    xml_roots: tuple[str, ...] = ()
    text_pattern: re.Pattern[str] | None = None
    line_pattern: re.Pattern[str] | None = None


# The formats without a signature resemble each other, so `detect_format` compares them.
FORMATS = {
    "tsv": FileFormat("tables:read_delimited"),
    "csv": FileFormat("tables:read_delimited"),
    "xlsx": FileFormat("tables:read_xlsx"),
    "jsonl": FileFormat("json_lines:read_json_lines", line_pattern=re.compile(r'\{\s*"')),
    "fast_align": FileFormat("fast_align:read_fast_align"),
    "tmx": FileFormat("tmx:read_tmx", xml_roots=("tmx",)),
    "xliff": FileFormat("xliff:read_xliff", xml_roots=("xliff",)),
    "tbx": FileFormat("tbx:read_tbx", xml_roots=("martif", "tbx", "TBX")),
    "po": FileFormat(
        "po:read_po",
        text_pattern=re.compile(
            r'(?m)^[ \t]*(?:#~ *|(?:domain|msgctxt) *".*" *)?msg(?:id|str)\s*"'
        ),
    ),
    "mo": FileFormat("mo:read_mo", magic_numbers=tuple(MO_BYTE_ORDERS)),
    "cedict": FileFormat(
        "cedict:read_cedict",
        text_pattern=re.compile(rf"\A(?:\s*#.*\n)*+\s*{_CEDICT_ENTRY_START}"),
        line_pattern=re.compile(_CEDICT_ENTRY_START),
    ),
    "giza": FileFormat("giza:read_giza"),
    "moses": FileFormat("moses:read_moses"),
    "ppdb": FileFormat("ppdb:read_ppdb"),
    "meteor": FileFormat("meteor:read_meteor"),
}
# An input in "lines" or "pharaoh" spans several files, so `group_files` selects its reader.
FORMAT_NAMES = (*FORMATS, "lines", "pharaoh")


def read_format(format_name: str, file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read `file` with the reader that is registered for `format_name`."""
    return run_reader(f"formats.{FORMATS[format_name].reader}", file, langs)


def run_reader(reader_path: str, *arguments: object) -> Iterator[Record]:
    """Import and call "module:function" of the readers package.

    The import is deferred so that `--help` loads no parser library.
    """
    reader = pkgutil.resolve_name(f"phrasewalk_loaders.readers.{reader_path}")
    records: Iterator[Record] = reader(*arguments)
    return records
