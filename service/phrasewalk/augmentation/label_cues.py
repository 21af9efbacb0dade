"""Uses class labels to choose the rewrites that help a classifier.

A word that occurs under one label becomes a cue for it. So a rewrite must not add another label's
cue, and it should add a new word only in place of a cue for its own label.
"""

import zlib
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from phrasewalk.augmentation.rows import Example
from phrasewalk.lang.tokenizer import split_words
from phrasewalk.results import Rewrite

# Counts are kept in hash tables of this size, from this many rows, which bounds memory and time.
_TABLE_SIZE = 1 << 19
_MAX_ROWS = 50_000
# A word is a cue for a label if that label has this share of the rows with the word.
_MIN_CUE_SHARE = 0.25
# A word that occurs under this many labels is a cue for none.
_MIN_NEUTRAL_LABELS = 6


class LabelCues:
    """How many rows have each word, in all and under each label."""

    def __init__(self, examples: Iterable[Example], lang: str) -> None:
        self._lang = lang
        self._row_counts, self._label_counts, self._pair_counts = np.zeros(
            (3, _TABLE_SIZE), np.uint16
        )
        labels: set[int] = set()
        for example in islice((e for e in examples if e.label is not None), _MAX_ROWS):
            labels.add(_hash_texts(str(example.label)))
            for word in set(split_words(example.sentence.text, lang)):
                pair = _hash_texts(str(example.label), word)
                self._label_counts[_hash_texts(word)] += self._pair_counts[pair] == 0
                self._row_counts[_hash_texts(word)] += 1
                self._pair_counts[pair] += 1
        self.label_count = len(labels)

    def select_rewrites(
        self, example: Example, rewrites: Sequence[Rewrite], k: int
    ) -> list[Rewrite]:
        """Return up to `k` of a row's rewrites, the most useful first."""
        if example.label is None:
            return list(rewrites[:k])
        old_words = set(split_words(example.sentence.text, self._lang))
        ranked = []
        for rewrite in rewrites:
            new_words = set(split_words(rewrite.text, self._lang))
            added, removed = new_words - old_words, old_words - new_words
            if any(self._is_foreign_cue(word, example.label) for word in added):
                continue
            replaces_cue = any(self._is_cue(word, example.label) for word in removed)
            adds_unseen = any(not self._row_counts[_hash_texts(word)] for word in added)
            ranked.append((not replaces_cue if adds_unseen else 0.5, rewrite))
        # A row whose every rewrite adds a false cue keeps one, so that rows stay evenly weighted.
        ranked.sort(key=lambda pair: pair[0])
        return [rewrite for rank, (cost, rewrite) in enumerate(ranked[:k]) if cost < 1 or not rank]

    def _is_cue(self, word: str, label: str) -> bool:
        count = self._pair_counts[_hash_texts(label, word)]
        return bool(count >= max(_MIN_CUE_SHARE * self._row_counts[_hash_texts(word)], 1))

    def _is_foreign_cue(self, word: str, label: str) -> bool:
        label_count = self._label_counts[_hash_texts(word)]
        is_specific = 0 < label_count < min(_MIN_NEUTRAL_LABELS, self.label_count)
        return bool(is_specific and not self._pair_counts[_hash_texts(label, word)])


def _hash_texts(*texts: str) -> int:
    return zlib.crc32("\0".join(texts).encode(errors="surrogatepass")) % _TABLE_SIZE
