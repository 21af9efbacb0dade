"""Tokenize the readers' records, and store them as tables."""

import html
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html.entities import html5
from pathlib import Path

import regex

from phrasewalk.graph.layout import MAX_PHRASE_BYTES, MAX_PHRASE_WORDS
from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import is_word, join_words, normalize_text, tokenize
from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk_loaders.limits import MAX_SENTENCE_TOKENS
from phrasewalk_loaders.readers.records import (
    AlignedPair,
    Input,
    PhrasePair,
    RecordLocation,
    SentencePair,
    Skip,
)
from phrasewalk_loaders.sources.tables import Kind, Row, SourceContent, TableWriter

MAX_REPORTED_LOCATIONS = 5

has_letter = regex.compile(r"\p{L}").search
_has_invalid_characters = re.compile(r"[\ud800-\udfff\x00]").search
# The semicolon is required, because "&copy" in a URL or "&not" in a menu item is no entity.
_HTML_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][\da-fA-F]{1,6};|(\w{1,31};))")
# The tokenizer splits terms such as R&D, TCP/IP and C++ at these symbols.
_TERM_SYMBOLS = frozenset("&/+#")
_has_symbol_in_term = regex.compile(r"\p{L}(?:[&/]\p{L}|[+#])").search
_NOT_A_PHRASE = "phrase with punctuation or markup"
_is_word = lru_cache(maxsize=100_000)(is_word)
_EMPTY_VOCABULARY = Vocabulary(())


@dataclass
class SkipCounts:
    """The number of skipped units for each reason, and the locations of the first few."""

    counts: Counter[str] = field(default_factory=Counter)
    locations: dict[str, list[RecordLocation]] = field(default_factory=dict)

    def add(self, reason: str, locations: Sequence[RecordLocation], count: int = 1) -> None:
        self.counts[reason] += count
        reported = self.locations.setdefault(reason, [])
        reported += locations[: MAX_REPORTED_LOCATIONS - len(reported)]

    def update(self, other: SkipCounts) -> None:
        for reason, count in other.counts.items():
            self.add(reason, other.locations[reason], count)

    def format_lines(self) -> list[str]:
        """Describe each reason, by descending count."""
        return [
            f"{count:,} {reason} ({', '.join(map(str, self.locations[reason]))}"
            f"{', ...' * (count > MAX_REPORTED_LOCATIONS)})"
            for reason, count in self.counts.most_common()
        ]


class _UnusableRecordError(Exception):
    """A record is skipped; the argument is the reason."""


def _decode_entities(text: str) -> str:
    """Replace HTML character references. An unknown name, such as &productName;, is kept."""
    if "&" not in text:
        return text
    return _HTML_ENTITY.sub(
        lambda match: html5.get(match[1], match[0]) if match[1] else html.unescape(match[0]), text
    )


def _normalize_token(token: str, lang: str) -> str:
    return "_".join(normalize_text(_decode_entities(token), lang).split()) or "_"


def _join_sentence_tokens(tokens: list[str]) -> str:
    if len(tokens) > MAX_SENTENCE_TOKENS:
        raise _UnusableRecordError(f"sentence over {MAX_SENTENCE_TOKENS} tokens")
    text = " ".join(tokens)
    if text.count(" ") >= len(tokens):
        # Markup is one token, and may contain spaces.
        text = " ".join(token.replace(" ", "_") for token in tokens)
    if not has_letter(text):
        raise _UnusableRecordError("no words on one side")
    return text


def _tokenize_text(text: str, lang: str, *, is_entry: bool = False) -> list[str]:
    """Split unspaced text into dictionary words, and leave an unknown word as single characters.

    A learned vocabulary can join those, but could not undo a wrong guess of the segmenter. Its
    guesses are used only if `is_entry` is true and they bring the text within MAX_PHRASE_WORDS.
    """
    text = normalize_text(text, lang)
    tokens = tokenize(text, lang, _EMPTY_VOCABULARY)
    if is_entry and len(tokens) > MAX_PHRASE_WORDS and get_language(lang).is_unspaced:
        guessed_tokens = tokenize(text, lang)
        return guessed_tokens if _is_phrase(guessed_tokens) else tokens
    return tokens


