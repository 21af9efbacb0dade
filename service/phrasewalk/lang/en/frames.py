"""The grammatical frame of a phrase: what a paraphrase must keep to fit the same sentences."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from phrasewalk.lang import get_language
from phrasewalk.lang.en.inflection import get_tag_family, get_usual_tag
from phrasewalk.lang.phrases import AnalyzedPhrase
from phrasewalk.lang.tokenizer import WORD_CACHE_SIZE

_AUXILIARY_CLASSES = ("copula", "auxiliary", "modal")
_CLAUSE_CLASSES = frozenset({*_AUXILIARY_CLASSES, "pronoun", "possessive", "interrogative"})


class Frame(NamedTuple):
    """Each field is compared whole, and gives the ranking feature "same_" plus its name."""

    words_in_full: tuple[str, ...]
    bag_of_words: tuple[str, ...]
    function_words: tuple[str, ...]
    helping_verbs: tuple[str, ...]
    question_words: tuple[str, ...]
    prepositions: tuple[str, ...]
    shape: tuple[str, ...]
    verb_forms: tuple[str, ...]
    opening: str
    closing: str
    opening_tag: str
    closing_tag: str


def is_clause_fragment(phrase: AnalyzedPhrase) -> bool:
    if len(phrase.words) == 1:
        return len(_expand_word(phrase.key)) > 1
    classes = [None, *phrase.classes[1:]] if phrase.words[0] in ("be", "have") else phrase.classes
    return (
        None not in classes
        or not _CLAUSE_CLASSES.isdisjoint(classes)
        or "'" in phrase.key
        or classes[0] == "conjunction"
        or classes[-1] in ("article", "determiner")
    )


@lru_cache(maxsize=WORD_CACHE_SIZE)
def build_frame(contracted_words: tuple[str, ...]) -> Frame:
    words = tuple([part for word in contracted_words for part in _expand_word(word)])
    classes = list(map(get_language("en").word_classes.get, words))
    tags = [kind or get_usual_tag(word) or "NN" for word, kind in zip(words, classes, strict=True)]
    # A function word stands for itself, and any other word for its part of speech.
    slots = [
        w if kind else get_tag_family(tag)
        for w, kind, tag in zip(words, classes, tags, strict=True)
    ]

    def select_words(*kinds: str) -> tuple[str, ...]:
        return tuple([word for word, kind in zip(words, classes, strict=True) if kind in kinds])

    return Frame(
        words,
        tuple(sorted(words)),
        tuple([word for word, kind in zip(words, classes, strict=True) if kind]),
        select_words(*_AUXILIARY_CLASSES),
        select_words("interrogative", "conjunction"),
        select_words("preposition", "infinitive"),
        tuple(slots),
        tuple([tag.replace("VBN", "VBD").replace("VBP", "VB") for tag in tags if tag[:2] == "VB"]),
        slots[0],
        slots[-1],
        tags[0],
        tags[-1],
    )


@cache
def _read_contractions() -> dict[str, Any]:
    return get_language("en").read_word_lists("contractions")


def _expand_word(word: str) -> list[str]:
    contractions = _read_contractions()
    host, _, clitic = word.partition("'")
    if word in contractions["words"]:
        return str(contractions["words"][word]).split()
    if word.endswith("n't"):
        return [word[:-3], "not"]
    if clitic == "s" and host in contractions["hosts"]["is"]:
        return [host, "is"]
    return [host, contractions["clitics"][clitic]] if clitic in contractions["clitics"] else [word]
