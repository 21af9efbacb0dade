"""Opens and decodes users' text files. Only a line feed ends a line."""

import codecs
import io
import json
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import IO

from phrasewalk.errors import InputError

MAX_LINE_LENGTH = 1_000_000
# The mark of UTF-32LE starts with that of UTF-16LE.
BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE

# Undecodable bytes become NUL, so one search detects both them and binary files.
_ERROR_HANDLER = "phrasewalk.replace_with_nul"
codecs.register_error(_ERROR_HANDLER, lambda error: ("\0", getattr(error, "end", 0)))


class BadLine(Enum):
    """The placeholder for an unreadable line. Its value is the reason."""

    ENCODING = "bytes that are not text"
    LENGTH = f"line over {MAX_LINE_LENGTH:,} characters"

    def to_error(self, file_name: str, line_number: int) -> InputError:
        """Return the error for a reader that cannot skip this line."""
        if self is BadLine.LENGTH:
            return InputError(f"{file_name}:{line_number}: {self.value}. Split or remove it.")
        return InputError(
            f"{file_name}:{line_number}: this line is not UTF-8 text. Save the file as UTF-8."
        )


def get_display_name(path: str | Path) -> str:
    """Return the name of `path` for use in messages."""
    return "standard input" if path == "-" else str(path)


def read_byte_order_mark(path: str) -> str:
    """Return U+FEFF if `path` is a regular file that starts with a byte-order mark, else ""."""
    if not Path(path).is_file():
        return ""
    with Path(path).open("rb") as stream:
        return "\ufeff" if stream.read(4).startswith(BYTE_ORDER_MARKS) else ""


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a file, or standard input for ``-``."""
    if path == "-":
        yield sys.stdin.buffer
        return
    try:
        stream = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a readable file.") from error
    with stream:
        yield stream


def decode_lines(
    stream: IO[bytes], file_name: str, encoding: str | None = None, *, keep_ends: bool = False
) -> Generator[str | BadLine]:
    """Yield one item for each line: its text without the line end, or a `BadLine`.

    Without `encoding`, the text is UTF-8 unless its first bytes indicate UTF-16 or UTF-32.
    With `keep_ends`, lines keep their ends, which a quoted CSV cell may contain.
    """
    buffer = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    encoding = encoding or json.detect_encoding(buffer.peek(4)[:4])
    reader = io.TextIOWrapper(buffer, encoding, _ERROR_HANDLER, newline="\n")
    try:
        line = reader.readline(MAX_LINE_LENGTH + 2)
        if line.startswith("PK\3\4"):
            raise InputError(
                f"{file_name}: this is a workbook, a document or a zip."
                " Save it as CSV or plain text."
            )
        if "\n" not in line and "\r" in line.strip() and "\0" not in line:
            raise InputError(
                f"{file_name}: its lines end with carriage returns alone."
                " Save it with Unix or Windows line ends."
            )
        while line:
            # Concatenated files also have byte-order marks on later lines.
            content = line.rstrip("\r\n").removeprefix("\ufeff")
            if len(content) > MAX_LINE_LENGTH or (
                len(line) > MAX_LINE_LENGTH + 1 and line[-1] != "\n"
            ):
                yield BadLine.LENGTH
                while line and line[-1] != "\n":
                    line = reader.readline(MAX_LINE_LENGTH)
            elif "\0" in content:
                yield BadLine.ENCODING
            else:
                yield line.removeprefix("\ufeff") if keep_ends else content
            line = reader.readline(MAX_LINE_LENGTH + 2)
    except UnicodeError as error:
        # The utf-16 and utf-32 codecs bypass the error handler if the byte-order mark is missing.
        raise InputError(
            f"{file_name}: it has no byte-order mark, which {encoding!r} requires."
            " Name the byte order, as in --encoding utf-16-le."
        ) from error
    finally:
        # The wrappers would close the stream, which belongs to the caller.
        if not buffer.closed:
            reader.detach()
            if buffer is not stream:
                buffer.detach()


def read_lines(path: str | Path) -> Iterator[str]:
    """Stream the lines of a file, or of standard input for ``-``, without their line ends.

    Empty lines are kept, so `enumerate(..., 1)` gives line numbers. A file or a line that cannot
    be read raises `InputError`.
    """
    file_name = get_display_name(path)
    with open_bytes(path) as stream:
        for line_number, line in enumerate(decode_lines(stream, file_name), 1):
            if isinstance(line, BadLine):
                raise line.to_error(file_name, line_number)
            yield line
