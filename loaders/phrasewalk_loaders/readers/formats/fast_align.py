"""The `a ||| b` input format of fast_align."""

from collections.abc import Iterator
from functools import partial

from phrasewalk_loaders.readers.aligned_pairs import build_aligned_pair, parse_links
from phrasewalk_loaders.readers.detection.file_format import is_link_list
from phrasewalk_loaders.readers.detection.language_order import (
    build_swapped_sides_error,
    check_language_order,
)
from phrasewalk_loaders.readers.detection.languages import LanguageOption, detect_path_languages
from phrasewalk_loaders.readers.moses_text import detokenize_if_escaped
from phrasewalk_loaders.readers.records import Record, RecordLocation, SentencePair, Skip
from phrasewalk_loaders.readers.streams import File

NOT_TWO_SIDES = "not two sides around |||"


def read_fast_align(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read `a ||| b [||| links]`."""
    lang_a, lang_b = langs.resolve_pair(file.name, detect_path_languages(file.path))

    def parse_line(line: str, location: RecordLocation) -> Record:
        fields = line.split("|||")
        if len(fields) == 3 and is_link_list(fields[2]):
            links = parse_links(fields[2])
            return build_aligned_pair((lang_a, lang_b), fields[:2], links, location)
        if len(fields) != 2:
            return Skip(NOT_TWO_SIDES, location)
        a, b = detokenize_if_escaped(fields[0], lang_a), detokenize_if_escaped(fields[1], lang_b)
        if not (a and b):
            return Skip("no translation", location)
        return SentencePair(lang_a, lang_b, a, b, location)

    build_error = partial(build_swapped_sides_error, file.name)
    return check_language_order(file.parse_lines(parse_line), build_error)
