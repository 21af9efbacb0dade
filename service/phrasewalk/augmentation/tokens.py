"""Converts tokens to a text for the rewriter, and a rewrite back to tokens of the same style."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple, Self

from phrasewalk.augmentation.rows import Span
from phrasewalk.errors import InputError
from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import join_words, tokenize
from phrasewalk.results import Rewrite

_CLOSING_PUNCTUATION = frozenset(".,;:!?%)]}”…")
_OPENING_PUNCTUATION = frozenset("([{“¿¡")


class OutputToken(NamedTuple):
    """`source_index` is the index of the same token in the input, or None for a new token."""

    text: str
    source_index: int | None


@dataclass(frozen=True)
class TokenizedText:
    lang: str
    text: str
    token_spans: tuple[Span, ...]
    # The token indexes of each run of tagged tokens. A run moves as one span, so the tags
    # inside it stay valid in every tagging scheme.
    tagged_runs: tuple[range, ...]

    @classmethod
    def from_tokens(
        cls, tokens: Sequence[str], is_tagged: Sequence[bool], lang: str, text: str | None = None
    ) -> Self:
        """Locate `tokens` in `text`, which by default is the tokens joined as people write them."""
        text = _detokenize(tokens, lang) if text is None else text
        token_spans = []
        end = 0
        for token in tokens:
            start = text.find(token, end)
            if not token or start < 0 or any(map(str.isalnum, text[end:start])):
                raise InputError(
                    f"the token {token!r:.60} is empty, or is not the next one in the text."
                    " Correct the tokens, or omit them with --drop-field."
                )
            end = start + len(token)
            token_spans.append((start, end))
        groups = (list(g) for key, g in groupby(range(len(tokens)), is_tagged.__getitem__) if key)
        runs = tuple(range(indexes[0], indexes[-1] + 1) for indexes in groups)
        return cls(lang, text, tuple(token_spans), runs)

    @property
    def tokens(self) -> list[str]:
        return [self.text[start:end] for start, end in self.token_spans]

    @property
    def protected_spans(self) -> tuple[Span, ...]:
        spans = self.token_spans
        return tuple((spans[run[0]][0], spans[run[-1]][1]) for run in self.tagged_runs)

    def tokenize_rewrite(self, rewrite: Rewrite) -> list[OutputToken] | None:
        """Return the tokens of `rewrite`, whose spans must start with `protected_spans`.

        Return None if they equal the input's tokens.
        """
        tokens = self.tokens
        output: list[OutputToken] = []
        offset = 0
        for start, index in sorted(self._locate_preserved_tokens(rewrite)):
            output += self._tokenize_new_text(rewrite.text[offset:start])
            output.append(OutputToken(tokens[index], index))
            offset = start + len(tokens[index])
        output += self._tokenize_new_text(rewrite.text[offset:])
        return None if [token.text for token in output] == tokens else output

    def _locate_preserved_tokens(self, rewrite: Rewrite) -> Iterator[tuple[int, int]]:
        """Yield the offset in `rewrite` and the index of each tagged or unedited token."""
        run_spans = rewrite.spans[: len(self.tagged_runs)]
        for run, (run_start, _) in zip(self.tagged_runs, run_spans, strict=True):
            shift = run_start - self.token_spans[run[0]][0]
            yield from ((self.token_spans[index][0] + shift, index) for index in run)
        tagged_indexes = {index for run in self.tagged_runs for index in run}
        for index, (start, end) in enumerate(self.token_spans):
            if index in tagged_indexes:
                continue
            shift = sum(
                len(edit.replacement) - (edit.end - edit.start)
                for edit in rewrite.edits
                if edit.end <= start
            )
            new_span = start + shift, end + shift
            if (
                not any(edit.start < end and start < edit.end for edit in rewrite.edits)
                and rewrite.text[slice(*new_span)] == self.text[start:end]
                and not any(a < new_span[1] and new_span[0] < b for a, b in run_spans)
                and not self._is_extended(rewrite.text, new_span, (start, end))
            ):
                yield new_span[0], index

    def _is_extended(self, new_text: str, new_span: Span, span: Span) -> bool:
        """Return whether an edit attached letters to a token, as "dog" becomes "dogs"."""
        if get_language(self.lang).is_unspaced:
            return False
        for new_offset, offset in zip(new_span, span, strict=True):
            pair = new_text[max(new_offset - 1, 0) : new_offset + 1]
            is_inside_word = len(pair) == 2 and pair.replace("'", "a").isalnum()
            if is_inside_word and pair != self.text[max(offset - 1, 0) : offset + 1]:
                return True
        return False

    def _tokenize_new_text(self, text: str) -> list[OutputToken]:
        if not text.strip():
            return []
        tokens, language = self.tokens, get_language(self.lang)
        words = tokenize(text, self.lang)
        if language.is_unspaced and all(len(token) == 1 or token.isascii() for token in tokens):
            splits_ascii = all(len(token) == 1 for token in tokens)
            words = [
                part
                for word in words
                for part in ([word] if word.isascii() and not splits_ascii else word)
            ]
        elif any(_is_clitic(token, self.lang) for token in tokens):
            words = [part for word in words for part in _split_clitic(word, self.lang)]
        elif tokens == self.text.split() and _has_attached_punctuation(tokens, self.lang):
            words = [text]
        # A placeholder such as "{first name}" is one word, but a token has no spaces.
        return [OutputToken(part, None) for word in words for part in word.split()]


def project_values(values: Sequence[Any], tokens: Sequence[OutputToken], default: Any) -> list[Any]:
    """Return each preserved token's item of `values`, and `default` for each new token."""
    return [default if index is None else values[index] for _, index in tokens]


def _detokenize(tokens: Sequence[str], lang: str) -> str:
    if get_language(lang).is_unspaced and all(len(token) == 1 for token in tokens):
        return "".join(tokens)
    parts = list(tokens[:1])
    for previous, token in pairwise(tokens):
        is_attached = (
            set(token) <= _CLOSING_PUNCTUATION
            or previous in _OPENING_PUNCTUATION
            or _is_clitic(token, lang)
            or join_words([previous, token], lang) == previous + token
        )
        parts.append(token if is_attached else f" {token}")
    return "".join(parts)


def _is_clitic(token: str, lang: str) -> bool:
    return get_language(lang).attach_clitics(f"do {token}") == f"do{token}"


def _split_clitic(word: str, lang: str) -> list[str]:
    index = next((i for i in range(1, len(word)) if _is_clitic(word[i:], lang)), None)
    return [word] if index is None else [word[:index], word[index:]]


def _has_attached_punctuation(tokens: Sequence[str], lang: str) -> bool:
    return any(t[-1] in _CLOSING_PUNCTUATION and len(tokenize(t, lang)) > 1 for t in tokens)
