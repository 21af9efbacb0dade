"""Finds a phrase in its sentence."""

import re
from typing import NamedTuple

from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import AnalyzedPhrase, analyze_phrase
from phrasewalk.lang.tokenizer import fold_case, is_word, join_words, normalize_text, tokenize
from phrasewalk.lang.vocabulary import Vocabulary

_MARKED_SPAN = re.compile(r"\[\[([^\[\]]+)\]\]")
# The number of tokens on each side of a phrase that count as its context.
_WINDOW_SIZE = 12


class PhraseContext(NamedTuple):
    # The phrase in the form that the sentence has.
    query: AnalyzedPhrase
    # The adjacent words: "" at punctuation or at an end of the sentence, and None if unknown.
    left: str | None
    right: str | None
    # The content words in the window, weighted by inverse distance.
    nearby_words: dict[str, float]
    # The sentence, and the phrase's start and end in it. Both are empty if it lacks the phrase.
    tokens: tuple[str, ...] = ()
    span: tuple[int, int] = (0, 0)


def locate_phrase(
    query: AnalyzedPhrase, sentence: str, lang: str, vocabulary: Vocabulary | None = None
) -> PhraseContext:
    """Return the context of the span that [[...]] marks, or else of the phrase's first form."""
    language = get_language(lang)
    if (mark := _MARKED_SPAN.search(sentence)) and any(map(is_word, tokenize(mark[1], lang))):
        before = _MARKED_SPAN.sub(r"\1", sentence[: mark.start()])
        after = _MARKED_SPAN.sub(r"\1", sentence[mark.end() :])
        context = build_context(before, mark[1], after, lang, vocabulary)
        if language.is_form_of(context.query, query):
            return context
        # Another phrase is marked, so the query takes its position and form.
        tag = context.query.tag
        key = tag and language.inflect(query.key, tag)
        query = analyze_phrase(key, lang, tag) if key else query
        (start, end), size = context.span, len(query.words)
        replaced = (*context.tokens[:start], *query.words, *context.tokens[end:])
        return context._replace(query=query, tokens=replaced, span=(start, start + size))
    tokens = tokenize(normalize_text(sentence, lang), lang, vocabulary)
    words = [fold_case(token, lang) for token in tokens]
    if span := _find_span(query, words, lang):
        return _build_token_context(tokens, *span, lang, vocabulary)
    # The segmenter may have joined the phrase to a neighbor, as 花 is in 花时间.
    before, match, after = normalize_text(sentence, lang).partition(query.key)
    if match and language.is_unspaced:
        return build_context(before, match, after, lang, vocabulary)
    topic = {word: 1.0 for word in words[: 4 * _WINDOW_SIZE] if is_content_word(word, lang)}
    return PhraseContext(query, None, None, topic)


def build_context(
    before: str, phrase: str, after: str, lang: str, vocabulary: Vocabulary | None = None
) -> PhraseContext:
    left, middle, right = (
        tokenize(normalize_text(text, lang), lang, vocabulary) for text in (before, phrase, after)
    )
    return _build_token_context(
        left + middle + right, len(left), len(left) + len(middle), lang, vocabulary
    )


def is_content_word(word: str, lang: str) -> bool:
    return word.isalpha() and word not in get_language(lang).word_classes


def _find_span(query: AnalyzedPhrase, words: list[str], lang: str) -> tuple[int, int] | None:
    language = get_language(lang)
    separator = language.word_separator
    # An unspaced sentence may be segmented differently from the phrase alone.
    sizes = [len(query.words)] if separator else range(1, len(query.key) + 1)
    spans = [(i, i + size) for size in sizes for i in range(len(words) - size + 1)]
    for start, end in spans:
        if separator.join(words[start:end]) == query.key:
            return start, end
    for start, end in spans if separator else ():
        run = words[start:end]
        if all(map(is_word, run)) and language.is_form_of(
            analyze_phrase(" ".join(run), lang), query
        ):
            return start, end
    return None


def _build_token_context(
    tokens: list[str], start: int, end: int, lang: str, vocabulary: Vocabulary | None
) -> PhraseContext:
    words = [fold_case(token, lang) if is_word(token) else "" for token in tokens]
    indexes = [i for i in range(start, end) if words[i]]
    tag, head = get_language(lang).tag_head(tuple(tokens), indexes)
    query = analyze_phrase(
        join_words([tokens[i] for i in indexes], lang), lang, tag, head, vocabulary
    )
    nearby: dict[str, float] = {}
    window_start, window_end = max(start - _WINDOW_SIZE, 0), min(end + _WINDOW_SIZE, len(words))
    for i in (*range(window_start, start), *range(end, window_end)):
        if is_content_word(words[i], lang) and words[i] not in query.words:
            distance = start - i if i < start else i + 1 - end
            nearby[words[i]] = max(nearby.get(words[i], 0), 1 / distance)
    left, right = words[start - 1] if start else "", "".join(words[end : end + 1])
    return PhraseContext(query, left, right, nearby, tuple(tokens), (start, end))
