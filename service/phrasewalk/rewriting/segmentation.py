"""Splits a text into sentences, each with its tagged tokens and its protected spans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import Token
from phrasewalk.rewriting.protected_spans import (
    find_enclosed_spans,
    find_line_wrap_spans,
    find_name_spans,
)
from phrasewalk.rewriting.request import RewriteRequest, Span
from phrasewalk.rewriting.sentence_boundaries import LINE_BREAK, find_sentence_boundaries

# Bullets, quotes, markup and emoji around a sentence get no tokens, so no pattern moves them.
_LEADING_MARGIN = regex.compile(r"(?:<[^<>]*>|\d{1,2}[.)]\s|[^\p{L}\p{N}{\[%$`@#])*")
_TRAILING_MARGIN = regex.compile(r"(?r)(?:<[^<>]*>|[^\p{L}\p{N}\p{Mc}.!?。！？…}\]%`])*")
_UNSPACED_LINE_WRAP = regex.compile(rf"(?<=[^\s\p{{ASCII}}]) *{LINE_BREAK} *(?=\P{{ASCII}})")


@dataclass(frozen=True)
class TaggedSentence:
    """`offset` is the sentence's start in the whole text. Tokens and spans are relative to it."""

    text: str
    lang: str
    offset: int
    tokens: tuple[Token, ...]
    protected_spans: tuple[Span, ...]

    def is_editable(self, start: int, end: int) -> bool:
        """Return whether the range from `start` to `end` overlaps no protected span."""
        return not any(
            start < span_end and span_start < end for span_start, span_end in self.protected_spans
        )


def split_sentences(
    request: RewriteRequest, protected_spans: Sequence[Span]
) -> list[TaggedSentence]:
    """Return sentences whose concatenation is the text. None ends inside a protected span."""
    boundaries = {0, len(request.text)}
    for boundary in find_sentence_boundaries(request.text, request.lang):
        if not any(start < boundary < end for start, end in protected_spans):
            boundaries.add(boundary)
    return [
        _build_sentence(request, start, end, protected_spans)
        for start, end in pairwise(sorted(boundaries))
    ]


def _build_sentence(
    request: RewriteRequest, start: int, end: int, text_spans: Sequence[Span]
) -> TaggedSentence:
    text = request.text[start:end]
    spans = [
        (span_start - start, span_end - start)
        for span_start, span_end in text_spans
        if start <= span_start < end
    ]
    spans += find_enclosed_spans(text)
    tokens = tuple(_tag_tokens(text, request.lang, spans))
    spans += find_line_wrap_spans(text, tokens)
    spans += find_name_spans(tokens, request.lang)
    return TaggedSentence(text, request.lang, start, tokens, tuple(spans))


def _tag_tokens(text: str, lang: str, protected_spans: Sequence[Span]) -> Iterator[Token]:
    """Tag the text between the margins, extended so that it splits no protected span."""
    start, end = _LEADING_MARGIN.match(text).end(), _TRAILING_MARGIN.match(text).start()
    for span_start, span_end in protected_spans:
        if span_start < end and start < span_end:
            start, end = min(start, span_start), max(end, span_end)
    if start >= end:
        return
    offsets: Sequence[int] = range(start, end)
    language = get_language(lang)
    if language.is_unspaced:
        # A line may wrap inside a word, and a tagger would read the wrap as the end of a clause.
        wraps = {i for wrap in _UNSPACED_LINE_WRAP.finditer(text) for i in range(*wrap.span())}
        offsets = [i for i in offsets if i not in wraps]
    for token in language.grammar.tag("".join([text[i] for i in offsets])):
        start, end = offsets[token.start], offsets[token.end - 1] + 1
        yield token._replace(text=text[start:end], start=start, end=end)
