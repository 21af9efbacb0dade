"""Builds the Markov chain of the walks from packed rows. Takes and returns arrays only.

These kernels share a file because Numba invalidates its cache only when a kernel's file changes.
"""

from typing import NamedTuple

import numpy as np

from phrasewalk.kernels import BoolArray, FloatArray, IntArray, RecordArray, compile_kernel


class Chain(NamedTuple):
    """Node i steps to `targets[e]` with `probabilities[e]`, for e from `offsets[i]` up to
    `offsets[i + 1]`. Every node has an edge, and walks start at node 0.

    Of n phrases, phrase i is node i and its dummy is node n + i. Feature nodes follow.
    """

    offsets: IntArray
    targets: IntArray
    probabilities: FloatArray


@compile_kernel
def _create_hash_table(key_count: int) -> IntArray:
    """Return an empty open-addressing table, with a load factor of at most 0.5."""
    slot_count = 16
    while slot_count < 2 * key_count:
        slot_count *= 2
    return np.full(slot_count, -1, np.int64)


@compile_kernel
def _find_slot(table: IntArray, keys: IntArray, key: int) -> int:
    """Return the slot of `table` that stores the index of `key` in `keys`, or else an empty slot.
    Phrase ids are already hashes."""
    mask = len(table) - 1
    slot = key & mask
    while table[slot] >= 0 and keys[table[slot]] != key:
        slot = (slot + 1) & mask
    return slot


@compile_kernel
def _sum_probabilities(edges: RecordArray, start: int, end: int) -> float:
    total = 0.0
    for edge in range(start, end):
        total += edges[edge]["forward"]
    return total


@compile_kernel
def propagate_probabilities(
    edges: RecordArray, sizes: IntArray, masses: FloatArray, max_edges: int, threshold: float
) -> tuple[IntArray, FloatArray]:
    """Propagate each row's probability mass one step along its first `max_edges` edges. Return the
    ids and masses of the phrases that receive at least `threshold`."""
    table = _create_hash_table(len(edges))
    ids = np.empty(len(edges), np.int64)
    new_masses = np.empty(len(edges), np.float64)
    count = start = 0
    for row in range(len(sizes)):
        end = start + min(sizes[row], max_edges)
        scale = masses[row] / _sum_probabilities(edges, start, end)
        for edge in range(start, end):
            slot = _find_slot(table, ids, edges[edge]["id"])
            if table[slot] < 0:
                table[slot], ids[count], new_masses[count] = count, edges[edge]["id"], 0.0
                count += 1
            new_masses[table[slot]] += scale * edges[edge]["forward"]
        start += sizes[row]
    retained_count = 0
    for i in range(count):
        if new_masses[i] >= threshold:
            ids[retained_count], new_masses[retained_count] = ids[i], new_masses[i]
            retained_count += 1
    return ids[:retained_count].copy(), new_masses[:retained_count].copy()


@compile_kernel
def build_chain(
    ids: IntArray, edges: RecordArray, sizes: IntArray, max_edges: int
) -> tuple[IntArray, IntArray, FloatArray, IntArray]:
    """Return the chain over the phrases in `ids`, and their language indexes (-1 without in-edges).

    A phrase's edges that leave the set collapse into one edge to its dummy node. That returns to
    the phrase or loops, each with probability 0.5.
    """
    phrase_count = len(ids)
    table = _create_hash_table(2 * phrase_count)
    for node in range(phrase_count):
        table[_find_slot(table, ids, ids[node])] = node
    offsets = np.zeros(2 * phrase_count + 1, np.int64)
    targets = np.empty(len(edges) + 3 * phrase_count, np.int64)
    probabilities = np.empty(len(targets), np.float64)
    langs = np.full(phrase_count, -1, np.int64)
    edge_count = start = 0
    for node in range(phrase_count):
        end = start + min(sizes[node], max_edges)
        scale = 1.0 / _sum_probabilities(edges, start, end)
        exit_probability = 0.0 if end > start else 1.0
        for edge in range(start, end):
            target = table[_find_slot(table, ids, edges[edge]["id"])]
            if target < 0:
                exit_probability += scale * edges[edge]["forward"]
            else:
                targets[edge_count] = target
                probabilities[edge_count] = scale * edges[edge]["forward"]
                langs[target] = edges[edge]["lang"]
                edge_count += 1
        if exit_probability > 0:
            targets[edge_count], probabilities[edge_count] = phrase_count + node, exit_probability
            edge_count += 1
        offsets[node + 1] = edge_count
        start += sizes[node]
    for node in range(phrase_count):
        targets[edge_count], targets[edge_count + 1] = node, phrase_count + node
        probabilities[edge_count] = probabilities[edge_count + 1] = 0.5
        edge_count += 2
        offsets[phrase_count + node + 1] = edge_count
    return offsets, targets[:edge_count], probabilities[:edge_count], langs


