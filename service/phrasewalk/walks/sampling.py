"""Estimates truncated hitting times from sampled walks. Takes and returns arrays only.

The sampling is stratified: the walks at one node are distributed over its edges in proportion to
the edge probabilities, which independent walks do only in expectation. Each single walk still
follows the chain exactly, so the estimates are unbiased and need far fewer walks.
"""

import numpy as np

from phrasewalk.kernels import FloatArray, IntArray, compile_kernel
from phrasewalk.walks.chain import Chain

# Walks are sampled in blocks, which bounds the memory for their paths.
_MAX_BLOCK_WALKS = 1 << 16


def sample_hitting_times(chain: Chain, walk_count: int, max_steps: int, seed: int) -> FloatArray:
    """Return each node's mean first-visit time from node 0, truncated at `max_steps`."""
    return _estimate_hitting_times(*chain, walk_count, max_steps, seed % 2**32)


@compile_kernel
def _estimate_hitting_times(
    offsets: IntArray,
    targets: IntArray,
    probabilities: FloatArray,
    walk_count: int,
    max_steps: int,
    random_state: int,
) -> FloatArray:
    node_count = len(offsets) - 1
    steps_saved = np.zeros(node_count, np.int64)
    last_visitor = np.full(node_count, -1, np.int64)
    for block_start in range(0, walk_count, _MAX_BLOCK_WALKS):
        # A first visit at the last step counts the same as none, so that step is not taken.
        paths = np.zeros((max_steps, min(_MAX_BLOCK_WALKS, walk_count - block_start)), np.int64)
        for step in range(1, max_steps):
            random_state = _advance_walks(
                offsets, targets, probabilities, paths[step - 1], paths[step], random_state
            )
        for walk in range(paths.shape[1]):
            for step in range(max_steps):
                node = paths[step, walk]
                steps_saved[node] += (max_steps - step) * (last_visitor[node] != block_start + walk)
                last_visitor[node] = block_start + walk
    times = np.empty(node_count, np.float64)
    for node in range(node_count):
        times[node] = max_steps - steps_saved[node] / walk_count
    return times


@compile_kernel
def _advance_walks(
    offsets: IntArray,
    targets: IntArray,
    probabilities: FloatArray,
    current_nodes: IntArray,
    next_nodes: IntArray,
    random_state: int,
) -> int:
    """Write each walk's next node to `next_nodes`, and return the new `random_state`."""
    ends, order = _group_walks_by_node(current_nodes, len(offsets) - 1)
    start = 0
    for node in range(len(offsets) - 1):
        count = ends[node] - start
        if count == 0:
            continue
        # The walks take evenly spaced points of the edges' distribution, from a random offset,
        # in a random order.
        random_state = _advance_generator(random_state)
        offset = random_state / 2**32
        edge, last_edge = offsets[node], offsets[node + 1] - 1
        cumulative_share = probabilities[edge] * count
        for point in range(count):
            while cumulative_share <= point + offset and edge < last_edge:
                edge += 1
                cumulative_share += probabilities[edge] * count
            random_state = _advance_generator(random_state)
            sampled_index = start + point + (random_state * (count - point) >> 32)
            next_nodes[order[sampled_index]] = targets[edge]
            order[sampled_index] = order[start + point]
        start += count
    return random_state


@compile_kernel
def _group_walks_by_node(nodes: IntArray, node_count: int) -> tuple[IntArray, IntArray]:
    """Counting-sort the walks by node. Return each node's end offset, and the walk indexes."""
    ends = np.zeros(node_count + 1, np.int64)
    for node in nodes:
        ends[node + 1] += 1
    for node in range(node_count):
        ends[node + 1] += ends[node]
    order = np.empty(len(nodes), np.int64)
    for walk in range(len(nodes)):
        order[ends[nodes[walk]]] = walk
        ends[nodes[walk]] += 1
    return ends, order


@compile_kernel
def _advance_generator(random_state: int) -> int:
    """Step a 32-bit linear congruential generator. Only its high bits are used."""
    return (random_state * 1664525 + 1013904223) & 0xFFFFFFFF
