import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.exact import compute_exact_hitting_time, find_exact_nearest
from phrasewalk.walks.chain import Chain
from phrasewalk.walks.sampling import sample_hitting_times


def build_chain_from_matrix(matrix):
    matrix = np.array(matrix, float)
    sources, targets = np.nonzero(matrix)
    offsets = np.searchsorted(sources, np.arange(len(matrix) + 1))
    return Chain(offsets, targets.copy(), (matrix / matrix.sum(1, keepdims=True))[sources, targets])


def build_random_chain(seed, size):
    random = np.random.default_rng(seed)
    matrix = random.random((size, size)) ** 4 * (random.random((size, size)) < 0.3)
    matrix[np.arange(size), random.integers(size, size=size)] += 0.1
    return build_chain_from_matrix(matrix)


def compute_exact_times(chain, steps):
    return np.array(
        [compute_exact_hitting_time(chain, steps, j) for j in range(len(chain.offsets) - 1)]
    )


ANALYTIC_CASES = {
    # A ring is walked in order, and times are truncated at the last step.
    "ring": (np.roll(np.eye(5), 1, axis=1), 3, [0, 1, 2, 3, 3]),
    # Node 1 is first reached at step 1 (1/2), 2 (1/4), 3 (1/8), or else counts 4 (1/8).
    "geometric": ([[1, 1], [0, 1]], 4, [0, 1.875]),
    # Leaf 1 is reached at step 1 (3/4), at 3 (3/16), or else counts 5 (1/16).
    "star": ([[0, 3, 1], [1, 0, 0], [1, 0, 0]], 5, [0, 1.625, 3.625]),
    "unreachable": ([[0, 1, 0], [1, 0, 0], [1, 0, 0]], 10, [0, 1, 10]),
}


@pytest.mark.parametrize(
    ("matrix", "steps", "expected"), ANALYTIC_CASES.values(), ids=ANALYTIC_CASES
)
def test_hitting_times_match_analytic_values(matrix, steps, expected):
    assert compute_exact_times(build_chain_from_matrix(matrix), steps) == pytest.approx(expected)
    assert sample_hitting_times(build_chain_from_matrix(matrix), 20_000, steps, 1) == pytest.approx(
        expected, abs=0.02
    )


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 2**62), st.integers(2, 40), st.integers(3, 20), st.sampled_from([0.1, 0.02]))
def test_estimates_are_within_the_papers_bound(seed, size, steps, epsilon):
    chain = build_random_chain(seed, size)
    walks = math.ceil(math.log(2 * size / 0.001) / (2 * epsilon**2))
    errors = sample_hitting_times(chain, walks, steps, seed) - compute_exact_times(chain, steps)
    assert np.abs(errors).max() <= epsilon * steps


def test_stratifying_adds_no_bias():
    chain = build_random_chain(7, 12)
    seeds = np.random.default_rng(0).integers(2**62, size=3_000).tolist()
    mean = np.mean([sample_hitting_times(chain, 20, 6, seed) for seed in seeds], axis=0)
    assert mean == pytest.approx(compute_exact_times(chain, 6), abs=0.02)


def test_estimates_are_accurate_across_blocks():
    chain = build_random_chain(3, 20)
    assert sample_hitting_times(chain, 150_000, 10, 5) == pytest.approx(
        compute_exact_times(chain, 10), abs=0.02
    )


def test_sample_is_determined_by_the_seed():
    chain = build_random_chain(1, 30)
    first, repeated, other = (
        sample_hitting_times(chain, 500, 10, seed).tolist() for seed in (1, 1, 2)
    )
    assert first == repeated != other


def test_exact_search_finds_the_nearest_nodes():
    chain = build_random_chain(2, 60)
    assert (
        find_exact_nearest(chain, 10, range(60), 8)
        == np.argsort(compute_exact_times(chain, 10))[:8].tolist()
    )
