"""CC-CEDICT as arrays. An entry is a simplified headword, and words that share an English gloss
are possible synonyms."""

from typing import NamedTuple

import numpy as np

from phrasewalk.kernels import compile_kernel

FEATURE_NAMES = (
    "cedict_shared_glosses",
    "cedict_query_share",
    "cedict_candidate_share",
    "cedict_joint_share",
    "cedict_specificity",
    "cedict_word_overlap",
    "cedict_cosine",
    "cedict_glosses",
    "cedict_verb_agreement",
)
# The weight of the cosine of gloss vectors in a proposal's score, beside shared glosses.
_COSINE_WEIGHT = 1.2
_MIN_COSINE = 0.4
# Only this many of the most frequent entries are searched by their vectors.
_COMMON_ENTRY_COUNT = 20_000


class Tables(NamedTuple):
    """The items of entry or gloss i lie between ``starts[i]`` and ``starts[i + 1]``."""

    # By entry. Entries are in descending order of frequency.
    frequencies: np.ndarray
    verb_shares: np.ndarray
    glosses: np.ndarray
    gloss_shares: np.ndarray
    gloss_starts: np.ndarray
    # The content words of an entry's glosses, with weights of unit norm.
    words: np.ndarray
    word_weights: np.ndarray
    word_starts: np.ndarray
    # By gloss.
    members: np.ndarray
    member_shares: np.ndarray
    member_starts: np.ndarray
    # A vector of norm 127 for each entry. It has no rows if there are no word vectors.
    gloss_vectors: np.ndarray


class Cedict:
    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        no_vectors = np.zeros((0, 1), np.int8)
        no_vectors.flags.writeable = False
        self.arrays = {"gloss_vectors": no_vectors} | arrays
        self.tables = Tables(*(self.arrays[name] for name in Tables._fields))
        self._names = arrays["names"].data
        self._name_starts = arrays["name_starts"].data

    def drop_vectors(self) -> Cedict:
        return Cedict({name: a for name, a in self.arrays.items() if name != "gloss_vectors"})

    def look_up_words(self, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return for each phrase id its entry or -1, its frequency in general text, and the
        character code of its part of speech or 0."""
        known_ids = self.arrays["ids"]
        rows = np.minimum(np.searchsorted(known_ids, ids), len(known_ids) - 1)
        is_known = known_ids[rows] == ids
        return (
            np.where(is_known, self.arrays["id_entries"][rows], -1),
            self.arrays["id_frequencies"][rows] * is_known,
            self.arrays["id_parts"][rows] * is_known,
        )

    def get_name(self, entry: int) -> str:
        return str(self._names[self._name_starts[entry] : self._name_starts[entry + 1]], "utf-8")

    def propose_synonyms(self, entry: int, count: int) -> list[str]:
        """Return up to `count` words with the same or similar glosses, the most likely first."""
        entries, scores = _score_proposals(self.tables, entry)
        top = entries[np.argsort(-scores, kind="stable")[:count]]
        return [self.get_name(other) for other in top.tolist()]

    def compare_entries(self, query: int, candidates: np.ndarray) -> np.ndarray:
        """Return a row of FEATURE_NAMES for each candidate. It is NaN where an entry is -1."""
        return _compare_entries(self.tables, query, candidates)


@compile_kernel
def _compute_cosine(vectors: np.ndarray, first: int, second: int) -> float:
    a, b = vectors[first], vectors[second]
    total = np.int32(0)
    for i in range(len(a)):
        total = np.int32(total + np.int32(a[i]) * np.int32(b[i]))
    return float(total / 127**2)


@compile_kernel
def _score_proposals(tables: Tables, query: int) -> tuple[np.ndarray, np.ndarray]:
    """Return entries and their scores."""
    shared = np.zeros(len(tables.frequencies), np.float32)
    for i in range(tables.gloss_starts[query], tables.gloss_starts[query + 1]):
        gloss = tables.glosses[i]
        for j in range(tables.member_starts[gloss], tables.member_starts[gloss + 1]):
            shared[tables.members[j]] += np.sqrt(tables.gloss_shares[i] * tables.member_shares[j])
    entries, scores = [], []
    for entry in range(len(shared)):
        if entry == query or not (shared[entry] or entry < _COMMON_ENTRY_COUNT):
            continue
        cosine = 0.0
        if len(tables.gloss_vectors):
            cosine = _compute_cosine(tables.gloss_vectors, query, entry)
        if shared[entry] or cosine > _MIN_COSINE:
            entries.append(entry)
            similarity = np.sqrt(shared[entry]) + _COSINE_WEIGHT * max(cosine, 0.0)
            scores.append(similarity * (2 + np.log1p(min(tables.frequencies[entry], 3000))))
    return np.array(entries), np.array(scores)


@compile_kernel
def _compare_entries(tables: Tables, query: int, candidates: np.ndarray) -> np.ndarray:
    features = np.full((len(candidates), len(FEATURE_NAMES)), np.nan, np.float32)
    for row, candidate in enumerate(candidates):
        if query < 0 or candidate < 0:
            continue
        output = features[row]
        output[:6] = 0
        for i in range(tables.gloss_starts[query], tables.gloss_starts[query + 1]):
            gloss = tables.glosses[i]
            for j in range(tables.gloss_starts[candidate], tables.gloss_starts[candidate + 1]):
                if gloss == tables.glosses[j]:
                    output[0] += 1
                    output[1] += tables.gloss_shares[i]
                    output[2] += tables.gloss_shares[j]
                    output[3] += np.sqrt(tables.gloss_shares[i] * tables.gloss_shares[j])
                    output[4] += 1 / (
                        1 + tables.member_starts[gloss + 1] - tables.member_starts[gloss]
                    )
        for i in range(tables.word_starts[query], tables.word_starts[query + 1]):
            for j in range(tables.word_starts[candidate], tables.word_starts[candidate + 1]):
                if tables.words[i] == tables.words[j]:
                    output[5] += tables.word_weights[i] * tables.word_weights[j]
        if len(tables.gloss_vectors):
            output[6] = _compute_cosine(tables.gloss_vectors, query, candidate)
        output[7] = tables.gloss_starts[candidate + 1] - tables.gloss_starts[candidate]
        output[8] = 1 - abs(tables.verb_shares[query] - tables.verb_shares[candidate])
    return features
