"""Discovery of the inputs in the files, directories and archives of a command line."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath

from phrasewalk.errors import InputError
from phrasewalk.lang.codes import parse_language_code, resolve_alias
from phrasewalk_loaders.readers.detection.grouping import (
    Group,
    Reader,
    group_files,
    is_hidden,
    make_skipped_group,
)
from phrasewalk_loaders.readers.detection.languages import IGNORED, LanguageOption
from phrasewalk_loaders.readers.errors import (
    NO_LANGUAGE,
    UnusableFileError,
    build_no_language_error,
)
from phrasewalk_loaders.readers.formats.registry import FORMAT_NAMES
from phrasewalk_loaders.readers.records import Input, Record, RecordLocation, Skip
from phrasewalk_loaders.readers.streams import (
    File,
    is_text_encoding,
    list_zip_members,
    open_zip,
    spool_pipe,
    wrap_regular_file,
)

__all__ = ["FORMAT_NAMES", "find_inputs"]

_HIDDEN_FILE = "hidden or temporary file"


def find_inputs(
    paths: Sequence[str | Path],
    *,
    langs: Sequence[str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> list[Input]:
    """Return the inputs in files, directories and standard input (``-``), sorted by name.

    Reading an unusable file raises `InputError` if the file is in `paths`, and yields one skip if
    it is in a directory or a zip. Reading a corrupt file always raises `InputError`.
    """
    _validate_options(format, encoding)
    lang_values = tuple(
        IGNORED if tag.strip() in (IGNORED, "") else resolve_alias(parse_language_code(tag))
        for tag in langs or ()
    )
    lang_option = LanguageOption(lang_values)
    files, directories, pipe_names = _classify_paths(paths, encoding)
    groups = list(group_files(files, lang_option, format, is_explicit=True))
    if len(groups) == 1 and not directories:
        overriding_option = LanguageOption(lang_values, overrides_file=True)
        groups = list(group_files(files, overriding_option, format, is_explicit=True))
    readers = [(group, partial(_read_explicit_group, group, len(groups) == 1)) for group in groups]
    for directory in directories:
        for group in _scan_directory(directory, lang_option, format, encoding, set()):
            readers.append((group, partial(_read_or_skip, group.read)))
    inputs: dict[str, Input] = {}
    for group, reader in readers:
        names = [file.name for file in group.files]
        input_paths = () if pipe_names.intersection(names) else tuple(map(_get_stat_path, names))
        inputs.setdefault(names[0], Input(names[0], input_paths, reader))
    return [inputs[name] for name in sorted(inputs)]


def _get_stat_path(name: str) -> Path:
    """Return a path on which `stat` succeeds: `name`, or the directory of a broken symlink."""
    return Path(name) if Path(name).exists() else Path(name).parent


def _validate_options(format: str | None, encoding: str | None) -> None:
    if format is not None and format not in FORMAT_NAMES:
        raise InputError(f"{format!r} is not a format. Use one of {', '.join(FORMAT_NAMES)}.")
    if encoding is not None and not is_text_encoding(encoding):
        raise InputError(f"{encoding!r} is not an encoding. Use a name such as cp1252.")


def _classify_paths(
    paths: Sequence[str | Path], encoding: str | None
) -> tuple[list[File], list[Path], set[str]]:
    """Return the files, the directories, and the names of the files that are pipes."""
    files: dict[str, File] = {}
    directories, pipe_names = [], set()
    for argument in dict.fromkeys(map(str, paths)):
        path = Path(argument).expanduser()
        if argument != "-" and path.is_dir():
            directories.append(path.resolve())
            continue
        if argument != "-" and path.is_file():
            # A symlink is not resolved, because its name may specify the languages.
            file = wrap_regular_file(path.parent.resolve() / path.name, encoding)
        else:
            file = spool_pipe(argument, encoding)
            pipe_names.add(file.name)
        files[file.name] = file
    return list(files.values()), directories, pipe_names


def _scan_directory(
    directory: Path,
    langs: LanguageOption,
    format: str | None,
    encoding: str | None,
    visited: set[Path],
) -> Iterator[Group]:
    if directory.resolve() in visited:
        return
    visited.add(directory.resolve())
    try:
        entries = sorted(directory.iterdir())
    except OSError as error:
        raise InputError(f"{directory}: {error.strerror}. Move it, or make it readable.") from error
    files = []
    for entry in entries:
        if is_hidden(entry.name) or not (entry.is_file() or entry.is_dir()):
            reason = _HIDDEN_FILE if is_hidden(entry.name) else "not a regular file"
            yield make_skipped_group(File(str(entry), io.BytesIO, 0), reason)
        elif entry.is_dir():
            yield from _scan_directory(entry, langs, format, encoding, visited)
        else:
            files.append(wrap_regular_file(entry, encoding))
    yield from group_files(files, langs, format, is_explicit=False)


def read_zip(file: File, langs: LanguageOption, format: str | None) -> Iterator[Record]:
    """Read a zip like a directory, but as one input."""
    if file.is_zip_member:
        raise UnusableFileError(file.name, "a zip inside a zip", "Extract the outer one.")
    with open_zip(file) as archive:
        files_by_directory: dict[PurePath, list[File]] = defaultdict(list)
        for member in list_zip_members(file, archive):
            if any(map(is_hidden, member.name.removeprefix(file.name).split("/"))):
                yield Skip(_HIDDEN_FILE, RecordLocation(member.name, 0))
            else:
                files_by_directory[member.path.parent].append(member)
        is_only_input = langs.overrides_file and sum(map(len, files_by_directory.values())) == 1
        member_langs = LanguageOption(langs.values, overrides_file=is_only_input)
        for files in files_by_directory.values():
            for group in group_files(files, member_langs, format, is_explicit=is_only_input):
                yield from _read_or_skip(group.read)


def _read_or_skip(reader: Reader) -> Iterator[Record]:
    try:
        yield from reader()
    except UnusableFileError as error:
        yield error.skip


def _read_explicit_group(group: Group, is_only_group: bool) -> Iterator[Record]:
    """Read files given on the command line. The only group must yield at least one pair."""
    records = group.read()
    skip_counts: Counter[str] = Counter()
    for record in records:
        yield record
        if not isinstance(record, Skip):
            yield from records
            return
        skip_counts[record.reason] += 1
    if skip_counts[NO_LANGUAGE]:
        raise build_no_language_error(group.files[0].name)
    if is_only_group:
        summary = ", ".join(f"{reason} ({count:,})" for reason, count in skip_counts.most_common())
        hint = f"Every entry was skipped: {summary}." if summary else "It contains no entries."
        raise UnusableFileError(group.files[0].name, "no translations", hint)
