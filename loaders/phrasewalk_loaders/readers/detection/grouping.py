"""Which files belong together, and which reader each group goes to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from phrasewalk_loaders.readers.cells import find_dialect, has_header
from phrasewalk_loaders.readers.detection.file_format import (
    LINKS,
    TEXT,
    ZIP,
    build_unknown_format_error,
    detect_format,
)
from phrasewalk_loaders.readers.detection.languages import (
    LanguageOption,
    detect_path_languages,
    split_language_suffix,
)
from phrasewalk_loaders.readers.errors import UnusableFileError
from phrasewalk_loaders.readers.formats.registry import read_format, run_reader
from phrasewalk_loaders.readers.records import Record
from phrasewalk_loaders.readers.streams import File

_PAPERWORK = "not a translation file"
_TABLE_SUFFIXES = (".tsv", ".csv", ".tab")
_OTHER_SUFFIXES = (
    ".md",
    ".rst",
    ".py",
    ".sh",
    ".js",
    ".htm",
    ".html",
    ".log",
    ".yml",
    ".yaml",
    ".bak",
)
_is_paperwork = re.compile(
    r"(?i)(?:readme|licen[cs]e|copying|notice|authors|changelog|citation|makefile)"
    r"(?:[.-][a-z]{2})?(?:\.txt)?"
).fullmatch
_is_hidden = re.compile(r"\.[^.].*|~\$.*|.*~|__MACOSX|(?i:thumbs\.db|desktop\.ini)").fullmatch

Reader = Callable[[], Iterator[Record]]


class Group(NamedTuple):
    """Files that are read together. `read` may raise `UnusableError`."""

    files: tuple[File, ...]
    read: Reader


def is_hidden(name: str) -> bool:
    """Tell whether a file or folder is one that a system or an editor left behind."""
    return _is_hidden(name) is not None


def refuse(error: UnusableFileError) -> Iterator[Record]:
    """Stand in for the reader of a file that is of no use."""
    raise error


def stray(file: File, reason: str, advice: str = "") -> Group:
    """Return the group of one file that is not read."""
    return Group((file,), partial(refuse, UnusableFileError(file.name, reason, advice)))


def group_files(
    files: Sequence[File], langs: LanguageOption, format: str | None, *, named: bool
) -> Iterator[Group]:
    """Group the files that were `named` on the command line, or those of one folder or zip."""
    kinds: dict[str, list[File]] = defaultdict(list)
    for file in files:
        try:
            kinds[_kind(file, format, named)].append(file)
        except UnusableFileError as error:
            yield Group((file,), partial(refuse, error))
    links, barred = kinds.pop(LINKS, []), kinds.pop("fast_align", [])
    texts, loose = _line_aligned(kinds.pop(TEXT, []), langs, format, named)
    yield from _with_links([*texts, *((file,) for file in barred)], links, langs)
    stems = {text[0].path.with_suffix("") for text in texts if not named}
    for file in loose:
        # OPUS puts the sentences' ids, scores and web addresses beside the two sides.
        if file.path.with_suffix("") in stems and file.path.suffix not in _TABLE_SUFFIXES:
            yield stray(file, _PAPERWORK)
        else:
            yield _table(file, langs, format, named)
    yield from _both_directions(kinds.pop("giza", []), langs)
    sources = {file.path.with_suffix("") for file in kinds.get("po", ())}
    for kind, alike in kinds.items():
        for file in alike:
            if kind == "mo" and file.path.with_suffix("") in sources:
                yield stray(file, "compiled from the PO file beside it", "Load only one of them.")
            elif kind == ZIP:
                yield Group((file,), partial(run_reader, "discovery:read_zip", file, langs, format))
            else:
                yield Group((file,), partial(read_format, kind, file, langs))


def _kind(file: File, format: str | None, named: bool) -> str:
    if not named and file.path.suffix.lower() in _OTHER_SUFFIXES:
        raise UnusableFileError(file.name, _PAPERWORK, "")
    try:
        kind = detect_format(file)
    except UnusableFileError as error:
        # An empty side is to be refused as shorter than the other.
        is_side = error.skip.reason == "empty" and split_language_suffix(file.path)[1]
        if not (is_side or (format and named)):
            raise
        kind = TEXT
    if not named and kind == TEXT and _is_paperwork(file.path.name):
        raise UnusableFileError(file.name, _PAPERWORK, "")
    if format is None or kind == ZIP:
        return kind
    if format == "pharaoh" and kind in (LINKS, "fast_align"):
        return kind
    is_plain = kind == TEXT and format in ("tsv", "csv", "lines", "pharaoh", "fast_align")
    if not (named or is_plain or kind == format):
        raise UnusableFileError(file.name, "in another format than --format names", "")
    return TEXT if format in ("lines", "pharaoh") else format


def _line_aligned(
    files: list[File], langs: LanguageOption, format: str | None, named: bool
) -> tuple[list[tuple[File, ...]], list[File]]:
    """Return the sets of files that differ only in a language at the end, and the rest."""
    by_stem: dict[PurePath | str, list[File]] = defaultdict(list)
    for file in files:
        stem, lang = split_language_suffix(file.path)
        if file.path.suffix in (".src", ".tgt", ".trg", ".source", ".target"):
            stem, lang = file.path.stem, file.path.suffix
        if lang and not format and _is_tabbed(file):
            lang = None
        by_stem[file.path.parent / f"{stem}*" if lang else file.name].append(file)
    sets = [tuple(alike) for alike in by_stem.values() if len(alike) > 1]
    loose = [alike[0] for alike in by_stem.values() if len(alike) == 1]
    if named and len(loose) > 1 and (format or not any(map(_is_table, loose))):
        languages = {split_language_suffix(file.path)[1] for file in loose} - {None}
        if len(loose) in (len(langs.values), len(languages)):
            return [*sets, tuple(loose)], []
    return sets, loose


def _is_tabbed(file: File) -> bool:
    """Tell a table with a name such as deu.txt from one side of a pair."""
    lines = [line.strip() for line in file.read_sample_lines() if line.strip()]
    return 10 * sum("\t" in line for line in lines) > 9 * len(lines)


def _is_table(file: File, named: bool = True) -> bool:
    """Tell whether a file of text has columns. Commas alone do not show that: prose has them."""
    if file.path.suffix.lower() in _TABLE_SUFFIXES:
        return True
    # In a folder, tabs may also be those of a program's source.
    if not named and file.path.suffix.lower() not in ("", ".txt"):
        return False
    sample = file.read_sample_lines()
    dialect = find_dialect(sample)
    return dialect is not None and (dialect.separator == "\t" or has_header(sample, dialect))


def _table(file: File, langs: LanguageOption, format: str | None, named: bool) -> Group:
    if format is None and _is_table(file, named):
        return Group((file,), partial(read_format, "tsv", file, langs))
    if format or split_language_suffix(file.path)[1]:
        advice = "Name both files, as in: phrasewalk load corpus.en corpus.de"
        return stray(file, "one side of a line-aligned pair, without the other", advice)
    if named or detect_path_languages(PurePath(file.path.name)):
        return Group((file,), partial(read_format, "tsv", file, langs))
    return Group((file,), partial(refuse, build_unknown_format_error(file)))


def _with_links(
    texts: list[tuple[File, ...]], links: list[File], langs: LanguageOption
) -> Iterator[Group]:
    """Give each file of links to the text whose name is most like its own."""
    linked: dict[int, File] = {}
    for file in sorted(links, key=lambda file: ("gold" not in file.path.name, file.name)):
        shared = [_shared_parts(file, text[0]) for text in texts]
        only = len(texts) == 1 and len(links) == 1
        if not only and (not any(shared) or shared.count(max(shared)) > 1):
            advice = "Name the text too, as in: phrasewalk load corpus.fr corpus.en corpus.align"
            yield stray(file, "word links without their text", advice)
        elif linked.setdefault(shared.index(max(shared)), file) is not file:
            yield stray(file, "a second file of links for one text", "Name only one of them.")
    for i, text in enumerate(texts):
        # The first file names the source, which must not depend on the order of the arguments.
        files = tuple(sorted(text, key=lambda file: file.name))
        if i in linked:
            read = partial(run_reader, "formats.pharaoh:read_pharaoh", text, linked[i], langs)
            yield Group((*files, linked[i]), read)
        elif len(text) > 1:
            yield Group(
                files, partial(run_reader, "formats.line_aligned:read_line_aligned", text, langs)
            )
        else:
            yield Group(files, partial(read_format, "fast_align", text[0], langs))


def _both_directions(files: list[File], langs: LanguageOption) -> Iterator[Group]:
    """Pair de-en.A3.final with en-de.A3.final, which align the same sentences."""
    alike: dict[object, list[File]] = defaultdict(list)
    for file in sorted(files, key=lambda file: file.name):
        alike[tuple(sorted(re.split(r"[-_./]", str(file.path))))].append(file)
    for group in alike.values():
        if (
            len(group) == 2
            and detect_path_languages(group[0].path)
            == detect_path_languages(group[1].path)[::-1]
            != ()
        ):
            yield Group(
                tuple(group),
                partial(run_reader, "formats.giza:read_bidirectional_giza", *group, langs),
            )
        else:
            for file in group:
                yield Group((file,), partial(read_format, "giza", file, langs))


def _shared_parts(a: File, b: File) -> int:
    parts = zip(*(re.split(r"[._]", file.path.name) for file in (a, b)), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], parts)))
