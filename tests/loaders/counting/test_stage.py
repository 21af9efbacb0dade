"""The counts, probabilities, features and contexts that a load stores in Neo4j."""

import math
from collections import defaultdict

import numpy as np
import pytest

from phrasewalk.graph.layout import (
    CONTEXT,
    EDGE,
    FEATURE,
    HEAD_EDGES,
    MAX_EDGES,
    ContextSlot,
    FeatureKind,
)
from phrasewalk.lang.tokenizer import compute_phrase_id, make_phrase_key

DIRECTED_EDGES_QUERY = """
MATCH (a:Phrase)-[r:ALIGNS]-(b:Phrase)
RETURN a.name AS a, a.lang AS lang_a, b.name AS b, b.lang AS lang_b, r.count AS count,
       a.id - a.generation AS id_a, b.id - b.generation AS id_b,
       CASE startNode(r) WHEN a THEN r.forward ELSE r.backward END AS p
"""


def fetch_probabilities(cypher):
    return {(row["a"], row["b"]): row["p"] for row in cypher(DIRECTED_EDGES_QUERY)}


def fetch_phrase_names(cypher, lang):
    return {
        row["name"] for row in cypher("MATCH (p:Phrase {lang: $l}) RETURN p.name AS name", l=lang)
    }


def test_probabilities_follow_counts_within_a_language_and_square_roots_across(load_table, cypher):
    load_table(
        [
            ("en", "bank", "de", "Bank", 12),
            ("de", "Ufer", "en", "bank", 4),
            ("en", "bank", "fr", "banque", 1),
            ("en", "shore", "de", "Ufer", 6),
        ]
    )
    actual = fetch_probabilities(cypher)
    assert actual["bank", "Bank"] == pytest.approx(0.8 * 12 / 16)
    assert actual["bank", "Ufer"] == pytest.approx(0.8 * 4 / 16)
    assert actual["bank", "banque"] == pytest.approx(0.2)
    assert (actual["Ufer", "bank"], actual["Ufer", "shore"]) == pytest.approx((0.4, 0.6))


def test_packed_copies_equal_the_relationships(sample_home, cypher):
    edges, features = defaultdict(dict), defaultdict(set)
    for row in cypher(DIRECTED_EDGES_QUERY):
        edges[row["id_a"]][row["id_b"]] = row
    for row in cypher(
        "MATCH (p:Phrase)-[:HAS_FEATURE]->(f:Feature)"
        " RETURN p.id - p.generation AS p, f.id - f.generation AS f, f.kind AS kind"
    ):
        features[row["p"]].add((row["f"], FeatureKind[row["kind"].upper()]))
    [state] = cypher("MATCH (g:Phrasewalk) RETURN g.languages AS languages")
    for row in cypher("MATCH (p:Phrase) RETURN p"):
        phrase = row["p"]
        phrase_id = phrase["id"] - phrase["generation"]
        assert phrase_id == compute_phrase_id(
            make_phrase_key(phrase["name"], phrase["lang"]), phrase["lang"]
        )
        packed_edges = np.frombuffer(phrase["edges"] + phrase.get("more_edges", b""), EDGE)
        assert len(phrase["edges"]) == min(len(packed_edges), HEAD_EDGES) * EDGE.itemsize
        assert sorted(packed_edges["id"].tolist()) == sorted(edges[phrase_id])
        assert (np.diff(packed_edges["forward"]) <= 0).all()
        assert math.isclose(packed_edges["forward"].sum(), 1, rel_tol=1e-4)
        for other, forward, backward, count, lang in packed_edges.tolist():
            edge = edges[phrase_id][other]
            assert math.isclose(forward, edge["p"], rel_tol=1e-3)
            assert math.isclose(backward, edges[other][phrase_id]["p"], rel_tol=1e-3)
            assert (count, state["languages"][lang]) == (edge["count"], edge["lang_b"])
        assert (
            set(np.frombuffer(phrase.get("features", b""), FEATURE).tolist()) == features[phrase_id]
        )


def test_a_hub_keeps_the_edges_of_a_small_language(load_table, cypher):
    rows = [("en", "thing", "de", f"ding{n}", 1000 - n) for n in range(MAX_EDGES + 50)]
    load_table([*rows, ("en", "thing", "zh", "东西", 0.001)])
    [hub] = cypher("MATCH (p:Phrase {name: 'thing'}) RETURN p")
    ids = np.frombuffer(hub["p"]["edges"] + hub["p"]["more_edges"], EDGE)["id"]
    assert len(ids) == MAX_EDGES
    assert ids[-1] == compute_phrase_id("东西", "zh")


