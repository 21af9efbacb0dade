import numpy as np
import pytest

from phrasewalk.paraphrasing import model
from phrasewalk.paraphrasing.trees import MISSING, BoostedTrees, build_feature_table

# a <= 1 gives -1. Otherwise b <= 0 gives 2, and any other b gives 4.
ONE_TREE = {
    "features": ["a", "b"],
    "bias": 0.5,
    "roots": [0],
    "depths": [2],
    "splits": [0, 0, 1, 0, 0],
    "thresholds": [1, 0, 0, 0, 0],
    "children": [1, 1, 3, 3, 4],
    "values": [0, -1, 3, 2, 4],
}


def test_one_tree_gives_known_log_odds_and_effects():
    trees = BoostedTrees(ONE_TREE)
    table = build_feature_table(
        {"a": np.array([1, 2, 2]), "b": np.array([9, np.nan, 1])}, ["a", "b"], 3
    )
    assert table[1, 1] == MISSING
    assert trees.predict_log_odds(table).tolist() == [-0.5, 2.5, 4.5]
    assert trees.compute_effects(table[1]).tolist() == [3, -1]


@pytest.mark.parametrize("name", model.MODEL_NAMES)
def test_effects_add_up_to_the_difference_in_log_odds(name):
    trees = model.load_model(name)
    table = np.random.default_rng(0).random((2, len(trees.feature_names)), np.float32)
    first, second = trees.predict_log_odds(table)
    assert first != second
    effects = trees.compute_effects(table[0]) - trees.compute_effects(table[1])
    assert effects.sum() == pytest.approx(first - second)
