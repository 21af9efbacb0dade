"""Detokenization of text from the Moses and Penn Treebank tokenizers."""

import re
from collections.abc import Sequence
from functools import cache

from phrasewalk.lang import get_language

_ESCAPES = {
    "&amp;": "&", "&#124;": "|", "&bar;": "|", "&lt;": "<", "&gt;": ">", "&apos;": "'",
    "&quot;": '"', "&#91;": "[", "&#93;": "]", "&bra;": "[", "&ket;": "]",
    "-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}",
}  # fmt: skip
_ESCAPE = re.compile("|".join(_ESCAPES), re.IGNORECASE | re.ASCII)
_JOINERS = ("@-@", "@,@", "@.@", "@/@")
_SPACE_AFTER_ELISION = re.compile(r"(?<=\w') (?=\w)")
_may_need_detokenizing = re.compile(r"[&@']|-[lrLR]").search


@cache
def _read_clitics(lang: str) -> frozenset[str]:
    return frozenset(get_language(lang).read_word_lists("moses").get("clitics", ()))


def join_tokens(tokens: Sequence[str], lang: str) -> tuple[list[str], list[int]]:
    """Unescape `tokens`, and rejoin split words such as `part @-@ time` and `don 't`.

    Return the words, and for each token the index of its word.
    """
    clitics = _read_clitics(lang)
    words: list[str] = []
    word_indexes = []
    follows_joiner = False
    for token in tokens:
        word = _ESCAPE.sub(lambda match: _ESCAPES[match[0].lower()], token)
        is_joiner = word in _JOINERS
        is_clitic = word.lower() in clitics
        if words and (follows_joiner or is_joiner or (is_clitic and words[-1][-1].isalnum())):
            words[-1] += word[1] if is_joiner else word
        else:
            words.append(word[1] if is_joiner else word)
        follows_joiner = is_joiner
        word_indexes.append(len(words) - 1)
    return words, word_indexes


def detokenize(text: str, lang: str) -> str:
    """Return tokenized `text` in a form that Phrasewalk's tokenizer splits into the same words."""
    if not _may_need_detokenizing(text):
        return text.strip()
    text = " ".join(join_tokens(text.split(), lang)[0])
    return _SPACE_AFTER_ELISION.sub("", text) if get_language(lang).has_elision else text


def detokenize_if_escaped(text: str, lang: str) -> str:
    """Detokenize `text` if it contains a Moses escape, and otherwise only strip it."""
    is_escaped = "&apos;" in text or "&quot;" in text or " @-@ " in text
    return detokenize(text, lang) if is_escaped else text.strip()
