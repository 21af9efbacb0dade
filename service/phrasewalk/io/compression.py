"""Compressed streams, selected by a file name's suffix."""

import importlib
from contextlib import AbstractContextManager, nullcontext
from pathlib import PurePath
from typing import IO, Literal, cast

_MODULE_NAMES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "zstd"}


def is_compressed(path: str) -> bool:
    return PurePath(path).suffix.lower() in _MODULE_NAMES


def get_content_suffix(path: str) -> str:
    """Return the lowercase suffix of the uncompressed file: ".csv" for "train.CSV.gz"."""
    return PurePath(PurePath(path).stem if is_compressed(path) else path).suffix.lower()


def wrap_stream(
    stream: IO[bytes], path: str, mode: Literal["rb", "wb"]
) -> AbstractContextManager[IO[bytes]]:
    """Add the compression that the suffix of `path` names. Exiting leaves `stream` open."""
    if not is_compressed(path):
        return nullcontext(stream)
    module_name = _MODULE_NAMES[PurePath(path).suffix.lower()]
    module = importlib.import_module(f"compression.{module_name}")
    if module_name == "gzip":
        # The default header would store the time and the temporary file's name.
        return cast(IO[bytes], module.GzipFile("", mode, fileobj=stream, mtime=0))
    return cast(IO[bytes], module.open(stream, mode))
