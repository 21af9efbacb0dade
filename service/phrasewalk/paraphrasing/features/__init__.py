"""The ranking features. Each module computes one group for all candidates of a query."""

from collections.abc import Sequence

from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang import get_language
from phrasewalk.models import Models
from phrasewalk.options import WalkSettings
from phrasewalk.paraphrasing.features.dictionary import compute_dictionary_features
from phrasewalk.paraphrasing.features.distribution import compute_distribution_features
from phrasewalk.paraphrasing.features.domain import compute_domain_features
from phrasewalk.paraphrasing.features.graph import compute_graph_features
from phrasewalk.paraphrasing.features.lexical import compute_lexical_features
from phrasewalk.paraphrasing.features.text import compute_text_features
from phrasewalk.paraphrasing.features.translated import (
    compute_translated_features,
    fetch_translations,
)
from phrasewalk.paraphrasing.features.walks import compute_walk_features
from phrasewalk.paraphrasing.job import RankingJob


def compute_features(
    snapshot: Snapshot,
    jobs: Sequence[RankingJob],
    lang: str,
    settings: WalkSettings,
    models: Models,
) -> None:
    """Set the `features` of each job that has candidates. They do not depend on its context."""
    jobs = [job for job in jobs if job.candidates]
    has_lexicon = get_language(lang).has_lexicon
    if not has_lexicon:
        # CC-CEDICT's glosses give what the translations' texts would.
        fetch_translations(snapshot, jobs, with_texts=models.cedict is None)
    word_count = snapshot.state.word_counts[snapshot.state.get_language_index(lang)]
    for job in jobs:
        query, phrases = job.retrieval.query, job.phrases
        job.features = compute_graph_features(job.retrieval, job.candidates, word_count)
        job.features |= compute_distribution_features(job.retrieval, job.candidates)
        job.features |= compute_text_features(query, phrases, lang)
        job.features |= compute_walk_features(job.retrieval, job.candidates, settings)
        if has_lexicon:
            job.features |= compute_lexical_features(query, phrases, models)
        elif job.translations:
            job.features |= compute_translated_features(job.translations, models)
        if models.cedict:
            job.features |= compute_dictionary_features(query, phrases, models.cedict)
        job.features |= compute_domain_features(job.features)
