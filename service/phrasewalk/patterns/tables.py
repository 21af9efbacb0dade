"""Tables of interchangeable words, as in `define WEEK = 星期一=周一|礼拜天>周日`."""

from collections.abc import Sequence

from phrasewalk.lang.grammar import Grammar, Token
from phrasewalk.lang.tokenizer import fold_case, normalize_text
from phrasewalk.patterns.expressions import OneOf


class ReplacementTable(OneOf):
    """Matches the words that have a replacement. Words joined by = replace each other. Words
    after > replace those before it, but are not themselves replaced."""

    def __init__(self, text: str, grammar: Grammar) -> None:
        self._replacements: dict[str, list[tuple[str, str]]] = {}
        for entry in text.split("|"):
            texts = entry.strip().replace(">", "=").split("=")
            words = [
                (new, fold_case(normalize_text(new, grammar.lang), grammar.lang)) for new in texts
            ]
            for _, old in words[: entry.partition(">")[0].count("=") + 1]:
                others = [new for new in words if new[1] != old]
                self._replacements.setdefault(old, []).extend(others)
        super().__init__(frozenset(self._replacements))

    def replace_word(self, words: Sequence[Token], _: Sequence[Token]) -> list[list[Token]]:
        """Return the replacements of a word. They keep its tag."""
        if len(words) != 1:
            return []
        replacements = self._replacements.get(words[0].word, [])
        return [[Token(text, word, words[0].tag, "")] for text, word in replacements]
