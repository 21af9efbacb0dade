"""One language's side of a parallel corpus, as arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phrasewalk.lang.tokenizer import fold_case, is_word
from phrasewalk_loaders.sources.ingestion import has_letter

# Token roles. A phrase contains a WORD, may contain a NUMBER, does not end in an ELIDED word such
# as l', and contains no OTHER.
OTHER, NUMBER, ELIDED, WORD = range(4)
_SENTENCE_OPENERS = frozenset('.!?:"«»¿¡(-–—')


def _classify_token(token: str) -> int:
    if not is_word(token):
        return OTHER
    if token.endswith("'"):
        return ELIDED
    return WORD if has_letter(token) else NUMBER


@dataclass(frozen=True)
class CorpusSide:
    tokens: NDArray[np.int32]  # All sentences concatenated, as indexes into the vocabulary.
    starts: NDArray[np.int64]  # The offset of each sentence, then the total length.
    vocabulary: pa.Array
    folded_vocabulary: pa.Array
    roles: NDArray[np.uint8]  # For each entry of the vocabulary.

    @classmethod
    def from_sentences(cls, sentences: pa.Array, lang: str) -> Self:
        token_lists = pc.split_pattern(sentences, " ")
        encoded = token_lists.flatten().dictionary_encode()
        vocabulary = encoded.dictionary.to_pylist()
        roles = [_classify_token(token) for token in vocabulary]
        return cls(
            encoded.indices.to_numpy(),
            token_lists.offsets.to_numpy().astype(np.int64),
            encoded.dictionary,
            pa.array([fold_case(token, lang) for token in vocabulary], pa.string()),
            np.array(roles, np.uint8),
        )

    def truecase_tokens(self) -> NDArray[np.int32]:
        """Return the tokens, with each sentence-initial word in its usual non-initial case."""
        is_opener = np.asarray(pc.is_in(self.vocabulary, pa.array(_SENTENCE_OPENERS)))
        is_initial = np.roll(is_opener[self.tokens], 1)
        is_initial[self.starts[:-1]] = True
        non_initial_counts = np.bincount(self.tokens[~is_initial], minlength=len(self.vocabulary))
        folded_indexes = self.folded_vocabulary.dictionary_encode().indices.to_numpy()
        # Sort each word's spellings by descending count. Lowercase wins a tie.
        has_uppercase = np.asarray(pc.not_equal(self.vocabulary, self.folded_vocabulary))
        order = np.lexsort((has_uppercase, -non_initial_counts, folded_indexes))
        group_starts = np.flatnonzero(np.diff(folded_indexes[order], prepend=-1))
        preferred_spellings = order[group_starts][folded_indexes]
        return np.where(is_initial, preferred_spellings[self.tokens], self.tokens).astype(np.int32)
