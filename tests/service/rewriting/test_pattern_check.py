import pytest

from phrasewalk.models import Models, load_models
from phrasewalk.patterns.engine import Engine
from phrasewalk.patterns.pattern import BUILT_IN, LEARNED, USER, Pattern
from phrasewalk.rewriting.pattern_check import check_pattern_outputs, compute_pattern_features
from phrasewalk.rewriting.request import RewriteRequest
from phrasewalk.rewriting.segmentation import split_sentences

[SENTENCE] = split_sentences(RewriteRequest("She turned the light off yesterday.", "en"), [])


def apply_pattern(match, generate, origin=BUILT_IN):
    pattern = Pattern("test", "en", match, generate, "reorder", confidence=0.6, origin=origin)
    [output] = Engine([pattern], "en").rewrite(SENTENCE.text, SENTENCE.tokens)
    return output


def test_a_broken_order_is_rejected():
    outputs = [
        apply_pattern("the light off", order) for order in ("off the light", "the off light")
    ]
    fluent, broken = compute_pattern_features(SENTENCE, outputs, load_models("en"))
    assert fluent["encoder_mean_change"] > broken["encoder_mean_change"] + 1
    first, second = check_pattern_outputs(SENTENCE, outputs, load_models("en"))
    assert first.score >= 0.8 > second.score


@pytest.mark.parametrize("models", [Models(), None], ids=["without models", "with models"])
def test_confidence_is_a_users_score_and_bounds_a_learned_one(models):
    outputs = [
        apply_pattern("the light off", "light the off", USER),
        apply_pattern("the light off", "off the light", LEARNED),
    ]
    user, learned = check_pattern_outputs(SENTENCE, outputs, models or load_models("en"))
    assert user.score == 0.6
    assert learned.score <= 0.6
