import numpy as np
import pytest

from phrasewalk.graph.layout import EDGE, FEATURE, FeatureKind
from phrasewalk.graph.packed import unpack_rows
from phrasewalk.graph.snapshot import PhraseSummary
from phrasewalk.options import WalkSettings
from phrasewalk.walks.chain import Chain, build_chain, propagate_probabilities
from phrasewalk.walks.hitting_times import FirstPass, build_feature_chain, is_nested
from phrasewalk.walks.neighborhood import Neighborhood

# These ids all collide in the hash tables.
A, F, B, C, OUTSIDE = (i << 20 for i in range(1, 6))
GRAPH = {
    A: [(F, 0.6), (OUTSIDE, 0.2)],
    F: [(A, 0.5), (B, 0.25), (C, 0.25)],
    B: [(F, 1.0)],
    C: [(F, 1.0)],
}
ROWS = {
    i: np.array([(j, p, 0, 1, j == F) for j, p in edges], EDGE).tobytes()
    for i, edges in GRAPH.items()
}


def build_test_chain(ids, max_edges=20):
    *chain, langs = build_chain(np.array(ids), *unpack_rows(ROWS, ids, EDGE), max_edges)
    return Chain(*chain), langs


def get_approximate_edges(chain, node):
    edges = {}
    for e in range(chain.offsets[node], chain.offsets[node + 1]):
        target = int(chain.targets[e])
        edges[target] = edges.get(target, 0) + chain.probabilities[e]
    return pytest.approx(edges)


@pytest.mark.parametrize(
    ("max_edges", "threshold", "expected"),
    [(20, 0.0, {F: 0.8, OUTSIDE: 0.1}), (20, 0.2, {F: 0.8}), (1, 0.0, {F: 0.9})],
)
def test_probability_propagates_along_the_top_edges(max_edges, threshold, expected):
    ids, masses = propagate_probabilities(
        *unpack_rows(ROWS, [A, B], EDGE), np.array([0.4, 0.5]), max_edges, threshold
    )
    assert dict(zip(ids.tolist(), masses, strict=True)) == pytest.approx(expected)


def test_external_edges_collapse_into_a_dummy_node():
    chain, langs = build_test_chain([A, F])
    assert [get_approximate_edges(chain, node) for node in range(4)] == [
        {1: 0.75, 2: 0.25},
        {0: 0.5, 3: 0.5},
        {0: 0.5, 2: 0.5},
        {1: 0.5, 3: 0.5},
    ]
    assert langs.tolist() == [0, 1]


def test_a_step_chooses_among_the_top_edges_only():
    assert get_approximate_edges(build_test_chain([A, F, B, C], max_edges=2)[0], 1) == {
        0: 2 / 3,
        2: 1 / 3,
    }


def build_test_feature_chain(times, nodes, **weights):
    ngram, start = FeatureKind.NGRAM, FeatureKind.STARTS_WITH
    stored = {
        A: ("the end", [(1, ngram), (2, ngram), (3, start)]),
        B: ("the close", [(1, ngram), (3, start)]),
        C: ("end", [(2, ngram)]),
    }
    phrases = {
        i: PhraseSummary(t, 1, np.array(f, FEATURE).tobytes()) for i, (t, f) in stored.items()
    }
    ids = np.array([A, F, B, C])
    chain, langs = build_test_chain(ids.tolist())
    neighborhood = Neighborhood(ids, langs, chain, [], ROWS)
    first_pass = FirstPass(
        neighborhood, np.array(times, float), np.array(nodes), ids[nodes].tolist()
    )
    return build_feature_chain(first_pass, phrases, "en", WalkSettings(**weights))


def test_the_three_feature_families_get_the_papers_weights():
    chain = build_test_feature_chain([0, 1, 5, 5], [0, 2, 3])
    unnested, the, end, article = 8, 9, 10, 11
    assert get_approximate_edges(chain, 0) == {
        1: 0.075, 4: 0.025, the: 0.05, end: 0.05, article: 0.4, unnested: 0.4
    }  # fmt: skip
    assert get_approximate_edges(chain, 2) == {1: 0.1, the: 0.1, article: 0.4, unnested: 0.4}
    # "end" is a substring and has no word class, so its two families share all the weight.
    assert get_approximate_edges(chain, 3) == {1: 0.5, end: 0.5}
    assert get_approximate_edges(chain, 1) == {0: 0.5, 2: 0.25, 3: 0.25}
    assert (
        get_approximate_edges(chain, unnested)
        == get_approximate_edges(chain, the).expected
        == {0: 0.5, 2: 0.5}
    )
    assert get_approximate_edges(chain, end) == {0: 0.5, 3: 0.5}


def test_a_phrase_that_no_walk_reached_is_pruned():
    assert get_approximate_edges(build_test_feature_chain([0, 1, 5, 10], [0, 2]), 1) == {
        0: 0.5,
        2: 0.25,
        5: 0.25,
    }


def test_zero_feature_weights_leave_translation_edges_unchanged():
    chain = build_test_feature_chain([0, 1, 5, 5], [0, 2, 3], f_ngram=0, f_syntax=0, f_substring=0)
    assert get_approximate_edges(chain, 0) == {1: 0.75, 4: 0.25}


@pytest.mark.parametrize(
    ("one", "other", "lang", "nested"),
    [
        ("give up", "to give up", "en", True),
        ("give up", "up", "en", True),
        ("art", "start", "en", False),
        ("帮", "帮助", "zh", True),
    ],
)
def test_nesting_compares_whole_words(one, other, lang, nested):
    assert is_nested(one, other, lang) == nested
