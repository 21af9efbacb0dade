"""Computes the ranker's features for training queries, and caches them on disk."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path

import numpy as np

from phrasewalk import Paraphraser
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.graph.vocabulary import read_vocabulary
from phrasewalk.models import Models, load_models
from phrasewalk.options import Query
from phrasewalk.paraphrasing import best
from phrasewalk.paraphrasing.features.context import compute_context_features
from phrasewalk.paraphrasing.job import RankingJob
from phrasewalk.paraphrasing.model import load_default_settings
from phrasewalk.paraphrasing.scoring import score_candidates
from phrasewalk.paraphrasing.trees import MISSING, BoostedTrees, Features, build_feature_table

BATCH_SIZE = 50
# Fields of `Models`.
NO_LEXICON = ("wordnet", "vectors", "cedict")
NO_MODELS = (*NO_LEXICON, "encoder_directory")


@dataclass
class Samples:
    """A row for each candidate. `query_indexes` refer to the list of queries that was passed."""

    names: np.ndarray
    table: np.ndarray
    query_indexes: np.ndarray
    keys: np.ndarray
    bases: np.ndarray

    def select_columns(self, names: list[str]) -> np.ndarray:
        indexes = {name: i for i, name in enumerate(self.names.tolist())}
        padded = np.column_stack([self.table, np.full(len(self.table), MISSING, np.float32)])
        return padded[:, [indexes.get(name, -1) for name in names]]


def load_models_without(lang: str, removed: tuple[str, ...]) -> Models:
    """Return the models of a user who lacks some. `removed` names fields of `Models`."""
    models = load_models(lang)
    if not (models.wordnet and models.vectors and models.encoder_directory):
        raise SystemExit("Fitting needs every model. Run `phrasewalk models fetch`.")
    if "vectors" in removed:
        cedict = models.cedict and models.cedict.drop_vectors()
        models = replace(models, wordnet=models.wordnet.drop_vectors(), cedict=cedict)
    return replace(models, **dict.fromkeys(removed))


def load_samples(
    path: Path,
    home: Path,
    queries: list[Query],
    lang: str,
    models: Models,
    get_ranker: Callable[[str], BoostedTrees],
) -> Samples:
    """Read the samples at `path`, computing them first if needed. Queries with a context get the
    features of the second stage, after the first stage that `get_ranker` returns for the phrase."""
    if not path.exists():
        results = []
        with Paraphraser(home=home, timeout=300) as paraphraser:
            for batch in batched(queries, BATCH_SIZE, strict=False):
                results += paraphraser.run_on_snapshot(
                    lambda snapshot, batch=batch: _compute_batch(
                        snapshot, batch, lang, models, get_ranker
                    )
                )
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, **_build_arrays(results))
    return Samples(**np.load(path))


def _compute_batch(
    snapshot: Snapshot,
    queries: tuple[Query, ...],
    lang: str,
    models: Models,
    get_ranker: Callable[[str], BoostedTrees],
) -> list[tuple[list[tuple[str, str]], Features]]:
    """Return the key and base form of each query's candidates, and their features."""
    jobs = [
        RankingJob.from_query(query, lang, read_vocabulary(snapshot, lang)) for query in queries
    ]
    retrievable = [job for job in jobs if job.is_retrievable]
    best.collect_candidates(snapshot, retrievable, lang, load_default_settings(), models)
    for query, job in zip(queries, jobs, strict=True):
        if job.context:
            score_candidates(job, get_ranker(query.phrase), models)
    compute_context_features(snapshot, retrievable, lang, best.DEFAULT_CONTEXT_LIMITS, models)
    return [([(p.key, p.base) for p in job.phrases], _get_features(job)) for job in jobs]


def _get_features(job: RankingJob) -> Features:
    rows = [candidate.row for candidate in job.candidates]
    if job.context or not rows:
        return job.context_features
    return {name: value[rows] if np.ndim(value) else value for name, value in job.features.items()}


def _build_arrays(results: list[tuple[list[tuple[str, str]], Features]]) -> dict[str, np.ndarray]:
    names = sorted({name for _, features in results for name in features})
    tables = [build_feature_table(features, names, len(texts)) for texts, features in results]
    keys, bases = np.array([pair for texts, _ in results for pair in texts]).T
    indexes = np.repeat(np.arange(len(results)), [len(texts) for texts, _ in results])
    table = np.concatenate(tables)
    return {"names": names, "table": table, "query_indexes": indexes, "keys": keys, "bases": bases}
