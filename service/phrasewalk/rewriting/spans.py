"""Selects the spans of a sentence that substitution may replace."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk.graph.overrides import Overrides
from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import analyze_phrase, get_word_id
from phrasewalk.lang.tokenizer import find_token_spans, fold_case, is_word, normalize_text
from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk.models import Models
from phrasewalk.paraphrasing.lexicon import is_lexicalized
from phrasewalk.rewriting.segmentation import TaggedSentence
from phrasewalk.rewriting.word_lists import load_word_lists

# The start and end index of a run of words.
type WordRange = tuple[int, int]


class Word(NamedTuple):
    """A token as the loader splits it. `key` is its normal form, and is empty for punctuation.
    `tag` is empty if there is no tagger, or if the tagger splits the sentence differently."""

    key: str
    tag: str
    start: int
    end: int
    is_editable: bool


def extract_words(sentence: TaggedSentence, vocabulary: Vocabulary | None) -> list[Word]:
    tags = {token.start: token.tag for token in sentence.tokens}
    ends = {token.end for token in sentence.tokens}
    text, lang = sentence.text, sentence.lang
    # Converted as a whole, traditional Chinese is segmented as the loaded text was.
    normalized = normalize_text(text, lang)
    is_aligned = len(normalized) == len(text)
    words = []
    for start, end in find_token_spans(normalized if is_aligned else text, lang, vocabulary):
        token = normalized[start:end] if is_aligned else normalize_text(text[start:end], lang)
        key = fold_case(token, lang) if is_word(token) else ""
        is_whole = start in tags and end in ends
        is_editable = bool(key) and is_whole and sentence.is_editable(start, end)
        words.append(Word(key, tags[start] if is_whole else "", start, end, is_editable))
    return words


def join_keys(words: Sequence[Word], lang: str) -> str:
    return get_language(lang).word_separator.join([word.key for word in words])


def compute_run_ids(words: Sequence[Word], lang: str) -> dict[WordRange, int]:
    """Return the phrase id of each run of words that the graph could hold."""
    ids = {}
    for start in range(len(words)):
        for end in range(start + 1, min(start + MAX_PHRASE_WORDS, len(words)) + 1):
            if not words[end - 1].key:
                break
            ids[start, end] = get_word_id(join_keys(words[start:end], lang), lang)
    return ids


def select_spans(
    words: Sequence[Word], counts: Mapping[WordRange, int], lang: str, models: Models
) -> list[WordRange]:
    """Return the stored content words and multi-word terms, in order. `counts` has each run's
    count in the graph. No span is part of a term or of a dictionary entry."""
    language, fixed_words = get_language(lang), load_word_lists(lang).fixed_words

    def is_replaceable(word: Word) -> bool:
        key = word.key
        is_closed = key in language.word_classes or key in fixed_words or language.is_negation(key)
        return not (is_closed or language.find_invariants(key)) and key.isalpha()

    spans, covered = [], set[int]()
    for start, end in sorted(counts, key=lambda run: (run[0] - run[1], run)):
        run = words[start:end]
        if not covered.isdisjoint(range(start, end)):
            continue
        if len(run) > 1 and not _is_unit(run, counts, start, lang, models):
            continue
        covered.update(range(start, end))
        if counts[start, end] and is_replaceable(run[0]) and all(w.is_editable for w in run):
            spans.append((start, end))
    return sorted(spans)


def _is_unit(
    run: Sequence[Word], counts: Mapping[WordRange, int], start: int, lang: str, models: Models
) -> bool:
    """Return whether several words are a dictionary entry, or a term whose first word is not
    stored without the others."""
    language = get_language(lang)
    classes = [language.word_classes.get(word.key) for word in run]
    if all(classes):
        return False
    if counts[start, start + len(run)] and not (
        counts[start, start + 1] or classes[0] or classes[-1]
    ):
        return True
    has_entries = language.has_lexicon or models.cedict is not None
    return has_entries and is_lexicalized(analyze_phrase(join_keys(run, lang), lang), lang, models)


def find_overridden_spans(
    sentence: TaggedSentence, words: Sequence[Word], runs: Sequence[WordRange], overrides: Overrides
) -> Iterator[WordRange]:
    """Yield the runs for which, in some form, a user has allowed a paraphrase."""
    lang, language = sentence.lang, get_language(sentence.lang)
    forms = {}
    for start, end in runs if overrides.has_entries else ():
        if all(word.is_editable for word in words[start:end]):
            key = join_keys(words[start:end], lang)
            forms[start, end] = {
                key,
                *(language.lemmatize(key, words[i].tag) for i in (start, end - 1)),
            }
    overrides.fetch_rows((key, lang) for keys in forms.values() for key in keys)
    for (start, end), keys in forms.items():
        text = sentence.text[words[start].start : words[end - 1].end]
        # "IT" is an acronym only where its capitals stand out.
        is_capitalized = text.isupper() and not sentence.text.isupper()
        if any(overrides.get_allowed(key, lang, with_acronyms=is_capitalized) for key in keys):
            yield start, end
