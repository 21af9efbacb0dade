"""Exact truncated hitting times, by dynamic programming. They are the reference for the sampler."""

import numba
import numpy as np


@numba.njit
def _compute_weighted_visits(offsets, targets, probabilities, steps, absorbing_node):
    """Return each node's sum over t of (steps - t) * P(a walk from node 0 is there at time t),
    where walks end at `absorbing_node`."""
    mass = np.zeros(len(offsets) - 1)
    mass[0] = 1
    weighted_visits = steps * mass
    for step in range(1, steps):
        next_mass = np.zeros(len(mass))
        for node in range(len(mass)):
            if mass[node] > 0 and node != absorbing_node:
                for edge in range(offsets[node], offsets[node + 1]):
                    next_mass[targets[edge]] += mass[node] * probabilities[edge]
        mass = next_mass
        weighted_visits += (steps - step) * mass
    return weighted_visits


def compute_exact_hitting_time(chain, steps, node):
    return steps - _compute_weighted_visits(*chain, steps, node)[node]


def find_exact_nearest(chain, steps, nodes, k):
    """Return the k of `nodes` with the lowest hitting times, and any that tie with the last."""
    # Counting every visit, and not only the first, gives a lower bound on the time.
    lower_bounds = steps - _compute_weighted_visits(*chain, steps, -1)
    times, cutoff = {}, steps - 1e-12
    for node in sorted(nodes, key=lower_bounds.__getitem__):
        if lower_bounds[node] > cutoff + 1e-13:
            break
        times[node] = compute_exact_hitting_time(chain, steps, node)
        if len(times) >= k:
            cutoff = sorted(times.values())[k - 1] + 1e-9
    return [node for node in sorted(times, key=times.get) if times[node] <= cutoff]
