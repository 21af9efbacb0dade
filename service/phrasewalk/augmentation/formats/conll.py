"""CoNLL columns: one token on each line, and an empty line after each sentence, which is a row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

from phrasewalk.augmentation.rows import (
    DatasetOptions,
    Example,
    LineReader,
    Row,
    Section,
    StaleFieldError,
    make_bad_line_error,
    make_row_field_error,
    parse_row,
)
from phrasewalk.augmentation.staleness import describe_stale_content
from phrasewalk.augmentation.tags import (
    OUTSIDE_TAG,
    check_outside_id,
    has_merged_entities,
    is_phrase_chunking,
    is_tag,
)
from phrasewalk.augmentation.tokens import TokenizedText, project_values
from phrasewalk.errors import InputError
from phrasewalk.io.tables import NumberedLine
from phrasewalk.io.text_files import BadLine
from phrasewalk.options import MAX_TEXT_LENGTH, Sentence
from phrasewalk.results import Rewrite

_DOCUMENT_START = "-DOCSTART-"
_UNSPECIFIED = "_"
_MAX_LAYOUT_LINES = 20_000
_KEY_VALUE_COMMENT = re.compile(r"#\s*([\w.-]+)\s*[=:]\s*(.*)")


class Layout(NamedTuple):
    """The roles of a file's columns, by index. Any other column is an attribute, such as POS."""

    separator: str
    column_count: int
    token_column: int
    # Maps each column of entity tags to its tag for a token outside every entity.
    outside_tags: dict[int, str]
    # Whether the first column numbers the tokens of each sentence.
    is_numbered: bool


@dataclass(frozen=True, kw_only=True)
class ConllExample(Example):
    layout: Layout
    comments: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    tokenized_text: TokenizedText
    # None omits the comment with the row number.
    row_field: str | None

    def format_rewrite(self, rewrite: Rewrite, row_number: int) -> str | None:
        if (tokens := self.tokenized_text.tokenize_rewrite(rewrite)) is None:
            return None
        source_indexes = [token.source_index for token in tokens]
        columns = []
        for index, values in enumerate(self.columns):
            if index == self.layout.token_column:
                column = [token.text for token in tokens]
            elif index == 0 and self.layout.is_numbered:
                first_number = 0 if values[0] == "0" else 1
                column = [str(first_number + offset) for offset in range(len(tokens))]
            elif outside_tag := self.layout.outside_tags.get(index):
                column = project_values(values, tokens, outside_tag)
                if has_merged_entities(column, source_indexes, outside_tag):
                    return None
            else:
                # A value that every token repeats, such as an intent, describes the sentence.
                is_constant = len(values) > 2 and len(set(values)) == 1
                column = project_values(values, tokens, values[0] if is_constant else _UNSPECIFIED)
            columns.append(column)
        lines = [self._update_comment(comment, rewrite) for comment in self.comments]
        if self.row_field:
            lines.append(f"# {self.row_field} = {row_number}")
        lines += map(self.layout.separator.join, zip(*columns, strict=True))
        return "\n".join(lines) + "\n\n"

    def _update_comment(self, comment: str, rewrite: Rewrite) -> str:
        """Replace the text in `# text = ...`, and in any comment that repeats the sentence."""
        match = _KEY_VALUE_COMMENT.fullmatch(comment)
        value = match[2] if match else comment.lstrip("# ")
        is_text = "".join(value.split()) == "".join(self.sentence.text.split())
        if is_text or (match and match[1] == "text"):
            return comment.removesuffix(value) + rewrite.text
        return comment


