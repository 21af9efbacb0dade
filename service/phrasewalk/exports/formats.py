"""The export formats."""

import csv
import io
from collections.abc import Iterator, Sequence

import regex

from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import split_words

type ScoredText = tuple[str, float]

_ALPHANUMERIC = regex.compile(r"[\p{L}\p{Nd}]")
# In Solr's format, "," and "=>" are separators, and "#" starts a comment.
_SOLR_SPECIAL_CHARACTER = regex.compile(r"[\\,=]|^#")
# A verb keeps its particle ("give up"), but "the house" and "house of" are fragments.
_FINAL_WORD_CLASSES = (None, "particle")


class ExportFormat:
    """Formats one term's paraphrases as lines."""

    def is_default_term(self, phrase: str) -> bool:
        """Return whether an export of the whole graph includes `phrase` as a term."""
        return True

    def can_write(self, text: str) -> bool:
        return True

    def format_lines(self, term: str, paraphrases: Sequence[ScoredText]) -> Iterator[str]:
        raise NotImplementedError


class TsvFormat(ExportFormat):
    """A line for each pair: term, paraphrase, score."""

    def format_lines(self, term: str, paraphrases: Sequence[ScoredText]) -> Iterator[str]:
        for text, score in paraphrases:
            buffer = io.StringIO()
            csv.writer(buffer, "excel-tab").writerow(
                (_escape_formula(term), _escape_formula(text), score)
            )
            yield buffer.getvalue().removesuffix("\r\n")


def _escape_formula(text: str) -> str:
    """Prevent a spreadsheet from evaluating `text` as a formula."""
    text = " ".join(text.split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


class SolrFormat(ExportFormat):
    """Synonym rules for Solr, Elasticsearch and OpenSearch."""

    def __init__(self, lang: str, two_way: bool = False) -> None:
        self._lang = lang
        self._two_way = two_way
        self._written_pairs: set[frozenset[str]] = set()

    def is_default_term(self, phrase: str) -> bool:
        classes = [
            get_language(self._lang).word_classes.get(word)
            for word in split_words(phrase, self._lang)
        ]
        return bool(classes) and classes[0] is None and classes[-1] in _FINAL_WORD_CLASSES

    def can_write(self, text: str) -> bool:
        # Lucene rejects the whole file if its analyzer reduces one term to no tokens.
        return _ALPHANUMERIC.search(text) is not None

    def format_lines(self, term: str, paraphrases: Sequence[ScoredText]) -> Iterator[str]:
        source = _escape_solr_term(term)
        targets = [_escape_solr_term(text) for text, _ in paraphrases]
        if not self._two_way:
            yield f"{source} => {', '.join([source, *targets])}"
            return
        # One rule per pair, because a longer rule would also map the paraphrases to each other.
        for target in targets:
            if (pair := frozenset((source.lower(), target.lower()))) not in self._written_pairs:
                self._written_pairs.add(pair)
                yield f"{source}, {target}"


def _escape_solr_term(text: str) -> str:
    return str(_SOLR_SPECIAL_CHARACTER.sub(r"\\\g<0>", " ".join(text.split())))
