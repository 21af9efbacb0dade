"""Decodes the packed byte arrays that Neo4j stores."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray


def unpack_rows(
    rows: Mapping[int, bytes], ids: Iterable[int], dtype: np.dtype[np.void]
) -> tuple[NDArray[np.void], NDArray[np.int64]]:
    """Return the concatenated records of the rows of `ids`, and the record count of each row."""
    packed_rows = list(map(rows.__getitem__, ids))
    sizes = np.fromiter(map(len, packed_rows), np.int64, len(packed_rows)) // dtype.itemsize
    return np.frombuffer(b"".join(packed_rows), dtype), sizes
