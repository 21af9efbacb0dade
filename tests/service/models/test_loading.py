from dataclasses import replace

import pytest

from phrasewalk.errors import InputError
from phrasewalk.models import Models, load_models
from phrasewalk.models.inventory import pin_inventory, scan_cache


def test_each_language_has_the_resources_of_its_settings():
    english, chinese, german = map(load_models, ("en", "zh", "de"))
    assert german.name == "wordnet+vectors"
    assert replace(english, encoder_directory=None).name == german.name
    assert replace(chinese, encoder_directory=None, cedict=None).name == german.name
    assert chinese.cedict.tables.gloss_vectors.size
    assert english.encoder is load_models("en").encoder is not chinese.encoder
    assert (Models().name, Models().encoder) == ("graph", None)


def test_missing_resources_are_reported_once_and_not_downloaded(empty_cache, caplog):
    assert {load_models(lang).name for lang in ("en", "en", "de")} == {"graph"}
    [message] = caplog.messages
    assert "WordNet (32 MB), word vectors (94 MB), distilbert/" in message
    assert "`phrasewalk models fetch --lang en`" in message
    assert not list(empty_cache.glob("*/*"))


def test_a_disabled_resource_is_neither_used_nor_reported(monkeypatch, caplog, checkpoint):
    monkeypatch.setenv("PHRASEWALK_ENCODER", "off")
    monkeypatch.setenv("PHRASEWALK_CEDICT", "OFF")
    assert load_models("zh").name == load_models("en").name == "wordnet+vectors"
    assert not caplog.messages


def test_a_process_keeps_its_models_until_it_pins_new_ones(link_lexicon):
    assert load_models("de").name == "graph"
    link_lexicon()
    assert load_models("de").name == "graph"
    with pin_inventory(scan_cache()):
        assert load_models("de").name == "wordnet+vectors"


def test_an_encoder_from_a_directory_is_named_by_its_content(empty_cache, checkpoint, monkeypatch):
    def load_from(directory):
        monkeypatch.setenv("PHRASEWALK_ENCODER_EN", str(directory))
        return load_models("en")

    monkeypatch.setenv("PHRASEWALK_ENCODER", "off")
    models = load_from(checkpoint)
    assert models.encoder.split_text("Sofa") == (4,)
    assert load_from(checkpoint.copy(checkpoint.with_name("same"))).name == models.name
    other = checkpoint.copy(checkpoint.with_name("other"))
    (other / "vocab.txt").write_text("[UNK]\n[CLS]\n[SEP]\n[MASK]\ncouch\n")
    assert load_from(other).name != models.name


@pytest.mark.parametrize("name", ["WORDNET", "VECTORS", "CEDICT", "ENCODER_ZH"])
def test_a_wrong_directory_error_names_its_variable(empty_cache, tmp_path, monkeypatch, name):
    (tmp_path / "vocab.txt").write_text("another model")
    monkeypatch.setenv(f"PHRASEWALK_{name}", str(tmp_path))
    with pytest.raises(InputError, match=f"Set PHRASEWALK_{name} to"):
        load_models("zh")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("config.json", '{"model_type": "gpt2"}'),
        ("config.json", "<html>"),
        ("model.safetensors", "truncated"),
        ("vocab.txt", "<mask>"),
    ],
)
def test_an_unsupported_checkpoint_is_an_error(empty_cache, checkpoint, monkeypatch, name, text):
    (checkpoint / name).write_text(text)
    monkeypatch.setenv("PHRASEWALK_ENCODER_EN", str(checkpoint))
    with pytest.raises(InputError, match=r"Cannot convert .* BERT or DistilBERT"):
        load_models("en")
    assert not list(empty_cache.glob("encoder-*/*/"))
