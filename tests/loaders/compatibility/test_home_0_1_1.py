"""A home and a graph that version 0.1.1 wrote. See recording.py for how they were recorded."""

import json
from pathlib import Path

import pytest

from phrasewalk import Paraphraser
from phrasewalk.graph.database import Database, find_address
from tests.loaders.compatibility.recording import restore_home

RECORDING_DIRECTORY = Path(__file__).with_name("home-0.1.1")
RECORDED_SOURCE = {"name": "shop", "pairs": 120, "langs": ["de", "en", "zh"]}


@pytest.fixture
def old_home(scratch_home):
    with Database(find_address()) as database:
        restore_home(RECORDING_DIRECTORY, scratch_home, database.driver)
    return scratch_home


def query_paraphrases(phrase, lang="en"):
    with Paraphraser() as paraphraser:
        return [paraphrase.text for paraphrase in paraphraser.paraphrase(phrase, lang).paraphrases]


def assert_recorded_data_applies():
    assert "rasch" in query_paraphrases("schnell", "de")
    assert "购买" in query_paraphrases("买", "zh")
    # The pair lamp-lantern is allowed, and car-automobile is blocked in one direction.
    assert query_paraphrases("lamp")[0] == "lantern"
    assert "automobile" not in query_paraphrases("car")
    assert "car" in query_paraphrases("automobile")
    with Paraphraser() as paraphraser:
        rewrites = paraphraser.rewrite("The sofa is very cheap.", "en", only="patterns").rewrites
    assert "The sofa is a bargain." in [rewrite.text for rewrite in rewrites]


def test_old_home_answers_with_its_overrides_and_pattern(old_home, run):
    assert json.loads(run("sources", "list", "--json").stdout) == [RECORDED_SOURCE]
    assert_recorded_data_applies()


def test_load_into_old_home_keeps_its_source_overrides_and_pattern(old_home, run, tmp_path):
    path = tmp_path / "en-fr.tsv"
    path.write_text("kayak\tkayak\ncanoe\tkayak\n")
    assert run("load", path, "--name", "boats").exit_code == 0
    assert json.loads(run("sources", "list", "--json").stdout) == [
        {"name": "boats", "pairs": 2, "langs": ["en", "fr"]},
        RECORDED_SOURCE,
    ]
    assert "canoe" in query_paraphrases("kayak")
    assert_recorded_data_applies()
