import gzip
import io
import os
import pickle
import sys
from compression import zstd

import pytest

from phrasewalk.augmentation.datasets import open_dataset
from phrasewalk.augmentation.rows import DatasetOptions
from phrasewalk.errors import InputError

CONTENTS = {
    "csv": "text,Label\nGo to Lima,travel\n",
    "jsonl": '{"text": "Go to Lima", "label": "travel"}\n',
    "rasa": "# Trips\nnlu:\n- intent: travel\n  examples: |\n    - Go to [Lima](city)\n",
    "conll": "Go O\nto O\nLima B-LOC\n",
}


@pytest.mark.parametrize("format_name", CONTENTS)
def test_standard_input_is_detected_and_can_be_read_twice(monkeypatch, format_name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CONTENTS[format_name].encode())))
    with open_dataset("-", DatasetOptions("en")) as dataset:
        [example] = dataset.read_examples()
        assert list(dataset.read_examples()) == [pickle.loads(pickle.dumps(example))]
    assert (dataset.format_name, example.sentence.text) == (format_name, "Go to Lima")
    assert example.label == (None if format_name == "conll" else "travel")


def test_pipe_can_be_read_twice():
    read_descriptor, write_descriptor = os.pipe()
    os.write(write_descriptor, CONTENTS["csv"].encode())
    os.close(write_descriptor)
    with open_dataset(f"/dev/fd/{read_descriptor}", DatasetOptions("en")) as dataset:
        assert [len(list(dataset.read_examples())) for _ in range(2)] == [1, 1]
    os.close(read_descriptor)


def test_explicit_format_overrides_the_suffix(tmp_path):
    (path := tmp_path / "in.json").write_text(CONTENTS["rasa"])
    with open_dataset(str(path), DatasetOptions("en"), "rasa") as dataset:
        assert [example.label for example in dataset.read_examples()] == ["travel"]


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".zst", zstd)])
def test_compressed_input_is_read_and_truncation_is_an_error(read_examples, suffix, module):
    content = module.compress(CONTENTS["csv"].encode())
    assert read_examples(f"in.csv{suffix}", content)[1][0].label == "travel"
    with pytest.raises(InputError, match="Check that it is intact"):
        read_examples(f"in.csv{suffix}", content[:-9])


def test_label_field_that_no_row_has_is_an_error(read_examples):
    with pytest.raises(InputError, match="no row has a class in 'intent'"):
        read_examples("in.csv", CONTENTS["csv"], label_field="intent")
