"""Count the words in the context of each word of a language."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasewalk.graph.layout import BOUNDARY, CONTEXT, ContextSlot
from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk_loaders.counting.packing import pack_records
from phrasewalk_loaders.extraction.phrases import compute_phrase_ids
from phrasewalk_loaders.extraction.side import OTHER, CorpusSide
from phrasewalk_loaders.vocabulary.merging import merge_texts
from phrasewalk_loaders.workspace import Workspace

# A language with more text is sampled down to this size. Counting takes about 18 bytes of memory
# per byte of text, which must fit in MIN_MEMORY_GB.
MAX_TEXT_BYTES = 50_000_000
WINDOW_SIZE = 5
MAX_STOP_WORDS = 100
MAX_WORDS_PER_SLOT = {ContextSlot.LEFT: 256, ContextSlot.RIGHT: 256, ContextSlot.NEAR: 128}

type Int64Array = NDArray[np.int64]


def _sample_sentences(workspace: Workspace, lang: str, vocabulary: Vocabulary | None) -> pa.Array:
    rows = workspace.sql(
        f"""
        WITH text AS MATERIALIZED (SELECT DISTINCT tokens FROM sentences WHERE lang = $lang)
        SELECT tokens FROM text
        WHERE md5_number_upper(tokens) % 1000000
              < (SELECT 1e6 * {MAX_TEXT_BYTES} / sum(strlen(tokens)) FROM text)
        """,
        params={"lang": lang},
    )
    sentences = rows.to_arrow_table()[0].combine_chunks()
    return sentences if vocabulary is None else merge_texts(sentences, vocabulary)


def _encode_pairs(words: NDArray[np.int32], context_words: NDArray[np.int32]) -> Int64Array:
    return words.astype(np.int64) << 32 | context_words


def _swap_pairs(pairs: Int64Array) -> Int64Array:
    return (pairs & 0xFFFFFFFF) << 32 | pairs >> 32


def _find_window_pairs(
    tokens: NDArray[np.int32], starts: Int64Array, is_stop_word: NDArray[np.bool_]
) -> Int64Array:
    """Return each pair of non-stop words within the window once, the smaller index first."""
    positions = np.flatnonzero(~is_stop_word[tokens])
    words, sentences = tokens[positions], np.searchsorted(starts, positions, side="right")
    pairs_by_distance = []
    for distance in range(1, WINDOW_SIZE + 1):
        in_window = positions[distance:] - positions[:-distance] <= WINDOW_SIZE
        in_window &= sentences[distance:] == sentences[:-distance]
        right, left = words[distance:][in_window], words[:-distance][in_window]
        pairs = _encode_pairs(np.minimum(left, right), np.maximum(left, right))
        pairs_by_distance.append(pairs[left != right])
    return np.concatenate(pairs_by_distance)


def _select_top_pairs(
    pairs: Int64Array, counts: Int64Array, slot: ContextSlot
) -> tuple[Int64Array, Int64Array]:
    """Return each word's most frequent pairs, by descending count."""
    order = np.argsort(pairs >> 32 << 32 | (1 << 31) - counts, kind="stable")
    words = pairs[order] >> 32
    pair_counts = np.bincount(words)
    ranks = np.arange(len(words)) - (np.cumsum(pair_counts) - pair_counts)[words]
    order = order[ranks < MAX_WORDS_PER_SLOT[slot]]
    return pairs[order], counts[order]


def count_contexts(
    workspace: Workspace, lang: str, vocabulary: Vocabulary | None
) -> tuple[pa.Table, int]:
    """Return the packed contexts by phrase id, and the number of word tokens counted."""
    side = CorpusSide.from_sentences(_sample_sentences(workspace, lang, vocabulary), lang)
    vocabulary_ids = np.where(
        side.roles == OTHER, BOUNDARY, compute_phrase_ids(side.folded_vocabulary, lang)
    )
    # Words are numbered in the order of their ids, so the boundary is word 0.
    ids, word_indexes = np.unique(np.append(vocabulary_ids, BOUNDARY), return_inverse=True)
    tokens = np.insert(word_indexes.astype(np.int32)[side.tokens], side.starts, 0)
    word_counts = np.bincount(tokens, minlength=len(ids))
    is_stop_word = np.zeros(len(ids), np.bool_)
    stop_word_count = min(MAX_STOP_WORDS, len(ids) // 20)
    is_stop_word[np.argsort(-word_counts, kind="stable")[:stop_word_count]] = True
    is_stop_word[0] = True

    bigrams, bigram_counts = np.unique(_encode_pairs(tokens[:-1], tokens[1:]), return_counts=True)
    starts = side.starts + np.arange(len(side.starts))
    window_pairs, window_counts = np.unique(
        _find_window_pairs(tokens, starts, is_stop_word), return_counts=True
    )

    words = np.arange(len(ids), dtype=np.int32)
    slots = [
        (_encode_pairs(words, words), word_counts),
        _select_top_pairs(_swap_pairs(bigrams), bigram_counts, ContextSlot.LEFT),
        _select_top_pairs(bigrams, bigram_counts, ContextSlot.RIGHT),
        _select_top_pairs(
            np.append(_swap_pairs(window_pairs), window_pairs),
            np.tile(window_counts, 2),
            ContextSlot.NEAR,
        ),
    ]
    pairs = np.concatenate([pairs for pairs, _ in slots])
    rows = np.empty(len(pairs), CONTEXT)
    rows["word"] = ids[pairs & 0xFFFFFFFF] & 0xFFFFFFFF
    rows["count"] = np.concatenate([counts for _, counts in slots])
    rows["slot"] = np.repeat(list(ContextSlot), [len(counts) for _, counts in slots])
    owner_indexes = pairs >> 32
    contexts = pack_records(
        rows[np.argsort(owner_indexes, kind="stable")], np.bincount(owner_indexes)
    )
    return pa.table({"id": ids, "contexts": contexts})[1:], int(word_counts[1:].sum())
