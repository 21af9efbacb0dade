"""The English `Grammar`.

"I'm" and "Tom's" are two tokens each, so that a pattern can capture the subject alone. "don't"
is one token with the tag NEG, so that a pattern for "do" cannot drop the negation.
"""

import re
from collections.abc import Sequence

from phrasewalk.lang import get_language
from phrasewalk.lang.en import tagger
from phrasewalk.lang.en.forms import FORMS, expand_word, is_clitic, make_token
from phrasewalk.lang.en.inflection import choose_indefinite_article, get_usual_tag, lemmatize_word
from phrasewalk.lang.grammar import (
    INLINE_MARKUP,
    Grammar,
    LearningRules,
    Token,
    parse_learning_settings,
)
from phrasewalk.lang.tokenizer import find_token_spans

TAGS = frozenset(
    (
        "CC CD DT EX FW IN JJ JJR JJS MD NEG NN NNP NNPS NNS PDT POS PRP PRP$ PU RB RBR RBS RP"
        " SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB"
    ).split()
)
_WORD_LISTS = get_language("en").read_word_lists("grammar")
_CLITIC_LEMMAS: dict[str, str] = _WORD_LISTS["clitic_lemmas"]
_GIVEN_NAMES = frozenset(_WORD_LISTS["given_names"])
_INVARIANT_PARTICIPLES = frozenset(_WORD_LISTS["invariant_participles"])
_find_indivisible_spans = re.compile(
    rf"{INLINE_MARKUP}|"
    r"\b(?:Mrs?|Ms|Dr|St|Mt|Prof|[A-HJ-Z])\.(?= [A-Z])|\b\w+(?:[.:/]\w+)+|[#$€£@]\w+|\[\w+\]"
).finditer


def tag_sentence(sentence: str) -> list[Token]:
    spans = _find_spans(sentence)
    texts = [sentence[start:end] for start, end in spans]
    tags = tagger.tag_tokens(texts)
    tokens = []
    for i, (text, (start, end)) in enumerate(zip(texts, spans, strict=True)):
        word = tagger.normalize_token(text)
        host_tag, _, clitic_tag = tags[i].partition("+")
        if clitic_tag in ("", "RB", "PRP") or "'" not in word:
            tag = "NEG" if clitic_tag == "RB" else host_tag
            lemma = word if clitic_tag else lemmatize_word(word, host_tag)
            tokens.append(Token(text, word, tag, lemma, start, end))
            continue
        clitic = word[word.rindex("'") :]
        stem, boundary = word[: -len(clitic)], end - len(clitic)
        lemma = (
            "" if clitic_tag == "POS" else _find_clitic_lemma(clitic, texts[i + 1 :], tags[i + 1 :])
        )
        tokens.append(Token(sentence[start:boundary], stem, host_tag, stem, start, boundary))
        tokens.append(Token(sentence[boundary:end], clitic, clitic_tag, lemma, boundary, end))
    return tokens


def _find_spans(sentence: str) -> list[tuple[int, int]]:
    """Return the token spans. "Mr.", "7:30" and "notes.txt" are one token each, so that their
    punctuation does not end a clause."""
    spans = find_token_spans(sentence, "en")
    for match in _find_indivisible_spans(sentence):
        indexes = [
            i for i, (start, end) in enumerate(spans) if start < match.end() and match.start() < end
        ]
        spans[indexes[0] : indexes[-1] + 1] = [(spans[indexes[0]][0], spans[indexes[-1]][1])]
    return spans


def _find_clitic_lemma(clitic: str, texts: Sequence[str], tags: Sequence[str]) -> str:
    """Return the lemma of `clitic`, given the following tokens, or "" if it is ambiguous."""
    if clitic in _CLITIC_LEMMAS:
        return _CLITIC_LEMMAS[clitic]
    following = [(text.lower(), t) for text, t in zip(texts, tags, strict=True) if t != "RB"]
    word, next_tag = following[0] if following else ("", "")
    if word in ("been", "got") or (clitic, word) == ("'d", "better"):
        return "have"
    if clitic == "'s":
        return "" if any(t in ("VBN", "VBD", "VB") for _, t in following[:2]) else "be"
    if next_tag in ("VBN", "VBD"):
        return "have"
    return "would" if next_tag == "VB" and word not in _INVARIANT_PARTICIPLES else ""


def repair_output(tokens: Sequence[Token]) -> tuple[Token, ...] | None:
    """Make "a" or "an" agree with a new neighbor, and expand a clitic that lost its host. Return
    None if a first word that may be a name or a noun has moved, because its case is unknown."""
    repaired = list(tokens)
    for i, token in enumerate(tokens):
        if token.word in ("a", "an") and token.tag == "DT" and i + 1 < len(tokens):
            following = tokens[i + 1]
            is_unchanged = token.start >= 0 and 0 <= following.start - token.end <= 1
            article = choose_indefinite_article(following.text)
            if not is_unchanged and article != token.word and following.tag != "PU":
                repaired[i] = make_token(article, "DT")
        elif token.tag == "NNP" and token.start in (0, 1) and i > token.start:
            if get_usual_tag(token.word) == "NN" and token.word not in _GIVEN_NAMES:
                return None
        elif token.tag == "JJ" and token.start in (0, 1) and i > token.start:
            # The adjective may belong to a title or a name, as in "Prime Minister".
            if i + 1 < len(tokens) and tokens[i + 1].tag == "NNP":
                return None
        elif token.start < 0 and token.tag == "PRP" and token.word != "i":
            # A duplicated pronoun may have the capital letter of the sentence's first word.
            repaired[i] = token._replace(text=token.word)
        elif token.start >= 0 and is_clitic(token) and token.tag != "POS":
            # After a noun, "'s" may be a possessive that the tagger missed.
            host = tokens[i - 1]
            has_host = i and (host.end == token.start or (token.word, host.tag) == ("'s", "NN"))
            if not (expansion := [token] if has_host else expand_word([token], ())):
                return None
            repaired[i] = expansion[0]
    return tuple(repaired)


def _is_always_capitalized(token: Token) -> bool:
    return token.tag in ("NNP", "NNPS", "SYM") or token.word == "i" or token.text[1:2].isupper()


GRAMMAR = Grammar(
    "en",
    tag_sentence,
    TAGS,
    forms=FORMS,
    is_always_capitalized=_is_always_capitalized,
    is_clitic=is_clitic,
    repair_output=repair_output,
    learning=LearningRules(
        **parse_learning_settings(get_language("en").read_word_lists("learning")["rules"]),
        is_case_sensitive=lambda token: token.tag in ("NNP", "NNPS") or token.word == "i",
    ),
)
