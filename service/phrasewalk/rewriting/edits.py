"""A rewrite of one sentence, and the edits that produce it from its source."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from phrasewalk.patterns.detokenization import CopiedSpan
from phrasewalk.results import Edit
from phrasewalk.rewriting.request import Span

# Scores are compared and reported at this precision.
SCORE_DIGITS = 4
# Each protected span adds this weight to its copy, so that edits move the other text instead.
_PROTECTED_SPAN_WEIGHT = 100


class Substitution(NamedTuple):
    """`context` is the span of the replaced phrase and its neighbors, on which `score` depends."""

    edit: Edit
    score: float
    context: Span


class SentenceRewrite(NamedTuple):
    """`copies` are the source ranges that `text` contains unchanged, in output order. `rules` are
    the names of the applied patterns."""

    text: str
    score: float
    copies: tuple[CopiedSpan, ...]
    rules: tuple[str, ...] = ()
    substitutions: tuple[Substitution, ...] = ()

    @classmethod
    def from_source(cls, source: str) -> SentenceRewrite:
        """Return the rewrite that changes nothing."""
        return cls(source, 1.0, (CopiedSpan(0, len(source), 0),))

    def locate_span(self, start: int, end: int) -> int | None:
        """Return the offset of a source span in `text`, or None if it was changed or split."""
        for copy_start, copy_end, copy_offset in self.copies:
            if copy_start <= start and end <= copy_end:
                return copy_offset + start - copy_start
        return None

    def apply_substitution(self, substitution: Substitution) -> SentenceRewrite | None:
        """Return this rewrite with a phrase replaced, or None if its context is already changed."""
        edit = substitution.edit
        if (context_offset := self.locate_span(*substitution.context)) is None:
            return None
        edit_offset = context_offset + edit.start - substitution.context[0]
        replacement_end = edit_offset + len(edit.replacement)
        shift = len(edit.replacement) - (edit.end - edit.start)
        copies: list[CopiedSpan] = []
        for copy in self.copies:
            start, end, offset = copy
            if offset <= edit_offset < offset + end - start:
                copies += (
                    CopiedSpan(start, edit.start, offset),
                    CopiedSpan(edit.end, end, replacement_end),
                )
            else:
                copies.append(
                    CopiedSpan(start, end, offset + shift) if offset > edit_offset else copy
                )
        return SentenceRewrite(
            self.text[:edit_offset] + edit.replacement + self.text[replacement_end - shift :],
            self.score * substitution.score,
            tuple(copy for copy in copies if copy.start < copy.end),
            self.rules,
            (*self.substitutions, substitution),
        )

    def convert_script(self, convert: Callable[[str], str]) -> SentenceRewrite:
        """Convert the inserted text but not the copies. Skip a conversion that changes length."""
        text = convert(self.text)
        if text == self.text or len(text) != len(self.text):
            return self
        for start, end, offset in self.copies:
            output_end = offset + end - start
            text = text[:offset] + self.text[offset:output_end] + text[output_end:]
        return self._replace(text=text)

    def compute_edits(self, source: str, protected_spans: Sequence[Span] = ()) -> list[Edit]:
        """Return sorted, disjoint edits that turn `source` into `text`. A move becomes a deletion
        and an insertion."""
        edits = []
        source_position = output_position = 0
        anchors = _find_ordered_copies(self.copies, source, protected_spans)
        sentinel = CopiedSpan(len(source), len(source), len(self.text))
        for copy_start, copy_end, copy_offset in (*anchors, sentinel):
            old, new = source[source_position:copy_start], self.text[output_position:copy_offset]
            if old != new:
                start, old, new = _strip_common_whitespace(source_position, old, new)
                edits.append(self._build_edit(start, start + len(old), new))
            source_position, output_position = copy_end, copy_offset + copy_end - copy_start
        return edits

    def _build_edit(self, start: int, end: int, new: str) -> Edit:
        """Return the replacement of a range by `new`, with the rules that caused it."""
        rules, origin = self.rules, None
        for edit, _, _ in self.substitutions:
            if (edit.start, edit.end, edit.replacement) == (start, end, new):
                return edit
            if edit.replacement in new or start <= edit.start < end:
                rules, origin = rules + edit.rules, edit.origin
        return Edit(start, end, new, tuple(dict.fromkeys(rules)), origin)


def _strip_common_whitespace(start: int, old: str, new: str) -> tuple[int, str, str]:
    while old[:1].isspace() and old[0] == new[:1]:
        start, old, new = start + 1, old[1:], new[1:]
    while old[-1:].isspace() and old[-1] == new[-1:]:
        old, new = old[:-1], new[:-1]
    return start, old, new


def _find_ordered_copies(
    copies: Sequence[CopiedSpan], source: str, protected_spans: Sequence[Span]
) -> tuple[CopiedSpan, ...]:
    """Return the maximum-weight subsequence of `copies` that is in source order."""
    subsequences: list[tuple[int, tuple[CopiedSpan, ...]]] = [(0, ())]
    for copy in copies:
        if source[copy.start : copy.end].isspace():
            continue
        span_count = sum(copy.start <= start and end <= copy.end for start, end in protected_spans)
        copy_weight = copy.end - copy.start + _PROTECTED_SPAN_WEIGHT * span_count
        prefix_weight, prefix = max(
            (weight, subsequence)
            for weight, subsequence in subsequences
            if not subsequence or subsequence[-1].end <= copy.start
        )
        subsequences.append((prefix_weight + copy_weight, (*prefix, copy)))
    return max(subsequences)[1]
