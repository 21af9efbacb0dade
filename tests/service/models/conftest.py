import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from phrasewalk.settings import get_cache_directory


@pytest.fixture
def full_cache():
    return get_cache_directory()


@pytest.fixture
def empty_cache(full_cache, tmp_path, monkeypatch):
    """A cache without models. The package index and the hub are offline, in child processes too."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (get_cache_directory() / "lexicon-1").mkdir(parents=True)
    for path in full_cache.glob("english-*"):
        (get_cache_directory() / path.name).symlink_to(path)
    return get_cache_directory()


@pytest.fixture
def link_lexicon(full_cache, empty_cache):
    """Add the real lexical resources to `empty_cache`, as a fetch by another process would."""

    def link_directories():
        # WordNet is last, so that a reader never has it without its derived arrays.
        for directory in sorted(full_cache.glob("lexicon-1/*/")):
            (empty_cache / "lexicon-1" / directory.name).symlink_to(directory)

    return link_directories


@pytest.fixture
def checkpoint(tmp_path):
    """A directory with a tiny DistilBERT of random weights, which converts quickly."""
    width, vocabulary = 16, ["[UNK]", "[CLS]", "[SEP]", "[MASK]", "sofa"]
    layer = "distilbert.transformer.layer.{}"
    dense = [f"attention.{name}_lin" for name in ("q", "k", "v", "out")] + ["ffn.lin1", "ffn.lin2"]
    dense = [f"{layer.format(i)}.{name}" for i in range(6) for name in dense] + ["vocab_transform"]
    norms = [f"{layer.format(i)}.{name}_layer_norm" for i in range(6) for name in ("sa", "output")]
    norms += ["vocab_layer_norm", "distilbert.embeddings.LayerNorm"]
    shapes = {
        "distilbert.embeddings.word_embeddings.weight": (len(vocabulary), width),
        "distilbert.embeddings.position_embeddings.weight": (512, width),
        "vocab_projector.bias": (len(vocabulary),),
        **{f"{name}.weight": (width, width) for name in dense},
        **{f"{name}.weight": (width,) for name in norms},
        **{f"{name}.bias": (width,) for name in dense + norms},
    }
    directory, rng = tmp_path / "checkpoint", np.random.default_rng(0)
    directory.mkdir()
    tensors = {name: rng.random(shape, np.float32) for name, shape in shapes.items()}
    save_file(tensors, directory / "model.safetensors")
    (directory / "vocab.txt").write_text("\n".join(vocabulary) + "\n")
    config = {"model_type": "distilbert", "n_layers": 6, "n_heads": 2}
    (directory / "config.json").write_text(json.dumps(config))
    return directory
