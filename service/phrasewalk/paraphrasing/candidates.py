"""Pools retrieved phrases into candidates: one for each lemma, in the query's form."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import AnalyzedPhrase, analyze_phrase
from phrasewalk.paraphrasing.retrieval import Retrieval
from phrasewalk.paraphrasing.trees import BoostedTrees
from phrasewalk.results import Origin


@dataclass(slots=True)
class Candidate:
    """A possible paraphrase. Scoring fills in the fields that have defaults."""

    phrase: AnalyzedPhrase
    origin: Origin
    # The stored forms of the candidate, the most probable first, and those of the query.
    ids: Sequence[int] = ()
    query_ids: Collection[int] = ()
    # Its row in the query's features.
    row: int = 0
    log_odds: float = 0.0
    score: float = 0.0
    # The score before the context corrected it.
    score_alone: float = 0.0
    # The hitting time as a share of the walk length. It is 1 if no walk reached the candidate.
    relative_hitting_time: float = 1.0
    # Each model that scored the candidate, with the row of features that it read.
    model_inputs: list[tuple[BoostedTrees, np.ndarray]] = field(default_factory=list)
    # Set where the base form does not follow from `phrase`.
    lemma: str | None = None


def pool_candidates(retrieval: Retrieval) -> list[Candidate]:
    """Group the retrieved phrases by lemma."""
    language, paths, rows = get_language(retrieval.lang), retrieval.paths, retrieval.candidate_rows
    ids, groups = np.unique(paths.target_ids, return_inverse=True)
    pivot_weights = retrieval.pivots.direct + 0.05 * retrieval.pivots.pooled
    sums = np.bincount(groups, pivot_weights[paths.pivot_indexes] * paths.forward)
    probabilities = defaultdict(float, zip(ids.tolist(), sums.tolist(), strict=True))
    lemmas: dict[str, dict[int, AnalyzedPhrase]] = defaultdict(dict)
    for i in sorted(rows, key=lambda i: (-probabilities[i], rows[i].name)):
        phrase = language.normalize_capitals(
            analyze_phrase(rows[i].name, language.code, None, None, retrieval.vocabulary)
        )
        lemmas[phrase.base][i] = phrase
    candidates = []
    for forms in lemmas.values():
        weighted_forms = [(form, probabilities[i]) for i, form in forms.items()]
        phrase = language.choose_form(retrieval.query, weighted_forms)
        origin: Origin = "lexicon" if retrieval.walked_ids.isdisjoint(forms) else "graph"
        candidates.append(Candidate(phrase, origin, list(forms), retrieval.forms))
    return candidates
