"""The offline importer, which replaces the store of a local server without user data."""

from phrasewalk.local_neo4j import get_server_status
from phrasewalk_loaders.pipeline import load_paths
from phrasewalk_loaders.publishing import importer
from tests.corpus import write_corpus
from tests.loaders.graphs import read_graph_content


def test_the_importer_writes_the_same_graph_as_bolt(scratch_home, tmp_path, cypher, monkeypatch):
    paths = write_corpus(tmp_path, 60, ["fr", "zh"])
    load_paths(paths, demo=True)
    expected, pid = read_graph_content(cypher), get_server_status(scratch_home).pid
    cypher("MATCH (g:Phrasewalk) REMOVE g.fingerprint")
    monkeypatch.setattr(importer, "MIN_IMPORT_EDGES", 0)
    load_paths(paths)
    assert get_server_status(scratch_home).pid != pid
    assert read_graph_content(cypher) == expected


def test_the_importer_never_replaces_user_data(scratch_home, load_table, run, cypher, monkeypatch):
    monkeypatch.setattr(importer, "MIN_IMPORT_EDGES", 0)
    pid = get_server_status(scratch_home).pid
    # The user adds an override while the importer runs.
    monkeypatch.setattr(
        importer,
        "import_store",
        lambda *_: run("overrides", "allow", "lamp", "light", "--lang", "en"),
    )
    load_table([("en", "sofa", "de", "Sofa", 2)])
    assert "light" in run("overrides", "list").stdout

    cypher("MATCH (o:Override) DETACH DELETE o")
    monkeypatch.delattr(importer, "import_store")
    load_table([("en", "couch", "de", "Sofa", 2)], name="more")
    assert get_server_status(scratch_home).pid == pid
