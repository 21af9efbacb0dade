"""The one reader of delimited tables: dialect detection, header search and row parsing."""

import csv
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from typing import NamedTuple

from phrasewalk.io.text_files import BadLine

DELIMITER_NAMES = {",": "comma", "\t": "tab", ";": "semicolon", "|": "bar"}
MAX_HEADER_LINES = 20
# Beyond either limit, an opening quote is read as literal text.
MAX_ROW_LENGTH = 10_000_000
MAX_TAB_LINES_IN_CELL = 100

# The csv module has only this process-wide limit, whose default is 131,072 characters.
csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))

type NumberedLine = tuple[int, str | BadLine]
type NumberedRow = tuple[int, list[str] | BadLine]
type HeaderPredicate = Callable[[list[str]], bool]


class Dialect(NamedTuple):
    """A table's delimiter, its usual number of columns, and its quoting.

    If `is_quoted`, quotes around a cell are syntax. Otherwise they are literal text, as in a
    tab-separated corpus, except in the rows that a spreadsheet had to quote.
    Parsing a row with quotes drops the spaces after its delimiters, unless `keeps_spaces`.
    """

    delimiter: str
    column_count: int = 0
    is_quoted: bool = True
    keeps_spaces: bool = False


class Header(NamedTuple):
    """The header row of a table, and the dialect that it implies."""

    line_number: int
    cells: list[str]
    dialect: Dialect

    @property
    def names(self) -> list[str]:
        return normalize_names(self.cells)


def normalize_names(cells: Iterable[str]) -> list[str]:
    """Return column names in the form in which they are compared."""
    return [cell.strip().lower() for cell in cells]


def detect_dialect(sample: Sequence[str], is_header: HeaderPredicate) -> Dialect | None:
    """Return the dialect that fits the most lines of `sample`, or None if it has one column."""
    lines = [line for line in sample if line.strip()]
    delimiters = list(DELIMITER_NAMES)
    # Programs that export for Excel declare the delimiter in the first line.
    if lines and lines[0].lower().startswith("sep=") and len(lines[0]) == 5:
        delimiters = [lines.pop(0)[4]]
    # The header's delimiter takes precedence over tabs in later rows, and tabs over the others.
    if lines and "\t" not in lines[0]:
        delimiters = [
            delimiter
            for delimiter in delimiters
            if has_header(lines[:1], Dialect(delimiter), is_header)
        ] or delimiters
    if "\t" in delimiters and (tab_candidate := _score_delimiter(lines, "\t", is_header)):
        return tab_candidate[1]
    candidates = [
        candidate
        for delimiter in delimiters
        if delimiter != "\t" and (candidate := _score_delimiter(lines, delimiter, is_header))
    ]
    return max(candidates)[1] if candidates else None


def _score_delimiter(
    lines: list[str], delimiter: str, is_header: HeaderPredicate
) -> tuple[tuple[float, ...], Dialect] | None:
    """Return a sort key and the dialect for `delimiter`, or None if it does not fit `lines`."""
    all_quoted = len(lines) > 2 and all(line[0] == '"' for line in lines if delimiter in line)
    dialect = Dialect(delimiter, is_quoted=delimiter != "\t" or all_quoted)
    # A tab-separated file may or may not be quoted, so both parses count.
    rows = [
        cells
        for variant in (dialect, Dialect(delimiter))
        for _, cells in read_rows(enumerate(lines), variant)
        if isinstance(cells, list)
    ]
    length_counts = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not length_counts:
        return None
    column_count, row_count = length_counts.most_common(1)[0]
    is_headed = has_header(lines, dialect, is_header)
    matching_count = length_counts.total() if delimiter == "\t" else row_count
    if not is_headed and 2 * matching_count < len(rows):
        return None
    # In prose, a space follows each comma and semicolon.
    space_count = sum(cell.startswith(" ") for line in lines for cell in line.split(delimiter)[1:])
    sort_key = is_headed, row_count / len(rows), -space_count / row_count
    return sort_key, dialect._replace(column_count=column_count)


def has_header(lines: Sequence[str], dialect: Dialect, is_header: HeaderPredicate) -> bool:
    """Return whether `is_header` accepts a row in the first `MAX_HEADER_LINES` lines."""
    rows = read_rows(enumerate(lines[:MAX_HEADER_LINES]), dialect)
    return any(isinstance(cells, list) and is_header(cells) for _, cells in rows)


