"""Parsing that the Moses, PPDB and Meteor tables share."""

import math

from phrasewalk_loaders.readers.detection.languages import LanguageOption, split_language_suffix
from phrasewalk_loaders.readers.errors import UnusableFileError, build_no_language_error
from phrasewalk_loaders.readers.moses_text import detokenize
from phrasewalk_loaders.readers.records import PhrasePair, Record, RecordLocation, Skip
from phrasewalk_loaders.readers.streams import File

# The pseudo-count of a pair with probability 1, in a table without counts.
MAX_WEIGHT = 10.0
MALFORMED_ROW = "not a row of this table"


def parse_floats(text: str) -> list[float]:
    """Return the space-separated numbers in `text`, or an empty list if any is invalid."""
    try:
        return list(map(float, text.split()))
    except ValueError:
        return []


def build_phrase_pair(
    lang_pair: tuple[str, str], a: str, b: str, weight: float, location: RecordLocation
) -> Record:
    """Return the detokenized pair, or a skip if a phrase is empty or `weight` is not positive."""
    a, b = detokenize(a, lang_pair[0]), detokenize(b, lang_pair[1])
    if not (a and b and math.isfinite(weight)):
        return Skip(MALFORMED_ROW, location)
    if weight <= 0:
        return Skip("score of zero", location)
    return PhrasePair(*lang_pair, a, b, weight, location)


def resolve_paraphrase_languages(
    file: File, langs: LanguageOption, default_lang: str | None = None
) -> tuple[str, str]:
    """Return the language of a monolingual table, once for each side."""
    file_lang = (
        split_language_suffix(file.path)[1]
        or split_language_suffix(file.path.with_suffix(""))[1]
        or default_lang
    )
    codes = set(langs.codes)
    lang = codes.pop() if len(codes) == 1 and (langs.overrides_file or not file_lang) else file_lang
    if lang is None:
        hint = "A paraphrase table has one language: name it, as in --langs en."
        raise build_no_language_error(file.name, hint)
    if not langs.accepts_language(lang):
        raise langs.build_mismatch_error(file.name, [lang])
    return lang, lang


def build_hierarchical_error(file: File) -> UnusableFileError:
    hint = "Rules with gaps are not supported. Load a phrase-based table, or the parallel text."
    return UnusableFileError(file.name, "hierarchical rules, not phrase pairs", hint)
