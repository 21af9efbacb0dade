"""The Chinese `Grammar`."""

from collections.abc import Callable
from functools import lru_cache

from phrasewalk.lang.grammar import Grammar
from phrasewalk.lang.zh.learning import LEARNING_RULES
from phrasewalk.lang.zh.script import to_simplified, to_traditional
from phrasewalk.lang.zh.tagger import TAGS, tag_sentence

_to_traditional_cached = lru_cache(maxsize=4096)(to_traditional)


def _get_script_converter(sentence: str) -> Callable[[str], str]:
    """Return a function that converts generated text to the script and punctuation width of
    `sentence`."""
    convert = _to_traditional_cached if to_simplified(sentence) != sentence else str
    if any(mark in sentence for mark in ",?!") and not any(mark in sentence for mark in "，？！。"):
        return lambda text: {"，": ",", "？": "?"}.get(text) or convert(text)
    return convert


GRAMMAR = Grammar(
    "zh", tag_sentence, TAGS, get_script_converter=_get_script_converter, learning=LEARNING_RULES
)
