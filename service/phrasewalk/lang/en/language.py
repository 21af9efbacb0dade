"""English."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, override

from phrasewalk.lang.base import Language, Morphology
from phrasewalk.lang.en import agreement, frames, inflection
from phrasewalk.lang.phrases import AnalyzedPhrase, analyze_phrase, restore_case

if TYPE_CHECKING:
    from phrasewalk.lang.grammar import Grammar

_SPLIT_CLITIC = re.compile(r" (?=(?:n't|'(?:s|m|d|re|ve|ll))\b)", re.IGNORECASE)
_MIN_MORPHEME_LENGTH = 3
_COMPOUNDING_PARTICLES = ("out", "over", "under", "sub")
_FINAL_ARTICLE = re.compile(r"(?<!\S)([Aa])n?(\s*)\Z")


class English(Language):
    ranker = "english"
    has_lexicon = True
    # A particle changes the meaning of its verb.
    content_classes = (None, "particle")

    @override
    def attach_clitics(self, text: str) -> str:
        return _SPLIT_CLITIC.sub("", text)

    @override
    def expand_contractions(self, words: Iterable[str]) -> tuple[str, ...]:
        from phrasewalk.lang.en.forms import expand_contraction

        return tuple(part for word in words for part in expand_contraction(word))

    @override
    def is_name(self, word: str) -> bool:
        # "Parliament" and "President" are common nouns in any case.
        word = word.partition("'")[0]
        if word in ("i", "ok") or word in self.word_classes:
            return False
        tag = inflection.get_usual_tag(word) or "NN"
        return tag.startswith("NNP") or (tag in ("NN", "JJ") and not inflection.list_readings(word))

    @override
    def agree_article(self, before: str, following: str) -> str:
        ending = inflection.choose_indefinite_article(following)[1:]
        return _FINAL_ARTICLE.sub(rf"\g<1>{ending}\2", before)

    @cached_property
    @override
    def grammar(self) -> Grammar:
        from phrasewalk.lang.en.grammar import GRAMMAR

        return GRAMMAR

    @override
    def tag_head(self, tokens: tuple[str, ...], indexes: Sequence[int]) -> tuple[str, int]:
        tags = _tag_tokens(tokens)
        head = inflection.find_head([tokens[i].casefold() for i in indexes], tags[indexes[0]])
        return tags[indexes[head]].replace("NNP", "NN"), head

    @override
    def analyze_words(
        self, words: tuple[str, ...], tag: str | None, head: int | None
    ) -> Morphology:
        tag = tag or self._find_phrasal_verb_tag(words)
        head = inflection.find_head(list(words), tag) if head is None else head
        tag = tag or inflection.get_usual_tag(words[head])
        stems = tuple(
            [inflection.lemmatize_word(w, tag if i == head else None) for i, w in enumerate(words)]
        )
        if (tag or "NN").startswith("NN") and (noun := inflection.guess_noun(words[head])):
            tag, stems = noun[0], (*stems[:head], noun[1], *stems[head + 1 :])
        base = " ".join((*words[:head], stems[head], *words[head + 1 :]))
        return Morphology(stems, base, head, tag)

    def _find_phrasal_verb_tag(self, words: tuple[str, ...]) -> str | None:
        """Before a particle, "show" and "point" are verbs, although they are usually nouns."""
        if len(words) < 2 or self.word_classes.get(words[1]) != "particle":
            return None
        tags = [tag for tag, _ in inflection.list_readings(words[0]) if tag.startswith("VB")]
        return "VB" if "VB" in tags else next(iter(tags), None)

    @override
    def lemmatize(self, key: str, tag: str | None = None) -> str:
        return inflection.lemmatize_phrase(key, tag)

    @override
    def get_lemma_text(self, phrase: AnalyzedPhrase) -> str:
        return restore_case(phrase.base, phrase)

    @override
    def inflect(self, key: str, tag: str) -> str | None:
        return inflection.inflect_phrase(key, tag)

    @override
    def inflect_like(self, text: str, model: AnalyzedPhrase) -> str | None:
        return inflection.inflect_like(text, model.key, model.tag)

    @override
    def inflect_for_sentence(
        self, candidate: AnalyzedPhrase, query: AnalyzedPhrase, *, is_located: bool
    ) -> AnalyzedPhrase | None:
        return agreement.inflect_for_sentence(candidate, query, is_located=is_located)

    @override
    def list_form_keys(self, phrase: AnalyzedPhrase) -> list[str]:
        if phrase.classes[phrase.head] not in (None, "copula", "auxiliary"):
            return []
        before, after = phrase.words[: phrase.head], phrase.words[phrase.head + 1 :]
        lemma = phrase.stems[phrase.head]
        if inflection.guess_noun(lemma):
            return [
                " ".join((*before, f, *after)) for f in (lemma, inflection.pluralize_noun(lemma))
            ]
        # "Left" is usually not a form of "leave", and would add its other senses.
        return [
            " ".join((*before, form, *after))
            for form in inflection.list_forms(lemma)
            if form == lemma or inflection.lemmatize_word(form) == lemma
        ]

    @override
    def get_unusual_part(self, phrase: AnalyzedPhrase) -> str | None:
        if len(phrase.words) > 1 or not phrase.tag:
            return None
        part = inflection.get_tag_family(phrase.tag)
        return None if part == self.get_usual_part(phrase.key) else part

    @override
    def get_usual_part(self, word: str) -> str:
        return inflection.get_tag_family(inflection.get_usual_tag(word) or "")

    @override
    def is_form_of(self, phrase: AnalyzedPhrase, other: AnalyzedPhrase) -> bool:
        return super().is_form_of(phrase, other) or phrase.key in inflection.list_phrase_forms(
            other.key
        )

    @override
    def normalize_capitals(self, phrase: AnalyzedPhrase) -> AnalyzedPhrase:
        if phrase.names or phrase.text == phrase.key:
            return phrase
        words = phrase.text.split()
        content_words = [w for w, kind in zip(words, phrase.classes, strict=False) if not kind]
        # Several capitalized content words form a name, such as "European Union".
        if (
            len(words) > 1
            and phrase.classes.count(None) > 1
            and all(map(str.istitle, content_words))
        ):
            return phrase
        lowered = (w.lower() if w.istitle() and w.partition("'")[0] != "I" else w for w in words)
        return analyze_phrase(" ".join(lowered), self.code)

    @override
    def choose_form(
        self, query: AnalyzedPhrase, forms: Sequence[tuple[AnalyzedPhrase, float]]
    ) -> AnalyzedPhrase:
        return agreement.choose_form(query, forms)

    @override
    def is_variant(self, query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> bool:
        if super().is_variant(query, candidate):
            return True
        if query.spaced.replace(" an ", " a ") == candidate.spaced.replace(" an ", " a "):
            return True
        # The query with words inserted, or written solid with words added.
        if (
            set(query.spaced.split()) < set(candidate.spaced.split())
            and query.core != candidate.core
        ):
            return True
        if len(query.words) > 1 and query.letters in candidate.words:
            return True
        if len(query.words) == len(candidate.words) == 1 and (
            _extends_word(query.base, candidate.base) or _extends_word(candidate.base, query.base)
        ):
            return True
        if query.letters in inflection.list_lemmas(candidate.letters):
            return True
        shorter, longer = sorted((query.words, candidate.words), key=len)
        return any(
            all(map(_share_lemma, shorter, longer[start:], strict=False))
            for start in range(len(longer) - len(shorter) + 1)
        )

    @override
    def has_padded_end(self, query: AnalyzedPhrase, candidate: AnalyzedPhrase) -> bool:
        # The next word of the sentence decides between these two.
        return {query.words[-1], candidate.words[-1]} == {"a", "an"}

    @override
    def starts_with_main_verb(self, phrase: AnalyzedPhrase) -> bool:
        next_tag = inflection.get_usual_tag(phrase.words[1]) or ""
        return phrase.stems[0] in ("have", "do") and not next_tag.startswith("VB")

    @override
    def fits_part_of_speech(
        self, text: str, word: str, tag: str, left_tag: str, right: str
    ) -> bool:
        # "Order" and "buy" are a pair as verbs, so not in "my order" or "in order to".
        if tag == "NN" and left_tag == "IN" and right in ("to", "of", "that"):
            return False
        new, *rest = text.lower().split()
        part, usual_part = inflection.get_tag_family(tag), self.get_usual_part(new)
        if (rest and usual_part != "VB") or part == usual_part:
            return True
        return (part == "VB" and part in _list_parts(new)) or usual_part not in _list_parts(word)

    @override
    def is_clause_fragment(self, phrase: AnalyzedPhrase) -> bool:
        return frames.is_clause_fragment(phrase)


@lru_cache(maxsize=64)
def _tag_tokens(tokens: tuple[str, ...]) -> list[str]:
    from phrasewalk.lang.en import tagger

    return tagger.tag_tokens(tokens)


def _list_parts(word: str) -> set[str]:
    return {inflection.get_tag_family(tag) for tag, _ in inflection.list_readings(word)}


def _extends_word(word: str, longer: str) -> bool:
    """Return whether `longer` is a compound of `word`, such as "filename" or "outrun", or a regular
    participle of it that the dictionary lacks."""
    if len(word) < _MIN_MORPHEME_LENGTH or word[:-1] not in longer:
        return False
    if longer in (f"{word.removesuffix('e')}ing", f"{word.removesuffix('e')}ed"):
        return not inflection.list_readings(longer)
    rests = {longer.removeprefix(word), longer.removesuffix(word)} - {longer}
    return any(
        rest in _COMPOUNDING_PARTICLES
        or (len(rest) > _MIN_MORPHEME_LENGTH and inflection.list_readings(rest))
        for rest in rests
    )


def _share_lemma(word: str, other: str) -> bool:
    lemmas = inflection.list_lemmas
    return word == other or not {word, *lemmas(word)}.isdisjoint((other, *lemmas(other)))
