"""Loads into a real Neo4j, through a proxy that injects leader switches and lost commits."""

import pytest

from phrasewalk.errors import GraphError
from phrasewalk.graph.database import find_address
from phrasewalk_loaders.pipeline import load_paths
from phrasewalk_loaders.publishing import rows
from tests.bolt_proxy import run_bolt_proxy
from tests.corpus import write_corpus
from tests.loaders.graphs import read_graph_content

WRITE_STATEMENT_TEXTS = [
    "SET graph.lease_owner",
    "graph.last_generation + 1",
    "CREATE (phrase:Phrase",
    "CREATE (feature:Feature",
    "CREATE (a)-[:ALIGNS",
    "CREATE (a)-[:HAS_FEATURE",
    "CREATE (:LearnedWords",
    "CREATE (pattern:Pattern",
    "CREATE (source:Source",
    "IN TRANSACTIONS",
]


def test_a_load_survives_transient_errors_and_lost_commits(
    scratch_home, tmp_path, cypher, monkeypatch
):
    def read_graph():
        counts = cypher("MATCH (n) RETURN labels(n) AS labels, count(*) AS count ORDER BY labels")
        return counts, read_graph_content(cypher)

    paths, address = write_corpus(tmp_path, 60, ["de", "zh"]), find_address()
    load_paths(paths)
    expected = read_graph()
    cypher("MATCH (g:Phrasewalk) REMOVE g.fingerprint")
    monkeypatch.setattr(rows, "BATCH_SIZE", 500)
    with run_bolt_proxy(address.uri) as proxy:
        faults = [
            "Neo.ClientError.Cluster.NotALeader",
            "Neo.TransientError.General.DatabaseUnavailable",
            proxy.LOST_COMMIT,
        ]
        proxy.faults += [(text, fault) for text in WRITE_STATEMENT_TEXTS for fault in faults]
        monkeypatch.setenv("NEO4J_URI", f"neo4j://{proxy.authority}")
        monkeypatch.setenv("NEO4J_PASSWORD", address.password)
        load_paths(paths)
    assert proxy.faults == []
    assert read_graph() == expected


@pytest.mark.parametrize(
    ("statement", "expected_message"),
    [
        ("MATCH (p:Phrase {name: 'couch'}) DETACH DELETE p", "only 1 of 2 new relationships"),
        ("MATCH (g:Phrasewalk) SET g.lease_token = 'other'", "another acquired its lease"),
    ],
)
def test_no_relationship_is_written_to_an_element_id_that_may_be_reused(
    load_table, cypher, monkeypatch, statement, expected_message
):
    load_table([("en", "sofa", "de", "Sofa", 2)])
    expected, partition_relationships = read_graph_content(cypher), rows.partition_relationships

    def interfere_before_relationships(*args):
        cypher(statement)
        return partition_relationships(*args)

    monkeypatch.setattr(rows, "partition_relationships", interfere_before_relationships)
    with pytest.raises(GraphError, match=expected_message):
        load_table([("en", "couch", "de", "Sofa", 2)], name="more")
    assert cypher("MATCH (:Phrase {name: 'couch'})-[r]-() RETURN r") == []
    assert read_graph_content(cypher) == expected
