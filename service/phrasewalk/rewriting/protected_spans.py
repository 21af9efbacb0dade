"""Finds the parts of a text that a rewrite may move but never change."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import regex

from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import Token
from phrasewalk.lang.tokenizer import CODE_PATTERN
from phrasewalk.rewriting.request import RewriteRequest, Span
from phrasewalk.rewriting.sentence_boundaries import LINE_BREAK
from phrasewalk.rewriting.word_lists import load_word_lists

_LATIN = r"[A-Za-z0-9_]"
_LITERAL = regex.compile(
    rf"""
    (?s:```.*?(?:```|\Z) | <(code|pre|script|style)\b.*?</\1> | <!--.*?-->)
  | {CODE_PATTERN}
  | \[[^\[\]\n]{{1,60}}\](?:\([^()\s]*\))?                        # [MASK], and Markdown links
  | (?<!{_LATIN}) (?:
      (?:[@\#:/~$€£¥]|--?)+ {_LATIN}+ (?:[-./]{_LATIN}+)*         # @name, #tag, /path, --flag
    | {_LATIN}++ (?:[./\\:=]+{_LATIN}++)+ (?:\([^()]{{0,80}}\))?  # notes.txt, 7:30
    | {_LATIN}++ \([^()]{{0,80}}\)                                # call(it)
    | (?=[A-Za-z-]{{0,40}}?(?:[0-9_]|[a-z][A-Z])) {_LATIN}+ (?:-{_LATIN}+)*   # B12, iPhone
    )
  | \p{{Nd}}+ | (?:\p{{Extended_Pictographic}}[\p{{Emoji_Modifier}}\u200d\ufe0f]*)+
    """,
    regex.VERBOSE,
)

_ENCLOSED_TEXT = regex.compile(
    r"""
    "[^"]+" | “[^“”]+” | „[^„“]+“ | «[^«»]+» | 「[^「」]+」 | 『[^『』]+』 | 《[^《》]+》
  | (?<!\w) ['‘] \w (?:[^'’]|['’](?=\w))* ['’] (?!\w)
  | \([^()]+\) | （[^（）]+） | (\*\*?)\w[^*]*\1 | <(\w+)\b[^<>]*>.*?</\2>
    """,
    regex.VERBOSE,
)
_LINE_BREAK = regex.compile(LINE_BREAK)
_LETTER = regex.compile(r"\p{L}")
_MARKUP_TAG = regex.compile(r"<[^<>]*>")


def find_protected_spans(request: RewriteRequest) -> list[Span]:
    """Return the request's spans and strings, and all code, numbers, addresses and placeholders."""
    spans = [*request.spans, *(match.span() for match in _LITERAL.finditer(request.text))]
    for phrase in filter(None, map(str.strip, request.protect)):
        spans += _find_occurrences(phrase, request.text, request.lang)
    return spans


def _find_occurrences(phrase: str, text: str, lang: str) -> Iterator[Span]:
    """Yield the spans of `phrase` in `text`, ignoring case, spacing, apostrophes and script."""
    language = get_language(lang)
    # Offsets into the normalized text are valid only if its length is unchanged.
    if len(normalized := language.normalize_script(text)) == len(text):
        text, phrase = normalized, language.normalize_script(phrase)
    pattern = r"\s+".join(map(regex.escape, phrase.replace("’", "'").split()))
    for match in regex.finditer(pattern, text.replace("’", "'"), regex.I, overlapped=True):
        yield match.span()


def find_enclosed_spans(sentence: str) -> Iterator[Span]:
    """Yield the spans in quotes, brackets or markup, unless these enclose the whole sentence."""
    for match in _ENCLOSED_TEXT.finditer(sentence):
        outside = sentence[: match.start()] + sentence[match.end() :]
        if _LETTER.search(_MARKUP_TAG.sub("", outside)):
            yield match.span()
        else:
            offset = match.start() + 1
            for start, end in find_enclosed_spans(sentence[offset : match.end() - 1]):
                yield offset + start, offset + end


def find_line_wrap_spans(sentence: str, tokens: Sequence[Token]) -> Iterator[Span]:
    """Yield each line break with its two adjacent words, so that it stays between them."""
    if not _LINE_BREAK.search(sentence):
        return
    yield from ((token.start, token.end) for token in tokens if _LINE_BREAK.search(token.text))
    for left, right in pairwise(tokens):
        if _LINE_BREAK.search(sentence, left.end, right.start):
            yield left.start, right.end


def find_name_spans(tokens: Sequence[Token], lang: str) -> Iterator[Span]:
    """Yield one span for each run of proper nouns."""
    proper_noun_tags = load_word_lists(lang).proper_noun_tags
    for is_name, group in groupby(tokens, lambda token: token.tag in proper_noun_tags):
        if is_name:
            name = list(group)
            yield name[0].start, name[-1].end
