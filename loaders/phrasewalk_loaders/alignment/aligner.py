"""Word alignment in one direction, with Thot's eflomal model."""

import math

import numpy as np
import pyarrow as pa

from phrasewalk.lang.tokenizer import fold_case
from phrasewalk_loaders.limits import MIN_STANDALONE_PAIRS
from phrasewalk_loaders.symmetrization import UNLINKED

# Truncating words merges their inflections, which helps most on small corpora.
STEM_LENGTH = 5


def _stem_words(sentence: str, lang: str) -> list[str]:
    return [word[:STEM_LENGTH] for word in fold_case(sentence, lang).split(" ")]


def _choose_training_schedule(pair_count: int) -> tuple[int, list[int]]:
    """Return the sampler count, and the iterations of the lexical, HMM and fertility models."""
    if pair_count < MIN_STANDALONE_PAIRS:
        # On a small corpus, one sampler stays in a local optimum, and a long-trained HMM drops
        # long-distance links, such as a German verb's. The total work is nearly constant.
        return min(8, max(1, 5_000 // pair_count)), [min(32, 120_000 // pair_count), 4, 4]
    return 1, [
        round(iteration_count * max(1, math.sqrt(20_000 / pair_count)))
        for iteration_count in (4, 4, 8)
    ]


def align_words(rows: pa.Table, langs: tuple[str, str], output_row_count: int) -> pa.Table:
    """Train on two columns of sentences, and align the first `output_row_count` rows.

    The result has a row for each token of the second column: the index of its linked token in the
    first column, or `UNLINKED`.
    """
    from thot.alignment import EflomalAlignmentModel

    model = EflomalAlignmentModel()
    model.seed = 1
    model.deterministic = True
    model.emit_training_alignments = True
    model.num_samplers, iterations = _choose_training_schedule(len(rows))
    model.set_iterations(*iterations)
    for source, target in zip(rows[0].to_pylist(), rows[1].to_pylist(), strict=True):
        model.add_sentence_pair(_stem_words(source, langs[0]), _stem_words(target, langs[1]))
    model.start_training()
    for _ in range(model.scheduled_iterations):
        model.train()
    model.end_training()

    matrices = (model.get_training_alignment(i)[1].to_numpy() for i in range(output_row_count))
    links = [np.where(matrix.any(axis=0), matrix.argmax(axis=0), UNLINKED) for matrix in matrices]
    return pa.table({"link": np.concatenate(links).astype(np.uint8)})