def test_features_are_shared_ngrams_and_word_classes(load_table, cypher):
    load_table([("en", text, "de", "aufgeben", 3) for text in ("give up", "to give in", "quit")])
    links = cypher(
        "MATCH (p:Phrase)-[:HAS_FEATURE]->(f) RETURN p.name AS p, f.kind AS kind, f.name AS name"
    )
    assert {tuple(row.values()) for row in links} == {
        ("give up", "ngram", "give"),
        ("give up", "ends_with", "particle"),
        ("to give in", "ngram", "give"),
        ("to give in", "starts_with", "infinitive"),
        ("to give in", "ends_with", "preposition"),
    }


def test_foreign_phrases_link_through_shared_sentences(sample_home, cypher):
    actual = fetch_probabilities(cypher)
    assert ("kaufen", "acheter") in actual
    assert ("acheter", "购买") in actual
    assert ("verkaufen", "acheter") not in actual


def test_bridge_filter_drops_pairs_without_a_common_bridge_phrase(load_pairs, cypher):
    entries = {
        # "bank" has no Spanish translation, and "Ufer" and "banque" have different ones.
        "bank": {"de": "Ufer", "fr": "banque"},
        "shore": {"de": "Ufer", "es": "orilla"},
        "lender": {"fr": "banque", "es": "banco"},
        "river": {"de": "Fluss", "fr": "fleuve"},
        "sea": {"de": "Meer", "fr": "mer", "es": "mar"},
    }
    load_pairs([("en", en, *other) for en, others in entries.items() for other in others.items()])
    actual = fetch_probabilities(cypher)
    assert ("Ufer", "banque") not in actual
    assert {("Fluss", "fleuve"), ("Meer", "mer")} <= set(actual)


def test_pruning_exempts_small_sources_and_its_settings_persist(load_table, cypher):
    rows = [
        ("en", "oak table", "de", "Tisch aus Eiche", 5),
        ("en", "oaken desk", "de", "Tisch aus Eiche", 1),
        ("en", "refectory", "de", "Tisch aus Eiche", 1),
    ]
    load_table(rows)
    assert fetch_phrase_names(cypher, "en") == {"oak table", "oaken desk", "refectory"}
    load_table(rows, keep_rare=0)
    assert fetch_phrase_names(cypher, "en") == {"oak table", "refectory"}
    load_table(rows, min_count=3)
    assert fetch_phrase_names(cypher, "en") == {"oak table"}


def test_noisy_links_to_function_words_are_pruned(load_table, cypher):
    counts = {("to", "à"): 900, ("able", "capable"): 20, ("to", "capable"): 3, ("to", "vers"): 3}
    load_table([("en", a, "fr", b, n) for (a, b), n in counts.items()], keep_rare=0)
    assert set(counts) - set(fetch_probabilities(cypher)) == {("to", "capable")}


def test_a_glossary_of_any_size_keeps_its_entries(load_pairs, cypher):
    load_pairs([("en", "corner bench", "de", "die Eckbank")], keep_rare=0)
    assert ("corner bench", "die Eckbank") in fetch_probabilities(cypher)


def test_contexts_count_the_neighbors_of_each_distinct_sentence(load_pairs, cypher):
    sentences = ["tea", "green tea", "hot tea, please", "more hot tea"]
    load_pairs([("en", text, lang, "Tee") for text in sentences for lang in ("de", "nl")])
    [row] = cypher("MATCH (p:Phrase {name: 'tea'}) RETURN p.contexts AS contexts")
    words = {
        compute_phrase_id(word, "en") & 0xFFFFFFFF: word
        for word in ("tea", "green", "hot", "more", "please")
    }
    actual = {
        (ContextSlot(slot), words.get(word)): count
        for word, count, slot in np.frombuffer(row["contexts"], CONTEXT).tolist()
    }
    assert actual == {
        (ContextSlot.SELF, "tea"): 4,
        (ContextSlot.LEFT, "hot"): 2,
        (ContextSlot.LEFT, "green"): 1,
        (ContextSlot.LEFT, None): 1,
        (ContextSlot.RIGHT, None): 4,
        (ContextSlot.NEAR, "hot"): 2,
        (ContextSlot.NEAR, "green"): 1,
        (ContextSlot.NEAR, "more"): 1,
        (ContextSlot.NEAR, "please"): 1,
    }


def test_traditional_chinese_is_stored_simplified_and_flagged(load_pairs, cypher):
    load_pairs([("en", "car", "zh", "汽車"), ("en", "library", "zh", "圖書館")])
    assert fetch_phrase_names(cypher, "zh") >= {"汽车", "图书馆"}
    assert cypher("MATCH (g:Phrasewalk) RETURN g.traditional AS t") == [{"t": True}]


def test_quotes_and_cypher_in_phrases_are_not_interpreted(load_table, cypher):
    load_table([("en", "o'clock", "fr", "l' heure", 2), ("en", "x') DELETE p //", "fr", "y", 2)])
    assert set(fetch_probabilities(cypher)) == {("o'clock", "l'heure"), ("l'heure", "o'clock")}
