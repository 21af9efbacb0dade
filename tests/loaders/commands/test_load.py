"""`load` and `sources`: source identity, the summary, and the errors."""

import json
import shutil

import pytest

from phrasewalk.errors import GraphError
from phrasewalk_loaders.alignment import shards, stage
from phrasewalk_loaders.limits import MAX_SENTENCE_TOKENS
from phrasewalk_loaders.pipeline import load_paths
from tests.corpus import write_corpus
from tests.loaders.graphs import read_graph_content


@pytest.fixture
def write_glossary(tmp_path):
    def write_file(name, text="sofa\tSofa\ncouch\tSofa\n"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    return write_file


@pytest.fixture
def list_sources(run):
    return lambda: json.loads(run("sources", "list", "--json").stdout)


@pytest.fixture
def fetch_english_phrases(cypher):
    query = "MATCH (p:Phrase {lang: 'en'}) RETURN p.name AS name"
    return lambda: {row["name"] for row in cypher(query)}


def test_the_summary_counts_every_skip_with_its_location(scratch_home, run, write_glossary):
    long_sentence = "word " * (MAX_SENTENCE_TOKENS + 1)
    path = write_glossary("en-de.tsv", f"sofa\tSofa\n{long_sentence}\tWort\n12\t12\ncouch\tSofa\n")
    result = run("load", path)
    assert result.stdout == ""
    assert result.stderr.splitlines() == [
        "Read 2 pairs from 1 source, and skipped 2.",
        f"  1 sentence over 150 tokens ({path}:2)",
        f"  1 no words on one side ({path}:3)",
        "The graph now has 3 phrases and 2 alignments in de, en.",
    ]


def test_loading_nothing_is_an_error_and_loses_nothing(
    scratch_home, run, write_glossary, fetch_english_phrases
):
    run("load", write_glossary("en-de.tsv"))
    result = run("load", write_glossary("en-de.tsv", "1\t1\n"))
    assert result.exit_code == 1
    assert "Nothing was loaded. Skipped: 1 no words on one side" in result.stderr
    assert fetch_english_phrases() == {"sofa", "couch"}


def test_sources_are_identified_by_full_path_and_replaced(
    scratch_home, run, write_glossary, list_sources, fetch_english_phrases
):
    first_path, second_path = (
        write_glossary("a/en-de.tsv"),
        write_glossary("b/en-de.tsv", "lamp\tLampe\n"),
    )
    run("load", first_path)
    run("load", second_path)
    assert list_sources() == [
        {"name": str(first_path), "pairs": 2, "langs": ["de", "en"]},
        {"name": str(second_path), "pairs": 1, "langs": ["de", "en"]},
    ]
    run("load", write_glossary("a/en-de.tsv", "settee\tSofa\n"))
    assert fetch_english_phrases() == {"settee", "lamp"}


def test_the_same_content_again_changes_nothing(scratch_home, run, write_glossary, cypher):
    run("load", write_glossary("en-de.tsv"))
    before = cypher("MATCH (g:Phrasewalk) RETURN g"), read_graph_content(cypher)
    for path in (
        write_glossary("en-de.tsv"),
        write_glossary("de-en.tsv", "Sofa\tsofa\r\nSofa\tcouch\r\n"),
    ):
        assert "The graph is unchanged" in run("load", path).stderr
    assert (cypher("MATCH (g:Phrasewalk) RETURN g"), read_graph_content(cypher)) == before


def test_standard_input_needs_a_name(scratch_home, run, list_sources):
    result = run("load", "-", "--langs", "en,de", input="sofa\tSofa\n")
    assert "needs a name. Add --name NAME." in result.stderr
    run("load", "-", "--langs", "en,de", "--name", "shop", input="sofa\tSofa\n")
    assert list_sources() == [{"name": "shop", "pairs": 1, "langs": ["de", "en"]}]


def test_the_graph_depends_only_on_the_set_of_sources(scratch_home, run, cypher, tmp_path):
    de, fr, zh = write_corpus(tmp_path, 40)
    run("load", de, fr)
    expected = read_graph_content(cypher)
    shutil.rmtree(scratch_home / "loader")
    run("load", "--fresh", zh, fr)
    run("load", de)
    assert read_graph_content(cypher) != expected
    run("sources", "remove", zh)
    assert read_graph_content(cypher) == expected


def test_removing_a_directory_removes_the_sources_under_it(
    scratch_home, run, tmp_path, monkeypatch
):
    for directory, word in (("old", "Lampe"), ("older", "Leuchte")):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "en-de.tsv").write_text(f"lamp\t{word}\n")
    monkeypatch.chdir(tmp_path)
    run("load", "old", "older")
    assert "There is no source ''" in run("sources", "remove", "").stderr
    assert f"Removed {tmp_path / 'old/en-de.tsv'}" in run("sources", "remove", "old").stderr
    remaining = json.loads(run("sources", "list", "--json").stdout)
    assert [source["name"] for source in remaining] == [str(tmp_path / "older/en-de.tsv")]


