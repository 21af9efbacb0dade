"""Estimates the probability that a pattern's output is fluent and keeps the meaning.

The encoder reads the sentence and each output. Fluency is the predictability of the words beside
each new junction, compared with the same words in the sentence. Meaning is the similarity of each
copied word's hidden state to its state in the sentence.
"""

from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from phrasewalk.arrays import normalize_rows
from phrasewalk.encoder.probes import ProbedSequence
from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import Token
from phrasewalk.models import Models
from phrasewalk.patterns.engine import PatternRewrite
from phrasewalk.patterns.pattern import BUILT_IN
from phrasewalk.rewriting.model import predict_probabilities
from phrasewalk.rewriting.segmentation import TaggedSentence

if TYPE_CHECKING:
    from phrasewalk.encoder.runtime import Encoder

# These bound the encoder's work for one sentence. Further outputs are dropped, and a longer
# sentence is checked without the encoder.
_MAX_CHECKED_OUTPUTS = 3
_MAX_JUNCTION_WORDS = 6
_MAX_PIECES = 160


class _Reading(NamedTuple):
    """Each token's unit hidden state, and the log-probability of each probed token."""

    states: np.ndarray
    log_probabilities: dict[int, float]


def check_pattern_outputs(
    sentence: TaggedSentence, outputs: Sequence[PatternRewrite], models: Models
) -> list[PatternRewrite]:
    """Return the outputs with fitted scores. A user's own patterns keep their confidence."""
    trusted = [output for output in outputs if output.user_rules == "all"]
    checked = select_checked_outputs(outputs)
    scores = predict_probabilities("pattern", compute_pattern_features(sentence, checked, models))
    # The model was fitted on built-in patterns, so for any other the confidence is an upper bound.
    return trusted + [
        output._replace(
            score=score if set(output.origins) == {BUILT_IN} else min(score, output.score)
        )
        for output, score in zip(checked, scores, strict=True)
    ]


def select_checked_outputs(outputs: Sequence[PatternRewrite]) -> list[PatternRewrite]:
    return [output for output in outputs if output.user_rules != "all"][:_MAX_CHECKED_OUTPUTS]


def compute_pattern_features(
    sentence: TaggedSentence, outputs: Sequence[PatternRewrite], models: Models
) -> list[dict[str, float]]:
    source_indexes = {token.start: index for index, token in enumerate(sentence.tokens)}
    # For each token of an output, its index in the sentence, or None if it is new or changed.
    alignments = [
        [
            index if index is not None and sentence.tokens[index].word == token.word else None
            for token in output.tokens
            for index in [source_indexes.get(token.start)]
        ]
        for output in outputs
    ]
    junctions = [_find_junction_words(alignment) for alignment in alignments]
    rows: list[dict[str, float]] = [
        {
            "confidence": output.score,
            "is_unspaced": get_language(sentence.lang).is_unspaced,
            "rule_count": len(output.rules),
            "word_count": len(sentence.tokens),
            "junction_count": len(junction),
            "is_reordered": (order := [i for i in alignment if i is not None]) != sorted(order),
        }
        for output, alignment, junction in zip(outputs, alignments, junctions, strict=True)
    ]
    if not (outputs and (encoder := models.encoder)):
        return rows
    probed = {a[i] for a, junction in zip(alignments, junctions, strict=True) for i in junction}
    source = _read_tokens(encoder, sentence.tokens, sorted(i for i in probed if i is not None))
    for row, output, alignment, junction in zip(rows, outputs, alignments, junctions, strict=True):
        if source and (reading := _read_tokens(encoder, output.tokens, junction)):
            row |= _compare_readings(source, reading, alignment)
    return rows


def _find_junction_words(alignment: Sequence[int | None]) -> list[int]:
    """Return the indexes of the output's tokens that are new or have a new neighbor."""
    indexes: set[int] = set()
    previous: int | None = -1
    for index, source_index in enumerate(alignment):
        if previous is None or source_index != previous + 1:
            indexes |= {max(index - 1, 0), index}
        previous = source_index
    return sorted(indexes or {len(alignment) - 1})[:_MAX_JUNCTION_WORDS]


def _read_tokens(
    encoder: Encoder, tokens: Sequence[Token], probed: Collection[int]
) -> _Reading | None:
    pieces = [encoder.split_text(token.word) or (encoder.mask_id,) for token in tokens]
    starts = [*accumulate(map(len, pieces), initial=1)]
    if not tokens or starts[-1] > _MAX_PIECES:
        return None
    sequence = ProbedSequence(encoder, [i for ids in pieces for i in ids])
    masks = [sequence.add_probe([encoder.mask_id], range(starts[i], starts[i + 1])) for i in probed]
    embeddings = encoder.embed_tokens(np.array(sequence.ids))
    predicted = [mask.start for mask in masks] or [0]
    states, distributions = sequence.encode_tokens(embeddings, predicted, len(sequence.ids))
    token_states = np.add.reduceat(states[-1, : starts[-1]], starts[:-1])
    scores = {i: float(distributions[row, pieces[i][0]]) for row, i in enumerate(probed)}
    return _Reading(normalize_rows(token_states), scores)


def _compare_readings(
    source: _Reading, output: _Reading, alignment: Sequence[int | None]
) -> dict[str, float]:
    changes, inserted = [], []
    for index, score in output.log_probabilities.items():
        if (source_index := alignment[index]) is None:
            inserted.append(score)
        else:
            changes.append(score - source.log_probabilities[source_index])
    cosines = [
        float(output.states[index] @ source.states[source_index])
        for index, source_index in enumerate(alignment)
        if source_index is not None
    ]
    features = {}
    for name, values in (("change", changes), ("inserted", inserted), ("cosine", cosines)):
        features[f"encoder_worst_{name}"] = min(values, default=0.0)
        features[f"encoder_mean_{name}"] = sum(values) / max(len(values), 1)
    return features
