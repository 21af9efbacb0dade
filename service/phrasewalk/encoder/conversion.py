"""Converts a BERT or DistilBERT checkpoint to an ONNX graph with int8 weights.

The graph takes summed embeddings and an attention bias, so the caller decides each token's
position and what it attends to. The embedding tables stay outside it, as memory-mapped arrays.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError, safe_open

# Weights use 7 bits, because 8-bit products can saturate on processors without VNNI.
_MAX_QUANTIZED = 63
_LAYER_NORM_EPSILON = 1e-12
# The graph returns the hidden states after these numbers of layers.
_STATE_DEPTHS = (2, 4)
# The prefixes of the tensors in a checkpoint, by model type. {} is the layer's index.
_TENSOR_NAMES = {
    "bert": {
        "embeddings": "bert.embeddings",
        "query": "bert.encoder.layer.{}.attention.self.query",
        "key": "bert.encoder.layer.{}.attention.self.key",
        "value": "bert.encoder.layer.{}.attention.self.value",
        "attention_output": "bert.encoder.layer.{}.attention.output.dense",
        "attention_norm": "bert.encoder.layer.{}.attention.output.LayerNorm",
        "expansion": "bert.encoder.layer.{}.intermediate.dense",
        "contraction": "bert.encoder.layer.{}.output.dense",
        "output_norm": "bert.encoder.layer.{}.output.LayerNorm",
        "head": "cls.predictions.transform.dense",
        "head_norm": "cls.predictions.transform.LayerNorm",
        "vocabulary": "cls.predictions",
    },
    "distilbert": {
        "embeddings": "distilbert.embeddings",
        "query": "distilbert.transformer.layer.{}.attention.q_lin",
        "key": "distilbert.transformer.layer.{}.attention.k_lin",
        "value": "distilbert.transformer.layer.{}.attention.v_lin",
        "attention_output": "distilbert.transformer.layer.{}.attention.out_lin",
        "attention_norm": "distilbert.transformer.layer.{}.sa_layer_norm",
        "expansion": "distilbert.transformer.layer.{}.ffn.lin1",
        "contraction": "distilbert.transformer.layer.{}.ffn.lin2",
        "output_norm": "distilbert.transformer.layer.{}.output_layer_norm",
        "head": "vocab_transform",
        "head_norm": "vocab_layer_norm",
        "vocabulary": "vocab_projector",
    },
}


class CheckpointError(Exception):
    """A checkpoint is malformed, or has an unsupported architecture."""


def convert_checkpoint(checkpoint_directory: Path, output_directory: Path) -> None:
    """Write the files that `runtime.Encoder` reads."""
    try:
        config = json.loads((checkpoint_directory / "config.json").read_bytes())
        with safe_open(checkpoint_directory / "model.safetensors", "np") as tensors:
            builder = _GraphBuilder(tensors, config)
            tokens, positions = builder.read_embeddings()
            model = builder.build_model(tokens)
        vocabulary = (checkpoint_directory / "vocab.txt").read_text("utf-8").split("\n")
    except (ValueError, LookupError, TypeError, SafetensorError) as error:
        raise CheckpointError(f"{type(error).__name__}: {error}") from error
    if not {"[CLS]", "[SEP]", "[MASK]", "[UNK]"}.issubset(vocabulary):
        raise CheckpointError("vocab.txt lacks [CLS], [SEP], [MASK] or [UNK]")
    np.save(output_directory / "tokens.npy", tokens.astype(np.float16))
    np.save(output_directory / "positions.npy", positions)
    _save_prepacked_model(model, output_directory)
    shutil.copyfile(checkpoint_directory / "vocab.txt", output_directory / "vocab.txt")


def _save_prepacked_model(model: onnx.ModelProto, output_directory: Path) -> None:
    """Save the weights also in the layout of this processor's kernels, which a session maps, so
    that workers share them. A session uses a saved block only if it has the hash of the block that
    the session packs itself, so the files are valid on any processor."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.optimized_model_filepath = str(output_directory / "model.onnx")
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", "weights"
    )
    options.add_session_config_entry("session.save_external_prepacked_constant_initializers", "1")
    with TemporaryDirectory(dir=output_directory) as temporary_directory:
        path = Path(temporary_directory, "model.onnx")
        onnx.save(model, path, save_as_external_data=True, location="weights")
        onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


