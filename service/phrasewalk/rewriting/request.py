"""A validated request to rewrite one text."""

from dataclasses import dataclass

import regex

from phrasewalk.errors import InputError
from phrasewalk.lang import get_language
from phrasewalk.rewriting.word_lists import load_word_lists

type Span = tuple[int, int]

_HAN_CHARACTER = regex.compile(r"\p{Han}")
_KANA_CHARACTER = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_THREE_WORDS = regex.compile(r"\b\p{L}+ \p{L}+ \p{L}")
_OTHER_SCRIPT_WORD = regex.compile(r"[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}]+")


@dataclass(frozen=True)
class RewriteRequest:
    """A rewrite may move, but never change, the strings in `protect` and the ranges in `spans`."""

    text: str
    lang: str
    protect: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()

    def __post_init__(self) -> None:
        self._validate_spans()
        self._validate_script()

    def _validate_spans(self) -> None:
        for start, end in self.spans:
            if not 0 <= start < end <= len(self.text):
                raise InputError(
                    f"The span from {start} to {end} does not lie in a text of {len(self.text)}"
                    " characters. Count code points from 0, with the end after the start."
                )

    def _validate_script(self) -> None:
        text, lang = self.text, self.lang
        han_count = len(_HAN_CHARACTER.findall(text))
        if not han_count:
            if load_word_lists(lang).requires_han and _THREE_WORDS.search(text):
                raise InputError(
                    f"The text has no Chinese characters, but its language is given as {lang}."
                    " Set the language to that of the text."
                )
            return
        # The ratio admits a Chinese name or quotation in a sentence of another language.
        is_mostly_han = han_count > 2 * len(_OTHER_SCRIPT_WORD.findall(text))
        if is_mostly_han and not get_language(lang).uses_han:
            name, code = ("Japanese", "ja") if _KANA_CHARACTER.search(text) else ("Chinese", "zh")
            raise InputError(
                f"The text is {name}, but its language is given as {lang}."
                f" Set the language to {code}."
            )
