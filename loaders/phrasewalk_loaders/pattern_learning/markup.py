"""Parses markup: [ … ]1 marks a span, { } a literal word, and < > a variable."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from phrasewalk.errors import InputError
from phrasewalk.lang.grammar import Grammar, Token

_CONTENT = r"[^\[\]{}<>]*"
_MARKUP = re.compile(
    rf"\[(?P<span>{_CONTENT})\](?P<number>[0-9])"
    rf"|\{{(?P<literal>{_CONTENT})\}}|<(?P<variable>{_CONTENT})>"
)
_find_bracket = re.compile(r"[\[\]{}<>]").search
_replace_code = re.compile(r"\{+[!-z]*\}+|<[!-z]*>|\[[!-Z_-z]*\](?![0-9])").sub
has_han = regex.compile(r"\p{Han}").search


class Mark(Enum):
    NONE = auto()
    SPAN = auto()
    LITERAL = auto()
    VARIABLE = auto()


class Unit(NamedTuple):
    """A word, or the words of a span. `label` is a span's number, or a literal's alternatives."""

    tokens: Sequence[Token]
    mark: Mark = Mark.NONE
    label: tuple[str, ...] = ()


class _Piece(NamedTuple):
    text: str
    mark: Mark = Mark.NONE
    label: tuple[str, ...] = ()


def has_markup(sentence: str) -> bool:
    """Return whether `sentence` has markup, as opposed to brackets, HTML or placeholders."""
    if "</" in sentence or "/>" in sentence:
        return False
    return (
        _MARKUP.search(_replace_code("", sentence) if has_han(sentence) else sentence) is not None
    )


def _parse_mark(match: re.Match[str]) -> _Piece:
    if match["number"]:
        piece = _Piece(match["span"].strip(), Mark.SPAN, (match["number"],))
    elif match["literal"] is not None:
        options = tuple(option.strip() for option in re.split("[|/,，、]", match["literal"]))
        piece = _Piece(options[0] if all(options) else "", Mark.LITERAL, options)
    else:
        piece = _Piece(match["variable"].strip(), Mark.VARIABLE)
    if not piece.text:
        raise InputError(f"{match[0]!r} marks nothing. Put a word inside it.")
    return piece


def _split_pieces(sentence: str) -> list[_Piece]:
    pieces, offset = [], 0
    for match in _MARKUP.finditer(sentence):
        pieces += [_Piece(sentence[offset : match.start()]), _parse_mark(match)]
        offset = match.end()
    pieces.append(_Piece(sentence[offset:]))
    for piece in pieces:
        if bracket := _find_bracket(piece.text):
            raise InputError(
                f"{bracket[0]!r} is unmatched or nested. Write [ … ]1, {{ … }} or < … >,"
                " without nesting."
            )
    return pieces


def read_markup(sentence: str, grammar: Grammar) -> list[Unit]:
    """Tag a marked-up sentence, and split it into units."""
    pieces = _split_pieces(sentence)
    tokens = grammar.tag("".join(piece.text for piece in pieces))
    boundaries = [0, *accumulate(len(piece.text) for piece in pieces)]
    # If a token crosses a markup boundary, tag each piece separately.
    splits_token = any(
        token.start < boundary < token.end for token in tokens for boundary in boundaries
    )
    units = []
    for piece, (start, end) in zip(pieces, pairwise(boundaries), strict=True):
        words = (
            grammar.tag(piece.text)
            if splits_token
            else [t for t in tokens if start <= t.start < end]
        )
        if piece.mark in (Mark.SPAN, Mark.LITERAL):
            units.append(Unit(words, piece.mark, piece.label))
        else:
            units += [Unit([word], piece.mark) for word in words]
    return [unit for unit in units if unit.tokens]
