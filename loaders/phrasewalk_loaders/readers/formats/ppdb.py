"""PPDB paraphrase tables."""

import math
import re
from collections.abc import Iterator

from phrasewalk_loaders.readers.detection.languages import LanguageOption
from phrasewalk_loaders.readers.formats.phrase_tables import (
    MALFORMED_ROW,
    MAX_WEIGHT,
    build_hierarchical_error,
    build_phrase_pair,
    parse_floats,
    resolve_paraphrase_languages,
)
from phrasewalk_loaders.readers.records import (
    Record,
    RecordLocation,
    Skip,
)
from phrasewalk_loaders.readers.streams import File

_FEATURE = re.compile(r" (PPDB2\.0Score|p\(e\|f\)|p\(f\|e\))=(\S+)")
_has_gap = re.compile(r"\[\S{1,60},\d\]").search


def read_ppdb(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read `[label] ||| phrase ||| paraphrase ||| features [||| links [||| entailment]]`."""
    sample = file.read_sample_lines()
    # cdec and Joshua grammars have the same fields, but other features.
    if not any(map(_FEATURE.search, sample)):
        raise build_hierarchical_error(file)
    # Only the English packs have these features, and their file names contain no language.
    is_english = any("PPDB2.0Score=" in line or "AGigaSim=" in line for line in sample)
    lang_pair = resolve_paraphrase_languages(file, langs, "en" if is_english else None)

    def parse_line(line: str, location: RecordLocation) -> Record:
        fields = line.split("|||")
        if len(fields) < 4:
            return Skip(MALFORMED_ROW, location)
        if _has_gap(fields[1]) or _has_gap(fields[2]):
            return Skip("rule with gaps", location)
        if fields[-1].strip() == "Exclusion":
            return Skip("marked as opposites", location)
        weight = _compute_weight(fields[3])
        return build_phrase_pair(lang_pair, fields[1], fields[2], weight, location)

    return file.parse_lines(parse_line)


def _compute_weight(features_field: str) -> float:
    features = dict(_FEATURE.findall(features_field))
    # Version 2 predicts a human rating from 1 to 5. Version 1 has negative log probabilities.
    if rating := parse_floats(features.get("PPDB2.0Score", "")):
        return MAX_WEIGHT * min(max((rating[0] - 1) / 4, 0.05), 1) ** 2
    costs = parse_floats(" ".join(features.values()))
    return MAX_WEIGHT * math.exp(-abs(sum(costs)) / len(costs)) if costs else math.nan
