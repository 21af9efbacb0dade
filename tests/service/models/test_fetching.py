"""`phrasewalk models`, with a mock hub that serves a tiny checkpoint as the pinned one."""

import hashlib
import json
from dataclasses import replace

import pytest
from huggingface_hub import constants

from phrasewalk.models import resources
from tests.mock_server import run_mock_hub


@pytest.fixture
def encoder(empty_cache, checkpoint, monkeypatch):
    pinned = resources.list_resources("en")[-1]
    files = [(p.name, hashlib.sha256(p.read_bytes()).hexdigest()) for p in checkpoint.iterdir()]
    resource = replace(pinned, files=tuple(files))
    for module in "phrasewalk.models.resources", "phrasewalk.models.loading":
        monkeypatch.setattr(f"{module}.list_resources", lambda lang: (resource,))
    monkeypatch.setattr("phrasewalk.models.inventory.list_resources", lambda lang: (resource,))
    return resource


@pytest.fixture
def hub(encoder, checkpoint, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10**12)
    with run_mock_hub(monkeypatch) as server:
        server.response_headers["X-Repo-Commit"] = encoder.revision
        for path in checkpoint.iterdir():
            url_path = f"/{encoder.title}/resolve/{encoder.revision}/{path.name}"
            server.files[url_path] = path.read_bytes()
        yield server


def get_states(run, *options):
    document = json.loads(run("models", "status", "--json", *options).stdout)
    return {model["name"]: model["state"] for model in document["models"]}


def test_fetch_states_the_size_and_keeps_only_the_converted_model(hub, run, tmp_path):
    result = run("models", "fetch", "--lang", "en-US")
    assert result.exit_code == 0
    assert result.stderr.startswith("Fetching 268 MB")
    assert get_states(run, "--lang=en") == {"encoder-en": "ready"}
    assert not list((tmp_path / "cache").rglob("*.safetensors"))
    assert not (tmp_path / "hub").exists()
    hub.requests.clear()
    assert "Fetching" not in run("models", "fetch", "--lang=en").stderr
    assert not hub.requests


def test_only_intact_files_in_the_hub_cache_are_reused(hub, encoder, checkpoint, run, tmp_path):
    snapshots = tmp_path / "hub" / f"models--{encoder.title.replace('/', '--')}" / "snapshots"
    snapshots.mkdir(parents=True)
    snapshot = checkpoint.copy(snapshots / encoder.revision)
    (snapshot / "vocab.txt").write_text("damaged")
    assert run("models", "fetch", "--lang=en").exit_code == 0
    assert {path.split("/")[-1] for path, _ in hub.requests if "resolve" in path} == {"vocab.txt"}
    assert (snapshot / "model.safetensors").is_file()


@pytest.mark.parametrize("cause", ["HTTP 404", "HTTP 503", "its SHA-256 is"])
def test_a_failed_download_names_the_cause_and_leaves_nothing(hub, run, empty_cache, cause):
    if cause.startswith("HTTP"):
        hub.error_statuses = [int(cause[-3:])] * 50
    else:
        hub.files = dict.fromkeys(hub.files, b"other")
    result = run("models", "fetch", "--lang=en")
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not list(empty_cache.glob("encoder-*/*/"))


def test_no_download_is_honored(hub, run, monkeypatch):
    monkeypatch.setenv("PHRASEWALK_NO_DOWNLOAD", "1")
    result = run("models", "fetch", "--lang=en")
    assert result.exit_code == 1
    assert "PHRASEWALK_NO_DOWNLOAD is set" in result.stderr
    assert not hub.requests


def test_status_lists_each_state(link_lexicon, run, monkeypatch, tmp_path):
    link_lexicon()
    monkeypatch.setenv("PHRASEWALK_VECTORS", "off")
    monkeypatch.setenv("PHRASEWALK_ENCODER_ZH", str(tmp_path))
    assert get_states(run, "--lang=zh", "--lang=en") == {
        "wordnet": "ready",
        "vectors": "off",
        "cedict": "ready",
        "encoder-zh": "invalid",
        "encoder-en": "missing",
    }
    assert "`phrasewalk models fetch --lang en`" in run("models", "status", "--lang=en").stderr


def test_without_a_graph_the_commands_ask_for_languages(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PHRASEWALK_HOME", str(tmp_path / "home"))
    result = run("models", "fetch")
    assert result.exit_code == 1
    assert "No graph is loaded. Name the languages instead, as in --lang en" in result.stderr
    assert set(get_states(run).values()) == {"ready"}
    assert not (tmp_path / "home").exists()