class ConllReader:
    def __init__(self, file_name: str, read_lines: LineReader, options: DatasetOptions) -> None:
        self._read_lines, self._options = read_lines, options
        self._layout = _detect_layout(file_name, read_lines, options)

    def format_header(self) -> str:
        return ""

    def read_rows(self) -> Iterator[Row]:
        section = Section()
        for is_boundary, group in groupby(self._read_lines(), _is_sentence_boundary):
            if is_boundary:
                for line_number, line in group:
                    if content := str(line).strip():
                        section = Section(line_number, f"{content}\n\n")
                continue
            # The limit bounds the memory for a file without empty lines.
            lines = list(islice(group, MAX_TEXT_LENGTH + 1))
            if not all(isinstance(line, str) and self._is_comment(line) for _, line in lines):
                yield parse_row(lines[0][0], self._parse_sentence, lines, section)

    def _is_comment(self, line: str) -> bool:
        """Distinguish a comment from the line of a token such as "#" or "#python"."""
        if not line.startswith("#"):
            return False
        cells = _split_cells(line, self._layout.separator)
        return len(cells) != self._layout.column_count or not all(
            is_tag(cells[index]) if tag == OUTSIDE_TAG else cells[index].isdecimal()
            for index, tag in self._layout.outside_tags.items()
        )

    def _parse_sentence(self, lines: list[NumberedLine], section: Section) -> ConllExample:
        layout, options = self._layout, self._options
        if len(lines) > MAX_TEXT_LENGTH:
            raise InputError(
                f"the sentence has over {MAX_TEXT_LENGTH:,} lines. End each with an empty line."
            )
        comments, cell_rows = [], []
        for line_number, line in lines:
            if isinstance(line, BadLine):
                raise make_bad_line_error(line)
            if self._is_comment(line):
                comments.append(line.strip())
            elif len(cells := _split_cells(line, layout.separator)) == layout.column_count:
                cell_rows.append(cells)
            else:
                raise InputError(
                    f"line {line_number} has {len(cells)} columns and the file"
                    f" {layout.column_count}. Fill every column."
                )
        columns = tuple(
            (_UNSPECIFIED,) * len(column) if str(number) in options.dropped_fields else column
            for number, column in enumerate(zip(*cell_rows, strict=True), 1)
        )
        is_tagged = [
            any(cells[index] != tag for index, tag in layout.outside_tags.items())
            for cells in cell_rows
        ]
        text = TokenizedText.from_tokens(columns[layout.token_column], is_tagged, options.lang)
        return ConllExample(
            sentence=Sentence(text.text, text.protected_spans),
            section=section,
            layout=layout,
            comments=tuple(c for c in comments if self._should_copy_comment(c, text.text)),
            columns=columns,
            tokenized_text=text,
            # Many readers of CoNLL accept no comments.
            row_field=options.row_field if comments or options.forces_row_field else None,
        )

    def _should_copy_comment(self, comment: str, text: str) -> bool:
        if not (match := _KEY_VALUE_COMMENT.fullmatch(comment)):
            return True
        name, value = match.groups()
        if name in self._options.dropped_fields:
            return False
        if name == self._options.row_field:
            raise make_row_field_error(self._options)
        is_checked = name not in ("text", *self._options.copied_fields)
        if is_checked and (content := describe_stale_content(name, value, text)):
            raise StaleFieldError.for_field(name, content)
        return True


def has_tag_column(lines: list[str]) -> bool:
    """Return whether most of `lines` end with an entity tag."""
    rows = [line.split() for line in lines if _is_token_line(line)]
    return 2 * sum(len(cells) > 1 and is_tag(cells[-1]) for cells in rows) > len(rows)


def _is_sentence_boundary(numbered_line: NumberedLine) -> bool:
    line = numbered_line[1]
    return isinstance(line, str) and (not line.strip() or line.startswith(_DOCUMENT_START))


def _is_token_line(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(("#", _DOCUMENT_START))


def _split_cells(line: str, separator: str) -> list[str]:
    """Split at tabs or at runs of spaces. Other whitespace, such as U+3000, can be a token."""
    if separator == "\t" and "\t" in (content := line.rstrip(" \t\r\n")):
        return [cell.strip(" ") or cell for cell in content.split("\t")]
    return re.split("[ \t]+", line.strip(" \t\r\n"))


def _detect_layout(file_name: str, read_lines: LineReader, options: DatasetOptions) -> Layout:
    sample = islice(read_lines(), _MAX_LAYOUT_LINES)
    lines = [line for _, line in sample if isinstance(line, str) and _is_token_line(line)]
    separator = "\t" if 2 * sum("\t" in line.strip() for line in lines) > len(lines) else " "
    rows_by_length = defaultdict(list)
    for line in lines:
        cells = _split_cells(line, separator)
        rows_by_length[len(cells)].append(cells)
    rows = max(rows_by_length.values(), key=len, default=[])
    columns = list(zip(*rows, strict=True))
    numeric = [i for i, c in enumerate(columns) if sum(map(str.isdecimal, c)) > 0.9 * len(c)]
    tagged = [i for i, c in enumerate(columns) if _is_tag_column(c)]
    is_numbered = 0 in numeric and len(columns) > 2
    token_column = next((i for i in range(is_numbered, len(columns)) if i not in tagged), None)

    tagged = [index for index in tagged if not is_phrase_chunking(columns[index])] or tagged
    outside_tags = {i: OUTSIDE_TAG for i in tagged if str(i + 1) not in options.dropped_fields}
    if not tagged and (last_index := len(columns) - 1) in numeric:
        if options.outside_id is None:
            id_counts = Counter(map(int, filter(str.isdecimal, columns[last_index])))
            check_outside_id(file_name, f"column {len(columns)}", id_counts)
        outside_tags = {last_index: str(options.outside_id or 0)}
    if token_column is None or not outside_tags or token_column in outside_tags:
        raise InputError(
            f"{file_name}: it has no column of tokens with one of tags such as O and B-LOC."
            " Write a token and its tag on each line, or set --format."
        )
    for index in numeric:
        has_role = index in (0, token_column, *outside_tags)
        if not has_role and str(index + 1) not in options.copied_fields + options.dropped_fields:
            error = StaleFieldError.for_field(str(index + 1), "token indexes or offsets")
            raise StaleFieldError(f"{file_name}: column {error}")
    return Layout(separator, len(columns), token_column, outside_tags, is_numbered)


def _is_tag_column(values: tuple[str, ...]) -> bool:
    # In the IO scheme, such as "LOC", only the tag O has a recognizable form.
    return 2 * sum(map(is_tag, values)) > len(values) or 4 * values.count(OUTSIDE_TAG) > len(values)
