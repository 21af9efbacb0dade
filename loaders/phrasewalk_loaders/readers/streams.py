"""Byte and line streams over regular files, compressed files, zip members and pipes."""

import bz2
import gzip
import io
import lzma
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from phrasewalk.errors import InputError
from phrasewalk.io.text_files import (
    BYTE_ORDER_MARKS,
    BadLine,
    decode_lines,
    get_display_name,
    open_bytes,
)
from phrasewalk_loaders.readers.records import RecordLocation, Skip

# Text compresses about 4:1 and XML up to 50:1. A much higher ratio is a decompression bomb.
MAX_EXPANSION_RATIO = 200
EXPANSION_ALLOWANCE_BYTES = 20_000_000
HEAD_BYTES = 1 << 16
SAMPLE_LINES = 1000
_MAX_SAMPLE_CHARACTERS = 2_000_000
_BUFFER_BYTES = 1 << 16

_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_CORRUPTION_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)

type Line = tuple[int, str | BadLine]


@dataclass(frozen=True)
class File:
    """An input file that can be opened repeatedly.

    It may decompress to `MAX_EXPANSION_RATIO` times its `size`, plus `allowance_bytes`.
    """

    name: str
    open_raw: Callable[[], AbstractContextManager[IO[bytes]]]
    size: int
    encoding: str | None = None
    allowance_bytes: int = EXPANSION_ALLOWANCE_BYTES
    is_zip_member: bool = False

    @property
    def path(self) -> PurePath:
        """The name without its compression suffix."""
        path = PurePath(self.name)
        return path.with_suffix("") if path.suffix.lower() in _COMPRESSED_SUFFIXES else path

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the decompressed content."""
        try:
            with self.open_raw() as stream:
                head = stream.read(10)
                stream.seek(0)
                magic = next((magic for magic in _DECOMPRESSORS if head.startswith(magic)), None)
                if magic is None:
                    yield stream
                    return
                with _DECOMPRESSORS[magic](stream) as decompressed:
                    limited = _SizeLimitedReader(decompressed, stream, self)
                    yield io.BufferedReader(limited, _BUFFER_BYTES)
        except _CORRUPTION_ERRORS as error:
            raise InputError(
                f"{self.name}: the file is corrupt or truncated ({error}). Copy it again."
            ) from error

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """Open the decompressed content for random access, which `zipfile` requires."""
        with self.open() as stream:
            if stream.seekable():
                yield stream
                return
            with tempfile.TemporaryFile() as temporary_file:
                shutil.copyfileobj(stream, temporary_file)
                yield temporary_file

    def read_head(self, size: int = 4096) -> bytes:
        """Return the first `size` bytes of the decompressed content."""
        with self.open() as stream:
            return stream.read(size)

    def resolve_encoding(self) -> str | None:
        """Return `encoding`, or None if the file has a byte-order mark, which takes precedence."""
        if self.encoding and self.read_head(4).startswith(BYTE_ORDER_MARKS):
            return None
        return self.encoding

    def _decode_lines(self) -> Generator[str | BadLine]:
        encoding = self.resolve_encoding()
        with self.open() as stream:
            yield from decode_lines(stream, self.name, encoding)

    def read_sample_lines(self) -> list[str]:
        """Return the first lines, for format detection. An unreadable line is returned empty."""
        sample: list[str] = []
        character_count = 0
        with closing(self._decode_lines()) as lines:
            for line in lines:
                sample.append(line if isinstance(line, str) else "")
                character_count += len(sample[-1])
                if len(sample) == SAMPLE_LINES or character_count > _MAX_SAMPLE_CHARACTERS:
                    break
        return sample

    def read_lines(self) -> Iterator[Line]:
        """Yield each line with its line number.

        A line with an invalid byte is yielded as a `BadLine`. If most non-ASCII lines are invalid,
        the encoding is wrong and skipping would lose every accented word, so raise `InputError`.
        """
        non_ascii_count = invalid_count = first_invalid_number = 0
        with closing(self._decode_lines()) as lines:
            for line_number, line in enumerate(lines, 1):
                if isinstance(line, str):
                    non_ascii_count += not line.isascii()
                elif line is BadLine.ENCODING:
                    invalid_count += 1
                    first_invalid_number = first_invalid_number or line_number
                    if invalid_count > non_ascii_count + SAMPLE_LINES:
                        break
                yield line_number, line
        if invalid_count > max(non_ascii_count, 1):
            encoding = self.resolve_encoding() or "UTF-8"
            raise InputError(
                f"{self.name}:{first_invalid_number}: the text is not {encoding}. Save it as "
                "UTF-8, or name its encoding, as in --encoding cp1252 or --encoding gb18030."
            )

    def build_skip(self, reason: str, line_number: int) -> Skip:
        """Return the record for an unused entry at `line_number`."""
        return Skip(reason, RecordLocation(self.name, line_number))

    def parse_lines[T](self, parse_line: Callable[[str, RecordLocation], T]) -> Iterator[T | Skip]:
        """Apply `parse_line` to each line with text, and yield a skip for every other line."""
        for line_number, line in self.read_lines():
            if isinstance(line, BadLine):
                yield self.build_skip(line.value, line_number)
            elif not line or line.isspace():
                yield self.build_skip("empty line", line_number)
            else:
                yield parse_line(line, RecordLocation(self.name, line_number))

    def check_expansion(self, expanded_bytes: int, stored_bytes: int) -> None:
        """Raise `InputError` if `expanded_bytes` exceeds the limit for `stored_bytes` of input."""
        max_bytes = self.allowance_bytes + MAX_EXPANSION_RATIO * min(stored_bytes, self.size)
        if expanded_bytes > max_bytes:
            raise InputError(
                f"{self.name}: it expands to over {MAX_EXPANSION_RATIO} times its size. "
                "If you trust it, decompress it and load the result."
            )


class _SizeLimitedReader(io.RawIOBase):
    """A decompressed stream that checks the expansion limit on every read, to fail early."""

    def __init__(self, decompressed: IO[bytes], compressed: IO[bytes], file: File) -> None:
        self._decompressed, self._compressed, self._file = decompressed, compressed, file
        self._byte_count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._decompressed.read(len(buffer))
        buffer[: len(data)] = data
        self._byte_count += len(data)
        self._file.check_expansion(self._byte_count, self._compressed.tell())
        return len(data)


def is_text_encoding(name: str) -> bool:
    """Return whether `name` is a codec for text files, unlike base64 or idna."""
    try:
        b"a".decode(name, "backslashreplace")
    except LookupError, ValueError:
        return False
    return True


def wrap_regular_file(path: Path, encoding: str | None = None) -> File:
    return File(str(path), partial(open_bytes, path), path.stat().st_size, encoding)


def spool_pipe(path: str | Path, encoding: str | None = None) -> File:
    """Copy standard input or a pipe to an anonymous temporary file, so that it can be reread."""
    temporary_file = tempfile.TemporaryFile()  # noqa: SIM115

    def rewind_file() -> AbstractContextManager[IO[bytes]]:
        temporary_file.seek(0)
        return nullcontext(temporary_file)

    weakref.finalize(rewind_file, temporary_file.close)
    with open_bytes(path) as stream:
        shutil.copyfileobj(stream, temporary_file)
    return File(get_display_name(path), rewind_file, temporary_file.tell(), encoding)


@contextmanager
def open_zip(file: File) -> Iterator[zipfile.ZipFile]:
    """Open a zip, and check the total size of its members against the expansion limit."""
    with file.open_seekable() as stream, zipfile.ZipFile(stream) as archive:
        # zipfile never returns more of a member than its declared size.
        file.check_expansion(sum(member.file_size for member in archive.infolist()), file.size)
        yield archive


def list_zip_members(file: File, archive: zipfile.ZipFile) -> list[File]:
    """Return the files in `archive`. Nothing is extracted, so a member's path is only a label."""
    infos = [info for info in archive.infolist() if not info.is_dir()]
    return [
        File(
            name := f"{file.name}/{info.filename}",
            partial(_open_zip_member, archive, info, name),
            info.compress_size,
            file.encoding,
            file.allowance_bytes // len(infos),
            is_zip_member=True,
        )
        for info in sorted(infos, key=lambda info: info.filename)
    ]


def _open_zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> IO[bytes]:
    try:
        return archive.open(info)
    except RuntimeError as error:
        raise InputError(
            f"{name}: it is encrypted, or its compression method is unknown. Extract the zip first."
        ) from error
