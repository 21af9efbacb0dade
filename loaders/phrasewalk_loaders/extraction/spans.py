"""Find the pairs of spans that are consistent with a word alignment."""

import numba
import numpy as np
from numpy.typing import NDArray

from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk_loaders.extraction.side import ELIDED, OTHER, WORD
from phrasewalk_loaders.symmetrization import ByteArray, OffsetArray

# The columns of the result. A start is an offset into `CorpusSide.tokens`.
SENTENCE, START_A, LENGTH_A, START_B, LENGTH_B, WHOLE = range(6)


@numba.njit(cache=True, inline="always")
def _is_phrase(roles: ByteArray, first: int, last: int) -> bool:
    if not 0 <= last - first < MAX_PHRASE_WORDS or roles[last] == ELIDED:
        return False
    has_word = False
    for i in range(first, last + 1):
        if roles[i] == OTHER:
            return False
        has_word |= roles[i] == WORD
    return has_word


@numba.njit(cache=True, inline="always")
def _trim_span(roles: ByteArray, first: int, last: int) -> tuple[int, int]:
    while first <= last and roles[first] == OTHER:
        first += 1
    while first <= last and roles[last] == OTHER:
        last -= 1
    return first, last


@numba.njit(cache=True)
def find_phrase_spans(
    links: ByteArray,
    link_starts: OffsetArray,
    roles_a: ByteArray,
    starts_a: OffsetArray,
    roles_b: ByteArray,
    starts_b: OffsetArray,
) -> NDArray[np.int32]:
    """Return a row for each phrase pair whose four end words are linked, with no link leaving it.

    A sentence pair that is itself short enough is a phrase pair regardless of its links, so that
    glossary entries stay intact.
    """
    # For each token, the first and the last token of the other side that it is linked to.
    low_a, high_a = np.full(len(roles_a), 1 << 30, np.int32), np.full(len(roles_a), -1, np.int32)
    low_b, high_b = np.full(len(roles_b), 1 << 30, np.int32), np.full(len(roles_b), -1, np.int32)
    spans = np.empty((len(roles_a) * MAX_PHRASE_WORDS + len(starts_a), 6), np.int32)
    span_count = 0
    for sentence in range(len(starts_a) - 1):
        for k in range(link_starts[sentence], link_starts[sentence + 1], 2):
            i, j = starts_a[sentence] + links[k], starts_b[sentence] + links[k + 1]
            low_a[i], high_a[i] = min(low_a[i], j), max(high_a[i], j)
            low_b[j], high_b[j] = min(low_b[j], i), max(high_b[j], i)

        first_a, last_a = _trim_span(roles_a, starts_a[sentence], starts_a[sentence + 1] - 1)
        first_b, last_b = _trim_span(roles_b, starts_b[sentence], starts_b[sentence + 1] - 1)
        if _is_phrase(roles_a, first_a, last_a) and _is_phrase(roles_b, first_b, last_b):
            spans[span_count] = (
                sentence,
                first_a,
                last_a - first_a + 1,
                first_b,
                last_b - first_b + 1,
                1,
            )
            span_count += 1

        for first in range(first_a, last_a + 1):
            if high_a[first] < 0:
                continue
            low, high = low_a[first], high_a[first]
            for last in range(first, min(first + MAX_PHRASE_WORDS, last_a + 1)):
                if high_a[last] < 0:
                    continue
                low, high = min(low, low_a[last]), max(high, high_a[last])
                if not (_is_phrase(roles_b, low, high) and _is_phrase(roles_a, first, last)):
                    continue
                is_consistent = True
                for j in range(low, high + 1):
                    is_consistent &= low_b[j] >= first and high_b[j] <= last
                if is_consistent and (
                    first != first_a or last != last_a or low != first_b or high != last_b
                ):
                    spans[span_count] = (
                        sentence,
                        first,
                        last - first + 1,
                        np.int64(low),
                        high - low + 1,
                        0,
                    )
                    span_count += 1
    return spans[:span_count]
