"""The hitting-time paraphraser of Kok and Brockett (NAACL 2010)."""

from collections.abc import Sequence

from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.options import ParaphraseOptions
from phrasewalk.paraphrasing.baselines import SCORE_DIGITS, ScoredPhrase
from phrasewalk.walks.hitting_times import run_both_passes

HITTING_TIME_DIGITS = 6


def score_by_hitting_time(
    snapshot: Snapshot, query_ids: Sequence[int], options: ParaphraseOptions
) -> list[list[ScoredPhrase]]:
    settings = options.get_walk_settings()
    results = []
    for walk in run_both_passes(snapshot, query_ids, options.lang, settings):
        names = [phrase.name for phrase in walk.phrases]
        scores = (1 - walk.second_pass_times / settings.steps).round(SCORE_DIGITS).tolist()
        times = walk.second_pass_times.round(HITTING_TIME_DIGITS).tolist()
        results.append(list(map(ScoredPhrase, walk.ids, names, scores, times, strict=True)))
    return results
