"""What is looked up instead of a phrase that the graph lacks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import AnalyzedPhrase, analyze_phrase, get_word_id
from phrasewalk.lang.tokenizer import find_token_spans, is_word
from phrasewalk.models import Models
from phrasewalk.paraphrasing.context import build_context
from phrasewalk.paraphrasing.filters import is_rejected, is_suspect
from phrasewalk.paraphrasing.job import RankingJob
from phrasewalk.paraphrasing.lexicon import is_lexicalized
from phrasewalk.paraphrasing.retrieval import Retrieval
from phrasewalk.results import Backoff

# Skip sub-phrase backoff when the top score is at least this.
_MIN_SCORE_WITHOUT_BACKOFF = 0.55
# No text attests a phrase that was assembled from parts.
_PART_DISCOUNT = 0.9
_MAX_PARTS = 10
# A part is replaced only by a candidate with these scores, in its context and without. Without the
# encoder, every score in context is low, so the score without the context must be high.
_MIN_PART_SCORES = 0.45, 0.3
_MIN_PART_SCORES_WITHOUT_ENCODER = 0.15, 0.55
# If the encoder predicts a part with this log-probability from the rest, the phrase is a formula.
_MAX_PART_LOG_PROBABILITY = math.log(0.5)
# A longer sub-phrase that was aligned this often is a set phrase.
_MIN_SET_PHRASE_COUNT = 10
# A shorter phrase gives the encoder too little context.
_MIN_WORDS_FOR_ENCODER = 4
# A longer text is a sentence, which `rewrite` handles.
_MAX_WORDS = 8


class Part(NamedTuple):
    """A sub-phrase, with the rest of the phrase as its context."""

    before: str
    after: str
    job: RankingJob

    def substitute(self, text: str, lang: str) -> str:
        """Return the whole phrase with `text` instead of this part."""
        return get_language(lang).agree_article(self.before, text) + text + self.after


def describe_backoff(retrieval: Retrieval, models: Models) -> Backoff | None:
    if retrieval.query_id in retrieval.forms:
        return None
    if retrieval.forms:
        return Backoff(kind="lemma", phrases=[form.name for form in retrieval.forms.values()])
    return Backoff(kind="cedict" if models.cedict else "wordnet", phrases=[retrieval.query.base])


def needs_parts(job: RankingJob) -> bool:
    is_missing = job.backoff is not None or not job.is_retrievable
    return is_missing and job.top_score < _MIN_SCORE_WITHOUT_BACKOFF


def split_into_parts(snapshot: Snapshot, job: RankingJob, lang: str, models: Models) -> list[Part]:
    """Return the word sequences that could stand alone, the shortest first."""
    phrase = job.text
    spans = find_token_spans(phrase, lang, job.vocabulary)
    are_words = [is_word(phrase[start:end]) for start, end in spans]
    if sum(are_words) > _MAX_WORDS:
        return []
    runs = [
        (spans[first][0], spans[first + size - 1][1])
        for size in range(1, len(spans) + 1)
        for first in range(len(spans) - size + 1)
        if all(are_words[first : first + size])
    ]
    analyses = {
        (a, b): analyze_phrase(phrase[a:b], lang, None, None, job.vocabulary) for a, b in runs
    }
    idioms = [run for run, analysis in analyses.items() if _is_idiom(analysis, lang, models)]
    idioms += _find_set_phrases(snapshot, analyses, lang)
    parts = []
    for (start, end), analysis in analyses.items():
        before, after, classes = phrase[:start], phrase[end:], analysis.classes
        size = len(classes)
        if size >= MAX_PHRASE_WORDS or size == sum(are_words) > 1 or not (before or after):
            continue
        if classes[0] is not None or classes[-1] not in (None, "particle", "preposition"):
            continue
        cuts_idiom = any(a < offset < b for a, b in idioms for offset in (start, end))
        if cuts_idiom or _has_attached_symbol(before[-1:] + after[:1]):
            continue
        context = build_context(before, phrase[start:end], after, lang, job.vocabulary)
        # The words beyond the ends of the phrase are unknown.
        context = context._replace(
            left=context.left if before else None,
            right=context.right if after else None,
            tokens=context.tokens if sum(are_words) >= _MIN_WORDS_FOR_ENCODER else (),
        )
        part_job = RankingJob(context.query.text, context.query, context, job.vocabulary)
        part_job.encoder_group = job.encoder_group
        parts.append(Part(before, after, part_job))
    return parts[:_MAX_PARTS]


def _find_set_phrases(
    snapshot: Snapshot, analyses: Mapping[tuple[int, int], AnalyzedPhrase], lang: str
) -> list[tuple[int, int]]:
    """Return the long runs with several content words that recur in the loaded text."""
    ids = {
        run: get_word_id(phrase.key, lang)
        for run, phrase in analyses.items()
        if 3 <= len(phrase.words) <= MAX_PHRASE_WORDS and phrase.classes.count(None) > 1
    }
    rows = snapshot.fetch_phrases(ids.values())
    return [
        run for run, i in ids.items() if i in rows and rows[i].frequency >= _MIN_SET_PHRASE_COUNT
    ]


def _is_idiom(phrase: AnalyzedPhrase, lang: str, models: Models) -> bool:
    """Return whether several words form a dictionary entry or a phrasal verb."""
    is_phrasal_verb = phrase.classes[1:] == ("particle",) and (phrase.tag or "").startswith("VB")
    return len(phrase.words) > 1 and (is_phrasal_verb or is_lexicalized(phrase, lang, models))


def _has_attached_symbol(neighbors: str) -> bool:
    """Return whether a symbol makes a word part of another term, as in "C++" and "R&D"."""
    return any(character in "+#&@$%_/" for character in neighbors)


def merge_parts(job: RankingJob, parts: Sequence[Part], lang: str) -> None:
    """Replace a job's candidates by those from its ranked parts, if they score higher."""
    query = analyze_phrase(job.text, lang, None, None, job.vocabulary) if parts else job.query
    is_formulaic = any(
        part.job.context_features.get("encoder_query_masked", -math.inf) > _MAX_PART_LOG_PROBABILITY
        for part in parts
    )
    candidates, replaced_texts = [], []
    for part in parts:
        is_encoded = "encoder_masked" in part.job.context_features
        min_score, min_alone = _MIN_PART_SCORES if is_encoded else _MIN_PART_SCORES_WITHOUT_ENCODER
        for candidate in part.job.candidates:
            is_unsafe = (
                is_formulaic or candidate.score < min_score or candidate.score_alone < min_alone
            )
            if is_unsafe and candidate.origin != "override":
                continue
            text = part.substitute(candidate.phrase.text, lang)
            phrase = analyze_phrase(text, lang, None, None, job.vocabulary)
            if not (is_rejected(query, phrase, lang) or is_suspect(query, phrase, lang)):
                replaced_texts.append(part.job.text)
                score = round(candidate.score * _PART_DISCOUNT, 4)
                candidates.append(
                    replace(candidate, phrase=phrase, origin="parts", lemma=text, score=score)
                )
    candidates.sort(key=lambda candidate: (-candidate.score, candidate.phrase.text))
    if candidates and candidates[0].score > job.top_score:
        job.candidates = candidates
        job.backoff = Backoff(kind="parts", phrases=list(dict.fromkeys(replaced_texts)))
