"""A sentence followed by probes: tokens that take the position of a span and attend to the rest
of the sentence, which does not attend to them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from phrasewalk.encoder.runtime import Encoder


class ProbedSequence:
    """A sentence and its probes. Group 0 is the sentence, and each probe is a further group."""

    def __init__(self, encoder: Encoder, piece_ids: list[int]) -> None:
        self._encoder = encoder
        self.ids = [encoder.start_id, *piece_ids, encoder.end_id]
        self._positions = list(range(len(self.ids)))
        self._groups = [0] * len(self.ids)
        self._probes: list[tuple[range, range]] = []

    def add_probe(self, piece_ids: Sequence[int], span: range) -> range:
        """Append a probe that stands in for the tokens `span`, and return its token indexes."""
        indexes = range(len(self.ids), len(self.ids) + len(piece_ids))
        self._probes.append((indexes, span))
        self.ids += piece_ids
        self._positions += range(span.start, span.start + len(piece_ids))
        self._groups += [len(self._probes)] * len(piece_ids)
        return indexes

    def encode_tokens(
        self, embeddings: np.ndarray, predicted: list[int], deep_count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        groups = np.array(self._groups)
        visible = (groups[:, None] == groups) | (groups == 0)
        for probe, span in self._probes:
            visible[probe.start : probe.stop, span.start : span.stop] = False
        positions = np.array(self._positions)
        return self._encoder.encode_sequence(
            embeddings, positions, visible, np.array(predicted), deep_count
        )
