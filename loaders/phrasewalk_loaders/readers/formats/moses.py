"""Moses phrase tables."""

import math
import re
from collections.abc import Iterator
from functools import partial

from phrasewalk_loaders.readers.detection.language_order import (
    build_swapped_sides_error,
    check_language_order,
)
from phrasewalk_loaders.readers.detection.languages import LanguageOption, detect_path_languages
from phrasewalk_loaders.readers.errors import UnusableFileError
from phrasewalk_loaders.readers.formats.phrase_tables import (
    MALFORMED_ROW,
    MAX_WEIGHT,
    build_hierarchical_error,
    build_phrase_pair,
    parse_floats,
)
from phrasewalk_loaders.readers.records import (
    Record,
    RecordLocation,
    Skip,
)
from phrasewalk_loaders.readers.streams import File

_FACTORS = re.compile(r"(?<=[^\s|])\|\S*")
_ends_in_nonterminal = re.compile(r"\[[^\s\]]{1,60}\]\s*$").search


def read_moses(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read `source ||| target ||| scores [||| links [||| counts]]`."""
    rows = [fields for line in file.read_sample_lines() if len(fields := line.split("|||")) > 2]
    if rows and all(_ends_in_nonterminal(row[0]) and _ends_in_nonterminal(row[1]) for row in rows):
        raise build_hierarchical_error(file)
    if rows and all(_are_reordering_scores(parse_floats(row[2])) for row in rows):
        raise UnusableFileError(file.name, "a reordering table", "Load the phrase table beside it.")
    lang_pair = langs.resolve_pair(file.name, detect_path_languages(file.path))

    def parse_line(line: str, location: RecordLocation) -> Record:
        fields = line.split("|||")
        if len(fields) < 3:
            return Skip(MALFORMED_ROW, location)
        counts = parse_floats(fields[4]) if len(fields) > 4 else []
        weight = _compute_weight(parse_floats(fields[2]), counts)
        a, b = (_FACTORS.sub("", phrase) if "|" in phrase else phrase for phrase in fields[:2])
        return build_phrase_pair(lang_pair, a, b, weight, location)

    build_error = partial(build_swapped_sides_error, file.name)
    return check_language_order(file.parse_lines(parse_line), build_error)


def _are_reordering_scores(scores: list[float]) -> bool:
    """Return whether `scores` are two distributions over three orientations."""
    return len(scores) == 6 and all(abs(sum(half) - 1) < 0.01 for half in (scores[:3], scores[3:]))


def _compute_weight(scores: list[float], counts: list[float]) -> float:
    """Return a row's joint count, or an estimate of it.

    `scores` are p(s|t), lex(s|t), p(t|s), lex(t|s). `counts` are c(t), c(s) and optionally c(s,t).
    """
    if len(counts) > 2:
        return counts[2]
    if not scores:
        return math.nan
    probabilities = [math.exp(min(score, 0)) for score in scores] if min(scores) < 0 else scores
    backward, forward = probabilities[0], probabilities[2 if len(scores) > 3 else 0]
    if len(counts) == 2:
        return round(forward * counts[1], 3)
    return MAX_WEIGHT * math.sqrt(min(backward * forward, 1))
