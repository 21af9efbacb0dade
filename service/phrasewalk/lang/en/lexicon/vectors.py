"""Static English word-piece vectors: a table lookup and a mean, with no inference."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain

import numpy as np

from phrasewalk.arrays import normalize_rows
from phrasewalk.kernels import compile_kernel
from phrasewalk.lang.tokenizer import WORD_CACHE_SIZE


def quantize(vectors: np.ndarray) -> np.ndarray:
    """Quantize to int8 with one shared scale, clipping at six standard deviations."""
    scale = 127 / (6 * vectors.std())
    quantized: np.ndarray = np.clip(np.rint(vectors * scale), -127, 127).astype(np.int8)
    return quantized


class Vectors:
    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self._arrays = arrays
        self._pieces = arrays["pieces"].tobytes().decode().split("\n")
        self._get_piece_rows = lru_cache(maxsize=WORD_CACHE_SIZE)(self._split_into_pieces)

    @cached_property
    def _row_by_piece(self) -> dict[str, int]:
        return dict(zip(self._pieces, range(len(self._pieces)), strict=True))

    def embed_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        """Return a unit vector for each phrase in lower case, or zeros if no piece is known."""
        rows = [self._get_piece_rows(phrase) for phrase in phrases]
        starts = np.array([0, *accumulate(map(len, rows))])
        flat_rows = np.fromiter(chain.from_iterable(rows), np.int64)
        return normalize_rows(_sum_rows(self._arrays["table"], flat_rows, starts))

    def find_nearest(self, vector: np.ndarray, count: int) -> list[tuple[int, str]]:
        """Return the phrase ids and texts of the common lemmas nearest to `vector`."""
        if not vector.any():
            return []
        similarity = _compute_dot_products(self._arrays["lemma_table"], quantize(vector))
        nearest = np.argpartition(-similarity, count)[:count]
        texts = [self._pieces[row] for row in self._arrays["lemma_rows"][nearest].tolist()]
        return list(zip(self._arrays["lemma_ids"][nearest].tolist(), texts, strict=True))

    def _split_into_pieces(self, phrase: str) -> tuple[int, ...]:
        """Split each word into the longest known pieces from the left, as WordPiece does."""
        rows = []
        for word in phrase.replace("-", " ").replace("'", " ").split():
            prefix = ""
            while word:
                ends = range(min(len(word), 20), 0, -1)
                end = next((end for end in ends if prefix + word[:end] in self._row_by_piece), 0)
                if not end:
                    break
                rows.append(self._row_by_piece[prefix + word[:end]])
                prefix, word = "##", word[end:]
        return tuple(rows)


@compile_kernel
def _sum_rows(table: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(starts) - 1, table.shape[1]), np.float32)
    for group in range(len(sums)):
        total = sums[group]
        for position in range(starts[group], starts[group + 1]):
            row = table[rows[position]]
            for i in range(len(total)):
                total[i] += row[i]
    return sums


@compile_kernel
def _compute_dot_products(table: np.ndarray, vector: np.ndarray) -> np.ndarray:
    products = np.empty(len(table), np.int32)
    for row in range(len(table)):
        total = np.int32(0)
        for i in range(len(vector)):
            total = np.int32(total + np.int32(table[row, i]) * np.int32(vector[i]))
        products[row] = total
    return products
