"""Meteor paraphrase tables."""

from collections.abc import Iterator

from phrasewalk.io.text_files import BadLine
from phrasewalk_loaders.readers.detection.languages import LanguageOption
from phrasewalk_loaders.readers.formats.phrase_tables import (
    MALFORMED_ROW,
    MAX_WEIGHT,
    build_phrase_pair,
    parse_floats,
    resolve_paraphrase_languages,
)
from phrasewalk_loaders.readers.records import Record, RecordLocation
from phrasewalk_loaders.readers.streams import File


def read_meteor(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read entries of three lines: a probability, a phrase and its paraphrase."""
    lang_pair = resolve_paraphrase_languages(file, langs)
    entry: list[str] = []
    entry_line_number = 0
    for line_number, line in file.read_lines():
        if line == "":
            continue
        text = "" if isinstance(line, BadLine) else line
        # A phrase may also be a number, but an entry must start with one.
        if not entry and len(parse_floats(text)) != 1:
            yield file.build_skip(MALFORMED_ROW, line_number)
            continue
        entry_line_number = entry_line_number if entry else line_number
        entry.append(text)
        if len(entry) == 3:
            weight = MAX_WEIGHT * min(float(entry[0]), 1)
            location = RecordLocation(file.name, entry_line_number)
            yield build_phrase_pair(lang_pair, entry[1], entry[2], weight, location)
            entry.clear()
    if entry:
        yield file.build_skip(MALFORMED_ROW, entry_line_number)
