"""Detects files whose two sides are each in the language that is stated for the other."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice

import regex

from phrasewalk.errors import InputError
from phrasewalk.lang import get_language
from phrasewalk.lang.codes import get_script
from phrasewalk_loaders.readers.records import Record, Skip

_SAMPLE_RECORDS = 500
_MAX_TEXT_CHARACTERS = 300
# The rows that indicate a swap must be this share of all rows, and outnumber by this ratio those
# that indicate the stated order.
_MIN_SWAPPED_SHARE = 0.4
_MIN_SWAPPED_RATIO = 9
# A few function words of one language are also words of another, such as "do" and "to" in Polish.
_MIN_DISTINCT_FUNCTION_WORDS = 5
# The ISO 15924 codes that stand for a variant or a combination of Unicode scripts.
_UNICODE_SCRIPTS = {
    "Hans": {"Hani"},
    "Hant": {"Hani"},
    "Jpan": {"Hani", "Hira", "Kana"},
    "Kore": {"Hani", "Hang"},
}
_find_words = regex.compile(r"\p{L}{2,}").findall

# Returns the letters or words of a text that indicate one language of a pair.
type _MarkerFinder = Callable[[str], list[str]]
type _TextPairs = Sequence[tuple[str, str]]


def check_language_order(
    records: Iterator[Record], build_error: Callable[[str, str], InputError]
) -> Iterator[Record]:
    """Yield `records`. Raise `build_error(lang_a, lang_b)` if the first show swapped sides."""
    sample = list(islice(records, _SAMPLE_RECORDS))
    texts_by_langs: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for record in sample:
        if not isinstance(record, Skip) and record.lang_a != record.lang_b:
            texts_by_langs[record.lang_a, record.lang_b].append(
                (_truncate_text(record.a), _truncate_text(record.b))
            )
    for (lang_a, lang_b), texts in texts_by_langs.items():
        if _are_sides_swapped(texts, lang_a, lang_b):
            raise build_error(lang_a, lang_b)
    yield from sample
    yield from records


def build_swapped_sides_error(file_name: str, lang_a: str, lang_b: str) -> InputError:
    """Return the error for a file whose languages come from its name or from --langs."""
    return InputError(
        f"{file_name}: the first side is read as {lang_a} and the second as {lang_b}, but their"
        f" text is swapped. Load it alone with --langs {lang_b},{lang_a}, or correct its name."
    )


def _truncate_text(text: str | Sequence[str]) -> str:
    return (text if isinstance(text, str) else " ".join(text))[:_MAX_TEXT_CHARACTERS]


def _are_sides_swapped(texts: _TextPairs, lang_a: str, lang_b: str) -> bool:
    scripts_a, scripts_b = _get_unicode_scripts(lang_a), _get_unicode_scripts(lang_b)
    if scripts_a != scripts_b:
        finders = map(_make_letter_finder, (scripts_a - scripts_b, scripts_b - scripts_a))
        return bool(_find_swapped_markers(texts, *finders))
    words_a, words_b = (get_language(lang).word_classes.keys() for lang in (lang_a, lang_b))
    finders = map(_make_word_finder, (words_a - words_b, words_b - words_a))
    return len(_find_swapped_markers(texts, *finders)) >= _MIN_DISTINCT_FUNCTION_WORDS


def _find_swapped_markers(
    texts: _TextPairs, find_a: _MarkerFinder, find_b: _MarkerFinder
) -> set[str]:
    """Return the markers that are on the wrong side, or none unless the rows agree on a swap."""
    markers: set[str] = set()
    swapped_count = stated_count = 0
    for a, b in texts:
        swapped, stated = find_a(b) + find_b(a), find_a(a) + find_b(b)
        stated_count += len(stated) > len(swapped)
        if len(swapped) > len(stated):
            swapped_count += 1
            markers.update(swapped)
    min_count = max(_MIN_SWAPPED_SHARE * len(texts), _MIN_SWAPPED_RATIO * stated_count)
    return markers if swapped_count >= min_count else set()


@cache
def _get_unicode_scripts(lang: str) -> frozenset[str]:
    """Return the scripts of `lang` without Latin, which text in any language may contain."""
    script = get_script(lang) or "Latn"
    return frozenset(_UNICODE_SCRIPTS.get(script, {script}) - {"Latn"})


def _make_letter_finder(scripts: frozenset[str]) -> _MarkerFinder:
    try:
        pattern = regex.compile("|".join(rf"\p{{Script={name}}}" for name in scripts) or "(?!)")
    except regex.error:
        # Unicode does not encode every script of ISO 15924.
        return lambda _: []
    find_letters: _MarkerFinder = pattern.findall
    return find_letters


def _make_word_finder(function_words: set[str]) -> _MarkerFinder:
    return lambda text: [word for word in _find_words(text.casefold()) if word in function_words]
