"""Applies users' blocked pairs to whole rewrites, because patterns also replace words."""

from collections.abc import Iterator

from phrasewalk.graph.overrides import make_override_key, read_overrides
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang import get_language
from phrasewalk.rewriting.edits import SentenceRewrite
from phrasewalk.rewriting.segmentation import TaggedSentence
from phrasewalk.rewriting.word_lists import load_word_lists


def remove_blocked_rewrites(
    snapshot: Snapshot, sentence: TaggedSentence, rewrites: list[SentenceRewrite]
) -> list[SentenceRewrite]:
    """Return the rewrites in which no edit replaces a phrase with a blocked paraphrase."""
    overrides, lang = read_overrides(snapshot), sentence.lang
    if not overrides.has_entries:
        return rewrites
    key_pairs = [set(_iterate_key_pairs(sentence, rewrite)) for rewrite in rewrites]
    overrides.fetch_rows((old, lang) for pairs in key_pairs for old, _ in pairs)
    return [
        rewrite
        for rewrite, pairs in zip(rewrites, key_pairs, strict=True)
        if not any(new in overrides.get_blocked_keys(old, lang) for old, new in pairs)
    ]


def _iterate_key_pairs(
    sentence: TaggedSentence, rewrite: SentenceRewrite
) -> Iterator[tuple[str, str]]:
    """Yield the override keys of each replacement: as written, without article, and lemmatized."""
    lang = sentence.lang
    language = get_language(lang)
    for old_text, new_text in _iterate_replacements(sentence, rewrite):
        old, new = make_override_key(old_text, lang), make_override_key(new_text, lang)
        yield old, new
        old, new = _strip_article(old, lang), _strip_article(new, lang)
        yield old, new
        yield language.lemmatize(old), language.lemmatize(new)


def _iterate_replacements(
    sentence: TaggedSentence, rewrite: SentenceRewrite
) -> Iterator[tuple[str, str]]:
    """Yield each edit's old and new text, with up to one token before it and two after it."""
    text = sentence.text
    for edit in rewrite.compute_edits(text):
        starts = [token.start for token in sentence.tokens if token.start < edit.start][-1:]
        ends = [token.end for token in sentence.tokens if token.end > edit.end][:2]
        for start in (edit.start, *starts):
            for end in (edit.end, *ends):
                new_text = text[start : edit.start] + edit.replacement + text[edit.end : end]
                yield text[start:end], new_text


def _strip_article(key: str, lang: str) -> str:
    first_word, _, rest = key.partition(" ")
    return rest if rest and first_word in load_word_lists(lang).indefinite_articles else key