def find_header(
    lines: Sequence[NumberedLine], is_header: HeaderPredicate, *, is_optional: bool = False
) -> Header | None:
    """Return the first row that `is_header` accepts with any delimiter. Titles may precede it.

    If the header `is_optional`, the file may be a plain list. The header then needs two cells,
    and a preceding row with several cells counts as data, unless tabs delimit them.
    """
    lines = lines[:MAX_HEADER_LINES]
    headers = []
    for delimiter in DELIMITER_NAMES:
        for line_number, cells in read_rows(lines, Dialect(delimiter)):
            if isinstance(cells, BadLine) or (is_optional and count_nonempty_cells(cells) < 2):
                continue
            if is_header(cells):
                is_quoted = delimiter != "\t" or '"' in str(dict(lines)[line_number])
                dialect = Dialect(delimiter, len(cells), is_quoted)
                headers.append(Header(line_number, cells, dialect))
                break
            if is_optional and delimiter != "\t":
                break
    return min(headers, key=lambda header: (header.line_number, -len(header.cells)), default=None)


def count_nonempty_cells(cells: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def read_body(
    lines: Iterable[NumberedLine], header: Header, dialect: Dialect
) -> Iterator[NumberedRow]:
    """Yield the rows after `header`, which may span several of `lines`."""
    lines = dropwhile(lambda line: line[0] < header.line_number, lines)
    return islice(read_rows(lines, dialect), 1, None)


def read_rows(lines: Iterable[NumberedLine], dialect: Dialect) -> Iterator[NumberedRow]:
    """Yield the number of each row's first line, and its cells.

    A row whose quoting is malformed is split at every delimiter, so an unmatched quote consumes
    no other row. If `lines` keep their line ends, so do the cells that span lines.
    """
    source = iter(lines)
    pending: deque[NumberedLine] = deque()
    delimiter = dialect.delimiter
    failed_line_number = -1

    def read_line() -> NumberedLine | None:
        return pending.popleft() if pending else next(source, None)

    while numbered_line := pending.popleft() if pending else next(source, None):
        line_number, line = numbered_line
        if not isinstance(line, str):
            yield line_number, line
            continue
        cells = line.rstrip("\r\n").split(delimiter)
        if '"' in line and any(cell.lstrip(" ").startswith('"') for cell in cells):
            # A quote left open before `failed_line_number` would fail at that line again.
            # Skipping the lookahead keeps the total time linear.
            following = iter(read_line, None) if line_number >= failed_line_number else ()
            quoted_cells, lookahead = _parse_quoted_row(line, following, dialect)
            if quoted_cells is None and lookahead:
                failed_line_number = lookahead[-1][0]
            if quoted_cells and _has_quoting(quoted_cells, [numbered_line, *lookahead], dialect):
                cells = quoted_cells
            else:
                pending.extendleft(reversed(lookahead))
        yield line_number, cells


def _parse_quoted_row(
    first_line: str, following: Iterable[NumberedLine], dialect: Dialect
) -> tuple[list[str] | None, list[NumberedLine]]:
    """Return a row's cells, or None if it is malformed, and the lines taken from `following`."""
    lookahead: list[NumberedLine] = []
    texts = [first_line.removesuffix("\n") + "\n"]

    def iterate_texts() -> Iterator[str]:
        yield texts[0]
        row_length, tab_line_count = len(first_line), 0
        for line_number, line in following:
            lookahead.append((line_number, line))
            if isinstance(line, BadLine):
                return
            row_length += len(line) + 1
            tab_line_count += not dialect.is_quoted and dialect.delimiter in line
            if row_length > MAX_ROW_LENGTH or tab_line_count > MAX_TAB_LINES_IN_CELL:
                return
            texts.append(line.removesuffix("\n") + "\n")
            yield texts[-1]

    delimiter = dialect.delimiter
    reader = csv.reader(iterate_texts(), delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None, lookahead
    if dialect.keeps_spaces:
        spaced_cells = next(csv.reader(texts, delimiter=delimiter))
        # The two parses differ otherwise where a space precedes an opening quote.
        if list(map(str.lstrip, spaced_cells)) == list(map(str.lstrip, cells)):
            cells = spaced_cells
    return cells, lookahead


def _has_quoting(cells: list[str], lines: list[NumberedLine], dialect: Dialect) -> bool:
    """Return whether the quotes that parse `lines` into `cells` are syntax and not literal text."""
    if dialect.is_quoted and (dialect.delimiter != "\t" or len(lines) == 1):
        return True
    if not dialect.is_quoted and len(cells) != dialect.column_count:
        return False
    texts = [str(line) for _, line in lines]
    if len(texts) == 1 and '""' in texts[0]:
        return True
    # Lines that are each a complete row do not need quoting.
    return any(text.count(dialect.delimiter) + 1 != dialect.column_count for text in texts)
