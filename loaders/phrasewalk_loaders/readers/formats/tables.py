"""Tables with one language per column: TSV, CSV and xlsx."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import PurePath
from typing import Any

from phrasewalk.errors import InputError
from phrasewalk.io.tables import NumberedRow, detect_dialect, read_rows
from phrasewalk_loaders.readers.detection.columns import (
    ColumnLayout,
    detect_columns,
    is_language_header,
)
from phrasewalk_loaders.readers.detection.language_order import check_language_order
from phrasewalk_loaders.readers.detection.languages import LanguageOption, detect_path_languages
from phrasewalk_loaders.readers.errors import UnusableFileError
from phrasewalk_loaders.readers.records import Record, RecordLocation, SentencePair, Skip
from phrasewalk_loaders.readers.streams import SAMPLE_LINES, File, open_zip
from phrasewalk_loaders.readers.units import pair_unit_texts

# openpyxl streams rows, but loads a workbook's shared strings into memory.
MAX_WORKBOOK_STRING_BYTES = 500_000_000


def read_delimited(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read a file whose cells are delimited by tabs, semicolons, commas or bars."""
    dialect = detect_dialect(file.read_sample_lines(), is_language_header)
    if dialect is None:
        # The sample omits undecodable lines. Reading them raises the more specific error.
        for _ in islice(file.read_lines(), 2 * SAMPLE_LINES):
            pass
        advice = "Put a tab, a comma or a semicolon between a text and its translation."
        raise UnusableFileError(file.name, "only one column", advice)
    rows = read_rows(file.read_lines(), dialect)
    path_languages = detect_path_languages(file.path)
    yield from _read_table(file.name, rows, path_languages, langs, dialect.column_count)


def read_xlsx(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read every sheet of a workbook."""
    with open_zip(file) as archive:
        sizes = [
            info.file_size for info in archive.infolist() if "worksheets/" not in info.filename
        ]
    if max(sizes, default=0) > MAX_WORKBOOK_STRING_BYTES:
        raise InputError(
            f"{file.name}: it contains over {MAX_WORKBOOK_STRING_BYTES // 10**6} MB of text."
            " Save it as CSV."
        )
    with file.open_seekable() as stream, closing(_open_workbook(file, stream)) as workbook:
        errors = []
        for sheet in workbook.worksheets:
            table_name = f"{file.name}[{sheet.title}]"
            sheet_languages = detect_path_languages(PurePath(sheet.title))
            path_languages = sheet_languages or detect_path_languages(file.path)
            try:
                yield from _read_table(table_name, _read_sheet(file, sheet), path_languages, langs)
            except UnusableFileError as error:
                errors.append(error)
        if errors and len(errors) == len(workbook.worksheets):
            raise errors[0]
        yield from (error.skip for error in errors)


@contextmanager
def _convert_openpyxl_errors(file: File) -> Iterator[None]:
    """Raise `InputError` for any of openpyxl's exception types, and hide its style warnings."""
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{file.name}: the workbook cannot be read ({cause}). Save it again as xlsx."
            ) from error


def _open_workbook(file: File, stream: Any) -> Any:
    with _convert_openpyxl_errors(file):
        import openpyxl

        return openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)


def _read_sheet(file: File, sheet: Any) -> Iterator[NumberedRow]:
    # Some programs write wrong sheet dimensions, which would truncate the rows.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _convert_openpyxl_errors(file):
            batch = list(islice(rows, SAMPLE_LINES))
        if not batch:
            return
        for row_number, row in batch:
            yield row_number, [_get_cell_text(cell) for cell in row]


def _get_cell_text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    return "" if cell.value is None or cell.data_type == "e" else unescape(str(cell.value))


def _read_table(
    table_name: str,
    rows: Iterator[NumberedRow],
    path_languages: Sequence[str],
    langs: LanguageOption,
    column_count: int = 0,
) -> Iterator[Record]:
    first_rows = list(islice(rows, SAMPLE_LINES))
    nonempty_rows = {
        line_number: cells
        for line_number, cells in first_rows
        if isinstance(cells, list) and "".join(cells).strip()
    }
    if not nonempty_rows:
        raise UnusableFileError(table_name, "empty", "It contains no text.")
    sample = list(nonempty_rows.values())
    column_count = column_count or max(map(len, sample))
    layout = detect_columns(table_name, sample, path_languages, langs, column_count)
    *title_line_numbers, header_line_number = list(nonempty_rows)[: layout.first_data_row] or [0]
    for line_number in title_line_numbers:
        yield Skip("row above the header", RecordLocation(table_name, line_number))
    for heading in layout.unused_headings:
        location = RecordLocation(f"{table_name}[{heading[:30]}]", 0)
        yield Skip("column not headed by a language", location)
    data_rows = chain((row for row in first_rows if row[0] > header_line_number), rows)
    has_language_header = layout.first_data_row > 0 and is_language_header(
        sample[layout.first_data_row - 1]
    )
    yield from check_language_order(
        _parse_data_rows(table_name, data_rows, layout, langs),
        partial(_build_swapped_columns_error, table_name, layout, has_language_header),
    )


def _build_swapped_columns_error(
    table_name: str, layout: ColumnLayout, has_language_header: bool, *swapped_langs: str
) -> InputError:
    indexes = {lang: index for index, lang in layout.languages.items()}
    first, second = sorted(swapped_langs, key=indexes.__getitem__)
    corrected = layout.languages | {indexes[first]: second, indexes[second]: first}
    advice = (
        "Correct the header, which --langs does not override."
        if has_language_header
        else f"Load it alone with --langs {','.join(corrected.values())}, or correct its name."
    )
    return InputError(
        f"{table_name}: column {indexes[first] + 1} is read as {first} and column"
        f" {indexes[second] + 1} as {second}, but their text is swapped. {advice}"
    )


def _parse_data_rows(
    table_name: str, rows: Iterator[NumberedRow], layout: ColumnLayout, langs: LanguageOption
) -> Iterator[Record]:
    (index_a, lang_a), (index_b, lang_b), *other_columns = columns = layout.languages.items()
    column_count = layout.column_count
    for line_number, cells in rows:
        location = RecordLocation(table_name, line_number)
        if not isinstance(cells, list):
            yield Skip(cells.value, location)
        elif (
            not other_columns
            and len(cells) == column_count
            and (text_a := cells[index_a].strip())
            and (text_b := cells[index_b].strip())
        ):
            yield SentencePair(lang_a, lang_b, text_a, text_b, location)
        elif not "".join(cells).strip():
            yield Skip("empty line", location)
        elif "".join(cells[column_count:]).strip():
            yield Skip("more cells than the other rows", location)
        else:
            texts = [(lang, cells[index].strip()) for index, lang in columns if index < len(cells)]
            yield from pair_unit_texts(texts, langs, location)
