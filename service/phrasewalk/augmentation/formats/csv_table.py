"""Delimited tables with a header. A cell may hold a list in JSON, or as pandas writes it."""

import ast
import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from phrasewalk.augmentation.json_values import format_json, parse_json
from phrasewalk.augmentation.records import (
    TOKEN_FIELDS,
    RecordExample,
    check_integer_tags,
    parse_record,
)
from phrasewalk.augmentation.rows import (
    DatasetOptions,
    LineReader,
    Row,
    make_bad_line_error,
    make_row_field_error,
    parse_row,
)
from phrasewalk.errors import InputError
from phrasewalk.io.tables import MAX_HEADER_LINES, Header, find_header, normalize_names, read_body
from phrasewalk.io.text_files import BadLine
from phrasewalk.results import Rewrite

type CellFormatter = Callable[[Any], str]

# NumPy writes an array without commas, and Python would concatenate its strings.
_ARRAY_ITEM = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+"""
_NUMPY_ARRAY = re.compile(rf"\[\s*(?:{_ARRAY_ITEM})(?:\s+(?:{_ARRAY_ITEM}))+\s*\]")


@dataclass(frozen=True, kw_only=True)
class CsvExample(RecordExample):
    delimiter: str
    cells: dict[str, str]
    formatters: dict[str, CellFormatter]

    def format_rewrite(self, rewrite: Rewrite, row_number: int) -> str | None:
        # A spreadsheet would run such a cell as a formula.
        if rewrite.text[0] in "=+-@" and rewrite.text[0] != self.sentence.text[0]:
            return None
        if (updates := self.record.compute_updates(rewrite)) is None:
            return None
        cells = self.cells | {name: self.formatters[name](value) for name, value in updates.items()}
        return _format_cells([*cells.values(), str(row_number)], self.delimiter)


class CsvReader:
    def __init__(self, file_name: str, read_lines: LineReader, options: DatasetOptions) -> None:
        header = find_dataset_header(read_lines, options)
        if header is None:
            lines = (line.strip() for _, line in read_lines() if isinstance(line, str))
            raise InputError(
                f"{file_name}: no column is named {options.text_field!r}; the first line is"
                f" {next(filter(None, lines), '')[:60]!r}. Add a header, or set --text-field or"
                " --format."
            )
        self._file_name, self._read_lines, self._header = file_name, read_lines, header
        # Columns may have the same name, or none, but each needs its own key.
        self._names: list[str] = []
        for number, name in enumerate(map(str.strip, header.cells), 1):
            self._names.append(f"{name}#{number}" if not name or name in self._names else name)
        self._options = options._replace(
            text_field=self._resolve_name(options.text_field),
            spans_field=self._resolve_name(options.spans_field),
            label_field=self._resolve_name(options.label_field),
            copied_fields=tuple(map(self._resolve_name, options.copied_fields)),
            dropped_fields=tuple(map(self._resolve_name, options.dropped_fields)),
        )
        if options.row_field in set(self._names) - set(self._options.dropped_fields):
            raise InputError(f"{file_name}:{header.line_number}: {make_row_field_error(options)}")

    def _resolve_name(self, field_name: str) -> str:
        """Return the column that `field_name` names, preferring a match of the same case."""
        matches = [name for name in self._names if name.lower() == field_name.lower()]
        return field_name if field_name in matches or not matches else matches[0]

    def _select_output_cells(self, cells: Iterable[str]) -> dict[str, str]:
        pairs = zip(self._names, cells, strict=False)
        return {name: cell for name, cell in pairs if name not in self._options.dropped_fields}

    def format_header(self) -> str:
        names = self._select_output_cells(cell.lstrip(" ") for cell in self._header.cells).values()
        return _format_cells([*names, self._options.row_field], self._header.dialect.delimiter)

    def read_rows(self) -> Iterator[Row]:
        # Span offsets count a text's leading spaces, unless the header shows that they are padding.
        is_padded = any(cell.startswith(" ") for cell in self._header.cells[1:])
        dialect = self._header.dialect._replace(keeps_spaces=not is_padded)
        rows = (
            parse_row(line_number, self._parse_cells, cells, is_padded)
            for line_number, cells in read_body(self._read_lines(), self._header, dialect)
            if isinstance(cells, BadLine) or "".join(cells).strip()
        )
        return check_integer_tags(rows, self._file_name, self._options)

    def _parse_cells(self, cells: list[str] | BadLine, is_padded: bool) -> CsvExample:
        if isinstance(cells, BadLine):
            raise make_bad_line_error(cells)
        options, delimiter = self._options, self._header.dialect.delimiter
        if len(cells) < len(self._names) or "".join(cells[len(self._names) :]).strip():
            raise InputError(
                f"the row has {len(cells)} cells and the header {len(self._names)}. Fill every"
                f" column, and quote a text that contains {delimiter!r}."
            )
        named_cells = self._select_output_cells(c.lstrip(" ") if is_padded else c for c in cells)
        values: dict[str, Any] = {}
        formatters: dict[str, CellFormatter] = {}
        for name, cell in named_cells.items():
            is_text = name == options.text_field and name not in TOKEN_FIELDS
            values[name], formatters[name] = (cell, str) if is_text else _parse_cell(cell)
        record = parse_record(values, options)
        return CsvExample(
            sentence=record.sentence,
            label=record.get_label(options.label_field),
            has_spans_field=values.get(options.spans_field) is not None,
            record=record,
            delimiter=delimiter,
            cells=named_cells,
            formatters=formatters,
        )


def find_dataset_header(read_lines: LineReader, options: DatasetOptions) -> Header | None:
    """Return the first row that names the text column, or else a column of tokens."""
    sample = list(islice(read_lines(), MAX_HEADER_LINES))
    text_name = options.text_field.lower()
    return find_header(sample, lambda cells: text_name in normalize_names(cells)) or find_header(
        sample[:1], lambda cells: TOKEN_FIELDS[0] in cells
    )


def _parse_cell(cell: str) -> tuple[Any, CellFormatter]:
    """Return the value of a cell, and the function that writes a new value in the same syntax."""
    if not (content := cell.strip()):
        return None, str
    if content[0] in "[{":
        try:
            return parse_json(content), format_json
        except InputError:
            raise
        except ValueError:
            pass
        try:
            with warnings.catch_warnings(action="ignore"):
                if _NUMPY_ARRAY.fullmatch(content):
                    items = re.findall(_ARRAY_ITEM, content)
                    return list(map(ast.literal_eval, items)), _format_numpy_array
                return ast.literal_eval(content), repr
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
            pass
    return cell, str


def _format_numpy_array(items: list[Any]) -> str:
    return f"[{' '.join(map(repr, items))}]"


def _format_cells(cells: list[str], delimiter: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerow(cells)
    return buffer.getvalue()
