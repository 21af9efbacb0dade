"""Split an array of records into one byte string for each phrase."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def pack_records(records: NDArray[np.void], run_lengths: NDArray[np.int64]) -> pa.Array:
    """Return the bytes of each run of records, or null for a run of length 0."""
    offsets = np.concatenate(([0], np.cumsum(run_lengths))) * records.itemsize
    buffers = np.packbits(run_lengths > 0, bitorder="little"), offsets, records.tobytes()
    return pa.Array.from_buffers(
        pa.large_binary(), len(run_lengths), [pa.py_buffer(buffer) for buffer in buffers]
    )
