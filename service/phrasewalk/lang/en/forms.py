"""The forms that an English pattern can request, as in `X1>VBN` or `was>agree(Y2)`.

Each function takes the tokens to change and those of the variable in parentheses. It returns the
new tokens, or None to reject the rewrite.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from phrasewalk.lang import get_language
from phrasewalk.lang.en.inflection import inflect_word, lemmatize_word
from phrasewalk.lang.grammar import PUNCTUATION, Form, Token

type Words = Sequence[Token]

_WORD_LISTS = get_language("en").read_word_lists("forms")
_OBJECTS: dict[str, str] = _WORD_LISTS["object_pronouns"]
_SUBJECTS: dict[str, str] = _WORD_LISTS["subject_pronouns"]
_POSSESSIVES: dict[str, str] = _WORD_LISTS["possessives"]
_POSSESSORS: dict[str, str] = _WORD_LISTS["possessors"]
_PLURAL_PRONOUNS = frozenset(_WORD_LISTS["plural_pronouns"])
_NEGATIVES: dict[str, str] = _WORD_LISTS["negatives"]
_POSITIVES = {negative: verb for verb, negative in _NEGATIVES.items()} | {"cannot": "can"}
_AUXILIARY_TAGS: dict[str, str] = {
    verb: tag for tag, verbs in _WORD_LISTS["auxiliaries"].items() for verb in verbs
}
_CLITICS: dict[str, str] = _WORD_LISTS["clitics"]
_WORDS_BY_CLITIC = {clitic: word for word, clitic in _CLITICS.items()}
_EXPANSIONS: dict[tuple[str, str], str] = {
    (clitic, lemma): word for clitic, lemma, word in _WORD_LISTS["expansions"]
}


def make_token(text: str, tag: str) -> Token:
    return Token(text, text.lower(), tag, lemmatize_word(text.lower(), tag))


def is_clitic(token: Token) -> bool:
    return token.word[0] == "'" and len(token.word) > 1


def _make_auxiliary(text: str) -> Token:
    return make_token(text, _AUXILIARY_TAGS.get(text, "MD"))


def _replace_token(token: Token, text: str, tag: str) -> Token:
    """Return a token for `text`. Reuse `token`, with its offsets, if it is the same word."""
    return token._replace(tag=tag) if token.word == text.lower() else make_token(text, tag)


def _inflect_first_word(tag: str, words: Words, _: Words = ()) -> Words | None:
    if not words:
        return None
    first = words[0]
    form = inflect_word(first.lemma if first.tag[:2] == tag[:2] else first.word, tag)
    return [_replace_token(first, form, tag), *words[1:]] if form else None


def _inflect_like(words: Words, model: Words) -> Words | None:
    return _inflect_first_word(model[0].tag, words) if model else None


def _agree_with_subject(words: Words, subject: Words) -> Words | None:
    """Make a finite verb agree with `subject`, keeping its tense."""
    if not words or not subject:
        return None
    verb = words[0]
    preposition_indexes = (i for i, token in enumerate(subject) if i and token.tag == "IN")
    subject = subject[: next(preposition_indexes, len(subject))]
    is_first_person_singular = [token.word for token in subject] in (["i"], ["me"])
    is_plural = (
        subject[-1].word in _PLURAL_PRONOUNS
        or subject[-1].tag in ("NNS", "NNPS")
        or any(token.word == "and" for token in subject)
    )
    if verb.tag == "MD" or (verb.tag == "VBD" and verb.lemma != "be"):
        return words
    if verb.tag == "VBD":
        return [_replace_token(verb, "were" if is_plural else "was", "VBD"), *words[1:]]
    if is_first_person_singular and verb.lemma == "be":
        return [_replace_token(verb, "am", "VBP"), *words[1:]]
    return _inflect_first_word("VBP" if is_plural or is_first_person_singular else "VBZ", words)


def _map_pronoun(table: Mapping[str, str], tag: str, words: Words, _: Words) -> Words:
    if len(words) == 1 and words[0].word in table:
        return [make_token(table[words[0].word], tag)]
    return words


def _make_possessive(words: Words, _: Words) -> Words | None:
    if len(words) == 1 and words[0].word in _POSSESSIVES:
        return [make_token(_POSSESSIVES[words[0].word], "PRP$")]
    if not words or words[-1].tag not in ("NN", "NNP") or words[-1].word.endswith("s"):
        return None
    return [*words, Token("'s", "'s", "POS", "")]


def _get_possessor(words: Words, _: Words) -> Words | None:
    if words and words[-1].tag == "POS":
        return words[:-1]
    return (
        [make_token(_POSSESSORS[words[0].word], "PRP")]
        if words and words[0].word in _POSSESSORS
        else None
    )


def expand_word(words: Words, _: Words) -> Words | None:
    """Expand "'m" to "am" and "don't" to "do not"."""
    if len(words) != 1:
        return None
    word = words[0].word
    if word == "can't":
        return [make_token("cannot", "NEG")]
    if word in _POSITIVES:
        return [_make_auxiliary(_POSITIVES[word]), make_token("not", "RB")]
    if not is_clitic(words[0]):
        return words
    expansion = _EXPANSIONS.get((word, words[0].lemma))
    return [_make_auxiliary(expansion)] if expansion else None


def expand_contraction(word: str) -> tuple[str, ...]:
    """Return the words of a contraction, normalized so that its expansion gives the same."""
    if word in _POSITIVES:
        return *expand_contraction(_POSITIVES[word]), "not"
    host, apostrophe, clitic = word.rpartition("'")
    if host and apostrophe + clitic in _WORDS_BY_CLITIC:
        return host, _WORDS_BY_CLITIC[apostrophe + clitic]
    # "'s" and "'d" each have two expansions, which must compare equal.
    return ({"has": "is", "had": "would"}.get(word, word),)


def _contract_auxiliary(words: Words, _: Words) -> Words | None:
    if len(words) != 1 or words[0].word not in _CLITICS:
        return None
    clitic = _CLITICS[words[0].word]
    return [Token(clitic, clitic, words[0].tag, words[0].lemma)]


def _agree_and_contract(words: Words, subject: Words) -> Words | None:
    """Make a verb agree, and contract it after a pronoun."""
    verb = _agree_with_subject(words, subject)
    return (_contract_auxiliary(verb, ()) or verb) if verb and subject[-1].tag == "PRP" else verb


def _negate_auxiliary(words: Words, _: Words) -> Words | None:
    """Negate an auxiliary."""
    if not (expansion := expand_word(words, ())):
        return None
    verb = expansion[0]
    if verb.word in _NEGATIVES:
        return [make_token(_NEGATIVES[verb.word], "NEG")]
    return [*words, make_token("not", "RB")] if verb.word == "am" or verb.tag == "MD" else None


def _remove_negation(words: Words, _: Words) -> Words | None:
    is_negative = len(words) == 1 and words[0].word in _POSITIVES
    return [_make_auxiliary(_POSITIVES[words[0].word])] if is_negative else None


def _copy_tense(words: Words, auxiliary: Words) -> Words | None:
    """Give a verb the tense and person of "does", "didn't" and the like."""
    word = auxiliary[0].word if auxiliary else ""
    tag = _AUXILIARY_TAGS.get(_POSITIVES.get(word, word))
    return _inflect_first_word(tag, words) if tag else None


def _make_negated_do(_: Words, verb: Words) -> Words | None:
    text = {"VBP": "don't", "VBZ": "doesn't", "VBD": "didn't"}.get(verb[0].tag if verb else "")
    return [make_token(text, "NEG")] if text else None


def _replace_final_punctuation(text: str, words: Words, before: Words) -> Words:
    """Replace the final punctuation, if any. The period of "p.m." also ends a sentence."""
    if before and before[-1].text.endswith("."):
        return [] if text == "." else [make_token(text, PUNCTUATION)]
    return [_replace_token(words[0], text, PUNCTUATION)] if words else []


FORMS: dict[str, Form] = {
    **{tag: partial(_inflect_first_word, tag) for tag in "VB VBD VBG VBN VBZ NN NNS JJ".split()},
    "like": _inflect_like,
    "agree": _agree_with_subject,
    "spoken": _agree_and_contract,
    "tense": _copy_tense,
    "subject": partial(_map_pronoun, _SUBJECTS, "PRP"),
    "object": partial(_map_pronoun, _OBJECTS, "PRP"),
    "possessive": _make_possessive,
    "owner": _get_possessor,
    "full": expand_word,
    "short": _contract_auxiliary,
    "negative": _negate_auxiliary,
    "positive": _remove_negation,
    "negating": _make_negated_do,
    "question": partial(_replace_final_punctuation, "?"),
    "statement": partial(_replace_final_punctuation, "."),
}
