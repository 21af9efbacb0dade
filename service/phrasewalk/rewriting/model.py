"""The fitted models that check rewrites, which bench/fit_rewrites.py writes as JSON."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from phrasewalk.paraphrasing.trees import MISSING, load_trees

WEIGHTS_DIRECTORY = Path(__file__).with_name("weights")


def build_table(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> np.ndarray:
    table = np.array([[row.get(name, MISSING) for name in names] for row in rows], np.float32)
    return table.reshape(-1, len(names))


def predict_probabilities(name: str, rows: Sequence[Mapping[str, float]]) -> list[float]:
    """Return the probability that each row of features describes a correct output."""
    if not rows:
        return []
    model = load_trees(WEIGHTS_DIRECTORY, name)
    log_odds = model.predict_log_odds(build_table(rows, model.feature_names))
    probabilities: list[float] = (1 / (1 + np.exp(-log_odds))).tolist()
    return probabilities