class _GraphBuilder:
    """Each `_add` method appends nodes and returns the name of their output."""

    def __init__(self, tensors: Any, config: dict[str, Any]) -> None:
        self._tensors = tensors
        self._tensor_names = set(tensors.keys())
        self._prefixes = _TENSOR_NAMES[config["model_type"]]
        self._layer_count: int = config.get("n_layers") or config["num_hidden_layers"]
        self._head_count: int = config.get("n_heads") or config["num_attention_heads"]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def read_embeddings(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the token and position tables. The latter includes the first segment's vector."""
        prefix = self._prefixes["embeddings"]
        positions = self._read_tensor(f"{prefix}.position_embeddings.weight")
        if (segments := f"{prefix}.token_type_embeddings.weight") in self._tensor_names:
            positions = positions + self._read_tensor(segments)[0]
        return self._read_tensor(f"{prefix}.word_embeddings.weight"), positions

    def build_model(self, token_embeddings: np.ndarray) -> onnx.ModelProto:
        """Return a graph from `embeddings` [1, tokens, width] and `attention_bias`
        [1, 1, tokens, tokens] to `states` [len(_STATE_DEPTHS), tokens, width] and
        `log_probabilities` [1, len(predicted), vocabulary]. Only the tokens that `deep` lists
        pass through the layers after the last state."""
        hidden = self._add_layer_norm("embeddings", f"{self._prefixes['embeddings']}.LayerNorm")
        states, attention_bias = [], "attention_bias"
        for layer in range(self._layer_count):
            if layer in _STATE_DEPTHS:
                states.append(hidden)
            if layer == _STATE_DEPTHS[-1]:
                hidden = self._add_node("Gather", [hidden, "deep"], axis=1)
                for axis in (2, 3):
                    attention_bias = self._add_node("Gather", [attention_bias, "deep"], axis=axis)
            hidden = self._add_layer(hidden, attention_bias, layer)
        self._add_node("Concat", states, output="states", axis=0)
        hidden = self._add_node("Gelu", [self._add_dense(hidden, self._prefixes["head"])])
        hidden = self._add_layer_norm(hidden, self._prefixes["head_norm"])
        bias = self._read_tensor(f"{self._prefixes['vocabulary']}.bias")
        logits = self._add_quantized_product(hidden, token_embeddings, bias)
        self._add_node("LogSoftmax", [logits], output="log_probabilities", axis=-1)

        describe, real = helper.make_tensor_value_info, TensorProto.FLOAT
        inputs = [
            describe("embeddings", real, [1, "tokens", token_embeddings.shape[1]]),
            describe("attention_bias", real, [1, 1, "tokens", "tokens"]),
            describe("deep", TensorProto.INT64, ["deep_tokens"]),
            describe("predicted", TensorProto.INT64, ["predictions"]),
        ]
        outputs = [describe("states", real, None), describe("log_probabilities", real, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)

    def _add_layer(self, hidden: str, bias: str, layer: int) -> str:
        prefixes = {name: prefix.format(layer) for name, prefix in self._prefixes.items()}
        key, value = (self._add_dense(hidden, prefixes[name]) for name in ("key", "value"))
        # Of the last layer, only the rows of the predicted tokens are needed.
        if layer == self._layer_count - 1:
            hidden = self._add_node("Gather", [hidden, "predicted"], axis=1)
            bias = self._add_node("Gather", [bias, "predicted"], axis=2)
        attended = self._add_node(
            "MultiHeadAttention",
            [self._add_dense(hidden, prefixes["query"]), key, value, "", "", bias],
            domain="com.microsoft",
            num_heads=self._head_count,
        )
        attended = self._add_dense(attended, prefixes["attention_output"])
        hidden = self._add_node("Add", [hidden, attended])
        hidden = self._add_layer_norm(hidden, prefixes["attention_norm"])
        expanded = self._add_node("Gelu", [self._add_dense(hidden, prefixes["expansion"])])
        hidden = self._add_node("Add", [hidden, self._add_dense(expanded, prefixes["contraction"])])
        return self._add_layer_norm(hidden, prefixes["output_norm"])

    def _add_dense(self, hidden: str, prefix: str) -> str:
        weights, bias = self._read_tensor(f"{prefix}.weight"), self._read_tensor(f"{prefix}.bias")
        return self._add_quantized_product(hidden, weights, bias)

    def _add_quantized_product(self, hidden: str, weights: np.ndarray, bias: np.ndarray) -> str:
        """Multiply by the transpose of `weights`, with one scale for each output column."""
        scales = np.maximum(np.abs(weights).max(axis=1), 1e-8) / _MAX_QUANTIZED
        quantized = np.rint(weights / scales[:, None]).astype(np.int8).T.copy()
        constants = [self._add_constant(array) for array in (quantized, scales)]
        inputs = [hidden, *constants, "", self._add_constant(bias)]
        return self._add_node("DynamicQuantizeMatMul", inputs, domain="com.microsoft")

    def _add_layer_norm(self, hidden: str, prefix: str) -> str:
        suffixes = (
            ("gamma", "beta") if f"{prefix}.gamma" in self._tensor_names else ("weight", "bias")
        )
        constants = [self._add_constant(self._read_tensor(f"{prefix}.{s}")) for s in suffixes]
        return self._add_node(
            "LayerNormalization", [hidden, *constants], epsilon=_LAYER_NORM_EPSILON
        )

    def _add_node(self, operator: str, inputs: list[str], output: str = "", **options: Any) -> str:
        output = output or f"value_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **options))
        return output

    def _add_constant(self, array: np.ndarray) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def _read_tensor(self, name: str) -> np.ndarray:
        return np.asarray(self._tensors.get_tensor(name), np.float32)
