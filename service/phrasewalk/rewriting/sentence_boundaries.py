"""Finds where the sentences of a text start, by ICU's rules with corrections."""

from collections.abc import Iterator
from itertools import accumulate

import regex
from icu4py.breakers import SentenceBreaker

from phrasewalk.lang import get_language
from phrasewalk.rewriting.word_lists import load_word_lists

LINE_BREAK = r"(?:\r\n|[\n\r\v\f\x85\u2028])"

_LINE_BREAK = regex.compile(LINE_BREAK)
_LAYOUT_BOUNDARY = regex.compile(
    rf"""(?: [\t\u2029] | </(?:p|li|div|td|h\d)> | <br\s*/?>
      | (?>{LINE_BREAK}) (?= [ ]* (?: {LINE_BREAK} | [-*+•#>]+[ ] | \d{{1,2}}[.)、] (?!\d) ) )
    ) \s*""",
    regex.VERBOSE,
)
# ICU continues a sentence at each of these, but a line or a lowercase message may end there.
_POSSIBLE_BOUNDARY = regex.compile(
    rf"(?:\p{{Ll}}{{2}}\.|…)\s+(?=\p{{L}})|[\p{{L}}\p{{N}}] *{LINE_BREAK} *(?=\p{{Lu}}\p{{Ll}})"
)
_ENDS_WITH_INITIAL = regex.compile(r"(?r)(?:\b\p{Lu}|\.\p{L})\.\s*$")
_LAST_WORD = regex.compile(r"(?r)(\p{L}+)(\.?)\s*$")
# The number of characters on each side of a boundary that decide it.
_CONTEXT_LENGTH = 40


def find_sentence_boundaries(text: str, lang: str) -> Iterator[int]:
    """Yield the offsets at which a sentence ends, in no order and possibly more than once."""
    yield from (match.end() for match in _LAYOUT_BOUNDARY.finditer(text))
    # ICU ends a sentence at every line break. Its offsets count UTF-16 units, so use lengths.
    unwrapped = _LINE_BREAK.sub(lambda match: " " * len(match[0]), text)
    icu_boundaries = set(accumulate(map(len, SentenceBreaker(unwrapped, lang))))
    for offset in icu_boundaries | {match.end() for match in _POSSIBLE_BOUNDARY.finditer(text)}:
        before = text[max(0, offset - _CONTEXT_LENGTH) : offset]
        if _is_incomplete(before, lang):
            continue
        is_certain = offset in icu_boundaries and not _ENDS_WITH_INITIAL.search(before)
        if is_certain or _starts_clause(text[offset : offset + _CONTEXT_LENGTH], lang):
            yield offset


def _is_incomplete(text: str, lang: str) -> bool:
    """Return whether `text` ends in an abbreviation, or in a function word without a period."""
    if not (match := _LAST_WORD.search(text)):
        return False
    word, period = match.groups()
    if period:
        return word in load_word_lists(lang).abbreviations
    return word.lower() in get_language(lang).word_classes


def _starts_clause(text: str, lang: str) -> bool:
    """Return whether the first word of `text` is likelier to start a clause than to be a name."""
    language, word_lists = get_language(lang), load_word_lists(lang)
    if not (tokens := language.grammar.tag(text)) or _ENDS_WITH_INITIAL.search(text[:2]):
        return False
    return (
        tokens[0].tag in word_lists.clause_start_tags
        or tokens[0].word in word_lists.politeness_markers
        or tokens[0].word in language.word_classes
    )
