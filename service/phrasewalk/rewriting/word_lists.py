"""Reads the language-specific data of rewriting."""

import tomllib
from functools import cache
from importlib import resources
from typing import NamedTuple

from phrasewalk.lang import get_language


class WordLists(NamedTuple):
    """word_lists.toml explains the fields."""

    abbreviations: list[str]
    clause_start_tags: list[str]
    politeness_markers: list[str]
    indefinite_articles: list[str]
    proper_noun_tags: list[str]
    requires_han: bool
    fixed_words: list[str]
    genderless_languages: list[str]


@cache
def load_word_lists(lang: str) -> WordLists:
    path = resources.files(__package__).joinpath("word_lists.toml")
    defaults = tomllib.loads(path.read_text("utf-8"))
    return WordLists(**defaults | get_language(lang).read_word_lists("rewriting"))
