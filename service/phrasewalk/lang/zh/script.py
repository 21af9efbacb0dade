"""Conversion between simplified and traditional characters."""

from collections.abc import Callable
from functools import cache


@cache
def _load_converter(configuration: str) -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC(configuration).convert
    return convert


def to_simplified(text: str) -> str:
    # Taiwan's 著 is also a simplified character, so it is converted only in traditional text.
    return text if _load_converter("t2s")(text) == text else _load_converter("tw2s")(text)


def to_traditional(text: str) -> str:
    """OpenCC matches from the left, so it reads 新发型 as 新发 and 型. The head of a compound is
    last, so an OpenCC entry for a word's last two characters takes precedence."""
    import rjieba

    convert = _load_converter("s2tw")
    converted = convert(text)
    if converted == text or len(converted) != len(text):
        return converted
    end = 0
    for word in rjieba.cut(text, False):
        end += len(word)
        if len(word) > 1 and (head := convert(word[-2:])) != "".join(map(convert, word[-2:])):
            converted = converted[: end - 2] + head + converted[end:]
    return converted
