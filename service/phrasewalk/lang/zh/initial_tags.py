"""Corrects rjieba's words without context: splits merged words, and assigns initial tags."""

import re
from functools import cache, lru_cache

import rjieba

from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import WORD_CACHE_SIZE

type TaggedWord = tuple[str, str]

NOUN_OR_VERB = "NV"

_WORD_LISTS = get_language("zh").read_word_lists("tagger")
_JIEBA_TAGS: dict[str, str] = {
    jieba_tag: tag
    for tag, jieba_tags in _WORD_LISTS["jieba_tags"].items()
    for jieba_tag in jieba_tags
}
AMBIGUOUS_MEASURE_WORDS = frozenset(_WORD_LISTS["ambiguous_measure_words"])
_TRANSITIVE_VERBS = frozenset(_WORD_LISTS["transitive_verbs"])
_SUFFIXES: list[str] = _WORD_LISTS["suffixes"]
_NEXT_TAGS_BY_PREFIX: dict[str, list[str]] = {
    word: rule["next_tags"] for rule in _WORD_LISTS["prefixes"] for word in rule["words"]
}

_DIGITS = "零〇一二两三四五六七八九十百千万亿几"
is_numeral = re.compile(rf"第?[{_DIGITS}]+多?|[0-9]+(?:[.,][0-9]+)*").fullmatch
_is_time = re.compile(rf"(?!一点$|几)[{_DIGITS}]+(?:点[钟半]?|月份?)").fullmatch
_match_quantity = re.compile(rf"([这那哪每某另上下])?(第?[{_DIGITS}]+多?|半|好几)?(.+)").fullmatch


@cache
def _read_word_list() -> tuple[dict[str, str], dict[str, list[str]]]:
    """Return the tag of each word in words.txt, and the parts of each word listed under SPLIT."""
    tags, splits = {}, {}
    path = get_language("zh").data_directory / "words.txt"
    for line in path.read_text("utf-8").split("\n"):
        tag, *words = line.split() or ["#"]
        if tag == "SPLIT":
            splits.update({word.replace("+", ""): word.split("+") for word in words})
        elif tag != "#":
            tags.update(dict.fromkeys(words, tag))
    return tags, splits


def is_listed(word: str) -> bool:
    return word in _read_word_list()[0]


def _segment_text(text: str) -> tuple[TaggedWord, ...]:
    if is_listed(text):
        return assign_initial_tags(text, "")
    return tuple(
        part for word, tag in rjieba.tag(text, False) for part in assign_initial_tags(word, tag)
    )


def _split_quantity(word: str, jieba_tag: str) -> tuple[TaggedWord, ...] | None:
    """Split 这两本书 into a determiner, a numeral, a measure word and the rest."""
    if not (match := _match_quantity(word)):
        return None
    determiner, numeral, rest = match.groups()
    if not (determiner or numeral) or (determiner in ("上", "下") and rest[0] != "个"):
        return None
    measure = rest[:2] if _read_word_list()[0].get(rest[:2]) == "M" else rest[0]
    if _read_word_list()[0].get(measure) != "M" and measure not in AMBIGUOUS_MEASURE_WORDS:
        return None
    # Idioms and nouns can have the same prefix: 一路平安, 三角形.
    if rest != measure and len(word) > 3 and jieba_tag == "i":
        return None
    parts = ((determiner, "DT"), (numeral, "CD"), (measure, "M"))
    return (*(part for part in parts if part[0]), *_segment_text(rest.removeprefix(measure)))


def _split_affix(word: str, jieba_tag: str) -> tuple[TaggedWord, ...] | None:
    prefix = word[:2] if word[:2] in _NEXT_TAGS_BY_PREFIX else word[0]
    rest = word.removeprefix(prefix)
    is_idiom = jieba_tag == "i" and len(word) == 4 and len(prefix) == 1
    if (
        rest
        and not is_idiom
        and prefix in _NEXT_TAGS_BY_PREFIX
        and _segment_text(rest)[0][1] in _NEXT_TAGS_BY_PREFIX[prefix]
    ):
        return (*_segment_text(prefix), *_segment_text(rest))
    # A verb with its object, such as 打麻将, is often tagged as a noun.
    if (
        prefix in _TRANSITIVE_VERBS
        and len(rest) > 1
        and [tag for _, tag in _segment_text(rest)] == ["NN"]
    ):
        return (*_segment_text(prefix), *_segment_text(rest))
    for suffix in _SUFFIXES:
        stem = word.removesuffix(suffix)
        if stem and stem != word and stem[-1] not in "不得":
            return (*_segment_text(stem), *_segment_text(suffix))
    return None


def _split_phrase(word: str, jieba_tag: str) -> tuple[TaggedWord, ...] | None:
    """Split 去不去, and a phrase such as 遵守规则 that the dictionary lists whole."""
    if len(word) > 2 and word[1] == "不" and word[0] == word[2]:
        return (*_segment_text(word[0]), *_segment_text("不"), *_segment_text(word[2:]))
    halves = word[:2], word[2:]
    if jieba_tag == "l" and len(word) > 3 and all(map(rjieba.has_word, halves)):
        return (*_segment_text(halves[0]), *_segment_text(halves[1]))
    return None


@lru_cache(maxsize=WORD_CACHE_SIZE)
def assign_initial_tags(word: str, jieba_tag: str) -> tuple[TaggedWord, ...]:
    """Split one of rjieba's words, and return each part with its most probable tag."""
    tags, splits = _read_word_list()
    if word in tags:
        return ((word, tags[word]),)
    if word in splits:
        return tuple(part for piece in splits[word] for part in _segment_text(piece))
    if is_numeral(word):
        return ((word, "CD"),)
    if _is_time(word):
        return ((word, "NT"),)
    if len(word) > 1:
        for split in (_split_quantity, _split_affix, _split_phrase):
            if parts := split(word, jieba_tag):
                return parts
        # rjieba's HMM joins single characters. Most results are not words, but some are names.
        if not rjieba.has_word(word) and (jieba_tag[:2] != "nr" or any(map(is_listed, word))):
            return tuple(part for character in word for part in _segment_text(character))
    if jieba_tag == "n" and len(word) == 3 and word[0] == word[1] and word[:2] not in tags:
        return ((word, "VV"),)  # 透透气, 散散步
    return ((word, _JIEBA_TAGS.get(jieba_tag, "ID")),)
