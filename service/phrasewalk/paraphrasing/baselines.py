"""What the two published methods, `htp` and `pivot`, share. Neither reads a query's context."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang.tokenizer import compute_phrase_id, make_phrase_key
from phrasewalk.options import ParaphraseOptions, Query
from phrasewalk.paraphrasing.explanation import find_strongest_paths
from phrasewalk.paraphrasing.ranking import Ranking
from phrasewalk.results import Explanation, Paraphrase

SCORE_DIGITS = 8


class ScoredPhrase(NamedTuple):
    id: int
    text: str
    score: float
    hitting_time: float | None = None


type Scorer = Callable[[Snapshot, Sequence[int], ParaphraseOptions], list[list[ScoredPhrase]]]


def rank_with_scorer(
    scorer: Scorer, snapshot: Snapshot, queries: Sequence[Query], options: ParaphraseOptions
) -> list[Ranking]:
    lang = options.lang
    query_ids = [compute_phrase_id(make_phrase_key(query.phrase, lang), lang) for query in queries]
    selections = [_select_top(phrases, options) for phrases in scorer(snapshot, query_ids, options)]
    pairs = [(i, phrase.id) for i, top in zip(query_ids, selections, strict=True) for phrase in top]
    paths = iter(find_strongest_paths(snapshot, pairs) if options.explain else ())

    def build_paraphrase(phrase: ScoredPhrase) -> Paraphrase:
        explanation = Explanation(paths=next(paths), signals=[]) if options.explain else None
        return Paraphrase(phrase.text, phrase.score, phrase.hitting_time, explanation=explanation)

    return [Ranking(list(map(build_paraphrase, top))) for top in selections]


def _select_top(phrases: list[ScoredPhrase], options: ParaphraseOptions) -> list[ScoredPhrase]:
    eligible = [p for p in phrases if p.score >= options.min_score and p.score > 0]
    return sorted(eligible, key=lambda phrase: (-phrase.score, phrase.text))[: options.k]
