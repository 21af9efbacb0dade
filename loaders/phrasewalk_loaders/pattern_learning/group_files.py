"""Reads a file of paraphrase groups: one group a line, with TABs between its sentences."""

from collections.abc import Iterator

import regex

from phrasewalk.errors import InputError
from phrasewalk.io.text_files import get_display_name, read_lines
from phrasewalk.lang import TAGGED_LANGUAGES, get_language
from phrasewalk.patterns.pattern import Pattern
from phrasewalk_loaders.pattern_learning.learn import MAX_SENTENCE_LENGTH, Learner
from phrasewalk_loaders.pattern_learning.markup import has_han, has_markup

MAX_GROUP_SIZE = 100

# Pre-segmented text has spaces between Han words, which a tagger would treat as clause boundaries.
_replace_word_spaces = regex.compile(r"(?<=\p{Han}|[\[{<]) +| +(?=\p{Han}|[\]}>\[{<，。？！])").sub
_match_quoted_cell = regex.compile(r'"((?:[^"]|"")*)"').fullmatch


def _parse_cell(cell: str) -> str:
    cell = cell.strip()
    if quoted := _match_quoted_cell(cell):
        cell = quoted[1].replace('""', '"').strip()
    return str(_replace_word_spaces("", cell)) if has_han(cell) else cell


def _read_groups(path: str) -> Iterator[tuple[str, list[str]]]:
    for line_number, line in enumerate(read_lines(path), 1):
        location = f"{get_display_name(path)}, line {line_number}"
        group = list(dict.fromkeys(filter(None, map(_parse_cell, line.split("\t")))))
        if len(group) > MAX_GROUP_SIZE:
            raise InputError(
                f"{location}: a group has at most {MAX_GROUP_SIZE} sentences. Split it."
            )
        if len(group) > 1 and not line.startswith("#"):
            yield location, group


def _detect_language(group: list[str]) -> str:
    uses_han = any(map(has_han, group))
    return next(code for code in TAGGED_LANGUAGES if get_language(code).uses_han == uses_han)


def learn_from_file(path: str, lang: str | None) -> tuple[int, list[Pattern]]:
    """Return the number of groups in `path`, and the patterns learned from them. If `lang` is
    None, each line's script determines its language."""
    if lang and lang not in TAGGED_LANGUAGES:
        supported = " or ".join(TAGGED_LANGUAGES)
        raise InputError(
            f"Learning needs a tagger, which {lang!r} lacks. Use {supported}, or write patterns."
        )
    learners = {
        code: Learner(code, is_curated=True) for code in ([lang] if lang else TAGGED_LANGUAGES)
    }
    group_count = 0
    for location, group in _read_groups(path):
        group_count += 1
        learner = learners[lang or _detect_language(group)]
        try:
            if not any(map(has_markup, group)):
                learner.add_group(group)
            elif max(map(len, group)) <= MAX_SENTENCE_LENGTH:
                learner.add_marked_group(group)
            else:
                raise InputError(
                    f"a marked-up sentence has over {MAX_SENTENCE_LENGTH} characters. Shorten it."
                )
        except InputError as error:
            raise InputError(f"{location}: {error}") from None
    if not group_count:
        raise InputError(
            f"{get_display_name(path)}: no line has two sentences. Put a TAB between paraphrases."
        )
    patterns = [pattern for learner in learners.values() for pattern, _ in learner.build_patterns()]
    return group_count, patterns
