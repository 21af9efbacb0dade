"""Apply a vocabulary to stored sentences and phrase pairs, whose tokens do not change."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk_loaders.extraction.phrases import compute_phrase_ids
from phrasewalk_loaders.workspace import Workspace


def merge_texts(texts: pa.Array | pa.ChunkedArray, vocabulary: Vocabulary) -> pa.Array:
    """Join the words of `vocabulary` in `texts`, whose tokens are separated by spaces."""
    merged = (" ".join(vocabulary.merge_tokens(text.as_py().split(" "))) for text in texts)
    return pa.array(merged, pa.string())


def merge_spellings(workspace: Workspace, lang: str, vocabulary: Vocabulary) -> None:
    """Join the words of `vocabulary` in the table `phrases`, so that features are whole words."""
    rows = workspace.sql(
        "SELECT n, spelling FROM phrases WHERE lang = ? AND ' ' IN spelling", params=[lang]
    ).to_arrow_table()
    merged = pa.table({"n": rows["n"], "spelling": merge_texts(rows["spelling"], vocabulary)})
    workspace.register("merged", merged)
    workspace.execute(
        "UPDATE phrases SET spelling = merged.spelling FROM merged"
        " WHERE phrases.n = merged.n AND phrases.spelling != merged.spelling"
    )
    workspace.unregister("merged")


def _mark_word_starts(
    sentences: pa.Array, vocabulary: Vocabulary
) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Return whether each token starts a word, with a final True, and each sentence's offset."""
    offsets = [0]
    inner_indexes: list[int] = []
    for sentence in sentences.to_pylist():
        tokens = sentence.split(" ")
        for start, end in vocabulary.find_words(tokens):
            inner_indexes += range(offsets[-1] + start + 1, offsets[-1] + end)
        offsets.append(offsets[-1] + len(tokens))
    is_word_start = np.ones(offsets[-1] + 1, np.bool_)
    is_word_start[inner_indexes] = False
    return is_word_start, np.array(offsets)


def drop_fragments(
    pairs: pa.Table, side: str, sentences: pa.Array, lang: str, vocabulary: Vocabulary
) -> pa.Table:
    """Return the `pairs` whose phrase on `side`, "a" or "b", does not start or end inside a word.

    `sentences` are that side's rows of the shard. The returned spans count words, not tokens.
    """
    is_word_start, offsets = _mark_word_starts(sentences, vocabulary)
    sentence_ids, first_rows = np.unique(compute_phrase_ids(sentences, lang), return_index=True)
    rows = first_rows[np.searchsorted(sentence_ids, pairs[f"sentence_{side}"].to_numpy())]
    column_name = f"span_{side}"
    span_codes = pairs[column_name].to_numpy()
    starts = offsets[rows] + span_codes // MAX_PHRASE_WORDS
    ends = starts + span_codes % MAX_PHRASE_WORDS + 1

    word_indexes = np.cumsum(is_word_start)
    word_starts = word_indexes[starts] - word_indexes[offsets[rows]]
    word_codes = word_starts * MAX_PHRASE_WORDS + word_indexes[ends] - word_indexes[starts] - 1
    return pairs.set_column(
        pairs.column_names.index(column_name), column_name, pa.array(word_codes, pa.int16())
    ).filter(is_word_start[starts] & is_word_start[ends])
