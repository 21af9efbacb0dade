"""How loads, queries, worker pools and the service get and keep their models."""

import json
import subprocess
import sys
from functools import partial

import pytest

from phrasewalk import Paraphraser
from phrasewalk.models.inventory import scan_cache
from phrasewalk.workers import map_batches
from tests.corpus import write_corpus
from tests.mock_server import run_mock_server
from tests.service_process import run_service, wait_until


def test_a_query_without_context_does_not_import_the_runtime(sample_home):
    script = (
        "import sys, phrasewalk\n"
        "assert phrasewalk.Paraphraser().paraphrase('sofa', 'en').paraphrases\n"
        "print(*{'onnxruntime', 'tokenizers', 'huggingface_hub'}.intersection(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]) == b"\n"


def test_a_paraphraser_and_its_workers_keep_their_models(sample_home, link_lexicon, capfd):
    paraphrase_batch = partial(Paraphraser.paraphrase_many, lang="de")
    with Paraphraser(timeout=20) as paraphraser:
        before = paraphraser.paraphrase("Arzt", "de")
        link_lexicon()
        answers = map_batches(paraphrase_batch, ["Arzt"] * 8, paraphraser, batch_size=1, workers=2)
        assert list(answers) == [before] * 8
        assert capfd.readouterr().err.count("phrasewalk models fetch --lang de") == 1
        paraphraser.model_inventory = scan_cache()
        assert paraphraser.paraphrase("Arzt", "de").signature != before.signature


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus", 20, ["de"])


def test_load_prepares_the_graphs_languages_and_survives_a_failed_download(
    scratch_home, empty_cache, corpus, checkpoint, run, monkeypatch
):
    monkeypatch.setenv("PHRASEWALK_ENCODER_EN", str(checkpoint))
    monkeypatch.setenv("PHRASEWALK_VECTORS", "off")
    result = run("load", *corpus)
    assert result.exit_code == 0
    assert "Fetching 32 MB of models, once: WordNet (32 MB)." in result.stderr
    assert "wn 0.0.23 is unavailable" in result.stderr
    status = json.loads(run("models", "status", "--json").stdout)
    assert sorted(status["languages"]) == ["de", "en"]
    states = {model["name"]: model["state"] for model in status["models"]}
    assert states == {"wordnet": "missing", "vectors": "off", "encoder-en": "ready"}

    monkeypatch.setenv("PHRASEWALK_NO_DOWNLOAD", "1")
    result = run("load", *corpus)
    assert result.exit_code == 0
    assert "Fetching" not in result.stderr


def test_the_service_answers_during_a_download_and_then_switches_models(
    sample_home, link_lexicon, tmp_path, monkeypatch
):
    def get_signature():
        return service.get("/v1/paraphrases", phrase="sofa", lang="en").json()["signature"]

    monkeypatch.setenv("PHRASEWALK_ENCODER", "off")
    monkeypatch.delenv("PIP_NO_INDEX")
    with run_mock_server() as index:
        index.may_respond.clear()
        monkeypatch.setenv("PIP_INDEX_URL", index.url)
        monkeypatch.setenv("PIP_EXTRA_INDEX_URL", index.url)
        with run_service(sample_home, tmp_path, workers=1) as service:
            wait_until(lambda: index.requests)
            assert "Fetching 149 MB" in service.log
            before = get_signature()
            index.may_respond.set()
            wait_until(lambda: "The next attempt is in 60 seconds." in service.log)
            link_lexicon()
            wait_until(lambda: "Ranking en with wordnet+vectors from now on." in service.log)
            assert get_signature() != before
