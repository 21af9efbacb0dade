"""Chinese words with tags in the style of the Penn Chinese Treebank. See docs/patterns.md."""

import regex
import rjieba

from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import INLINE_MARKUP, PUNCTUATION, Token
from phrasewalk.lang.tokenizer import CODE_PATTERN, normalize_text
from phrasewalk.lang.zh.disambiguation import disambiguate_tags
from phrasewalk.lang.zh.initial_tags import assign_initial_tags, is_listed, is_numeral
from phrasewalk.lang.zh.script import to_simplified

_NOMINAL_TAGS = "NN NR NT PN X DT CD M JJ LC"
_VERBAL_TAGS = "VV VA VC VE MD AD QQ ID"
_FUNCTIONAL_TAGS = "P BA LB CC CS DEG DER DEV AS SP IJ PU"
TAGS = frozenset(f"{_NOMINAL_TAGS} {_VERBAL_TAGS} {_FUNCTIONAL_TAGS}".split())

# A title or a short quotation is one token, so that no pattern matches inside it. A space between
# Chinese characters ends a clause, as it does in chat messages.
_find_runs = regex.compile(
    rf"""(?P<han>\p{{Han}}+)
    | (?P<title>《[^《》]{{1,60}}》 | 【[^【】]{{1,60}}】
      | “[^“”]{{1,12}}” | 「[^「」]{{1,12}}」 | "[^"]{{1,12}}")
    | (?P<other>{INLINE_MARKUP} | {CODE_PATTERN} | \[\w{{1,30}}\]
      | [^\W\p{{Han}}]+(?:[-.'’:/][^\W\p{{Han}}]+|(?<=\d),\d{{3}})*%?)
    | (?<=\p{{Han}})\s+(?=\p{{Han}}) | \X(?<!\s)""",
    regex.VERBOSE,
).finditer

_TIME_UNITS = frozenset(get_language("zh").read_word_lists("tagger")["time_units"])


def _simplify_sentence(sentence: str) -> str:
    simplified = (
        to_simplified(sentence).replace("甚么", "什么").replace("妳", "你").replace("牠", "它")
    )
    return simplified if len(simplified) == len(sentence) else sentence


def _get_compound_tag(left: str, left_tag: str, word: str, tag: str) -> str | None:
    """Return the tag of two parts that form one word, such as 孩子 and 们, or else None."""
    if left_tag == "CD":
        if tag == "CD" and is_numeral(left) and is_numeral(word):
            return "CD"
        if word in _TIME_UNITS and is_numeral(left) and left not in ("一", "几"):
            return "NT"
    elif word in ("们", "者", "儿") and left_tag != PUNCTUATION and not is_listed(left + word):
        return "NN"
    elif left_tag == "NT" and word in ("半", "钟"):
        return "NT"
    return None


def tag_sentence(sentence: str) -> list[Token]:
    """Split a sentence into tagged words. Traditional text is matched in its simplified form."""
    simplified = _simplify_sentence(sentence)
    words: list[str] = []
    tags: list[str] = []
    spans: list[tuple[int, int]] = []
    for run in _find_runs(simplified):
        start, end = run.span()
        if run.lastgroup != "han":
            word = " " if run[0].isspace() else normalize_text(run[0], "").lower() or run[0]
            other_tag = "CD" if is_numeral(word) else "X"
            words.append(word)
            tags.append({"title": "NR", "other": other_tag}.get(run.lastgroup, PUNCTUATION))
            spans.append((start, end))
            continue
        for segment in rjieba.tag(run[0]):
            for word, initial_tag in assign_initial_tags(*segment):
                end = start + len(word)
                if words and (
                    compound_tag := _get_compound_tag(words[-1], tags[-1], word, initial_tag)
                ):
                    words[-1] += word
                    tags[-1] = compound_tag
                    spans[-1] = spans[-1][0], end
                else:
                    words.append(word)
                    tags.append(initial_tag)
                    spans.append((start, end))
                start = end
    disambiguate_tags(words, tags)
    return [
        Token(sentence[start:end], word, tag, "", start, end)
        for word, tag, (start, end) in zip(words, tags, spans, strict=True)
    ]
