"""Features from one pass of the masked language model over a sentence.

The sequence holds the sentence once, followed by probes at the position of each queried span.
Masks as probes predict the span's fillers, and candidates as probes give hidden states to compare
with the span's. So one pass serves every candidate of every span.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from phrasewalk.arrays import normalize_rows
from phrasewalk.encoder.probes import ProbedSequence
from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import AnalyzedPhrase
from phrasewalk.paraphrasing.context import PhraseContext
from phrasewalk.paraphrasing.trees import Features

if TYPE_CHECKING:
    from phrasewalk.encoder.runtime import Encoder

# The weights of the mask and of the original piece in a probe that sees part of the query.
_MASK_WEIGHT, _QUERY_WEIGHT = 0.5, 0.4
# A longer phrase is represented by its first pieces.
_MAX_PIECES = 6
# The log-probability that a base form's prediction loses when it stands for an inflected form.
_BASE_FORM_PENALTY = 1.0


class EncoderQuery(NamedTuple):
    context: PhraseContext
    candidates: Sequence[AnalyzedPhrase]


def compute_encoder_features(
    encoder: Encoder, queries: Sequence[EncoderQuery], lang: str, probed_count: int
) -> list[Features]:
    """Return the features of each query's candidates. All queries are spans of one sentence.
    The first `probed_count` candidates of each get probes of their own."""
    language = get_language(lang)
    contexts = [query.context for query in queries]
    piece_ids, spans = _split_sentence(encoder, contexts, language.encoder_window_size)
    sequence = ProbedSequence(encoder, piece_ids)
    max_masks, probed_count = language.max_mask_count, min(probed_count, language.max_probe_count)
    masks = [
        [sequence.add_probe([encoder.mask_id] * n, span) for n in range(1, max_masks + 1)]
        for span in spans
    ]
    mixtures = [sequence.add_probe([encoder.mask_id] * len(s[:max_masks]), s) for s in spans]
    deep_count = len(sequence.ids)
    pieces = [[_split_phrase(encoder, c.key) for c in query.candidates] for query in queries]
    probes = [
        [sequence.add_probe(ids, span) for ids in candidate_pieces[:probed_count]]
        for candidate_pieces, span in zip(pieces, spans, strict=True)
    ]

    embeddings = encoder.embed_tokens(np.array(sequence.ids))
    for mixture, span in zip(mixtures, spans, strict=True):
        original = embeddings[span] if len(span) == len(mixture) else embeddings[span].mean(axis=0)
        embeddings[mixture] = _MASK_WEIGHT * embeddings[mixture] + _QUERY_WEIGHT * original
    predicted = {i for s in spans for i in s[:max_masks]} | {*range(len(piece_ids) + 2, deep_count)}
    rows = {index: row for row, index in enumerate(sorted(predicted))}
    states, log_probabilities = sequence.encode_tokens(embeddings, list(rows), deep_count)

    results = []
    for n, (query, span) in enumerate(zip(queries, spans, strict=True)):
        # Row 0 is the query's, and the candidates follow.
        forms = _PieceTable([[sequence.ids[i] for i in span[:_MAX_PIECES]], *pieces[n]])
        phrases = (query.context.query, *query.candidates)
        bases = _PieceTable([_split_phrase(encoder, phrase.base) for phrase in phrases])
        features: Features = {"encoder_pieces": forms.lengths[1:]}
        groups = {"unmasked": [span[:max_masks]], "masked": masks[n], "mixed": [mixtures[n]]}
        for name, slots in groups.items():
            distributions = [log_probabilities[[rows[i] for i in slot]] for slot in slots]
            scores = forms.score_fillers(distributions)
            if any(phrase.base != phrase.key for phrase in phrases):
                scores = np.maximum(scores, bases.score_fillers(distributions) - _BASE_FORM_PENALTY)
            features |= _relate_to_best(f"encoder_{name}", scores[1:])
            features[f"encoder_{name}_to_query"] = scores[1:] - scores[0]
            features[f"encoder_query_{name}"] = float(scores[0])
        vectors = normalize_rows(forms.sum_embeddings(encoder))
        features |= _relate_to_best("encoder_embedding_cosine", vectors[1:] @ vectors[0])
        results.append(features | _compare_states(states, span, probes[n], len(pieces[n])))
    return results


def _split_phrase(encoder: Encoder, key: str) -> Sequence[int]:
    return encoder.split_text(key)[:_MAX_PIECES] or (encoder.mask_id,)


def _split_sentence(
    encoder: Encoder, contexts: Sequence[PhraseContext], window_size: int
) -> tuple[list[int], list[range]]:
    """Return the piece ids of the window around the spans, and each span's sequence indexes."""
    # The spans of one sentence may segment it differently, but all get the same pieces.
    bounds = []
    for context in contexts:
        start, end = context.span
        before, inside, after = (
            [i for token in tokens for i in encoder.split_text(token)]
            for tokens in (context.tokens[:start], context.tokens[start:end], context.tokens[end:])
        )
        piece_ids = before + (inside or [encoder.mask_id]) + after
        bounds.append((len(before), len(piece_ids) - len(after)))
    offset = max(min(start for start, _ in bounds) - window_size, 0)
    window = piece_ids[offset : max(end for _, end in bounds) + window_size]
    return window, [range(start - offset + 1, end - offset + 1) for start, end in bounds]


class _PieceTable:
    """The piece ids of several phrases, padded to one length."""

    def __init__(self, phrases: Sequence[Sequence[int]]) -> None:
        self.lengths = np.array([len(ids) for ids in phrases])
        self._is_piece = np.arange(_MAX_PIECES) < self.lengths[:, None]
        self._ids = np.zeros(self._is_piece.shape, np.int64)
        self._ids[self._is_piece] = [i for ids in phrases for i in ids]

    def score_fillers(self, distributions: list[np.ndarray]) -> np.ndarray:
        """Return each phrase's mean log-probability. `distributions` has a row for each token of
        each slot. A phrase is aligned with a slot of its own length if there is one, and otherwise
        each piece takes its best token of the last slot."""
        best = distributions[-1][:, self._ids].max(axis=0)
        scores: np.ndarray = (best * self._is_piece).sum(axis=1) / self.lengths
        for slot in distributions:
            aligned = slot[np.arange(len(slot)), self._ids[:, : len(slot)]].mean(axis=1)
            scores = np.where(self.lengths == len(slot), aligned, scores)
        return scores

    def sum_embeddings(self, encoder: Encoder) -> np.ndarray:
        embeddings = encoder.embed_tokens(self._ids[self._is_piece])
        return np.add.reduceat(embeddings, self.lengths.cumsum() - self.lengths)


def _compare_states(
    states: np.ndarray, span: range, probes: list[range], candidate_count: int
) -> Features:
    """Return the cosine of each probed candidate's hidden states with the span's."""
    if not probes:
        return {}
    sums = [states[:, indexes.start : indexes.stop].sum(axis=1) for indexes in (span, *probes)]
    vectors = normalize_rows(np.stack(sums))
    cosines = np.full((candidate_count, len(states)), np.nan)
    cosines[: len(probes)] = (vectors[1:] * vectors[0]).sum(axis=2)
    early, late = cosines.T
    return _relate_to_best("encoder_early_state", early) | _relate_to_best("encoder_state", late)


def _relate_to_best(name: str, values: np.ndarray) -> Features:
    return {name: values, f"{name}_to_best": values - np.nanmax(values)}
