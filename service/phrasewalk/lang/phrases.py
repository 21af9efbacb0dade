"""The analysis of a phrase from its text alone."""

import re
from functools import lru_cache
from typing import NamedTuple

from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import WORD_CACHE_SIZE, compute_phrase_id, is_word, tokenize
from phrasewalk.lang.vocabulary import Vocabulary

_PUNCTUATION = str.maketrans("", "", " -'.,")
_WORD_BREAK = re.compile(r"-|'s\b|'")

get_word_id = lru_cache(maxsize=WORD_CACHE_SIZE)(compute_phrase_id)


class AnalyzedPhrase(NamedTuple):
    text: str
    key: str
    words: tuple[str, ...]
    # Each word's class, or None for a content word.
    classes: tuple[str | None, ...]
    # Each word's lemma, or its stem where the language has only a stemmer.
    stems: tuple[str, ...]
    # The key that the phrase shares with its inflections.
    base: str
    # The stems of the content words, which the phrase also shares with its padded forms.
    core: tuple[str, ...]
    # The stems split at hyphens and apostrophes and enclosed in separators, for substring tests.
    spaced: str
    # The key without spaces and punctuation.
    letters: str
    # The index and the tag of the word that inflects.
    head: int
    tag: str | None
    negation_count: int
    # See `Language.find_invariants`.
    invariants: frozenset[str]
    names: frozenset[str]


@lru_cache(maxsize=WORD_CACHE_SIZE)
def analyze_phrase(
    text: str,
    lang: str,
    tag: str | None = None,
    head: int | None = None,
    vocabulary: Vocabulary | None = None,
) -> AnalyzedPhrase:
    """Analyze a normalized text of at least one word. Pass its head's tag and index if known."""
    language = get_language(lang)
    separator = language.word_separator
    tokens = [text] if text.isascii() and text.isalpha() else tokenize(text, lang, vocabulary)
    tokens = [token for token in tokens if token.isalpha() or is_word(token)]
    words = tuple(map(language.fold_case, tokens))
    classes = tuple(map(language.word_classes.get, words))
    stems, base, head, tag = language.analyze_words(words, tag, head)
    core = [s for s, kind in zip(stems, classes, strict=True) if kind in language.content_classes]
    key = separator.join(words)
    return AnalyzedPhrase(
        text,
        key,
        words,
        classes,
        stems,
        base,
        tuple(core) or stems,
        separator.join(["", *_WORD_BREAK.sub(" ", " ".join(stems)).split(), ""]),
        key.translate(_PUNCTUATION),
        head,
        tag,
        sum(map(language.is_negation, words)),
        frozenset([symbol for word in words for symbol in _find_invariants(word, lang)]),
        frozenset(
            [
                w
                for w, token in zip(words, tokens, strict=True)
                if token != w and language.is_name(w)
            ]
        ),
    )


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _find_invariants(word: str, lang: str) -> tuple[str, ...]:
    return get_language(lang).find_invariants(word)


def restore_case(key: str, model: AnalyzedPhrase) -> str:
    """Give the words of `key` the capitals that they have in `model`: "I believed"."""
    spellings = {word.lower(): word for word in model.text.split()}
    return " ".join([spellings.get(word, word) for word in key.split()])


def wrap_literal(text: str) -> AnalyzedPhrase:
    """Return a text as one opaque word. Unlike `analyze_phrase`, this accepts "C++" and "&"."""
    words = (text,)
    return AnalyzedPhrase(
        text,
        text,
        words,
        (None,),
        words,
        text,
        words,
        text,
        text,
        0,
        None,
        0,
        frozenset(),
        frozenset(),
    )
