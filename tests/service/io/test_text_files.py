import io
import sys

import pytest

from phrasewalk.errors import InputError
from phrasewalk.io.text_files import MAX_LINE_LENGTH, BadLine, decode_lines, read_lines

LINES = ["grüß\u2028dich", "", "你好\x85\x0c\r吗"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("has_final_line_end", [True, False])
def test_lines_are_independent_of_encoding_and_line_end(
    tmp_path, encoding, line_end, has_final_line_end
):
    path = tmp_path / "lines.txt"
    path.write_bytes((line_end.join(LINES) + line_end * has_final_line_end).encode(encoding))
    assert list(read_lines(path)) == LINES


def test_keep_ends_preserves_line_ends():
    stream = io.BytesIO("a\r\nb\nc".encode("utf-8-sig"))
    assert list(decode_lines(stream, "name", keep_ends=True)) == ["a\r\n", "b\n", "c"]


def test_standard_input_stays_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a\nb\n")))
    assert list(read_lines("-")) == ["a", "b"]
    assert not sys.stdin.closed


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a\ngr\xfc\xdf\n", r"lines\.txt:2: .* Save the file as UTF-8"),
        (b"a\rb\r", "carriage returns alone"),
        (None, "No such file"),
    ],
)
def test_errors_name_the_location_and_the_fix(tmp_path, data, message):
    if data:
        (tmp_path / "lines.txt").write_bytes(data)
    with pytest.raises(InputError, match=message):
        list(read_lines(tmp_path / "lines.txt"))


@pytest.mark.parametrize("excess_length", [1, 2, 3, MAX_LINE_LENGTH + 2])
def test_a_line_over_the_limit_is_one_bad_line(excess_length):
    longest_line = "x" * MAX_LINE_LENGTH
    stream = io.BytesIO(f"{longest_line}\r\n{longest_line}{'x' * excess_length}\nnext".encode())
    assert list(decode_lines(stream, "name")) == [longest_line, BadLine.LENGTH, "next"]
