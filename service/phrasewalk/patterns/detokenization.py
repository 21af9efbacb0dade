"""Converts rewritten tokens to text, with the input's spacing, case and script."""

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import PUNCTUATION, Grammar, Token

_CLOSING_PUNCTUATION = frozenset(",.!?;:)]}%…”’")
_OPENING_PUNCTUATION = frozenset("([{“‘¿¡")


class CopiedSpan(NamedTuple):
    """The input span from `start` to `end`, copied unchanged to `output_start` of the output."""

    start: int
    end: int
    output_start: int


class Detokenizer:
    """Detokenizes the rewrites of one sentence."""

    def __init__(self, sentence: str, tokens: Sequence[Token], grammar: Grammar) -> None:
        self._sentence = sentence
        self._grammar = grammar
        self._is_unspaced = get_language(grammar.lang).is_unspaced
        self._convert_script = grammar.get_script_converter(sentence)
        self._start, self._end = tokens[0].start, tokens[-1].end
        self._ends_with_abbreviation = _is_abbreviation(tokens[-1])
        self._next_token_by_start = {
            token.start: following for token, following in pairwise(tokens)
        }
        self._input_first = None if self._is_unspaced else _find_first_word(tokens)
        self._is_uppercase = not self._is_unspaced and sentence.isupper()

    def detokenize(self, tokens: Sequence[Token]) -> tuple[str, tuple[CopiedSpan, ...]]:
        """Return the text of `tokens`, and its maximal spans that are copied from the input."""
        sentence = self._sentence
        tokens = self._repair_final_period(tokens)
        output_first = _find_first_word(tokens) if self._input_first else None
        # A piece is a span of the input, as [start, end], or generated text.
        pieces: list[list[int] | str] = [[0, self._start]]
        previous = None
        for token in tokens:
            if previous:
                following = self._next_token_by_start.get(previous.start)
                if (
                    following is token
                    and token is not output_first
                    and token is not self._input_first
                ):
                    _append_span(pieces, previous.end, token.end)
                    previous = token
                    continue
                if following and following.start == token.start:
                    _append_span(pieces, previous.end, token.start)
                elif separator := self._choose_separator(previous, token):
                    pieces.append(separator)
            text = token.text if token.start >= 0 else self._convert_script(token.text)
            if output_first:
                text = self._adjust_case(text, token, token is output_first)
            if token.start >= 0 and text == sentence[token.start : token.end]:
                _append_span(pieces, token.start, token.end)
            else:
                pieces.append(text)
            previous = token
        _append_span(pieces, self._end, len(sentence))
        text, copies = "", []
        for piece in pieces:
            if isinstance(piece, str):
                text += piece
            elif piece[0] < piece[1]:
                copies.append(CopiedSpan(piece[0], piece[1], len(text)))
                text += sentence[piece[0] : piece[1]]
        return text, tuple(copies)

    def _repair_final_period(self, tokens: Sequence[Token]) -> Sequence[Token]:
        """The period of "p.m." also ends a sentence. Keep exactly one when such a word moves."""
        last = tokens[-1]
        if last.text == "." and len(tokens) > 1 and _is_abbreviation(tokens[-2]):
            return tokens[:-1]
        if self._ends_with_abbreviation and last.tag != PUNCTUATION and not _is_abbreviation(last):
            return (*tokens, Token(".", ".", PUNCTUATION, "."))
        return tokens

    def _choose_separator(self, left: Token, right: Token) -> str:
        """Return the whitespace between two tokens that were not adjacent in the input."""
        sentence = self._sentence
        after = sentence[left.end : left.end + 1] if left.start >= 0 else ""
        before = sentence[right.start - 1 : right.start] if right.start > 0 else ""
        if self._is_unspaced:
            # Keep the spaces that the input has around Latin words and numbers.
            is_ascii = left.text[-1].isascii(), right.text[0].isascii()
            if PUNCTUATION in (left.tag, right.tag):
                return " " if after == " " and left.tag == PUNCTUATION else ""
            was_spaced = any(
                token.start >= 0
                and " "
                in (sentence[token.start - 1 : token.start], sentence[token.end : token.end + 1])
                for token in compress((left, right), is_ascii)
            )
            return " " if was_spaced or all(is_ascii) else ""
        if right.text[0] in _CLOSING_PUNCTUATION and right.tag == PUNCTUATION:
            return before if before.isspace() else ""
        if left.text in _OPENING_PUNCTUATION or self._grammar.is_clitic(right):
            return ""
        if (left.text in "\"'" and after.strip()) or (right.text in "\"'" and before.strip()):
            return ""
        if before.isspace() and right.start > self._start:
            return sentence[len(sentence[: right.start].rstrip()) : right.start]
        return " "

    def _adjust_case(self, text: str, token: Token, is_first: bool) -> str:
        input_first = self._input_first
        if self._is_uppercase:
            return text if token.start >= 0 else text.upper()
        # A sentence that starts with code or a number counts as capitalized.
        if not input_first or input_first.text[0].islower():
            return text
        if is_first:
            # A mixed-case word, such as iPhone, keeps its case.
            return text[0].upper() + text[1:] if text.islower() else text
        if token.start == input_first.start and not self._grammar.is_always_capitalized(token):
            return text[0].lower() + text[1:]
        return text


def _is_abbreviation(token: Token) -> bool:
    return token.tag != PUNCTUATION and token.text.endswith(".")


def _find_first_word(tokens: Sequence[Token]) -> Token | None:
    return next((token for token in tokens if token.tag != PUNCTUATION), None)


def _append_span(pieces: list[list[int] | str], start: int, end: int) -> None:
    last = pieces[-1]
    if isinstance(last, list) and last[1] == start:
        last[1] = end
    else:
        pieces.append([start, end])
