"""Turn one shard's sentences and word links into its phrases and phrase pairs."""

from typing import NamedTuple

import duckdb
import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phrasewalk.graph.layout import MAX_PHRASE_BYTES, MAX_PHRASE_WORDS
from phrasewalk.lang import get_language
from phrasewalk_loaders.extraction.side import CorpusSide
from phrasewalk_loaders.extraction.spans import (
    LENGTH_A,
    LENGTH_B,
    SENTENCE,
    START_A,
    START_B,
    WHOLE,
    find_phrase_spans,
)
from phrasewalk_loaders.symmetrization import symmetrize_links

# Counts are fixed-point integers, so that their sums do not depend on the order of addition.
COUNT_SCALE = 1000

type Int32Array = NDArray[np.int32]


class ExtractionResult(NamedTuple):
    pairs: pa.Table
    phrases: pa.Table


def compute_phrase_ids(keys: pa.Array, lang: str) -> NDArray[np.int64]:
    """Return `compute_phrase_id` of each key, vectorized."""
    query = "SELECT (md5_number_upper(? || ' ' || key) >> 2)::BIGINT FROM keys"
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.register("keys", pa.table({"key": keys}))
        rows = connection.sql(query, params=[lang])
        ids: NDArray[np.int64] = rows.to_arrow_table()[0].to_numpy()
        return ids


def _make_constant_column(text: str, row_count: int) -> pa.Array:
    return pa.DictionaryArray.from_arrays(np.zeros(row_count, np.int8), [text])


@numba.njit(cache=True)
def _deduplicate_spans(
    tokens: Int32Array, starts: Int32Array, lengths: Int32Array
) -> tuple[Int32Array, Int32Array]:
    """Number the distinct spans. Return each span's number, and the first span of each number."""
    mask = 1
    while mask < 2 * len(starts):
        mask = 2 * mask + 1
    slots = np.full(mask + 1, -1, np.int32)
    hashes = np.empty(len(starts), np.uint64)
    span_numbers, first_spans = np.empty(len(starts), np.int32), np.empty(len(starts), np.int32)
    distinct_count = 0
    for span in range(len(starts)):
        span_hash = np.uint64(lengths[span])
        for i in range(starts[span], starts[span] + lengths[span]):
            rotated = span_hash << np.uint64(32) | span_hash >> np.uint64(32)
            span_hash = (rotated ^ np.uint64(tokens[i])) + np.uint64(1)
            span_hash *= np.uint64(0x9E3779B97F4A7C15)
            span_hash ^= span_hash >> np.uint64(29)
        slot = np.int64(span_hash >> np.uint64(8)) & mask
        while slots[slot] >= 0 and hashes[slots[slot]] != span_hash:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot] = distinct_count
            hashes[distinct_count], first_spans[distinct_count] = span_hash, span
            distinct_count += 1
        span_numbers[span] = slots[slot]
    return span_numbers, first_spans[:distinct_count]


def _build_phrase_table(
    side: CorpusSide, lang: str, starts: Int32Array, lengths: Int32Array
) -> tuple[Int32Array, pa.Table]:
    """Return the index of each span's phrase, and the table of the distinct phrases."""
    tokens = side.truecase_tokens()
    span_numbers, first_spans = _deduplicate_spans(tokens, starts, lengths)
    word_counts = lengths[first_spans]
    offsets = np.concatenate(([0], np.cumsum(word_counts)), dtype=np.int32)
    shifts = np.repeat(starts[first_spans] - offsets[:-1], word_counts)
    token_indexes = shifts + np.arange(offsets[-1])

    def join_tokens(vocabulary: pa.Array, separator: str) -> pa.Array:
        token_lists = pa.ListArray.from_arrays(offsets, vocabulary.take(tokens[token_indexes]))
        return pc.binary_join(token_lists, separator)

    keys = join_tokens(side.folded_vocabulary, get_language(lang).word_separator)
    return span_numbers, pa.table(
        {
            "id": compute_phrase_ids(keys, lang),
            "lang": _make_constant_column(lang, len(first_spans)),
            "spelling": join_tokens(side.vocabulary, " "),
            "seen": np.bincount(span_numbers, minlength=len(first_spans)).astype(np.int32),
        }
    )


def extract_phrase_pairs(
    rows: pa.Table, langs: tuple[str, str], directions: tuple[pa.Table, ...] = ()
) -> ExtractionResult:
    """Extract phrase pairs with the aligner's two `directions`, or else the links in `rows`."""
    texts = rows["a"].combine_chunks(), rows["b"].combine_chunks()
    side_a = CorpusSide.from_sentences(texts[0], langs[0])
    side_b = CorpusSide.from_sentences(texts[1], langs[1])
    if directions:
        a_of_b, b_of_a = (direction["link"].to_numpy() for direction in directions)
        links, link_starts = symmetrize_links(
            a_of_b.copy(), b_of_a.copy(), side_a.starts, side_b.starts
        )
    else:
        input_links = rows["links"].combine_chunks()
        links, link_starts = input_links.flatten().to_numpy().copy(), input_links.offsets.to_numpy()
    span_rows = find_phrase_spans(
        links,
        link_starts.astype(np.int64),
        side_a.roles[side_a.tokens],
        side_a.starts,
        side_b.roles[side_b.tokens],
        side_b.starts,
    ).T.copy()
    sentences = span_rows[SENTENCE]

    weights = np.ceil(rows["weight"].to_numpy().clip(0, 1e9) * COUNT_SCALE).astype(np.int64)
    is_text = bool(directions) or rows["links"].null_count == 0
    pairs = {
        "weight": weights[sentences],
        "whole": (span_rows[WHOLE] > 0) & is_text,
        "source_size": rows["source_size"].to_numpy()[sentences],
    }
    phrase_tables = []
    is_valid = np.ones(len(sentences), np.bool_)
    for name, side, lang, text, starts, lengths in (
        ("a", side_a, langs[0], texts[0], span_rows[START_A], span_rows[LENGTH_A]),
        ("b", side_b, langs[1], texts[1], span_rows[START_B], span_rows[LENGTH_B]),
    ):
        span_numbers, phrases = _build_phrase_table(side, lang, starts, lengths)
        phrase_tables.append(phrases)
        pairs[name] = phrases["id"].to_numpy()[span_numbers]
        pairs[f"lang_{name}"] = _make_constant_column(lang, len(span_numbers))
        # These two columns identify a span across the translations of its sentence.
        pairs[f"sentence_{name}"] = compute_phrase_ids(text, lang)[sentences]
        span_codes = (starts - side.starts[sentences]) * MAX_PHRASE_WORDS + lengths - 1
        pairs[f"span_{name}"] = span_codes.astype(np.int16)
        byte_lengths = pc.binary_length(phrases["spelling"]).to_numpy()
        is_valid &= (byte_lengths <= MAX_PHRASE_BYTES)[span_numbers]
    table = pa.table(pairs)
    is_valid &= pairs["a"] != pairs["b"]
    return ExtractionResult(
        table if is_valid.all() else table.filter(is_valid), pa.concat_tables(phrase_tables)
    )
