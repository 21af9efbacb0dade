"""Array operations that word vectors and the encoder share."""

import numpy as np


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to unit norm. A zero row is unchanged."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    scaled: np.ndarray = vectors / np.maximum(lengths, 1e-9)
    return scaled
