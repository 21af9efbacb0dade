"""Lemmas and forms of English words and phrases, with Penn Treebank tags.

Words must be lowercase. A phrase is a string of words separated by single spaces.
"""

import re
from functools import lru_cache

from phrasewalk.lang.en.dictionary import look_up_word
from phrasewalk.lang.tokenizer import WORD_CACHE_SIZE

_BASE_TAGS = {"NN": "NN", "VB": "VB", "JJ": "JJ", "RB": "RB"}
_POSTMODIFIER_PREPOSITIONS = frozenset({"of", "for", "in", "on", "at", "to", "with", "from", "by"})
_REGULAR_PLURAL = re.compile(r"(\w{3,})ies|(\w+(?:ss|x|ch|sh))es|(\w{2,}[^isu])s")
_VOWEL_SOUND = re.compile(
    r"(?!eu|ewe|once|one\b|u[bfkrstv][aeiou]|ukr|uni(?!m|n|d[el])|unanim)[aeiou]"
    r"|heir|honest|hono|hour|x-|8|1[18](?:,?\d{3})*(?!\d)"
)


def get_tag_family(tag: str) -> str:
    """Return the tag of a form's lemma: VB for VBZ, NN for NNS. Other tags stay as they are."""
    return tag if tag.startswith("NNP") else _BASE_TAGS.get(tag[:2], tag)


@lru_cache(maxsize=WORD_CACHE_SIZE)
def list_readings(word: str) -> tuple[tuple[str, str], ...]:
    """Return each (tag, lemma) that a noun, verb, adjective or adverb can be, by frequency."""
    entry = look_up_word(word)
    usual_tag = entry.usual_tag or ""
    # A mass noun is listed as its own plural, which would make "water" a substitute for "rivers".
    readings = [
        (tag, base)
        for tag, base in entry.readings
        if not (
            tag == "NNS" and base == word and inflect_word(word, tag) != word and usual_tag != tag
        )
    ]
    return tuple(
        sorted(
            readings,
            key=lambda r: (r[0] != usual_tag, get_tag_family(r[0]) != get_tag_family(usual_tag)),
        )
    )


def get_usual_tag(word: str) -> str | None:
    """Return the tag that a word has most often, or None for an unknown word."""
    return look_up_word(word).usual_tag or next((tag for tag, _ in list_readings(word)), None)


@lru_cache(maxsize=WORD_CACHE_SIZE)
def list_lemmas(word: str) -> tuple[str, ...]:
    """Return every lemma that a word can be a form of: leaf and leave for "leaves"."""
    return tuple(dict.fromkeys(base for _, base in list_readings(word))) or (word,)


@lru_cache(maxsize=WORD_CACHE_SIZE)
def lemmatize_word(word: str, tag: str | None = None) -> str:
    """Return the lemma of a word that has this tag, or else its usual one."""
    tag = tag or get_usual_tag(word) or ""
    family_readings = [
        reading
        for reading in list_readings(word)
        if get_tag_family(reading[0]) == get_tag_family(tag)
    ]
    exact_tag = tag.replace("VBP", "VB")
    return (
        min(family_readings, key=lambda reading: reading[0] != exact_tag)[1]
        if family_readings
        else word
    )


def list_forms(base: str, tag: str | None = None) -> tuple[str, ...]:
    """Return a lemma and all of its forms, or only those in the family of `tag`."""
    forms = [
        form
        for form_tag, form in look_up_word(base).forms
        if tag is None or get_tag_family(form_tag) == get_tag_family(tag)
    ]
    return tuple(dict.fromkeys([base, *forms]))


def inflect_word(base: str, tag: str) -> str | None:
    """Return the form of a lemma for a tag, or None if the dictionary has none."""
    if tag == "VBP" and base != "be":
        tag = "VB"
    return next((form for form_tag, form in look_up_word(base).forms if form_tag == tag), None)


def find_head(words: list[str], tag: str | None = None) -> int:
    """Return the index of the word that inflects: 0 for "give up", 1 for "post office"."""
    if (tag or get_usual_tag(words[0]) or "").startswith("VB"):
        return 0
    head_indexes = (
        i - 1 for i, word in enumerate(words) if i and word in _POSTMODIFIER_PREPOSITIONS
    )
    return next(head_indexes, len(words) - 1)


@lru_cache(maxsize=WORD_CACHE_SIZE)
def guess_noun(word: str) -> tuple[str, str] | None:
    """Return the tag and lemma of a word that the dictionary cannot inflect, such as "tuples",
    taking it for a regular noun. Return None for a known word."""
    if list_readings(word) or get_usual_tag(word) not in (None, "NN", "NNS") or not word.isalpha():
        return None
    match = _REGULAR_PLURAL.fullmatch(word)
    return ("NNS", f"{match[1]}y" if match[1] else match[2] or match[3]) if match else ("NN", word)


def pluralize_noun(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def lemmatize_phrase(phrase: str, tag: str | None = None) -> str:
    """Return the base form of a phrase: "give up" for "gave up"."""
    words = phrase.split(" ")
    index = find_head(words, tag)
    words[index] = lemmatize_word(words[index], tag)
    return " ".join(words)


def list_phrase_forms(phrase: str) -> tuple[str, ...]:
    """Return every form of a phrase that is in its base form, itself first."""
    words = phrase.split(" ")
    index = find_head(words)
    return tuple(
        " ".join([*words[:index], f, *words[index + 1 :]]) for f in list_forms(words[index])
    )


def inflect_phrase(phrase: str, tag: str) -> str | None:
    """Return `phrase` inflected for `tag`, or None if it has no such form."""
    if get_tag_family(tag) not in _BASE_TAGS or tag == "RB":
        return phrase
    words = phrase.split(" ")
    index = find_head(words, tag)
    word = words[index]
    if tag in ("NN", "JJ") and get_usual_tag(word) in (tag, None):
        return phrase
    if (form := inflect_word(lemmatize_word(word, tag), tag)) is None:
        return phrase if get_usual_tag(word) == tag else None
    return " ".join([*words[:index], form, *words[index + 1 :]])


def inflect_like(phrase: str, model: str, tag: str | None = None) -> str | None:
    """Inflect a phrase as `model` is: "give up" like "abandons" is "gives up".

    `tag` is that of the model's head word in its sentence, if that is known.
    """
    words = model.split(" ")
    tag = tag or get_usual_tag(words[find_head(words)])
    return inflect_phrase(phrase, tag) if tag else phrase


def choose_indefinite_article(following: str) -> str:
    """Return "a" or "an" for the initial sound of `following`. Capitals mark an initialism."""
    initialism = re.match(r"[A-Z]{1,3}(?![A-Za-z])", following)
    if initialism:
        return "an" if following[0] in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(following.lower()) else "a"
