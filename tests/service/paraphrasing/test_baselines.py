"""The published methods on a real graph that is small enough to verify manually."""

from dataclasses import asdict, replace

import numpy as np
import pytest

from bench.exact import compute_exact_hitting_time
from phrasewalk import Paraphraser
from phrasewalk.lang.tokenizer import compute_phrase_id
from phrasewalk.options import PAPER_SETTINGS, WalkSettings
from phrasewalk.walks.hitting_times import build_feature_chain, run_first_pass
from phrasewalk.walks.neighborhood import fetch_neighborhoods

# couch - Couch - sofa - Sofa - settee - Polster - cushion, and "old sofa" beside "sofa".
TABLE = [
    ("en", "couch", "de", "Couch", 40),
    ("en", "sofa", "de", "Couch", 20),
    ("en", "sofa", "de", "Sofa", 60),
    ("en", "settee", "de", "Sofa", 20),
    ("en", "old sofa", "de", "Sofa", 20),
    ("en", "settee", "de", "Polster", 20),
    ("en", "cushion", "de", "Polster", 20),
]
NO_FEATURES = {"f_ngram": 0, "f_syntax": 0, "f_substring": 0}


@pytest.fixture
def paraphraser(load_table):
    load_table(TABLE)
    with Paraphraser(timeout=60) as paraphraser:
        yield paraphraser


def get_paraphrases(paraphraser, phrase, method, lang="en", **options):
    answer = paraphraser.paraphrase(phrase, lang, method=method, **options)
    return {paraphrase.text: paraphrase for paraphrase in answer.paraphrases}


def test_pivoting_sums_over_shared_translations(paraphraser):
    scores = {text: p.score for text, p in get_paraphrases(paraphraser, "sofa", "pivot").items()}
    assert scores == pytest.approx({"couch": 1 / 4 * 2 / 3, "old sofa": 0.15, "settee": 0.15})
    # Ties break by text, also at the cut.
    assert list(get_paraphrases(paraphraser, "sofa", "pivot", k=2)) == ["couch", "old sofa"]
    assert list(get_paraphrases(paraphraser, "sofa", "pivot", min_score=0.16)) == ["couch"]
    assert list(get_paraphrases(paraphraser, "sofa", "pivot", "de")) == ["Couch", "Polster"]

    explained = get_paraphrases(paraphraser, "sofa", "pivot", explain=True)["settee"].explanation
    assert explained["paths"] == [
        {"pivot": "Sofa", "lang": "de", "to_pivot": 0.75, "from_pivot": 0.2}
    ]


def test_walks_reach_as_far_as_the_settings_let_them(paraphraser):
    def get_reached_texts(**options):
        return set(get_paraphrases(paraphraser, "couch", "htp", **NO_FEATURES, **options))

    assert get_reached_texts(depth=2) == {"sofa"}
    assert get_reached_texts(depth=4) == {"sofa", "old sofa", "settee"}
    assert get_reached_texts(depth=6) == {"sofa", "old sofa", "settee", "cushion"}
    assert (
        get_reached_texts(depth=6, max_nodes=4) == get_reached_texts(depth=6, steps=4) == {"sofa"}
    )
    assert get_reached_texts(depth=6, threshold=0.06) == {"sofa"}
    assert get_reached_texts(depth=6, width=2) == {"sofa"}
    assert get_reached_texts(edges=1) == set()
    assert get_reached_texts(edges=30, depth=2) == {"sofa"}

    # "sofa" is get_reached_texts at step 2 with 1/3, and else counts 4.
    [sofa] = get_paraphrases(paraphraser, "couch", "htp", steps=4, **NO_FEATURES).values()
    assert (sofa.hitting_time, sofa.score) == pytest.approx((10 / 3, 1 / 6), abs=0.001)


def test_the_papers_settings_give_the_exact_times_with_stored_features(paraphraser):
    def compute_exact_times(snapshot):
        [neighborhood] = fetch_neighborhoods(
            snapshot, [compute_phrase_id("sofa", "en")], "en", PAPER_SETTINGS
        )
        first = run_first_pass(neighborhood, replace(PAPER_SETTINGS, walks=WalkSettings().walks))
        phrases = snapshot.fetch_phrases(first.ids)
        chain = build_feature_chain(first, phrases, "en", PAPER_SETTINGS)
        assert np.add.reduceat(chain.probabilities, chain.offsets[:-1]) == pytest.approx(1)
        times = [compute_exact_hitting_time(chain, 10, node) for node in first.nodes]
        return {phrases[i].name: time for i, time in zip(first.ids[1:], times[1:], strict=True)}

    answer = get_paraphrases(paraphraser, "sofa", "htp", **asdict(PAPER_SETTINGS))
    times = {text: paraphrase.hitting_time for text, paraphrase in answer.items()}
    assert times == pytest.approx(paraphraser.run_on_snapshot(compute_exact_times), abs=0.02)
    assert list(times.values()) == sorted(times.values())

    # The substring family demotes a superstring, and the stored n-grams promote it.
    assert list(answer)[-1] == "old sofa"
    assert (
        next(iter(get_paraphrases(paraphraser, "sofa", "htp", f_ngram=1, f_substring=0)))
        == "old sofa"
    )


def test_a_neighborhood_has_distances_and_probabilities(paraphraser):
    answer = paraphraser.neighborhood("Couch", "en", depth=3)
    assert [(node.text, node.lang, node.distance) for node in answer.nodes] == [
        ("couch", "en", 0),
        ("Couch", "de", 1),
        ("sofa", "en", 2),
        ("Sofa", "de", 3),
    ]
    assert [(edge.source, edge.target, edge.probability) for edge in answer.edges] == [
        (0, 1, 1.0),
        (1, 2, 0.333333),
        (2, 3, 0.75),
    ]
    assert paraphraser.neighborhood("wardrobe", "en").nodes == ()
