"""Selects the tag of an ambiguous word from its context."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from phrasewalk.lang.zh.initial_tags import AMBIGUOUS_MEASURE_WORDS, NOUN_OR_VERB

_VERB_TAGS = frozenset({"VV", "VA", "VC", "VE", NOUN_OR_VERB})
_PREDICATE_START_TAGS = _VERB_TAGS | {"AD", "MD", "P", "BA", "LB", "ID"}
_QUANTIFIER_TAGS = frozenset({"CD", "DT"})
_CLAUSE_END_TAGS = frozenset({"PU", "SP"})


class _WordContext(NamedTuple):
    """A word's context. Tags to the left are final, and those to the right are initial tags."""

    tag: str
    left_tag: str
    right_tag: str
    left_word: str
    right_word: str
    following_tags: list[str]

    def has_following_verb(self) -> bool:
        return not _VERB_TAGS.isdisjoint(takewhile("PU".__ne__, self.following_tags[1:]))


def _tag_ba(context: _WordContext) -> str:
    """把 is a preposition in 把刀给我, but a measure word in 这把刀 and 带把伞."""
    may_be_measure_word = context.left_tag == "AS" or context.left_word in (
        "有",
        "买",
        "带",
        "拿",
        "是",
    )
    return (
        "BA"
        if context.right_tag not in _CLAUSE_END_TAGS
        and (not may_be_measure_word or context.has_following_verb())
        else "M"
    )


def _tag_modal_or_verb(context: _WordContext) -> str:
    if context.left_tag in ("DEG", "M") and context.right_tag in _CLAUSE_END_TAGS:
        return "NN"
    has_adverbial = context.right_tag in ("NT", "CC") and context.has_following_verb()
    return "MD" if has_adverbial or context.right_tag in _PREDICATE_START_TAGS else "VV"


def _tag_de(context: _WordContext) -> str:
    if context.left_tag in ("VV", "VA"):
        return "DER"
    return "MD" if context.right_tag in _PREDICATE_START_TAGS or context.right_tag == "NT" else "VV"


def _tag_zai(context: _WordContext) -> str:
    precedes_verb = context.right_tag in ("VV", NOUN_OR_VERB, "P") or context.right_word == "想"
    return (
        "AD"
        if precedes_verb and context.left_tag != "VV" and "LC" not in context.following_tags
        else "P"
    )


def _tag_preposition_or_verb(context: _WordContext) -> str:
    is_ditransitive = context.right_tag == "PN" and context.following_tags[1] in (
        "CD",
        "M",
    )  # 给我一杯热的咖啡
    return "P" if context.has_following_verb() and not is_ditransitive else "VV"


def _tag_negation_or_verb(context: _WordContext) -> str:
    is_nominal = (
        context.right_tag == NOUN_OR_VERB
        and context.left_word != "还"
        and context.following_tags[1] in _CLAUSE_END_TAGS
    )
    return "AD" if context.right_tag in _PREDICATE_START_TAGS and not is_nominal else "VE"


def _tag_localizer(context: _WordContext) -> str:
    if context.left_tag in ("NN", "NR", "X", "NT", "M") and context.right_tag != "AS":
        return "LC"
    return "DT" if context.right_tag in ("M", "CD") and context.left_tag != "VV" else "VV"


def _tag_demonstrative(context: _WordContext) -> str:
    is_determiner = context.right_tag in (
        "CD",
        "M",
        "NN",
    ) or context.right_word in AMBIGUOUS_MEASURE_WORDS - {"把", "只", "对"}
    if context.right_word in ("把", "只", "对"):
        is_determiner = context.following_tags[1] in ("NN", "VA")
    return "DT" if is_determiner else "PN"


def _tag_adverb_or_adjective(context: _WordContext) -> str:
    return (
        "AD"
        if context.right_tag in ("VA", "VV") and context.left_tag not in ("VV", "AD", "DER")
        else "VA"
    )


