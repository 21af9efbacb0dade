import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasewalk import Paraphraser


@pytest.fixture(scope="module")
def paraphraser(loaded_sample):
    with Paraphraser(home=loaded_sample, timeout=60) as paraphraser:
        yield paraphraser


@pytest.fixture(params=["with downloads", "without"])
def _with_and_without_lexicon(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setenv("PHRASEWALK_WORDNET", "off")
        monkeypatch.setenv("PHRASEWALK_VECTORS", "off")


def get_texts(answer):
    return [paraphrase.text for paraphrase in answer.paraphrases]


@pytest.mark.usefixtures("_with_and_without_lexicon")
@pytest.mark.parametrize(
    ("lang", "phrase", "expected"),
    [
        ("en", "give up", "abandon"),
        ("en", "sofa", "couch"),
        ("en", "the doctor", "the physician"),
        ("de", "arzt", "Doktor"),
        ("fr", "vite", "rapidement"),
        ("zh", "医生", "大夫"),
    ],
)
def test_the_synonym_comes_first(paraphraser, lang, phrase, expected):
    results = paraphraser.paraphrase(phrase, lang).paraphrases
    assert results[0].text == expected
    assert [p.score for p in results] == sorted((p.score for p in results), reverse=True)
    assert all(0 < p.score < 1 for p in results)
    assert 2 <= results[0].hitting_time < 10


@pytest.mark.parametrize("spelling", ["GIVE UP", " give \t up ", "ｇｉｖｅ　ｕｐ", "“give up”"])
def test_spelling_does_not_matter(paraphraser, spelling):
    expected = paraphraser.paraphrase("give up", "en").paraphrases
    assert paraphraser.paraphrase(spelling, "en").paraphrases == expected


@pytest.mark.parametrize(("phrase", "opposite"), [("buy", "sell"), ("big", "small")])
def test_opposites_are_filtered(paraphraser, phrase, opposite):
    results = get_texts(paraphraser.paraphrase(phrase, "en", k=100))
    assert results
    assert opposite not in results


def test_a_missing_form_backs_off_to_its_lemma(paraphraser):
    answer = paraphraser.paraphrase("gave up", "en")
    assert get_texts(answer)[0] == "abandoned"
    assert answer.backoff == {"kind": "lemma", "phrases": ["give up"]}


def test_a_missing_phrase_backs_off_to_its_parts(paraphraser):
    answer = paraphraser.paraphrase("my purple sofa", "en")
    assert get_texts(answer)[0] == "my purple couch"
    assert answer.backoff == {"kind": "parts", "phrases": ["sofa"]}


def test_an_unknown_word_has_no_answer(paraphraser):
    answer = paraphraser.paraphrase("zxqv", "en")
    assert (answer.paraphrases, answer.backoff) == ((), None)


def test_context_inflects(paraphraser):
    first = paraphraser.paraphrase("buy", "en", context="She bought the car.").paraphrases[0]
    assert (first.text, first.lemma) == ("purchased", "purchase")


def test_explanation_has_paths_and_sorted_effects(paraphraser):
    explanation = paraphraser.paraphrase("sofa", "en", explain=True).paraphrases[0].explanation
    assert {path["pivot"] for path in explanation["paths"]} & {"Sofa", "canapé", "沙发"}
    effects = [abs(signal["effect"]) for signal in explanation["signals"]]
    assert len(effects) == 5
    assert effects == sorted(effects, reverse=True)


def test_a_batch_equals_its_queries_alone(paraphraser, loaded_sample):
    phrases = ["buy", "zxqv", "a big sofa indeed", "bought", "!"]
    with Paraphraser(home=loaded_sample, cache=False, timeout=60) as uncached:
        single_answers = [uncached.paraphrase(phrase, "en") for phrase in phrases]
    assert paraphraser.paraphrase_many(phrases, "en") == single_answers


@pytest.mark.parametrize(
    "options",
    [{"depth": 4}, {"edges": 1}, {"max_nodes": 3}, {"walks": 100, "steps": 3}],
)
def test_walk_options_apply(paraphraser, options):
    answer = paraphraser.paraphrase("sofa", "en", **options)
    assert get_texts(answer)[0] == "couch"
    assert answer.paraphrases != paraphraser.paraphrase("sofa", "en").paraphrases


def test_min_score_and_k_cut_the_same_list(paraphraser):
    all_results = paraphraser.paraphrase("choose", "en").paraphrases
    assert paraphraser.paraphrase("choose", "en", k=1).paraphrases == all_results[:1]
    assert (
        paraphraser.paraphrase("choose", "en", min_score=all_results[1].score).paraphrases
        == all_results[:2]
    )


FRAGMENTS = [
    "buy",
    "the",
    "sofa",
    " ",
    " ",
    "-",
    "'s",
    "[[",
    "]]",
    "?",
    "医生",
    "3",
    "İ",
    "+",
    "\u200b",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=6).map("".join).filter(str.strip)


@settings(max_examples=150)
@given(TEXTS, st.none() | TEXTS, st.sampled_from(["en", "de", "zh"]))
def test_any_text_gets_distinct_answers_other_than_itself(paraphraser, phrase, context, lang):
    results = get_texts(paraphraser.paraphrase(phrase, lang, context=context, explain=True))
    assert len(set(results)) == len(results)
    assert phrase not in results


def test_noise_in_the_graph_is_filtered(load_table):
    english = ["ensure", "Ensures", "to ensure", "not ensure", "guarantee", "to guarantee"]
    english += ["guarantee that", "guarantees", "the", "London"]
    load_table([("en", text, "de", "sichern", 5) for text in english])
    with Paraphraser(timeout=60) as paraphraser:
        assert get_texts(paraphraser.paraphrase("ensure", "en")) == ["guarantee"]


def test_opposites_in_other_languages_are_found_through_english(load_table):
    rows = [("en", "hot", "zh", "炎热", 20), ("en", "hot", "zh", "酷热", 20)]
    rows += [("en", "hot", "zh", "严寒", 5), ("en", "cold", "zh", "严寒", 20)]
    load_table(rows)
    with Paraphraser(timeout=60) as paraphraser:
        assert get_texts(paraphraser.paraphrase("炎热", "zh")) == ["酷热"]


def test_a_chinese_short_form_must_translate_alike(load_table):
    rows = [("en", "shop", "zh", "商店", 20), ("en", "shop", "zh", "店", 20)]
    rows += [("en", "shop", "zh", "商", 1), ("en", "quotient", "zh", "商", 50)]
    load_table(rows)
    with Paraphraser(timeout=60) as paraphraser:
        results = paraphraser.paraphrase("商店", "zh").paraphrases
    assert [result.text for result in results if result.origin == "graph"] == ["店"]
    assert "商" not in [result.text for result in results]


def test_clause_fragment_needs_a_high_top_score(load_table):
    rows = [("en", text, "de", "sie war", 9) for text in ("she was", "she went")]
    rows += [("en", text, "de", "ich kann nicht", 9) for text in ("I can't", "I cannot")]
    load_table(rows)
    with Paraphraser(timeout=60) as paraphraser:
        assert get_texts(paraphraser.paraphrase("she was", "en")) == []
        assert get_texts(paraphraser.paraphrase("i can't", "en")) == ["I cannot"]


def test_context_raises_the_score_of_the_matching_sense(load_table):
    words = ("bright", "clever", "luminous")
    load_table([("en", word, "fr", "brillant", 9) for word in words])
    with Paraphraser(timeout=60) as paraphraser:
        student, lamp = (
            {p.text: p.score for p in paraphraser.paraphrase("bright", "en", context=c).paraphrases}
            for c in ("A bright student learns fast.", "The bright lamp lit the room.")
        )
    assert student["clever"] > lamp["clever"]
    assert student["luminous"] < lamp["luminous"]
