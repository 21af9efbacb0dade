"""Estimates the probability that a learned pattern's output is correct.

The constants were fitted to model-labelled outputs. See "Learned patterns" in docs/evaluation.md.
"""

from typing import NamedTuple

from phrasewalk_loaders.pattern_learning.templates import Template

# One pseudo-instance, for a user's examples and for sentences that only share a translation.
_CURATED_PRIOR = 0.7
_CORPUS_PRIOR = 0.3


class _Calibration(NamedTuple):
    """A group lists few of a sentence's paraphrases, so a match that is not an instance counts
    as only `other_match_weight` of a counterexample."""

    other_match_weight: float
    max_confidence: float


# Most errors come from a moved span with a wrong boundary.
_WITH_MOVEMENT = _Calibration(0.04, 0.87)
_WITHOUT_MOVEMENT = _Calibration(0.005, 0.95)


def estimate_confidence(
    template: Template, *, support: int, other_match_count: int, is_curated: bool
) -> float:
    calibration = _WITH_MOVEMENT if template.find_crossing_pairs() else _WITHOUT_MOVEMENT
    prior = _CURATED_PRIOR if is_curated else _CORPUS_PRIOR
    trials = support + 1 + calibration.other_match_weight * other_match_count
    return round(min((support + prior) / trials, calibration.max_confidence), 3)
