"""Computes the features of the top candidates in the query's sentence."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang import get_language
from phrasewalk.models import Models
from phrasewalk.paraphrasing.context import PhraseContext
from phrasewalk.paraphrasing.features.collocation import (
    compute_collocation_features,
    compute_sense_features,
    list_context_word_ids,
)
from phrasewalk.paraphrasing.features.encoder import EncoderQuery, compute_encoder_features
from phrasewalk.paraphrasing.job import RankingJob
from phrasewalk.paraphrasing.trees import Features

MIN_GLOSSARY_OVERLAP = 0.8
# The features of the first stage that the context model also reads.
_CARRIED_FEATURES = (
    "pivot", "pivot_mutual", "translation_overlap", "words", "frequency", "count",
    "general_frequency", "vector_cosine", "wordnet_same_reach", "wordnet_hypernym_reach",
    "same_part_of_speech", "shared_characters", "shared_ending", "length_ratio", "cedict_cosine",
    "cedict_joint_share", "cedict_verb_agreement", "same_dictionary_part",
)  # fmt: skip


class ContextLimits(NamedTuple):
    """How many of a job's candidates are scored in its context, and get encoder probes. None
    are, unless the first has `min_top_score` without the context, or one shares most of the
    query's translations, as in a glossary."""

    candidates: int
    probes: int
    min_top_score: float = 0.0


def compute_context_features(
    snapshot: Snapshot, jobs: Sequence[RankingJob], lang: str, limits: ContextLimits, models: Models
) -> None:
    """Cut each job that has a context to its top candidates, inflect them for the sentence, and set
    its `context_features`. Adjacent jobs with the same `encoder_group` share an encoder pass."""
    located = [(job, job.context) for job in jobs if job.context]
    for job, context in located:
        _inflect_top_candidates(job, context, lang, limits.candidates)
        if job.top_score < limits.min_top_score and not _has_glossary_pair(job):
            job.candidates = []
    located = [(job, context) for job, context in located if job.candidates]
    rows = snapshot.fetch_contexts(
        i for job, context in located for i in list_context_word_ids(context, job.phrases, lang)
    )
    for job, context in located:
        job.context_features = _carry_over(job)
        job.context_features |= compute_collocation_features(context, job.phrases, lang, rows)
        if get_language(lang).has_lexicon:
            job.context_features |= compute_sense_features(context, job.phrases, models)

    encodable = [(job, context) for job, context in located if context.tokens]
    if encodable and (encoder := models.encoder):
        for _, group in groupby(encodable, lambda pair: pair[0].encoder_group):
            group_jobs, contexts = zip(*group, strict=True)
            queries = list(
                map(EncoderQuery, contexts, (j.phrases for j in group_jobs), strict=True)
            )
            results = compute_encoder_features(encoder, queries, lang, limits.probes)
            for job, features in zip(group_jobs, results, strict=True):
                job.context_features |= features


def _has_glossary_pair(job: RankingJob) -> bool:
    return any(
        np.asarray(job.features["translation_overlap"])[candidate.row] >= MIN_GLOSSARY_OVERLAP
        for candidate in job.candidates
    )


def _inflect_top_candidates(job: RankingJob, context: PhraseContext, lang: str, count: int) -> None:
    language, inflected = get_language(lang), []
    is_located = context.left is not None or context.right is not None
    for candidate in job.candidates:
        if form := language.inflect_for_sentence(
            candidate.phrase, job.query, is_located=is_located
        ):
            candidate.phrase = form
            inflected.append(candidate)
            if len(inflected) == count:
                break
    job.candidates = inflected


def _carry_over(job: RankingJob) -> Features:
    rows = [candidate.row for candidate in job.candidates]
    log_odds = np.array([candidate.log_odds for candidate in job.candidates])
    carried = {n: np.asarray(job.features[n])[rows] for n in _CARRIED_FEATURES if n in job.features}
    return {"score_alone": log_odds, "score_alone_to_best": log_odds - log_odds[0], **carried}
