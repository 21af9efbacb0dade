import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk.io import tables
from phrasewalk.io.tables import (
    Dialect,
    detect_dialect,
    find_header,
    normalize_names,
    read_body,
    read_rows,
)
from phrasewalk.io.text_files import BadLine

CSV = Dialect(",", 2)
TSV = Dialect("\t", 2, is_quoted=False)


def number_lines(text):
    return list(enumerate(io.StringIO(text, newline="\n"), 1))


def parse_cells(text, dialect):
    return [cells for _, cells in read_rows(number_lines(text), dialect)]


def is_header(cells):
    return "text" in normalize_names(cells)


@pytest.mark.parametrize(
    ("text", "dialect", "expected"),
    [
        ('1, "Hello, close the door"', CSV, [["1", "Hello, close the door"]]),
        ('"a\r\nb","c ""d"""\r\n', CSV, [["a\r\nb", 'c "d"']]),
        ('"open,1\nnext,2\n"a,b",3', CSV, [['"open', "1"], ["next", "2"], ["a,b", "3"]]),
        ('"Run" now,1', CSV, [['"Run" now', "1"]]),
        ('"Run"\t1', TSV, [['"Run"', "1"]]),
        ('"Run"\t1', Dialect("\t", 2), [["Run", "1"]]),
        ('"a\tb"\t1\n"c\nd"\t2\n"e ""f"""\t3', TSV, [["a\tb", "1"], ["c\nd", "2"], ['e "f"', "3"]]),
        (' a,"b, ""c"""', CSV._replace(keeps_spaces=True), [[" a", 'b, "c"']]),
        ('a, "b, c"', CSV._replace(keeps_spaces=True), [["a", "b, c"]]),
    ],
)
def test_quotes_are_syntax_or_literal_text(text, dialect, expected):
    assert parse_cells(text, dialect) == expected


@pytest.mark.parametrize("is_quoted", [True, False])
def test_two_literal_quotes_do_not_merge_tab_separated_rows(is_quoted):
    rows = [['"Open it', "a"], ["Shut it", "b"], ['A nail of 3"', "c"], ["Lock it", "d"]]
    text = "\n".join(map("\t".join, rows))
    assert parse_cells(text, Dialect("\t", 2, is_quoted)) == rows


@pytest.mark.parametrize("dialect", [CSV, TSV])
def test_cell_of_thousands_of_lines_is_one_cell(dialect):
    cell = "A long line, with a comma in the middle of it.\n" * 5000
    text = f'a;1\nb;"{cell}"\nc;3'.replace(";", dialect.delimiter)
    assert list(read_rows(number_lines(text), dialect)) == [
        (1, ["a", "1"]),
        (2, ["b", cell]),
        (5003, ["c", "3"]),
    ]


def test_quote_is_literal_beyond_max_row_length(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROW_LENGTH", 10)
    assert parse_cells('"a,1\nb,2\nc",3', CSV) == [['"a', "1"], ["b", "2"], ['c"', "3"]]


def test_quote_is_literal_beyond_max_tab_lines():
    rows = [['"a', "1"], [""], *[["b", "2"]] * tables.MAX_TAB_LINES_IN_CELL, ['c"', "3"]]
    assert parse_cells("\n".join(map("\t".join, rows)), TSV) == rows


def test_quote_left_open_on_every_line_loses_no_row():
    assert parse_cells('a","b\n' * 20_000, CSV) == [['a"', '"b']] * 20_000


def test_bad_line_ends_a_quoted_cell():
    lines = [(1, 'a,"b'), (2, BadLine.ENCODING), (3, 'c",d')]
    assert list(read_rows(lines, CSV)) == [
        (1, ["a", '"b']),
        (2, BadLine.ENCODING),
        (3, ['c"', "d"]),
    ]


@given(
    st.lists(st.lists(st.text('a ",;|\r\n', max_size=5), min_size=2, max_size=2), max_size=5),
    st.sampled_from(",;|"),
)
def test_csv_writer_output_round_trips(rows, delimiter):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    assert parse_cells(buffer.getvalue(), Dialect(delimiter, 2, keeps_spaces=True)) == rows


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        (["a, b\tc", "d, e\tf"], TSV),
        (['"a"\t"b"'] * 3, Dialect("\t", 2)),
        (["a, b;c", "d, e;f"], Dialect(";", 2)),
        (["sep=|", "a,b|c"], Dialect("|", 2)),
        (["id,text", "1,a\tb", "2,c\td"], CSV),
        (["one column", "only"], None),
    ],
)
def test_dialect_is_detected(sample, expected):
    assert detect_dialect(sample, is_header) == expected


@pytest.mark.parametrize("delimiter", ",\t;|")
@pytest.mark.parametrize("title", ["", "Report\n\n", "sep=;\n"])
def test_header_is_found_below_titles(delimiter, title):
    lines = number_lines(title + '"row\nid"~Text\n1~"a"\n'.replace("~", delimiter))
    header = find_header(lines, is_header)
    assert (header.names, header.dialect) == (["row\nid", "text"], Dialect(delimiter, 2))
    assert [cells for _, cells in read_body(lines, header, header.dialect)] == [["1", "a"]]


@pytest.mark.parametrize("text", ["text\nsofa", "bed,cot\nid,text"])
def test_optional_header_does_not_consume_list_entries(text):
    assert find_header(number_lines(text), is_header) is not None
    assert find_header(number_lines(text), is_header, is_optional=True) is None
