"""Joins the rewrites of single sentences into rewrites of the whole text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from phrasewalk.results import Edit, Rewrite
from phrasewalk.rewriting.edits import SCORE_DIGITS, SentenceRewrite
from phrasewalk.rewriting.request import RewriteRequest, Span
from phrasewalk.rewriting.segmentation import TaggedSentence


def join_sentences(
    request: RewriteRequest,
    sentences: Sequence[TaggedSentence],
    alternatives: Sequence[Sequence[SentenceRewrite]],
) -> list[Rewrite]:
    """Return the text's rewrites, best first. `alternatives` has each sentence's ranked rewrites.

    The nth rewrite joins the nth alternative of every sentence, and has their minimum score. A
    sentence with fewer alternatives is unchanged.
    """
    rewrites: dict[str, Rewrite] = {}
    for rank in range(max(map(len, alternatives))):
        parts = [
            ranked[rank] if rank < len(ranked) else SentenceRewrite.from_source(sentence.text)
            for sentence, ranked in zip(sentences, alternatives, strict=True)
        ]
        text = "".join(part.text for part in parts)
        score = round(min(part.score for part in parts), SCORE_DIGITS)
        spans = tuple(_map_span(span, sentences, parts) for span in request.spans)
        if text != request.text:
            edits = tuple(_iterate_edits(sentences, parts))
            rewrites.setdefault(text, Rewrite(text, score, edits, spans))
    return sorted(rewrites.values(), key=lambda rewrite: (-rewrite.score, rewrite.text))


def _iterate_edits(
    sentences: Sequence[TaggedSentence], parts: Sequence[SentenceRewrite]
) -> Iterator[Edit]:
    """Yield every sentence's edits, with offsets into the whole text."""
    for sentence, part in zip(sentences, parts, strict=True):
        for edit in part.compute_edits(sentence.text, sentence.protected_spans):
            yield replace(edit, start=edit.start + sentence.offset, end=edit.end + sentence.offset)


def _map_span(
    span: Span, sentences: Sequence[TaggedSentence], parts: Sequence[SentenceRewrite]
) -> Span:
    """Return the offsets that a protected span of the input has in the joined text."""
    start, end = span
    part_offset = 0
    for sentence, part in zip(sentences, parts, strict=True):
        new_start = part.locate_span(start - sentence.offset, end - sentence.offset)
        if new_start is not None:
            return part_offset + new_start, part_offset + new_start + end - start
        part_offset += len(part.text)
    raise AssertionError(f"A rewrite changed the protected span {span}.")