@compile_kernel
def build_feature_edges(
    phrase_nodes: IntArray,
    features: RecordArray,
    sizes: IntArray,
    is_unnested: BoolArray,
    family_weights: FloatArray,
) -> tuple[IntArray, IntArray, FloatArray]:
    """Return the edges from phrases to feature nodes, as phrase node, feature index and weight.

    `family_weights` are those of the n-gram, word-class and substring families. Feature 0 is the
    substring node, and the stored features are indexed from 1 in order of first occurrence.
    """
    table = _create_hash_table(len(features))
    ids = np.empty(len(features) + 1, np.int64)
    sources = np.empty(len(features) + len(phrase_nodes), np.int64)
    feature_indexes = np.empty(len(sources), np.int64)
    edge_weights = np.empty(len(sources), np.float64)
    edge_count, start, feature_count = 0, 0, 1
    for row in range(len(phrase_nodes)):
        ngram_count = 0
        for index in range(start, start + sizes[row]):
            ngram_count += features[index]["kind"] == 0
        for index in range(start, start + sizes[row]):
            if features[index]["kind"] == 0:
                weight = family_weights[0] / ngram_count
            else:
                weight = family_weights[1] / (sizes[row] - ngram_count)
            if weight > 0:
                slot = _find_slot(table, ids, features[index]["id"])
                if table[slot] < 0:
                    table[slot], ids[feature_count] = feature_count, features[index]["id"]
                    feature_count += 1
                sources[edge_count] = phrase_nodes[row]
                feature_indexes[edge_count] = table[slot]
                edge_weights[edge_count] = weight
                edge_count += 1
        if is_unnested[row] and family_weights[2] > 0:
            sources[edge_count] = phrase_nodes[row]
            feature_indexes[edge_count] = 0
            edge_weights[edge_count] = family_weights[2]
            edge_count += 1
        start += sizes[row]
    return sources[:edge_count], feature_indexes[:edge_count], edge_weights[:edge_count]


@compile_kernel
def add_feature_nodes(
    offsets: IntArray,
    targets: IntArray,
    probabilities: FloatArray,
    is_pruned: BoolArray,
    sources: IntArray,
    features: IntArray,
    edge_weights: FloatArray,
    f_phrase: float,
) -> tuple[IntArray, IntArray, FloatArray]:
    """Return a chain without the pruned phrases and with feature nodes, linked in both directions.

    Edges to a pruned phrase lead to the dummy node, like any that leave the neighborhood. A
    phrase's weights are renormalized, so the weight of a missing family goes to the others.
    """
    phrase_count, first_feature = len(is_pruned), len(offsets) - 1
    node_count = first_feature + 1
    for feature in features:
        node_count = max(node_count, first_feature + feature + 1)
    degrees, totals = np.zeros(node_count, np.int64), np.full(node_count, f_phrase)
    for node in range(first_feature):
        degrees[node] = offsets[node + 1] - offsets[node]
    for edge in range(len(sources)):
        degrees[sources[edge]] += 1
        degrees[first_feature + features[edge]] += 1
        totals[sources[edge]] += edge_weights[edge]
    new_offsets = np.zeros(node_count + 1, np.int64)
    for node in range(node_count):
        new_offsets[node + 1] = new_offsets[node] + max(degrees[node], 1)
    # The substring node may have no edges. It then has this self-loop, which no walk reaches.
    new_targets = np.full(new_offsets[node_count], first_feature, np.int64)
    new_probabilities = np.full(new_offsets[node_count], 1.0)
    next_positions = new_offsets.copy()
    for edge in range(len(sources)):
        phrase, feature = sources[edge], first_feature + features[edge]
        new_targets[next_positions[phrase]], new_targets[next_positions[feature]] = feature, phrase
        new_probabilities[next_positions[phrase]] = edge_weights[edge] / totals[phrase]
        new_probabilities[next_positions[feature]] = 1.0 / degrees[feature]
        next_positions[phrase] += 1
        next_positions[feature] += 1
    for node in range(first_feature):
        position, scale = next_positions[node], f_phrase / totals[node]
        for edge in range(offsets[node], offsets[node + 1]):
            leads_to_pruned = (
                node < phrase_count and targets[edge] < phrase_count and is_pruned[targets[edge]]
            )
            new_targets[position] = phrase_count + node if leads_to_pruned else targets[edge]
            new_probabilities[position] = scale * probabilities[edge]
            position += 1
    return new_offsets, new_targets, new_probabilities
