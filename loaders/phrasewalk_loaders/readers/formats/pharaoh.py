"""Parallel text with a separate file of Pharaoh word links."""

from collections.abc import Iterator, Sequence
from itertools import islice

from phrasewalk.errors import InputError
from phrasewalk_loaders.readers.aligned_pairs import (
    are_links_in_range,
    build_aligned_pair,
    parse_links,
    split_tokens,
)
from phrasewalk_loaders.readers.detection.file_format import is_link_list
from phrasewalk_loaders.readers.detection.languages import LanguageOption, detect_path_languages
from phrasewalk_loaders.readers.formats.fast_align import NOT_TWO_SIDES
from phrasewalk_loaders.readers.formats.line_aligned import assign_file_languages, zip_lines
from phrasewalk_loaders.readers.records import Record, RecordLocation, Skip
from phrasewalk_loaders.readers.streams import SAMPLE_LINES, File


def read_pharaoh(
    text_files: Sequence[File], links_file: File, langs: LanguageOption
) -> Iterator[Record]:
    """Read `links_file` with `text_files`: two line-aligned files, or one file of `a ||| b`."""
    if len(text_files) == 1:
        text_langs = detect_path_languages(text_files[0].path)
        path_langs = text_langs or detect_path_languages(links_file.path)
        lang_pair = langs.resolve_pair(text_files[0].name, path_langs)
    else:
        text_files, lang_pair = _order_text_files(text_files, links_file, langs)
    is_swapped, index_base = _detect_link_convention(text_files, links_file)
    for row in _read_rows(text_files, links_file):
        if isinstance(row, Skip):
            yield row
            continue
        location, texts, links_line = row
        links = parse_links(links_line, index_base)
        if is_swapped:
            links = [(j, i) for i, j in links]
        yield build_aligned_pair(lang_pair, texts, links, location)


def _order_text_files(
    text_files: Sequence[File], links_file: File, langs: LanguageOption
) -> tuple[Sequence[File], tuple[str, str]]:
    """Return the two linked files and their languages, in the most likely order of the links."""
    sides = assign_file_languages(text_files, langs)
    link_langs = detect_path_languages(links_file.path) or langs.codes
    if len(sides) > 2:
        sides = [(file, lang) for file, lang in sides if lang in link_langs]
    if len(sides) != 2:
        raise InputError(
            f"{links_file.name}: specify which two languages it links, as in --langs fr,en."
        )
    is_reversed = link_langs == (sides[1][1], sides[0][1])
    (file_a, lang_a), (file_b, lang_b) = sides[::-1] if is_reversed else sides
    return (file_a, file_b), (lang_a, lang_b)


def _read_rows(
    text_files: Sequence[File], links_file: File
) -> Iterator[tuple[RecordLocation, list[str], str] | Skip]:
    for row in zip_lines([*text_files, links_file]):
        if isinstance(row, Skip):
            yield row
            continue
        location, (*texts, links_line) = row
        texts = texts[0].split("|||") if len(texts) == 1 else texts
        if len(texts) != 2:
            yield Skip(NOT_TWO_SIDES, location)
        elif links_line.strip() and not is_link_list(links_line):
            yield links_file.build_skip("not word links", location.line)
        else:
            yield location, texts, links_line


def _detect_link_convention(text_files: Sequence[File], links_file: File) -> tuple[bool, int]:
    """Return whether the links index the second text first, and their index base, 0 or 1.

    The format declares neither, but the wrong convention puts links out of range.
    """
    sample = [
        ([len(split_tokens(text)) for text in row[1]], row[2])
        for row in islice(_read_rows(text_files, links_file), SAMPLE_LINES)
        if not isinstance(row, Skip)
    ]

    def count_invalid_rows(convention: tuple[bool, int]) -> int:
        is_swapped, index_base = convention
        step = -1 if is_swapped else 1
        return sum(
            not are_links_in_range(parse_links(links_line, index_base), *lengths[::step])
            for lengths, links_line in sample
        )

    convention = min([(False, 0), (False, 1), (True, 0), (True, 1)], key=count_invalid_rows)
    if count_invalid_rows(convention) > 1 + len(sample) // 10:
        raise InputError(
            f"{links_file.name}: its links are out of range for the sentences of "
            f"{text_files[0].name}. Load it with the tokenized text that it was made from."
        )
    return convention
