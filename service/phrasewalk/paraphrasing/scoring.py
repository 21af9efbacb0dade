"""Scores candidates, first without their context and then in it."""

import math

import numpy as np

from phrasewalk.lang import get_language
from phrasewalk.models import Models
from phrasewalk.paraphrasing.job import RankingJob
from phrasewalk.paraphrasing.lexicon import is_lexicalized
from phrasewalk.paraphrasing.trees import BoostedTrees, build_feature_table

# A candidate below these scores is noise. A context can still raise one, so it lowers the limit.
_MIN_SCORE = 0.01
_MIN_SCORE_WITHOUT_PATH = 0.06
_MIN_SCORE_BEFORE_CONTEXT = 0.004
# The score that the top candidate of a multi-word query needs, by the kind of query.
_MIN_TOP_SCORE_NOUN_PHRASE = 0.05
_MIN_TOP_SCORE_SET_PHRASE = 0.2
_MIN_TOP_SCORE_DEFAULT = 0.45
_MIN_TOP_SCORE_CLAUSE_FRAGMENT = 0.55
_MIN_SET_PHRASE_COUNT = 500
# A candidate from the walks with this score and overlap outranks every candidate without a path.
_MIN_EVIDENCE_SCORE = 0.3
_MIN_EVIDENCE_OVERLAP = 0.2


def score_candidates(job: RankingJob, model: BoostedTrees, models: Models) -> None:
    """Score and sort a job's candidates without its context, and drop the noise."""
    if not job.candidates:
        return
    table = build_feature_table(job.features, model.feature_names, job.row_count)
    _apply_model(job, model, table[[candidate.row for candidate in job.candidates]])
    if "hitting_time" in job.features:
        times = np.asarray(job.features["hitting_time"]).tolist()
        for candidate in job.candidates:
            candidate.relative_hitting_time = times[candidate.row]
    if job.context:
        for candidate in job.candidates:
            candidate.score_alone = candidate.score
        job.candidates = [c for c in job.candidates if c.score >= _MIN_SCORE_BEFORE_CONTEXT]
        return
    _apply_evidence_rules(job)
    if job.top_score < _get_min_top_score(job, models):
        job.candidates = []


def rescore_in_context(job: RankingJob, model: BoostedTrees) -> None:
    table = build_feature_table(job.context_features, model.feature_names, len(job.candidates))
    _apply_model(job, model, table)
    _apply_evidence_rules(job)


def _apply_model(job: RankingJob, model: BoostedTrees, table: np.ndarray) -> None:
    """Add a model's log-odds to each candidate's, and sort the candidates."""
    changes = model.predict_log_odds(table).tolist()
    for candidate, change, row in zip(job.candidates, changes, table, strict=True):
        candidate.log_odds += change
        candidate.score = _convert_to_score(candidate.log_odds)
        candidate.model_inputs.append((model, row))
    job.candidates.sort(key=lambda candidate: (-candidate.log_odds, candidate.phrase.text))


def _convert_to_score(log_odds: float) -> float:
    # Only an override scores 1.
    return min(round(1 / (1 + math.exp(-log_odds)), 4), 0.9999)


def _apply_evidence_rules(job: RankingJob) -> None:
    """Drop the noise, and keep what only a lexical resource supports below real evidence."""
    has_path = (np.asarray(job.features["pivots"]) > 0).tolist()
    overlaps = np.asarray(job.features["translation_overlap"]).tolist()
    # In a context the encoder is further evidence, so a path is not required.
    min_without_path = (
        _MIN_SCORE if "encoder_masked" in job.context_features else _MIN_SCORE_WITHOUT_PATH
    )
    job.candidates = [
        c
        for c in job.candidates
        if c.score >= (_MIN_SCORE if has_path[c.row] else min_without_path)
    ]
    attested = (c for c in job.candidates if overlaps[c.row] >= _MIN_EVIDENCE_OVERLAP)
    if (top := next(attested, None)) and top.score >= _MIN_EVIDENCE_SCORE:
        leaders = [c for c in job.candidates if not has_path[c.row] and c.score >= top.score]
        for rank, candidate in enumerate(leaders, 1):
            candidate.score = round(top.score - 0.001 * rank, 4)
        job.candidates.sort(key=lambda candidate: -candidate.score)


def _get_min_top_score(job: RankingJob, models: Models) -> float:
    """Most word sequences have no paraphrase, and their nearest neighbors differ in sense or
    grammar. So a multi-word query needs a clear top candidate, unless it is a set phrase or a
    term."""
    query, language = job.retrieval.query, get_language(job.retrieval.lang)
    is_fragment = language.is_clause_fragment(query)
    if not language.has_lexicon or (len(query.words) == 1 and not is_fragment):
        return 0.0
    if not (is_fragment or any(query.classes)) and (query.tag or "").startswith("NN"):
        return _MIN_TOP_SCORE_NOUN_PHRASE
    if is_lexicalized(query, language.code, models):
        return _MIN_TOP_SCORE_SET_PHRASE
    if is_fragment:
        return _MIN_TOP_SCORE_CLAUSE_FRAGMENT
    count = sum(form.frequency for form in job.retrieval.forms.values())
    return _MIN_TOP_SCORE_SET_PHRASE if count >= _MIN_SET_PHRASE_COUNT else _MIN_TOP_SCORE_DEFAULT
