"""Paraphrases many terms in parallel, and filters the results for an export format."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from functools import partial

from phrasewalk.client import Paraphraser
from phrasewalk.errors import InputError
from phrasewalk.exports.formats import ExportFormat, ScoredText
from phrasewalk.exports.terms import Vocabulary, fetch_allowed_terms, fetch_graph_terms
from phrasewalk.graph.overrides import make_override_key
from phrasewalk.options import ParaphraseOptions
from phrasewalk.workers import map_batches

# Filtering precedes truncation to k, so each query requests at least this many paraphrases.
_MIN_CANDIDATES = 20


@dataclass(frozen=True)
class Exporter:
    paraphraser: Paraphraser
    options: ParaphraseOptions
    format: ExportFormat
    vocabulary: Vocabulary | None = None

    def fetch_all_terms(self, min_count: int = 1) -> list[str]:
        """Return the graph's terms. Those with overrides come first, so a line limit keeps them."""
        lang = self.options.lang
        allowed_terms = self.paraphraser.run_on_snapshot(partial(fetch_allowed_terms, lang=lang))
        graph_terms = self.paraphraser.run_on_snapshot(
            partial(fetch_graph_terms, lang=lang, min_count=min_count)
        )
        allowed_by_key = {make_override_key(term, lang): term for term in allowed_terms}
        if allowed_by_key:
            graph_terms = [
                term for term in graph_terms if make_override_key(term, lang) not in allowed_by_key
            ]
        return [*allowed_by_key.values(), *filter(self.format.is_default_term, graph_terms)]

    def paraphrase_terms(self, terms: list[str]) -> Generator[tuple[str, list[ScoredText]]]:
        """Yield each term in order with its paraphrases, which may be an empty list."""
        options = replace(self.options, k=max(self.options.k, _MIN_CANDIDATES))
        process_batch = partial(_paraphrase_batch, options)
        answers = map_batches(
            process_batch, terms, self.paraphraser, batch_size=options.max_batch_size
        )
        for term, candidates in zip(terms, answers, strict=True):
            yield term, self._select_paraphrases(candidates) if self.format.can_write(term) else []

    def _select_paraphrases(self, candidates: Iterable[ScoredText]) -> list[ScoredText]:
        paraphrases = [
            (text, score)
            for text, score in candidates
            if self.format.can_write(text) and (self.vocabulary is None or text in self.vocabulary)
        ]
        return paraphrases[: self.options.k]


def _paraphrase_batch(
    options: ParaphraseOptions, paraphraser: Paraphraser, terms: list[str]
) -> list[list[ScoredText]]:
    return [
        []
        if isinstance(answer, InputError)
        else [(paraphrase.text, paraphrase.score) for paraphrase in answer.paraphrases]
        for answer in paraphraser.answer_batch(terms, options)
    ]
