"""Compiled gettext MO files."""

import struct
from collections.abc import Iterator

from phrasewalk.errors import InputError
from phrasewalk.io.text_files import BadLine
from phrasewalk_loaders.readers.detection.languages import LanguageOption
from phrasewalk_loaders.readers.formats.gettext import Entry, pair_entries, parse_charset
from phrasewalk_loaders.readers.formats.registry import MO_BYTE_ORDERS
from phrasewalk_loaders.readers.records import Record
from phrasewalk_loaders.readers.streams import File

MAX_MO_BYTES = 200_000_000


def read_mo(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read an MO file. A record's line number is the number of its entry."""
    return pair_entries(file, _parse_entries(file), langs)


def _parse_entries(file: File) -> Iterator[Entry]:
    data = file.read_head(MAX_MO_BYTES + 1)
    if len(data) > MAX_MO_BYTES:
        raise InputError(f"{file.name}: it is over {MAX_MO_BYTES // 10**6} MB. Load its PO file.")
    encoding = file.encoding or "UTF-8"
    for entry_number, (source, translation) in enumerate(_unpack_strings(file, data), 1):
        if not source:
            is_utf8 = b"charset=utf-8" in translation.lower()
            encoding = "UTF-8" if is_utf8 else parse_charset(file, translation)
        try:
            sources = source.rpartition(b"\4")[2].decode(encoding).split("\0")
            errors = "strict" if source else "replace"
            yield Entry(entry_number, sources, translation.decode(encoding, errors).split("\0"))
        except UnicodeError:
            yield Entry(entry_number, skip_reason=BadLine.ENCODING.value)


def _unpack_strings(file: File, data: bytes) -> Iterator[list[bytes]]:
    """Yield the source and the translation of each entry."""
    corrupt_error = InputError(f"{file.name}: this is not a complete MO file. Compile it again.")
    expanded_bytes = 0
    try:
        byte_order = MO_BYTE_ORDERS[data[:4]]
        entry_count, *table_offsets = struct.unpack_from(f"{byte_order}3I", data, 8)
        for index in range(entry_count):
            spans = [
                struct.unpack_from(f"{byte_order}2I", data, table_offset + 8 * index)
                for table_offset in table_offsets
            ]
            if any(length + start > len(data) for length, start in spans):
                raise corrupt_error
            # All entries can reference one long string, like a decompression bomb.
            expanded_bytes += sum(length for length, _ in spans)
            file.check_expansion(expanded_bytes, file.size)
            yield [data[start : start + length] for length, start in spans]
    except KeyError, struct.error:
        raise corrupt_error from None
