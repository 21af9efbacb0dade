"""Compiled kernels for WordNet candidate retrieval and ranking features."""

import numpy as np

from phrasewalk.kernels import compile_kernel
from phrasewalk.lang.en.lexicon.wordnet import Relation, SenseDistribution, Tables

# The columns are the members of `Relation`, then these two-step relations.
_GRANDPARENT, _FAR_ANTONYM, _SIBLING = range(len(Relation), len(Relation) + 3)
_RELATIONS = (*(link.name.lower() for link in Relation), "grandparent", "far_antonym", "sibling")
_RELATION_COUNT = len(_RELATIONS)
# A relation's "reach" is the share of the query's senses that it holds for. Its "joint" also
# weighs each by the share of the candidate's sense.
FEATURE_NAMES = (
    *(f"wordnet_{name}_reach" for name in _RELATIONS),
    *(f"wordnet_{name}_joint" for name in _RELATIONS),
    "wordnet_in_definition",
    "wordnet_defined_by",
    "wordnet_same_part",
    "wordnet_same_topic",
    "wordnet_frequency",
    "wordnet_senses",
    "sense_cosine",
    "sense_cosine_reach",
    "sense_cosine_best",
)
# The first column after the reach and joint features.
_EXTRA_COLUMN = 2 * _RELATION_COUNT
# The retrieval weight of each relation, in the order of _RELATIONS.
_PROPOSAL_WEIGHTS = np.array([1.0, 0.6, 0.15, 0.4, 0.2, 0, 0, 0.1, 0, 0])
_MAX_SENSES = 12
# WordNet has this many lexicographer files, which serve as topics.
_TOPIC_COUNT = 45