def _tag_noun_or_verb(context: _WordContext) -> str:
    if context.left_tag in ("DEG", "M", "DT", "JJ", "CD", "BA", "VE", "VC"):
        return "NN"
    if (
        context.left_tag in ("AD", "MD")
        or context.right_tag in ("AS", "QQ")
        or context.right_word == "好"
    ):
        return "VV"
    is_nominal = (
        context.left_tag == "P"
        or context.right_tag in ("LC", "VC", "AD", "VA")
        or context.left_tag in ("AS", "VA")
    )
    return "NN" if is_nominal else "VV"


_RULES: dict[str, Callable[[_WordContext], str]] = {
    "把": _tag_ba,
    "得": _tag_de,
    "在": _tag_zai,
    **dict.fromkeys(("会", "要", "想", "想要", "不要", "不用"), _tag_modal_or_verb),
    **dict.fromkeys(("给", "用", "像", "当"), _tag_preposition_or_verb),
    **dict.fromkeys(("没", "没有"), _tag_negation_or_verb),
    **dict.fromkeys("上下", _tag_localizer),
    **dict.fromkeys("这那", _tag_demonstrative),
    **dict.fromkeys("好多快", _tag_adverb_or_adjective),
    **dict.fromkeys(
        ("以前", "之前", "以后", "之后"),
        lambda context: "NT" if context.left_tag in ("PU", "PN") else "LC",
    ),
    **dict.fromkeys("和与", lambda context: "P" if context.left_tag in ("MD", "AD") else "CC"),
    "该": lambda context: (
        "DT" if context.right_tag == "NN" and context.left_tag in ("PU", "P", "BA") else "MD"
    ),
    "对": lambda context: (
        "VA"
        if context.right_tag in _CLAUSE_END_TAGS or context.right_word in ("的", "了", "不")
        else "P"
    ),
    "还": lambda context: (
        "VV"
        if context.right_tag in _CLAUSE_END_TAGS or context.right_tag in ("NN", "PN", "AS")
        else "AD"
    ),
    "了": lambda context: "SP" if context.right_tag in _CLAUSE_END_TAGS else "AS",
    "的": lambda context: "SP" if context.right_tag in _CLAUSE_END_TAGS else "DEG",
    "过": lambda context: "AS" if context.left_tag in ("VV", "VA", "VE") else "VV",
    "地": lambda context: "DEV" if context.left_tag in ("AD", "VA", "ID") else "NN",
    "花": lambda context: "VV" if context.right_tag in ("AS", "CD") else _tag_noun_or_verb(context),
    "可能": lambda context: "NN" if context.left_tag in ("DEG", "M", "VE") else "MD",
}


def disambiguate_tags(words: list[str], tags: list[str]) -> None:
    """Correct `tags` in place, from left to right."""
    padded_tags = [*tags, "PU", "PU"]
    left_tag, left_word = "PU", ""
    for i, word in enumerate(words):
        tag = tags[i]
        rule = _RULES.get(word) or (_tag_noun_or_verb if tag == NOUN_OR_VERB else None)
        if left_tag in _QUANTIFIER_TAGS and word in AMBIGUOUS_MEASURE_WORDS and len(left_word) == 1:
            tag = "M"
        elif rule and tag != "M":
            right_word = words[i + 1] if i + 1 < len(words) else ""
            tag = rule(
                _WordContext(
                    tag, left_tag, padded_tags[i + 1], left_word, right_word, padded_tags[i + 1 :]
                )
            )
        elif (
            tag in ("VV", "VA")
            and left_tag == "DEG"
            and padded_tags[i + 1] in _CLAUSE_END_TAGS
            and len(word) > 1
        ):
            tag = "NN"
        elif (
            tag == "M"
            and left_tag not in _QUANTIFIER_TAGS
            and left_tag not in ("VV", "VC", "VE", "AS", "VA")
        ):
            tag = "M" if word in ("个", "些") else "NN"
        tags[i] = left_tag = tag
        left_word = word
