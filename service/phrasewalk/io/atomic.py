"""Atomic file writes: a reader sees either the previous content or the complete new content."""

import os
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from phrasewalk.errors import InputError
from phrasewalk.io.compression import wrap_stream


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `path` unless the block raises."""
    temporary_path = Path(f"{path}.{os.getpid()}-{os.urandom(4).hex()}.part")
    try:
        yield temporary_path
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


@contextmanager
def open_output(output_path: str) -> Iterator[IO[bytes]]:
    """Open a file for an atomic write, or standard output for ``-``.

    An existing file keeps its permissions, and a suffix such as ".gz" selects compression.
    """
    if output_path == "-":
        with _open_standard_output() as stream:
            yield stream
        return
    try:
        with _open_file(Path(output_path)) as file, wrap_stream(file, output_path, "wb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"{output_path}: {error.strerror}. Give a writable path.") from error


@contextmanager
def _open_file(path: Path) -> Iterator[IO[bytes]]:
    existing_mode = path.stat().st_mode if path.exists() else None
    # A rename would replace a device or a named pipe with a regular file.
    if existing_mode is not None and not stat.S_ISREG(existing_mode):
        with path.open("wb") as stream:
            yield stream
        return
    with replace_atomically(path.resolve()) as temporary_path:
        # The replacement of a private file must not be readable while it is written.
        temporary_path.touch(0o666 if existing_mode is None else 0o600)
        with temporary_path.open("wb") as stream:
            yield stream
        if existing_mode is not None:
            temporary_path.chmod(stat.S_IMODE(existing_mode))


@contextmanager
def _open_standard_output() -> Iterator[IO[bytes]]:
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # click exits silently when the reader of a pipe has closed it.
        raise
    except OSError as error:
        # The interpreter would flush the same buffer at exit, and print a second error.
        with Path(os.devnull).open("wb") as null_device:
            os.dup2(null_device.fileno(), sys.stdout.fileno())
        raise InputError(
            f"standard output: {error.strerror}. Redirect it to a writable file."
        ) from error


@contextmanager
def unwind_on_termination() -> Iterator[None]:
    """Raise SystemExit on SIGTERM and SIGHUP, so that temporary files are deleted.

    Call it in the main thread. A signal that is already ignored, as under nohup, stays ignored.
    """
    signals = [
        number
        for number in signal.Signals
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is signal.SIG_DFL
    ]
    for number in signals:
        signal.signal(number, lambda received_number, _: sys.exit(128 + received_number))
    try:
        yield
    finally:
        for number in signals:
            signal.signal(number, signal.SIG_DFL)
