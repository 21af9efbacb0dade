"""The cache of converted resources. A directory in it is complete, and never changes."""

import hashlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from phrasewalk.errors import InputError
from phrasewalk.io.atomic import replace_atomically
from phrasewalk.models.resources import Resource, combine_hashes
from phrasewalk.settings import get_cache_directory


def locate_resource(resource: Resource, source_directory: Path | None) -> Path:
    """Return the cache directory for the files in `source_directory`, or for the pinned files."""
    hashes = [
        _hash_source_file(resource, source_directory / name) if source_directory else pinned_hash
        for name, pinned_hash in resource.files
    ]
    return get_cache_directory() / resource.get_cache_path(hashes)


def build_resource(resource: Resource, source_directory: Path | None) -> Path:
    """Return the cache directory of a resource, converting it first if necessary.
    This downloads the pinned files if `source_directory` is None."""
    directory = locate_resource(resource, source_directory)
    build_directory(directory, partial(resource.convert, source_directory))
    return directory


def build_directory(directory: Path, write_files: Callable[[Path], None]) -> None:
    """Create `directory` atomically unless it exists. Concurrent processes build it only once."""
    if directory.is_dir():
        return
    from filelock import FileLock

    directory.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(directory.with_suffix(".lock")):
        if directory.is_dir():
            return
        # The name is fixed, so that the next build deletes what a killed process left.
        staging_directory = directory.with_suffix(".part")
        shutil.rmtree(staging_directory, ignore_errors=True)
        staging_directory.mkdir()
        try:
            write_files(staging_directory)
            staging_directory.rename(directory)
        finally:
            shutil.rmtree(staging_directory, ignore_errors=True)


def _hash_source_file(resource: Resource, path: Path) -> str:
    """Return a file's SHA-256. It is cached by the file's metadata, as hashing takes a second."""
    try:
        stat = path.stat()
        key = combine_hashes(map(repr, (path.resolve(), stat.st_size, stat.st_ctime_ns)))
        hash_path = get_cache_directory() / "hashes" / key
        with suppress(OSError):
            return hash_path.read_text()
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        names = ", ".join(dict(resource.files))
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Set {resource.variable} to a directory that"
            f" holds {names}, or to off."
        ) from error
    with suppress(OSError):
        hash_path.parent.mkdir(parents=True, exist_ok=True)
        with replace_atomically(hash_path) as temporary_path:
            temporary_path.write_text(sha256)
    return sha256
