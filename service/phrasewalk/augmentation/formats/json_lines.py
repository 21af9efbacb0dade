"""JSON Lines: one object on each line."""

from collections.abc import Iterator
from dataclasses import dataclass

from phrasewalk.augmentation.json_values import format_json, parse_json
from phrasewalk.augmentation.records import RecordExample, check_integer_tags, parse_record
from phrasewalk.augmentation.rows import (
    DatasetOptions,
    LineReader,
    Row,
    make_bad_line_error,
    make_row_field_error,
    parse_row,
)
from phrasewalk.errors import InputError
from phrasewalk.io.text_files import BadLine
from phrasewalk.results import Rewrite


@dataclass(frozen=True, kw_only=True)
class JsonExample(RecordExample):
    row_field: str

    def format_rewrite(self, rewrite: Rewrite, row_number: int) -> str | None:
        if (updates := self.record.compute_updates(rewrite)) is None:
            return None
        return format_json(self.record.values | updates | {self.row_field: row_number}) + "\n"


@dataclass(frozen=True)
class JsonLinesReader:
    file_name: str
    read_lines: LineReader
    options: DatasetOptions

    def format_header(self) -> str:
        return ""

    def read_rows(self) -> Iterator[Row]:
        rows = (
            parse_row(line_number, self._parse_line, line)
            for line_number, line in self.read_lines()
            if isinstance(line, BadLine) or line.strip()
        )
        return check_integer_tags(rows, self.file_name, self.options)

    def _parse_line(self, line: str | BadLine) -> JsonExample:
        if isinstance(line, BadLine):
            raise make_bad_line_error(line)
        try:
            values = parse_json(line)
        except InputError:
            raise
        except ValueError:
            values = None
        if not isinstance(values, dict):
            raise InputError("this is not a JSON object. Write one whole object on each line.")
        record = parse_record(values, self.options)
        if self.options.row_field in record.values:
            raise make_row_field_error(self.options)
        return JsonExample(
            sentence=record.sentence,
            label=record.get_label(self.options.label_field),
            has_spans_field=values.get(self.options.spans_field) is not None,
            record=record,
            row_field=self.options.row_field,
        )
