"""WordNet as arrays. An entry is a word or a fixed phrase; its senses are synsets."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from phrasewalk.arrays import normalize_rows
from phrasewalk.lang.arrays import Arrays

PARTS = ("NN", "VB", "JJ", "RB")


class Relation(IntEnum):
    """The type of a link between synsets. SAME denotes the synset itself."""

    SAME = 0
    HYPERNYM = 1
    HYPONYM = 2
    SIMILAR = 3
    RELATED = 4
    DERIVED = 5
    ANTONYM = 6


class Tables(NamedTuple):
    """The items of entry or synset i lie between ``starts[i]`` and ``starts[i + 1]``."""

    # By entry.
    frequencies: np.ndarray
    senses: np.ndarray
    sense_shares: np.ndarray
    sense_starts: np.ndarray
    # By synset.
    parts: np.ndarray
    topics: np.ndarray
    members: np.ndarray
    member_starts: np.ndarray
    links: np.ndarray
    link_kinds: np.ndarray
    link_starts: np.ndarray
    gloss: np.ndarray
    gloss_starts: np.ndarray
    # Has no rows when there are no word vectors to build it from.
    sense_vectors: np.ndarray


class SenseDistribution(NamedTuple):
    """A phrase's entries with their weights, and its synsets with their probabilities."""

    entries: np.ndarray
    weights: np.ndarray
    synsets: np.ndarray
    shares: np.ndarray


class WordNet:
    def __init__(self, arrays: Arrays) -> None:
        no_vectors = np.zeros((0, 1), np.int8)
        no_vectors.flags.writeable = False
        self._arrays = {"sense_vectors": no_vectors} | arrays
        self.tables = Tables(*(self._arrays[name] for name in Tables._fields))
        self.size = len(self.tables.frequencies)
        self._names = arrays["names"].data
        self._name_starts = arrays["name_starts"].data

    def drop_vectors(self) -> WordNet:
        return WordNet(
            {name: array for name, array in self._arrays.items() if name != "sense_vectors"}
        )

    def find_entries(self, ids: np.ndarray) -> np.ndarray:
        """Return the entry for each English phrase id, or -1. An inflection maps to its lemma."""
        sorted_ids = self._arrays["ids"]
        indexes = np.minimum(np.searchsorted(sorted_ids, ids), len(sorted_ids) - 1)
        return np.where(sorted_ids[indexes] == ids, self._arrays["id_entries"][indexes], -1)

    def get_name(self, entry: int) -> str:
        return str(self._names[self._name_starts[entry] : self._name_starts[entry + 1]], "utf-8")

    def compute_senses(self, entries: np.ndarray, weights: np.ndarray) -> SenseDistribution:
        """Distribute `weights` over the senses of `entries`. Entries of -1 are ignored."""
        entries, weights = entries[entries >= 0], weights[entries >= 0]
        starts = self.tables.sense_starts
        indexes = [
            index for entry in entries.tolist() for index in range(starts[entry], starts[entry + 1])
        ]
        shares = self.tables.sense_shares[indexes] * np.repeat(
            weights, starts[entries + 1] - starts[entries]
        )
        order = np.argsort(-shares, kind="stable")
        return SenseDistribution(
            entries, weights, self.tables.senses[indexes][order], shares[order]
        )

    def reweight_senses(
        self, meaning: SenseDistribution, part: str | None, topic: np.ndarray | None
    ) -> SenseDistribution:
        """Upweight senses with the part of speech `part`, and those near the vector `topic`."""
        shares = meaning.shares
        if not len(shares):
            return meaning
        if part in PARTS:
            has_part = self.tables.parts[meaning.synsets] == PARTS.index(part)
            shares = shares * np.where(has_part, 1.0, 0.03)
        if topic is not None and len(self.tables.sense_vectors):
            senses = normalize_rows(self.tables.sense_vectors[meaning.synsets].astype(np.float32))
            shares = shares * np.exp(
                8 * senses @ normalize_rows(topic @ self._arrays["sense_axes"])
            )
        return meaning._replace(shares=shares / shares.sum() * meaning.shares.sum())
