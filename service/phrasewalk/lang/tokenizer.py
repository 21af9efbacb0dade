"""The tokenizer and the normal form. Loading and querying both go through here."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import regex

from phrasewalk.lang import get_language
from phrasewalk.lang.vocabulary import Vocabulary

# The size of each per-word cache. A larger size is barely faster, and a worker's memory would keep
# growing for many minutes.
WORD_CACHE_SIZE = 32_768

# Markup, placeholders and addresses are single tokens, and never part of a phrase.
CODE_PATTERN = r"""
    </?[A-Za-z][^<>]{0,200}> | &\#?\w{1,10};
  | %\([^()\s]{1,60}\)[-\#0+]?[\d.]*[A-Za-z] | %(?:\d+\$)?[-\#0+]?[\d.]*l{0,2}[sdifuxr@]\b | %\d+
  | \$?\{\{[^{}]{0,100}\}\} | [$%]?\{[^{}]{0,100}\} | \$[A-Za-z_]\w* | `[^`]{1,200}`+
  | (?:[a-z]{2,10}://|www\.)[!-~]*[\w/] | [A-Za-z0-9][A-Za-z0-9.+_-]{0,63}@[A-Za-z0-9.-]+[A-Za-z]
"""
_LETTER = r"[\p{L}\p{M}\p{N}]"
_WORD = rf"(?:\p{{L}}\.){{2,}}|{_LETTER}+(?:(?:[-'’_\u200c\u200d]|(?<=\d)[.,](?=\d)){_LETTER}+)*"
_ELIDED = r"(?i:(?:\p{L}{0,6}qu|[cdjlmnst]|(?:a|da|de|ne|su)ll|un|quest|quell)['’](?=\p{L}))"
_UNSPACED_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"

_may_contain_code = re.compile(r"[<&%${`@/]|www\.").search
_split_runs = regex.compile(rf"({_UNSPACED_LETTER}+)").split
_is_word = regex.compile(rf"(?!www\.){_LETTER}[\p{{L}}\p{{M}}\p{{N}}'’.,\u200c\u200d-]*").fullmatch
_remove_spaces = regex.compile(rf"(?<={_UNSPACED_LETTER}) | (?={_UNSPACED_LETTER})").sub
_PLAIN_CHARACTERS = str.maketrans(
    "‘’ʼ´“”„‐‑", "''''\"\"\"--", "\u00ad\u200b\u200e\u200f\u2060\ufeff"
)
_has_typographic_character = re.compile(f"[{''.join(map(chr, _PLAIN_CHARACTERS))}]").search


@cache
def _compile_tokenizer(with_code: bool, with_elision: bool) -> Callable[[str], list[str]]:
    choices = [CODE_PATTERN] * with_code + [_ELIDED] * with_elision + [_WORD, r"\S"]
    find: Callable[[str], list[str]] = regex.compile("|".join(choices), regex.VERBOSE).findall
    return find


def normalize_text(text: str, lang: str) -> str:
    """Remove the differences that carry no meaning, other than case: Unicode form, curly
    quotes, invisible characters and Chinese script."""
    if text.isascii():
        return text
    text = unicodedata.normalize(
        "NFKC", text.translate(_PLAIN_CHARACTERS) if _has_typographic_character(text) else text
    )
    return get_language(lang).normalize_script(text)


def tokenize(text: str, lang: str, vocabulary: Vocabulary | None = None) -> list[str]:
    """Split text into words, punctuation marks and pieces of code, each as it is written.

    Unspaced text is split into the words of the segmenter's dictionary and of `vocabulary`. If
    that is None, the segmenter guesses the words that its dictionary lacks.
    """
    language = get_language(lang)
    # Most text has no code, and is split much faster without that pattern.
    find = _compile_tokenizer(_may_contain_code(text) is not None, language.has_elision)
    if not language.is_unspaced:
        return find(text)
    tokens = []
    # The split alternates between other scripts and runs that need a segmenter.
    for i, run in enumerate(_split_runs(text)):
        if not i % 2:
            tokens += find(run)
        elif vocabulary is None:
            tokens += language.segment(run, True)
        else:
            words = language.segment(run, False)
            tokens += vocabulary.merge_tokens(words) if vocabulary.words else words
    return tokens


def find_token_spans(
    text: str, lang: str, vocabulary: Vocabulary | None = None
) -> list[tuple[int, int]]:
    """Return the start and end of each token, in code points."""
    spans = []
    end = 0
    for token in tokenize(text, lang, vocabulary):
        start = text.index(token, end)
        end = start + len(token)
        spans.append((start, end))
    return spans


def is_unspaced_run(text: str) -> bool:
    """Return whether all characters of `text` are letters of unspaced scripts."""
    return bool(_split_runs(text) == ["", text, ""])


def is_word(token: str) -> bool:
    """Return whether a token can be part of a phrase."""
    return _is_word(token) is not None


def fold_case(text: str, lang: str) -> str:
    """Remove case, by the rules of the language."""
    return get_language(lang).fold_case(text)


def split_words(text: str, lang: str, vocabulary: Vocabulary | None = None) -> list[str]:
    """Return the words of a text in normal form, without its punctuation."""
    return [
        fold_case(token, lang)
        for token in tokenize(normalize_text(text, lang), lang, vocabulary)
        if is_word(token)
    ]


def make_phrase_key(text: str, lang: str) -> str:
    """Return the normal form that identifies a phrase within its language."""
    return get_language(lang).word_separator.join(split_words(text, lang))


def join_words(tokens: Sequence[str], lang: str) -> str:
    """Join words as people write them."""
    text, language = " ".join(tokens), get_language(lang)
    if language.is_unspaced:
        return str(_remove_spaces("", text))
    return text.replace("' ", "'") if language.has_elision else text


def compute_phrase_id(key: str, lang: str) -> int:
    """Return the 62-bit id of a phrase, from its normal form. It is the same in every graph.

    A node's indexed `id` property is this plus its generation.
    """
    digest = hashlib.md5(f"{lang} {key}".encode(), usedforsecurity=False).digest()
    return int.from_bytes(digest[:8], "little") >> 2