def _is_phrase(tokens: list[str]) -> bool:
    return len(tokens) <= MAX_PHRASE_WORDS and all(map(_is_word, tokens))


def _is_term(tokens: list[str]) -> bool:
    """Return whether `tokens` would be a phrase without `_TERM_SYMBOLS`."""
    return len(tokens) <= MAX_PHRASE_WORDS and all(
        token in _TERM_SYMBOLS or _is_word(token) for token in tokens
    )


def _normalize_phrase(text: str, lang: str) -> str:
    tokens = _tokenize_text(join_words(text.split(), lang), lang, is_entry=True)
    if len(tokens) > MAX_PHRASE_WORDS or len(text.encode()) > MAX_PHRASE_BYTES:
        raise _UnusableRecordError(
            f"phrase over {MAX_PHRASE_WORDS} words or {MAX_PHRASE_BYTES} bytes"
        )
    if not all(map(_is_word, tokens)):
        raise _UnusableRecordError(_NOT_A_PHRASE)
    return _join_sentence_tokens(tokens)


def _convert_record(record: SentencePair | AlignedPair | PhrasePair) -> tuple[Kind, Row]:
    lang_a, lang_b = record.lang_a, record.lang_b
    if isinstance(record, AlignedPair):
        a = _join_sentence_tokens([_normalize_token(token, lang_a) for token in record.a])
        b = _join_sentence_tokens([_normalize_token(token, lang_b) for token in record.b])
        step = -1 if lang_a > lang_b else 1
        links = sorted({link[::step] for link in record.links})
        return "aligned", (a, b, None, None, [i for link in links for i in link], 1)
    if "&" in record.a or "&" in record.b:
        record = record._replace(a=_decode_entities(record.a), b=_decode_entities(record.b))
    if _has_invalid_characters(record.a + record.b):
        raise _UnusableRecordError("characters that are not text")
    if isinstance(record, PhrasePair):
        a, b = _normalize_phrase(record.a, lang_a), _normalize_phrase(record.b, lang_b)
        return "phrases", (a, b, None, None, None, record.count)
    tokens_a, tokens_b = _tokenize_text(record.a, lang_a), _tokenize_text(record.b, lang_b)
    # Such an entry cannot be queried, and aligning it would make "C" a translation of "C++".
    if _is_term(tokens_a) and _is_term(tokens_b) and _has_symbol_in_term(f"{record.a} {record.b}"):
        raise _UnusableRecordError(_NOT_A_PHRASE)
    # Text opposite a phrase may be a glossary entry, which is kept only if it is a phrase too.
    if len(tokens_a) > MAX_PHRASE_WORDS and _is_phrase(tokens_b):
        tokens_a = _tokenize_text(record.a, lang_a, is_entry=True)
    elif len(tokens_b) > MAX_PHRASE_WORDS and _is_phrase(tokens_a):
        tokens_b = _tokenize_text(record.b, lang_b, is_entry=True)
    a, b = _join_sentence_tokens(tokens_a), _join_sentence_tokens(tokens_b)
    return "sentences", (a, b, record.a.strip(), record.b.strip(), None, 1)


def ingest_source(
    inputs: Sequence[Input], table_directory: Path, temporary_directory: Path
) -> tuple[SourceContent, SkipCounts]:
    """Read the files of one source, and write its tables to `table_directory`."""
    directory = Path(tempfile.mkdtemp(dir=temporary_directory))
    writers: dict[tuple[Kind, str, str], TableWriter] = {}
    skips = SkipCounts()
    for record in (record for source_input in inputs for record in source_input.read()):
        if isinstance(record, Skip):
            skips.add(record.reason, [record.location])
            continue
        try:
            kind, row = _convert_record(record)
        except _UnusableRecordError as error:
            skips.add(str(error), [record.location])
            continue
        table_key = kind, record.lang_a, record.lang_b
        if record.lang_a > record.lang_b:
            table_key = kind, record.lang_b, record.lang_a
            row = row[1], row[0], row[3], row[2], row[4], row[5]
        if table_key not in writers:
            writers[table_key] = TableWriter(directory, *table_key)
        writers[table_key].add(row)
    return SourceContent(
        tuple(sorted(writer.finish(table_directory) for writer in writers.values()))
    ), skips