@compile_kernel
def _expand_senses(
    tables: Tables, meaning: SenseDistribution
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the synsets within two steps of a meaning, each synset's row (0 for the rest), and
    the share that reaches each row by each relation."""
    steps = [(np.int64(0), np.int64(0), 0.0) for _ in range(0)]
    for sense in range(len(meaning.synsets)):
        synset, share = meaning.synsets[sense], float(meaning.shares[sense])
        steps.append((np.int64(synset), np.int64(Relation.SAME.value), share))
        for i in range(tables.link_starts[synset], tables.link_starts[synset + 1]):
            target, kind = tables.links[i], tables.link_kinds[i]
            steps.append((np.int64(target), np.int64(kind), share))
            if kind != Relation.HYPERNYM.value and kind != Relation.SIMILAR.value:
                continue
            for j in range(tables.link_starts[target], tables.link_starts[target + 1]):
                if tables.link_kinds[j] == Relation.HYPERNYM.value:
                    steps.append((np.int64(tables.links[j]), np.int64(_GRANDPARENT), share))
                elif tables.link_kinds[j] == Relation.ANTONYM.value:
                    steps.append((np.int64(tables.links[j]), np.int64(_FAR_ANTONYM), share))
    row_by_synset = np.zeros(len(tables.parts), np.int32)
    synsets = np.zeros(len(steps) + 1, np.int64)
    reach = np.zeros((len(steps) + 1, _RELATION_COUNT))
    row_count = 1
    for target, relation, share in steps:
        if not row_by_synset[target]:
            row_by_synset[target], synsets[row_count] = row_count, target
            row_count += 1
        reach[row_by_synset[target], relation] += share
    return synsets[:row_count], row_by_synset, reach


@compile_kernel
def propose_entries(tables: Tables, meaning: SenseDistribution) -> tuple[np.ndarray, np.ndarray]:
    """Return the entries related to `meaning`, with duplicates, and their retrieval weights."""
    synsets, _, reach = _expand_senses(tables, meaning)
    entries, weights = [], []
    for row in range(1, len(synsets)):
        synset = synsets[row]
        weight = 0.0
        for relation in range(_RELATION_COUNT):
            weight += reach[row, relation] * _PROPOSAL_WEIGHTS[relation]
        for i in range(tables.member_starts[synset], tables.member_starts[synset + 1]):
            entries.append(tables.members[i])
            weights.append(weight * np.log1p(tables.frequencies[tables.members[i]]))
        if reach[row, Relation.SAME.value]:
            for i in range(tables.gloss_starts[synset], tables.gloss_starts[synset + 1]):
                entries.append(tables.gloss[i])
                weights.append(0.3 * reach[row, Relation.SAME.value])
    return np.array(entries), np.array(weights)


@compile_kernel
def _compute_relation_shares(
    tables: Tables,
    row_by_synset: np.ndarray,
    reach: np.ndarray,
    synset: int,
    relation_shares: np.ndarray,
) -> None:
    """Write to `relation_shares` the query's share for each relation to `synset`."""
    for relation in range(_RELATION_COUNT):
        relation_shares[relation] = reach[row_by_synset[synset], relation]
    for i in range(tables.link_starts[synset], tables.link_starts[synset + 1]):
        kind = tables.link_kinds[i]
        if kind == Relation.HYPERNYM.value or kind == Relation.SIMILAR.value:
            parent_reach = reach[row_by_synset[tables.links[i]]]
            relation_shares[_SIBLING] += parent_reach[kind]
            relation_shares[_FAR_ANTONYM] += (
                parent_reach[Relation.ANTONYM.value] + parent_reach[_FAR_ANTONYM]
            )


@compile_kernel
def _compute_cosine(a: np.ndarray, b: np.ndarray) -> float:
    ab, aa, bb = np.float32(0), np.float32(1e-9), np.float32(1e-9)
    for i in range(len(a)):
        x, y = np.float32(a[i]), np.float32(b[i])
        ab, aa, bb = ab + x * y, aa + x * x, bb + y * y
    return float(ab / np.sqrt(aa * bb))


@compile_kernel
def _compute_dot_product(a: np.ndarray, b: np.ndarray) -> int:
    total = np.int32(0)
    for i in range(len(a)):
        total = np.int32(total + np.int32(a[i]) * np.int32(b[i]))
    return int(total)


@compile_kernel
def _add_scaled(total: np.ndarray, vector: np.ndarray, weight: float) -> None:
    for i in range(len(total)):
        total[i] += np.float32(weight) * vector[i]


@compile_kernel
def compare_meanings(
    tables: Tables, meaning: SenseDistribution, entries: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return a row of FEATURE_NAMES for each row of `entries` (padded with -1) and `weights`.

    A candidate that is not in WordNet gets NaN.
    """
    _, row_by_synset, reach = _expand_senses(tables, meaning)
    vectors = tables.sense_vectors
    parts, topics = np.zeros(4), np.zeros(_TOPIC_COUNT)
    gloss_shares = np.zeros(len(tables.frequencies), np.float32)
    query_vector = np.zeros(vectors.shape[1], np.float32)
    for sense in range(len(meaning.synsets)):
        synset, share = meaning.synsets[sense], meaning.shares[sense]
        parts[tables.parts[synset]] += share
        topics[tables.topics[synset]] += share
        for i in range(tables.gloss_starts[synset], tables.gloss_starts[synset + 1]):
            gloss_shares[tables.gloss[i]] += share
        if len(vectors):
            _add_scaled(query_vector, vectors[synset], share)

    # Every sense vector has the same norm.
    squared_norm = _compute_dot_product(vectors[0], vectors[0]) if len(vectors) else 1
    features = np.zeros((len(entries), len(FEATURE_NAMES)), np.float32)
    relation_shares, max_shares = np.zeros(_RELATION_COUNT), np.zeros(_RELATION_COUNT)
    candidate_vector = np.zeros(vectors.shape[1], np.float32)
    best_cosines = np.zeros(min(len(meaning.synsets), _MAX_SENSES))
    for candidate in range(len(entries)):
        row = features[candidate]
        candidate_vector[:], best_cosines[:] = 0, 0
        for position in range(entries.shape[1]):
            entry, weight = entries[candidate, position], weights[candidate, position]
            if entry < 0:
                continue
            first, end = tables.sense_starts[entry], tables.sense_starts[entry + 1]
            row[_EXTRA_COLUMN] += weight * gloss_shares[entry]
            row[_EXTRA_COLUMN + 4] += weight * tables.frequencies[entry]
            row[_EXTRA_COLUMN + 5] += weight * (end - first)
            max_shares[:] = 0
            for i in range(first, end):
                synset, share = tables.senses[i], weight * tables.sense_shares[i]
                _compute_relation_shares(tables, row_by_synset, reach, synset, relation_shares)
                for relation in range(_RELATION_COUNT):
                    max_shares[relation] = max(max_shares[relation], relation_shares[relation])
                    row[_RELATION_COUNT + relation] += share * relation_shares[relation]
                row[_EXTRA_COLUMN + 2] += share * parts[tables.parts[synset]]
                row[_EXTRA_COLUMN + 3] += share * topics[tables.topics[synset]]
                if i - first >= _MAX_SENSES:
                    continue
                for j in range(tables.gloss_starts[synset], tables.gloss_starts[synset + 1]):
                    for query_index in range(len(meaning.entries)):
                        if tables.gloss[j] == meaning.entries[query_index]:
                            row[_EXTRA_COLUMN + 1] += share * meaning.weights[query_index]
                if len(vectors):
                    _add_scaled(candidate_vector, vectors[synset], share)
                    for sense in range(len(best_cosines) if position == 0 and i - first < 4 else 0):
                        cosine = (
                            _compute_dot_product(vectors[meaning.synsets[sense]], vectors[synset])
                            / squared_norm
                        )
                        best_cosines[sense] = max(best_cosines[sense], cosine)
            for relation in range(_RELATION_COUNT):
                row[relation] += weight * max_shares[relation]
        row[_EXTRA_COLUMN + 6] = _compute_cosine(query_vector, candidate_vector)
        for sense in range(len(best_cosines)):
            row[_EXTRA_COLUMN + 7] += meaning.shares[sense] * best_cosines[sense]
            row[_EXTRA_COLUMN + 8] = max(row[_EXTRA_COLUMN + 8], best_cosines[sense])
        if not len(vectors):
            row[_EXTRA_COLUMN + 6 :] = np.nan
        if not row[_EXTRA_COLUMN + 5] or not len(meaning.synsets):
            row[:] = np.nan
    return features
