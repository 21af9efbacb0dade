"""Features that compare the words around the query with those around each candidate."""

from collections.abc import Sequence

import numpy as np

from phrasewalk.graph.layout import BOUNDARY, CONTEXT, ContextSlot
from phrasewalk.graph.packed import unpack_rows
from phrasewalk.kernels import FloatArray, IntArray, RecordArray, compile_kernel
from phrasewalk.paraphrasing.candidates import Candidate
from phrasewalk.paraphrasing.retrieval import Retrieval
from phrasewalk.paraphrasing.trees import Features

_SLOTS = ("left", "right", "near")
_FEATURE_NAMES = (
    # The Bhattacharyya coefficient of the two distributions.
    *(f"{slot}_words" for slot in _SLOTS),
    # The share of the candidate's contexts that the query has too, which suits a rare candidate.
    *(f"{slot}_coverage" for slot in _SLOTS),
    # The same, with each context weighted by how few of the candidates have it.
    *(f"{slot}_specific_coverage" for slot in _SLOTS),
    # Opposites and members of one list co-occur, and synonyms rarely do.
    "seen_together",
    # The aligner confuses a word with its usual neighbor, and such a word may be a fragment.
    "top_neighbor_share",
    "adjacent_share",
)
# The first column of each group of features after the first.
_COVERAGE, _SPECIFIC_COVERAGE, _SEEN_TOGETHER, _TOP_NEIGHBOR, _ADJACENT = 3, 6, 9, 10, 11
_SLOT_COUNT = len(ContextSlot)
# Added to a word's number of occurrences in every share of them.
_SMOOTHING = 5


def compute_distribution_features(
    retrieval: Retrieval, candidates: Sequence[Candidate]
) -> Features:
    ids = [next(iter(retrieval.forms), 0), *(candidate.ids[0] for candidate in candidates)]
    rows = {i: retrieval.candidate_rows[i].contexts for i in ids[1:]}
    rows[ids[0]] = next((form.contexts for form in retrieval.forms.values()), b"")
    entries, sizes = unpack_rows(rows, ids, CONTEXT)
    table = _compare_contexts(entries, sizes, np.array(ids) & 0xFFFFFFFF)
    features: Features = dict(zip(_FEATURE_NAMES, table[1:].T, strict=True))
    features["query_top_neighbor_share"] = table[0, _TOP_NEIGHBOR]
    return features


@compile_kernel
def _compare_contexts(entries: RecordArray, sizes: IntArray, words: IntArray) -> FloatArray:
    """Return a row of _FEATURE_NAMES for each word, whose contexts are `sizes[row]` consecutive
    `entries`. The query is word 0."""
    totals = np.zeros((len(sizes), _SLOT_COUNT))
    owners = np.repeat(np.arange(len(sizes)), sizes)
    # Each distinct pair of a slot and a word gets a cell of a hash table.
    keys = np.full(2 ** int(np.log2(len(entries) + 1) + 2), -1, np.int64)
    query_counts, word_counts = np.zeros(len(keys), np.float32), np.zeros(len(keys), np.int32)
    cells = np.empty(len(entries), np.int64)
    for i in range(len(entries)):
        slot, count = np.int64(entries[i]["slot"]), float(entries[i]["count"])
        key = np.int64(entries[i]["word"]) * _SLOT_COUNT + slot
        cell = key & (len(keys) - 1)
        while keys[cell] >= 0 and keys[cell] != key:
            cell = (cell + 1) & (len(keys) - 1)
        keys[cell], cells[i] = key, cell
        totals[owners[i], slot] += count
        word_counts[cell] += 1
        query_counts[cell] += count * (owners[i] == 0)

    table = np.zeros((len(sizes), len(_FEATURE_NAMES)))
    rarities = np.log((len(sizes) + 1) / np.arange(len(sizes) + 2))
    specific_totals = np.full((len(sizes), _SLOT_COUNT), 1e-9)
    for i in range(len(entries)):
        row, slot, word = owners[i], np.int64(entries[i]["slot"]), np.int64(entries[i]["word"])
        if slot == ContextSlot.SELF.value:
            continue
        count, cell = float(entries[i]["count"]), cells[i]
        share, query_count = count / totals[row, slot], query_counts[cell]
        specific_share = share * rarities[min(word_counts[cell], len(sizes))]
        specific_totals[row, slot] += specific_share
        if query_count:
            table[row, slot - 1] += np.sqrt(share * query_count / totals[0, slot])
            table[row, _COVERAGE + slot - 1] += share
            table[row, _SPECIFIC_COVERAGE + slot - 1] += specific_share
        rate = count / (totals[row, ContextSlot.SELF.value] + _SMOOTHING)
        if word == words[0]:
            table[row, _SEEN_TOGETHER] += rate
        if slot != ContextSlot.NEAR.value and word != BOUNDARY:
            table[row, _TOP_NEIGHBOR] = max(table[row, _TOP_NEIGHBOR], rate)
            for other in range(1, len(sizes) if row == 0 else 0):
                table[other, _ADJACENT] += rate * (word == words[other])

    for row in range(len(sizes)):
        for column in range(len(_SLOTS)):
            table[row, _SPECIFIC_COVERAGE + column] /= specific_totals[row, column + 1]
            if not (totals[row, column + 1] and sizes[0]):
                table[row, column : _SEEN_TOGETHER : len(_SLOTS)] = np.nan
    return table
