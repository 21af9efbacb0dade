"""Lists of groups as flat arrays, in which the lexical resources are stored."""

from collections.abc import Iterable, Sized
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

type Arrays = dict[str, np.ndarray]


def flatten_groups(groups: Iterable[Iterable[float]], dtype: DTypeLike = np.int32) -> np.ndarray:
    return np.fromiter(chain.from_iterable(groups), dtype)


def compute_starts(groups: Iterable[Sized]) -> np.ndarray:
    """Return each group's offset in the flat array, followed by that array's length."""
    return np.array([0, *accumulate(map(len, groups))], np.int32)


def save_arrays(arrays: Arrays, directory: Path) -> None:
    for name, array in arrays.items():
        np.save(directory / name, array)


def map_arrays(directory: Path) -> Arrays:
    """Memory-map the arrays that `save_arrays` wrote. Processes share their pages."""
    # An ndarray view of the mapping is much faster to index than the memmap class.
    return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in directory.glob("*.npy")}
