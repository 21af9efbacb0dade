import numpy as np
import pytest

from phrasewalk.lang.phrases import analyze_phrase
from phrasewalk.models import load_models
from phrasewalk.paraphrasing.context import build_context
from phrasewalk.paraphrasing.features.encoder import EncoderQuery, compute_encoder_features


def build_query(sentence, candidates, lang):
    phrases = [analyze_phrase(text, lang) for text in candidates]
    return EncoderQuery(build_context(*sentence.split("|"), lang), phrases)


def compute_features(sentence, candidates, lang):
    query = build_query(sentence, candidates, lang)
    return compute_encoder_features(load_models(lang).encoder, [query], lang, 8)[0]


@pytest.mark.parametrize(
    ("lang", "sentence", "candidates"),
    [
        ("en", "She |ran| a small shop in town.", ["managed", "sprinted"]),
        ("en", "She |ran| to catch the bus.", ["hurried", "operated"]),
        ("zh", "我|花|了很多钱买这本书。", ["用", "花朵"]),
        ("zh", "院子里的|花|都开了。", ["花朵", "花费"]),
    ],
)
def test_the_candidate_in_the_right_sense_is_more_probable(lang, sentence, candidates):
    right, wrong = compute_features(sentence, candidates, lang)["encoder_mixed"]
    assert right > wrong


def test_a_word_of_a_set_phrase_is_predictable():
    in_idiom = compute_features("at the |end| of the day", ["goal"], "en")
    in_free_text = compute_features("I like the |end| of the film", ["goal"], "en")
    assert in_idiom["encoder_query_masked"] > np.log(0.5) > in_free_text["encoder_query_masked"]


def test_spans_that_share_a_pass_do_not_attend_to_each_other():
    sentences = ["She |ran| a small shop.", "She ran a small |shop|."]
    candidates = [["managed", "sprinted"], ["store", "buy"]]
    queries = [build_query(s, c, "en") for s, c in zip(sentences, candidates, strict=True)]
    shared = compute_encoder_features(load_models("en").encoder, queries, "en", 8)
    for features, sentence, texts in zip(shared, sentences, candidates, strict=True):
        # Only the quantization scales differ.
        expected = compute_features(sentence, texts, "en")["encoder_state"]
        assert features["encoder_state"] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    "sentence", ["|x|", "a " * 900 + "|b| c", "|" + "long " * 40 + "|", "|ꙮ| 🙂"]
)
def test_any_span_gets_finite_features(sentence):
    features = compute_features(sentence, ["word", "ꙮꙮ"], "en")
    assert all(np.isfinite(value).all() for value in features.values())
