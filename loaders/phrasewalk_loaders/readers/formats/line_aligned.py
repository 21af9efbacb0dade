"""Line-aligned files, with one language in each."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from phrasewalk.errors import InputError
from phrasewalk.io.text_files import BadLine
from phrasewalk_loaders.readers.detection.language_order import check_language_order
from phrasewalk_loaders.readers.detection.languages import (
    LanguageOption,
    detect_path_languages,
    split_language_suffix,
)
from phrasewalk_loaders.readers.errors import OTHER_LANGUAGES, build_no_language_error
from phrasewalk_loaders.readers.moses_text import detokenize_if_escaped
from phrasewalk_loaders.readers.records import Record, RecordLocation, SentencePair, Skip
from phrasewalk_loaders.readers.streams import File, Line
from phrasewalk_loaders.readers.units import pair_unit_texts

_TARGET_SUFFIXES = (".tgt", ".trg", ".target")


def read_line_aligned(files: Sequence[File], langs: LanguageOption) -> Iterator[Record]:
    """Read files in which lines with the same number are translations of each other."""
    selected_files, file_langs = zip(*assign_file_languages(files, langs), strict=True)
    yield from (file.build_skip(OTHER_LANGUAGES, 0) for file in files if file not in selected_files)

    def build_error(lang_a: str, lang_b: str) -> InputError:
        name_a, name_b = (selected_files[file_langs.index(lang)].name for lang in (lang_a, lang_b))
        return InputError(
            f"{name_a} is read as {lang_a} and {name_b} as {lang_b}, but their text is swapped."
            " Correct their names, or the order of --langs if the names have no language suffix."
        )

    yield from check_language_order(_pair_lines(selected_files, file_langs), build_error)


def _pair_lines(files: Sequence[File], file_langs: Sequence[str]) -> Iterator[Record]:
    for row in zip_lines(files):
        if isinstance(row, Skip):
            yield row
            continue
        location, lines = row
        texts = list(map(detokenize_if_escaped, lines, file_langs, strict=False))
        if len(texts) == 2 and all(texts):
            yield SentencePair(file_langs[0], file_langs[1], texts[0], texts[1], location)
        elif any(texts):
            unit = list(zip(file_langs, texts, strict=True))
            yield from pair_unit_texts(unit, LanguageOption(), location)
        else:
            yield Skip("empty line", location)


def assign_file_languages(files: Sequence[File], langs: LanguageOption) -> list[tuple[File, str]]:
    """Return each file with its language: from its suffix, or else in the order of --langs."""
    suffix_langs = [split_language_suffix(file.path)[1] for file in files]
    if all(suffix_langs):
        assigned = [(file, lang) for file, lang in zip(files, suffix_langs, strict=True) if lang]
        selected = [(file, lang) for file, lang in assigned if langs.accepts_language(lang)]
        if len(selected) > 1:
            return selected
        if not langs.overrides_file:
            raise langs.build_mismatch_error(files[0].name, [lang for _, lang in assigned])
    files = sorted(files, key=lambda file: file.path.suffix in _TARGET_SUFFIXES)
    file_langs = langs.resolve_languages(files[0].name, detect_path_languages(files[0].path))
    if len(file_langs) != len(files):
        hint = "End the names in their languages, as in corpus.en, or give them: --langs en,de."
        raise build_no_language_error(files[0].name, hint)
    return list(zip(files, file_langs, strict=True))


def zip_lines(files: Sequence[File]) -> Iterator[tuple[RecordLocation, list[str]] | Skip]:
    """Yield the corresponding lines of `files`. Raise `InputError` if their lengths differ."""
    rows = zip_longest(*(file.read_lines() for file in files))
    for line_number, row in enumerate(rows, 1):
        lines = [item[1] for item in row if item and isinstance(item[1], str)]
        if len(lines) == len(files):
            yield RecordLocation(files[0].name, line_number), lines
        elif None in row:
            _check_trailing_lines(files, line_number - 1, chain([row], rows))
        else:
            yield next(
                file.build_skip(line.value, line_number)
                for file, (_, line) in zip(files, row, strict=True)
                if isinstance(line, BadLine)
            )


def _check_trailing_lines(
    files: Sequence[File], min_line_count: int, trailing_rows: Iterator[Sequence[Line | None]]
) -> None:
    """Raise `InputError` unless the lines after `min_line_count` are blank, as editors add them."""
    line_counts = [min_line_count] * len(files)
    for row in trailing_rows:
        for file_index, item in enumerate(row):
            if item and (isinstance(item[1], BadLine) or item[1].strip()):
                line_counts[file_index] = item[0]
    if max(line_counts) > min_line_count:
        summary = " and ".join(
            f"{file.name} has {count:,}" for file, count in zip(files, line_counts, strict=True)
        )
        raise InputError(
            f"The numbers of lines differ: {summary}. "
            "Parallel files must match line for line, so align them again."
        )