def test_removing_the_last_source_leaves_nothing(scratch_home, run, write_glossary, cypher):
    path = write_glossary("en-de.tsv")
    run("load", path)
    assert "There is no source 'en-de'" in run("sources", "remove", "en-de").stderr
    assert run("sources", "remove", path).stderr == f"Removed {path}\nThe graph is empty.\n"
    assert cypher("MATCH (n) RETURN labels(n) AS labels") == [{"labels": ["Phrasewalk"]}]
    assert not list((scratch_home / "loader").rglob("*.parquet"))


def test_a_small_source_is_aligned_with_rows_of_a_large_one(
    scratch_home, cypher, tmp_path, monkeypatch
):
    monkeypatch.setattr(shards, "MIN_STANDALONE_PAIRS", 300)
    [large] = write_corpus(tmp_path / "large", 300, ["de"])
    small = tmp_path / "en-de.tsv"
    small.write_text("We must repair the kayak today.\tWir müssen das Paddelboot heute reparieren.")
    load_paths([large])
    aligned_row_counts, align_words = [], stage.align_words
    monkeypatch.setattr(
        stage, "align_words", lambda *args: aligned_row_counts.append(args[2]) or align_words(*args)
    )
    load_paths([small])
    assert aligned_row_counts == [1, 1]
    translations = cypher("MATCH (:Phrase {name: 'kayak'})-[:ALIGNS]-(p) RETURN p.name AS name")
    assert translations == [{"name": "Paddelboot"}]


def test_missing_stored_sources_require_fresh(
    scratch_home, run, write_glossary, fetch_english_phrases
):
    run("load", write_glossary("a/en-de.tsv"))
    shutil.rmtree(scratch_home / "loader")
    other = write_glossary("b/en-de.tsv", "lamp\tLampe\n")
    assert f"is missing from {scratch_home}, so the graph is unchanged" in run("load", other).stderr
    assert fetch_english_phrases() == {"sofa", "couch"}
    run("load", other, "--fresh")
    assert fetch_english_phrases() == {"lamp"}


def test_a_load_replaces_the_demo_but_the_demo_never_replaces_a_load(
    scratch_home, write_glossary, fetch_english_phrases
):
    demo, user_path = write_glossary("a/en-de.tsv"), write_glossary("b/en-de.tsv", "lamp\tLampe\n")
    load_paths([demo], demo=True)
    assert load_paths([user_path]).graph["demo"] is False
    with pytest.raises(GraphError, match="the demo does not replace"):
        load_paths([demo], demo=True)
    assert fetch_english_phrases() == {"lamp"}


def test_other_data_requires_share_database_and_is_preserved(
    scratch_home, run, write_glossary, cypher
):
    cypher("CREATE (:Shop {generation: 1})-[:ALIGNS]->(:Shop {generation: 1})")
    assert "Add --share-database" in run("load", write_glossary("en-de.tsv")).stderr
    assert cypher("MATCH (n) RETURN count(n) AS n") == [{"n": 2}]
    run("load", write_glossary("en-de.tsv"), "--share-database")
    assert run("load", write_glossary("en-de.tsv", "lamp\tLampe\n")).exit_code == 0
    assert cypher("MATCH (:Shop)-[r]->(:Shop) RETURN count(r) AS n") == [{"n": 1}]


@pytest.mark.parametrize(("label", "has_graph"), [("Source", 0), ("Phrasewalk", 0), ("Phrase", 1)])
def test_conflicting_labels_are_refused(
    scratch_home, run, write_glossary, cypher, label, has_graph
):
    if has_graph:
        run("load", write_glossary("a/en-de.tsv"))
    cypher(f"CREATE (:{label} {{name: 'unrelated'}})")
    result = run("load", write_glossary("en-de.tsv", "lamp\tLampe\n"), "--share-database")
    assert f"has {label} nodes that Phrasewalk did not write" in result.stderr
    assert cypher("MATCH (n {name: 'unrelated'}) RETURN count(n) AS n") == [{"n": 1}]


def test_newer_formats_are_refused(scratch_home, run, write_glossary, cypher):
    path = write_glossary("en-de.tsv")
    run("load", path)
    cypher("MATCH (g:Phrasewalk) SET g.format = 2")
    assert "has format version 2, and this Phrasewalk reads version 1" in run("load", path).stderr
    (scratch_home / "loader/format").write_text("2")
    assert f"{scratch_home} has format version 2" in run("load", path).stderr


def test_free_space_is_checked_first(scratch_home, run, write_glossary, monkeypatch):
    usage = shutil.disk_usage(scratch_home)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert "0.0 GB is free. Free some space" in run("load", write_glossary("en-de.tsv")).stderr


@pytest.mark.parametrize("size", ["1GB", "lots", "", "nan"])
def test_a_bad_memory_budget_is_refused(run, size):
    assert "Give 1.5GB or more" in run("load", "x", "--memory", size).stderr
