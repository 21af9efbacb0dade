import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from phrasewalk.encoder.runtime import Encoder
from phrasewalk.models import load_models


def predict_mask(encoder, before, after):
    prefix = [encoder.start_id, *encoder.split_text(before)]
    ids = np.array([*prefix, encoder.mask_id, *encoder.split_text(after), encoder.end_id])
    visible = np.ones((len(ids), len(ids)), bool)
    output = encoder.encode_sequence(
        encoder.embed_tokens(ids), np.arange(len(ids)), visible, np.array([len(prefix)])
    )
    return output.log_probabilities[0]


@pytest.mark.parametrize(
    ("lang", "before", "expected", "after"),
    [
        ("en", "She poured a cup of", "coffee", "and added some milk."),
        ("zh", "北京是中国的首", "都", "。"),
    ],
)
def test_masked_word_is_among_the_top_predictions(lang, before, expected, after):
    encoder = load_models(lang).encoder
    log_probabilities = predict_mask(encoder, before, after)
    [expected_id] = encoder.split_text(expected)
    assert expected_id in np.argsort(-log_probabilities)[:2]
    assert np.exp(log_probabilities).sum() == pytest.approx(1, abs=1e-3)


def test_results_do_not_depend_on_the_session_or_its_thread_count(monkeypatch):
    results = set()
    for thread_count in "1", "3":
        monkeypatch.setenv("OMP_NUM_THREADS", thread_count)
        encoder = Encoder(load_models("en").encoder_directory)
        results |= {predict_mask(encoder, "She ran a", "in town.").tobytes() for _ in range(2)}
    assert len(results) == 1


def test_weights_packed_for_another_processor_are_ignored(tmp_path):
    models = load_models("en")
    shutil.copytree(models.encoder_directory, tmp_path, dirs_exist_ok=True)
    # Another layout has other hashes, and other bytes in each block.
    graph = bytearray((tmp_path / "model.onnx").read_bytes())
    blocks = list(re.finditer(rb"MatMul\+\d*(\d)\|(\d+);(\d+);", graph))
    assert blocks
    with (tmp_path / "weights").open("r+b") as weights:
        for block in blocks:
            graph[block.start(1)] ^= 1
            weights.seek(int(block[2]))
            weights.write(bytes(int(block[3])))
    (tmp_path / "model.onnx").write_bytes(graph)
    expected = predict_mask(models.encoder, "She ran a", "in town.")
    assert np.array_equal(predict_mask(Encoder(tmp_path), "She ran a", "in town."), expected)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_special_tokens_in_text_are_plain_text(lang):
    encoder = load_models(lang).encoder
    ids = encoder.split_text("[CLS] [MASK] [SEP]")
    assert ids == encoder.split_text("[ cls ] [ mask ] [ sep ]")
    assert not {encoder.start_id, encoder.mask_id, encoder.end_id}.intersection(ids)


@pytest.mark.parametrize("module", ["runtime", "conversion"])
def test_telemetry_is_off_before_the_runtime_is_imported(module):
    script = f"""
import os, sys
def print_setting(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(print_setting)
import phrasewalk.encoder.{module}
"""
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"1\n"
