"""Merge the two directions of an alignment by grow-diag-final-and."""

import numba
import numpy as np
from numpy.typing import NDArray

UNLINKED = 255

type ByteArray = NDArray[np.uint8]
type OffsetArray = NDArray[np.int64]


@numba.njit(cache=True)
def _symmetrize_sentence(a_of_b: ByteArray, b_of_a: ByteArray, output: ByteArray) -> int:
    # A border of one cell avoids bounds checks.
    link_matrix = np.zeros((len(b_of_a) + 2, len(a_of_b) + 2), np.bool_)
    is_linked_a, is_linked_b = np.zeros(len(b_of_a), np.bool_), np.zeros(len(a_of_b), np.bool_)
    union = [(np.int64(i), np.int64(j)) for j, i in enumerate(a_of_b) if i != UNLINKED]
    union += [(np.int64(i), np.int64(j)) for i, j in enumerate(b_of_a) if j != UNLINKED]
    output_length = 0
    # The stages are intersection, grow-diag and final-and.
    for stage in range(3):
        added_link = True
        while added_link:
            added_link = False
            for i, j in union:
                if is_linked_a[i] and is_linked_b[j]:
                    continue
                if stage == 0:
                    should_link = a_of_b[j] == i and b_of_a[i] == j
                elif stage == 1:
                    should_link = link_matrix[i : i + 3, j : j + 3].any()
                else:
                    should_link = not is_linked_a[i] and not is_linked_b[j]
                if should_link:
                    link_matrix[i + 1, j + 1] = is_linked_a[i] = is_linked_b[j] = added_link = True
                    output[output_length], output[output_length + 1] = i, j
                    output_length += 2
    return output_length


@numba.njit(cache=True)
def symmetrize_links(
    a_of_b: ByteArray, b_of_a: ByteArray, starts_a: OffsetArray, starts_b: OffsetArray
) -> tuple[ByteArray, OffsetArray]:
    """Return all sentences' links as i, j, i, j..., and the offset of each sentence's links."""
    links = np.empty(2 * (len(a_of_b) + len(b_of_a)), np.uint8)
    starts = np.zeros(len(starts_a), np.int64)
    for sentence in range(len(starts) - 1):
        starts[sentence + 1] = starts[sentence] + _symmetrize_sentence(
            a_of_b[starts_b[sentence] : starts_b[sentence + 1]],
            b_of_a[starts_a[sentence] : starts_a[sentence + 1]],
            links[starts[sentence] :],
        )
    return links[: starts[-1]], starts
