"""The state of one `best` query, which each stage of the ranker extends."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from phrasewalk.graph.overrides import make_override_key
from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import AnalyzedPhrase, analyze_phrase, wrap_literal
from phrasewalk.lang.tokenizer import fold_case, make_phrase_key, normalize_text
from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk.options import Query
from phrasewalk.paraphrasing.candidates import Candidate
from phrasewalk.paraphrasing.context import PhraseContext, build_context, locate_phrase
from phrasewalk.paraphrasing.retrieval import Retrieval
from phrasewalk.paraphrasing.trees import Features
from phrasewalk.results import Backoff

if TYPE_CHECKING:
    from phrasewalk.paraphrasing.features.translated import EnglishTranslations


@dataclass
class RankingJob:
    # The phrase as it was requested, and its analysis in the form that its sentence has.
    text: str
    query: AnalyzedPhrase
    context: PhraseContext | None = None
    vocabulary: Vocabulary | None = None
    # False for a text that the graph cannot hold, such as "C++". Overrides still apply.
    is_retrievable: bool = True
    # Jobs for spans of one sentence may share this, and with it one pass of the encoder.
    encoder_group: object = field(default_factory=object)
    retrieval: Retrieval = field(init=False)
    candidates: list[Candidate] = field(default_factory=list)
    translations: EnglishTranslations | None = None
    features: Features = field(default_factory=dict)
    # The features of the candidates that were scored in the context, in the order that they had.
    context_features: Features = field(default_factory=dict)
    backoff: Backoff | None = None

    @classmethod
    def from_query(cls, query: Query, lang: str, vocabulary: Vocabulary | None) -> Self:
        text = " ".join(normalize_text(query.phrase, lang).split())
        text = get_language(lang).attach_clitics(text)
        if not _is_retrievable(text, lang):
            return cls(text, wrap_literal(text), is_retrievable=False)
        phrase = analyze_phrase(fold_case(text, lang), lang, None, None, vocabulary)
        if not query.context:
            return cls(text, phrase, None, vocabulary)
        context = locate_phrase(phrase, query.context, lang, vocabulary)
        return cls(text, context.query, context, vocabulary)

    @classmethod
    def from_span(
        cls, sentence: str, start: int, end: int, lang: str, vocabulary: Vocabulary | None
    ) -> Self:
        text = sentence[start:end]
        if not _is_retrievable(text, lang):
            return cls(text, wrap_literal(text), is_retrievable=False)
        context = build_context(sentence[:start], text, sentence[end:], lang, vocabulary)
        return cls(text, context.query, context, vocabulary)

    def copy_candidates(self, other: RankingJob) -> None:
        """Take the results so far of a job for the same phrase."""
        if other is not self:
            self.retrieval, self.backoff = other.retrieval, other.backoff
            self.features = other.features
            self.candidates = [replace(c, model_inputs=[*c.model_inputs]) for c in other.candidates]

    @property
    def phrases(self) -> list[AnalyzedPhrase]:
        return [candidate.phrase for candidate in self.candidates]

    @property
    def row_count(self) -> int:
        """The number of candidates that `features` describes."""
        return len(np.asarray(self.features["pivots"]))

    @property
    def top_score(self) -> float:
        return self.candidates[0].score if self.candidates else 0.0


def _is_retrievable(text: str, lang: str) -> bool:
    """Return whether a text consists of words and punctuation, as the graph's phrases do."""
    key = make_phrase_key(text, lang)
    return bool(key) and key == make_override_key(text, lang)
