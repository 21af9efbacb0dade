"""Runs a converted model on one token sequence."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from phrasewalk.lang.tokenizer import WORD_CACHE_SIZE

# Sequences are short, so more threads than this only add synchronization.
_MAX_THREADS = 4


class EncoderOutput(NamedTuple):
    # The hidden states after two of the early layers: [2, tokens, width].
    states: np.ndarray
    # A distribution over the vocabulary for each predicted token.
    log_probabilities: np.ndarray


class Encoder:
    """Threads can share an instance. Activations are quantized for each call, so sequences are
    never batched: a batch would change their results."""

    def __init__(self, directory: Path) -> None:
        self._token_embeddings = np.asarray(np.load(directory / "tokens.npy", mmap_mode="r"))
        self._position_embeddings = np.asarray(np.load(directory / "positions.npy", mmap_mode="r"))
        tokenizer = Tokenizer(models.WordPiece(directory / "vocab.txt"))
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self._tokenizer = tokenizer.compile()
        self.split_text = lru_cache(maxsize=WORD_CACHE_SIZE)(self._split_text)
        vocabulary = (directory / "vocab.txt").read_text("utf-8").split("\n")
        self.start_id, self.end_id, self.mask_id = map(
            vocabulary.index, ("[CLS]", "[SEP]", "[MASK]")
        )
        self._session = onnxruntime.InferenceSession(
            directory / "model.onnx", _build_session_options(), ["CPUExecutionProvider"]
        )

    def _split_text(self, text: str) -> tuple[int, ...]:
        """Return the ids of a text's word pieces. "[MASK]" in the text is ordinary text."""
        return tuple(self._tokenizer.encode(text).ids)

    def embed_tokens(self, ids: np.ndarray) -> np.ndarray:
        return np.asarray(self._token_embeddings[ids], np.float32)

    def encode_sequence(
        self,
        embeddings: np.ndarray,
        positions: np.ndarray,
        visible: np.ndarray,
        predicted: np.ndarray,
        deep_count: int | None = None,
    ) -> EncoderOutput:
        """Run the model. Token i attends to token j if `visible[i, j]`. `predicted` holds the
        indexes of the tokens that need a distribution over the vocabulary. The tokens from
        index `deep_count` on yield only their states, and skip the later layers."""
        inputs = {
            "embeddings": (embeddings + self._position_embeddings[positions])[None],
            "attention_bias": np.where(visible, np.float32(0), np.float32(-1e4))[None, None],
            "deep": np.arange(deep_count or len(positions)),
            "predicted": predicted,
        }
        states, log_probabilities = self._session.run(None, inputs)
        return EncoderOutput(states, log_probabilities[0])


def _build_session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    # A worker process sets OMP_NUM_THREADS, because it has one core.
    thread_count = int(os.environ.get("OMP_NUM_THREADS") or os.process_cpu_count() or 1)
    options.intra_op_num_threads = min(thread_count, _MAX_THREADS)
    # Idle threads must not spin, because Neo4j may share the cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 3
    return options
