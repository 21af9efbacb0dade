"""The `best` method. Its first three functions show its stages in order."""

from collections.abc import Sequence
from dataclasses import replace

from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.graph.vocabulary import read_vocabulary
from phrasewalk.lang import get_language
from phrasewalk.models import Models, load_models, warm_up_models
from phrasewalk.options import ParaphraseOptions, Query, WalkSettings
from phrasewalk.paraphrasing import backoff, model
from phrasewalk.paraphrasing.candidates import Candidate, pool_candidates
from phrasewalk.paraphrasing.explanation import explain_candidates
from phrasewalk.paraphrasing.features import compute_features
from phrasewalk.paraphrasing.features.context import ContextLimits, compute_context_features
from phrasewalk.paraphrasing.filters import filter_by_meaning, filter_by_text
from phrasewalk.paraphrasing.htp import HITTING_TIME_DIGITS
from phrasewalk.paraphrasing.job import RankingJob
from phrasewalk.paraphrasing.ranking import Ranking
from phrasewalk.paraphrasing.retrieval import retrieve_candidates
from phrasewalk.paraphrasing.scoring import (
    rescore_in_context,
    score_candidates,
)
from phrasewalk.paraphrasing.selection import select_candidates
from phrasewalk.paraphrasing.trees import build_feature_table
from phrasewalk.results import Explanation, Paraphrase

_MAX_CANDIDATES = 200
_MAX_PARAPHRASES_PER_PART = 10
DEFAULT_CONTEXT_LIMITS = ContextLimits(candidates=24, probes=12)
# Where one answer ranks many phrases, it uses only their top candidates.
_NARROW_CONTEXT_LIMITS = ContextLimits(candidates=8, probes=3, min_top_score=0.25)


def collect_candidates(
    snapshot: Snapshot,
    jobs: Sequence[RankingJob],
    lang: str,
    settings: WalkSettings,
    models: Models,
) -> None:
    """Give each job its candidates and their features. The jobs share their fetches."""
    retrievals = retrieve_candidates(snapshot, [job.query for job in jobs], lang, settings, models)
    for job, retrieval in zip(jobs, retrievals, strict=True):
        job.retrieval, job.backoff = retrieval, backoff.describe_backoff(retrieval, models)
        job.candidates = pool_candidates(retrieval)
        filter_by_text(job)
    compute_features(snapshot, jobs, lang, settings, models)
    for job in jobs:
        filter_by_meaning(job)


def score_jobs(
    snapshot: Snapshot,
    jobs: Sequence[RankingJob],
    lang: str,
    settings: WalkSettings,
    limits: ContextLimits,
    models: Models,
) -> None:
    """Give each job its scored candidates, best first."""
    jobs = [job for job in jobs if job.is_retrievable]
    ranker = get_language(lang).ranker
    # Until its context is read, a phrase is ranked once for all the sentences that have it.
    distinct = {(job.query, job.context is None): job for job in jobs}
    collect_candidates(snapshot, list(distinct.values()), lang, settings, models)
    for job in distinct.values():
        score_candidates(job, model.load_model(ranker), models)
    for job in jobs:
        job.copy_candidates(distinct[job.query, job.context is None])
    compute_context_features(snapshot, jobs, lang, limits, models)
    for job in jobs:
        if job.context_features:
            rescore_in_context(job, model.load_model(f"{ranker}_context"))


def rank_queries(
    snapshot: Snapshot, queries: Sequence[Query], options: ParaphraseOptions, models: Models
) -> list[Ranking]:
    lang, vocabulary = options.lang, read_vocabulary(snapshot, options.lang)
    settings = options.get_walk_settings(model.load_default_settings())
    settings = replace(settings, candidates=min(settings.candidates, _MAX_CANDIDATES))
    limits = DEFAULT_CONTEXT_LIMITS._replace(candidates=max(settings.candidates * 4 // 5, 1))
    jobs = [RankingJob.from_query(query, lang, vocabulary) for query in queries]

    score_jobs(snapshot, jobs, lang, settings, limits, models)
    _back_off_to_parts(snapshot, list(filter(backoff.needs_parts, jobs)), lang, settings, models)
    select_candidates(snapshot, jobs, lang, options.k, options.min_score)

    selected = [candidate for job in jobs for candidate in job.candidates]
    explanations = iter(explain_candidates(snapshot, selected) if options.explain else ())
    return [
        Ranking(
            [
                _build_paraphrase(c, lang, bool(query.context), settings, next(explanations, None))
                for c in job.candidates
            ],
            job.backoff if any(candidate.ids for candidate in job.candidates) else None,
        )
        for query, job in zip(queries, jobs, strict=True)
    ]


def rank_span_jobs(
    snapshot: Snapshot, jobs: Sequence[RankingJob], lang: str, k: int, models: Models
) -> None:
    """Give each job from `RankingJob.from_span` its top `k` candidates, with a narrower search."""
    settings = _narrow_settings(model.load_default_settings())
    score_jobs(snapshot, jobs, lang, settings, _NARROW_CONTEXT_LIMITS, models)
    select_candidates(snapshot, jobs, lang, k, 0.0)


def _back_off_to_parts(
    snapshot: Snapshot, jobs: list[RankingJob], lang: str, settings: WalkSettings, models: Models
) -> None:
    """Paraphrase one part of each phrase at a time."""
    if not jobs:
        return
    part_lists = [backoff.split_into_parts(snapshot, job, lang, models) for job in jobs]
    part_jobs = [part.job for parts in part_lists for part in parts]
    score_jobs(
        snapshot, part_jobs, lang, _narrow_settings(settings), _NARROW_CONTEXT_LIMITS, models
    )
    select_candidates(snapshot, part_jobs, lang, _MAX_PARAPHRASES_PER_PART, 0.0)
    for job, parts in zip(jobs, part_lists, strict=True):
        backoff.merge_parts(job, parts, lang)


def _narrow_settings(settings: WalkSettings) -> WalkSettings:

    return replace(settings, edges=min(settings.edges, 20), candidates=min(settings.candidates, 16))


def _build_paraphrase(
    candidate: Candidate,
    lang: str,
    has_context: bool,
    settings: WalkSettings,
    explanation: Explanation | None = None,
) -> Paraphrase:
    lemma = None
    if has_context:
        lemma = candidate.lemma or get_language(lang).get_lemma_text(candidate.phrase)
    hitting_time = round(candidate.relative_hitting_time * settings.steps, HITTING_TIME_DIGITS)
    return Paraphrase(
        candidate.phrase.text, candidate.score, hitting_time, lemma, explanation, candidate.origin
    )


def describe_ranker(models: Models) -> str:
    """Identify the fitted weights and the other models in use, for the signature."""
    return f"{model.compute_weights_digest(model.WEIGHTS_DIRECTORY)}+{models.name}"


def warm_up_ranker(lang: str) -> None:
    """Load the models of a language and their kernels."""
    warm_up_models(load_models(lang))
    for trees in map(model.load_model, model.MODEL_NAMES):
        trees.predict_log_odds(build_feature_table({}, trees.feature_names, 1))
