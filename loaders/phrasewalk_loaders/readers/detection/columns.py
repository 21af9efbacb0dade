"""Detects the language of each column of a table."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from phrasewalk.errors import InputError
from phrasewalk.io.tables import MAX_HEADER_LINES, count_nonempty_cells
from phrasewalk_loaders.readers.detection.languages import (
    IGNORED,
    LanguageOption,
    detect_heading_language,
    guess_tag_language,
)
from phrasewalk_loaders.readers.errors import build_no_language_error

type Rows = Sequence[Sequence[str]]

_SOURCE_OR_TARGET_HEADING = re.compile(
    r"(?i)\s*(?:(?:source|src|original|term|phrase|word|sentence|原文|术语)"
    r"|(?P<target>target|tgt|trg|translation|译文))[ _]?(?:text)?\s*"
)
_LETTER = re.compile(r"[^\W\d_]")
_IDENTIFIER = re.compile(r"\S*[\d_]\S*")


class ColumnLayout(NamedTuple):
    """`languages` maps the index of each column to read to its language.

    `first_data_row` is the index of the first row after the header. A valid row has no text
    beyond `column_count` cells. `unused_headings` are those that name no language.
    """

    languages: dict[int, str]
    first_data_row: int
    column_count: int
    unused_headings: tuple[str, ...] = ()


def is_language_header(cells: list[str]) -> bool:
    """Return whether `cells` name at least two languages."""
    return len(set(map(detect_heading_language, cells)) - {None}) > 1


def detect_columns(
    table_name: str,
    rows: Rows,
    path_languages: Sequence[str],
    langs: LanguageOption,
    column_count: int,
) -> ColumnLayout:
    """Return the layout that follows from the first `rows`, the file name and --langs."""
    expected_languages = {*langs.codes, *path_languages}
    for row_index, row in enumerate(rows[:MAX_HEADER_LINES]):
        if header := _parse_header(rows, row_index, expected_languages):
            languages = {
                index: lang for index, lang in header.items() if langs.accepts_language(lang)
            }
            if len(languages) < 2:
                raise langs.build_mismatch_error(table_name, list(header.values()))
            headings = (cell.strip() for index, cell in enumerate(row) if index not in header)
            return ColumnLayout(
                languages, row_index + 1, max(column_count, len(row)), tuple(filter(None, headings))
            )
    language_order = langs.resolve_languages(table_name, path_languages)
    if len(language_order) < 2:
        advice = "Head the columns with their languages, or name them in order: --langs en,de."
        raise build_no_language_error(table_name, advice)
    indexes, first_data_row = _find_source_and_target(rows) if len(language_order) == 2 else ([], 0)
    if indexes != sorted(indexes) and not langs.codes:
        raise InputError(
            f"{table_name}: the translation column precedes the source column, so the file name"
            f" does not determine which is {language_order[0]}."
            " Name the columns' languages from left to right with --langs."
        )
    indexes = sorted(indexes) or _find_text_columns(rows, column_count, len(language_order))
    if len(indexes) != len(language_order):
        raise InputError(
            f"{table_name}: the number of text columns is {len(indexes)}, but the languages are"
            f" {','.join(language_order)}. Name every column, with - to skip one: --langs en,de,-"
        )
    languages = {
        index: lang for index, lang in zip(indexes, language_order, strict=True) if lang != IGNORED
    }
    return ColumnLayout(languages, first_data_row, column_count)


def _parse_header(rows: Rows, row_index: int, expected: set[str]) -> dict[int, str]:
    """Return the language of each column if `rows[row_index]` is a header, else {}."""
    row = rows[row_index]
    header = {
        index: lang for index, cell in enumerate(row) if (lang := _parse_heading(cell, expected))
    }
    for index, lang in list(header.items()):
        if row[index].strip().lower().rstrip(".") in ("id", "no", "nr"):
            is_likely_key = index == 0 and len(header) > 2 and lang not in expected
            if _is_key_column(_get_column(rows[row_index + 1 :], index), is_likely=is_likely_key):
                del header[index]
    languages = set(header.values())
    headings = [row[index] for index in header]
    variants = {
        cell.lower() for cell in headings if guess_tag_language(cell.strip()) and len(cell) > 3
    }
    if len(languages) < 2 and len(variants) < 2:
        return {}
    cell_count = count_nonempty_cells(row)
    # "it" and "es" may be a glossary entry, so a header must be first or match `expected`.
    if len(languages & expected) > 1:
        # A glossary may also translate the names of its own languages.
        are_names = len(header) == cell_count and not any(
            guess_tag_language(cell.strip()) for cell in headings
        )
        is_entry = are_names and row_index > 0 and _is_data_row(rows[row_index - 1], header)
        return {} if is_entry else header
    is_first = all(count_nonempty_cells(previous) < cell_count for previous in rows[:row_index])
    are_codes = all(len(cell.strip()) <= 3 for cell in headings)
    if expected and are_codes and not languages & expected:
        return {}
    return header if is_first or (not expected and ("en" in languages or not are_codes)) else {}


def _is_data_row(row: Sequence[str], indexes: Iterable[int]) -> bool:
    """Return whether `row` has text at all `indexes`, unlike a title or a "Client:" label."""
    cells = [row[index].strip() if index < len(row) else "" for index in indexes]
    is_label = cells[0].endswith(":") and not cells[-1].endswith((":", "："))
    return all(map(_LETTER.search, cells)) and not is_label


def _parse_heading(cell: str, expected: set[str]) -> str | None:
    """Return a heading's language. The code of a rare language counts only if in `expected`."""
    code = cell.strip().lower()
    return code if code in expected else detect_heading_language(cell)


def _is_key_column(cells: list[str], *, is_likely: bool) -> bool:
    """Return whether a column headed "id" or "no" contains keys, not Indonesian or Norwegian."""
    if is_likely:
        return 2 * sum(" " in cell.strip() for cell in cells) <= len(cells)
    return _matches_majority(_IDENTIFIER.fullmatch, cells)


def _find_source_and_target(rows: Rows) -> tuple[list[int], int]:
    """Return the indexes of the "source" and "target" columns, and of the first data row."""
    for row_index, row in enumerate(rows[:MAX_HEADER_LINES]):
        source_indexes: list[int] = []
        target_indexes: list[int] = []
        for index, cell in enumerate(row):
            if match := _SOURCE_OR_TARGET_HEADING.fullmatch(cell):
                (target_indexes if match["target"] else source_indexes).append(index)
        if source_indexes and target_indexes:
            target_index = target_indexes[-1]
            # After "term" and "translation", a "source" column gives the entry's provenance.
            preceding = (index for index in source_indexes if index < target_index)
            return [max(preceding, default=source_indexes[0]), target_index], row_index + 1
    return [], 0


def _find_text_columns(rows: Rows, column_count: int, language_count: int) -> list[int]:
    """Return the column indexes, without numeric and empty columns if there are too many."""
    return [
        index
        for index in range(column_count)
        if column_count == language_count
        or _matches_majority(_LETTER.search, _get_column(rows, index))
    ]


def _matches_majority(match: Callable[[str], object], cells: list[str]) -> bool:
    return 2 * sum(match(cell) is not None for cell in cells) > len(cells)


def _get_column(rows: Rows, index: int) -> list[str]:
    """Return the nonempty cells of a column."""
    return [row[index] for row in rows if index < len(row) and row[index].strip()]
