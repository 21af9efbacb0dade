"""Boosted trees, evaluated from plain arrays."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from phrasewalk.kernels import compile_kernel

# Each feature is one number for the query, or an array with one for each candidate.
type Features = dict[str, np.ndarray | float]

# The value of an absent feature. It is below every real value, so it needs no branch of its own.
MISSING = -1000.0


def build_feature_table(features: Features, names: list[str], row_count: int) -> np.ndarray:
    """Return a table with a row for each candidate and a column for each name."""
    table = np.empty((len(names), row_count), np.float32)
    for index, name in enumerate(names):
        table[index] = features.get(name, MISSING)
    table[np.isnan(table)] = MISSING
    return table.T.copy()


class BoostedTrees:
    """Node i sends a row to `children[i]`, or to the next node if the feature `splits[i]` exceeds
    `thresholds[i]`. A leaf is its own child. `values` holds each node's mean log-odds."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.feature_names: list[str] = data["features"]
        self._bias: float = data["bias"]
        self._roots = np.array(data["roots"], np.uint32)
        self._depths = np.array(data["depths"], np.uint32)
        self._splits = np.array(data["splits"], np.uint32)
        self._children = np.array(data["children"], np.uint32)
        self._values = np.array(data["values"], np.float64)
        self._thresholds = np.array(data["thresholds"], np.float32)
        self._thresholds[self._children == np.arange(len(self._children))] = np.inf

    def predict_log_odds(self, table: np.ndarray) -> np.ndarray:
        nodes = (self._splits, self._thresholds, self._children, self._values)
        totals: np.ndarray = self._bias + _sum_leaf_values(self._roots, self._depths, *nodes, table)
        return totals

    def compute_effects(self, row: np.ndarray) -> np.ndarray:
        """Credit each feature with the changes in log-odds at the splits that it decided."""
        effects = np.zeros(len(row))
        nodes = self._roots
        for _ in range(self._depths.max()):
            splits = self._splits[nodes]
            children = self._children[nodes] + (row[splits] > self._thresholds[nodes])
            effects += np.bincount(splits, self._values[children] - self._values[nodes], len(row))
            nodes = children
        return effects

    def attribute_effects(self, row: np.ndarray) -> list[tuple[str, float, float]]:
        """Return the name, value and effect of each feature that a row has."""
        columns = self.feature_names, row.tolist(), self.compute_effects(row).tolist()
        return [entry for entry in zip(*columns, strict=True) if entry[1] != MISSING]


@cache
def load_trees(directory: Path, name: str) -> BoostedTrees:
    return BoostedTrees(json.loads((directory / f"{name}.json").read_bytes()))


@compile_kernel
def _sum_leaf_values(
    roots: np.ndarray,
    depths: np.ndarray,
    splits: np.ndarray,
    thresholds: np.ndarray,
    children: np.ndarray,
    values: np.ndarray,
    table: np.ndarray,
) -> np.ndarray:
    # All rows descend a tree together, which avoids branch mispredictions.
    totals = np.zeros(len(table))
    nodes = np.empty(len(table), np.uint32)
    for tree in range(len(roots)):
        nodes[:] = roots[tree]
        for _ in range(depths[tree]):
            for row in range(len(table)):
                node = nodes[row]
                nodes[row] = children[node] + (table[row, splits[node]] > thresholds[node])
        for row in range(len(table)):
            totals[row] += values[nodes[row]]
    return totals
