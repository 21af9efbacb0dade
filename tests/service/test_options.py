from dataclasses import asdict

import numpy as np
import pytest

from phrasewalk import InputError, Query, Sentence
from phrasewalk.options import (
    MAX_BATCH_SIZE,
    PAPER_SETTINGS,
    ParaphraseKeywords,
    ParaphraseOptions,
    RewriteKeywords,
    RewriteOptions,
    WalkSettings,
)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"k": 0}, "k cannot be 0. Give an integer from 1 to 100."),
        ({"k": True}, "k cannot be True."),
        ({"k": 2.5}, "k cannot be 2.5."),
        ({"walks": "many"}, "walks cannot be 'many'. Give an integer from 100 to 1,000,000."),
        ({"min_score": float("nan")}, "min_score cannot be nan. Give a number from 0 to 1."),
        ({"method": "fast"}, "method cannot be 'fast'. Give one of best, htp, pivot."),
        ({"explain": "no"}, "explain cannot be 'no'. Give true or false."),
        ({"lang": None}, "lang is missing. Give the language"),
        ({"lang": "English"}, "'English' is not a language tag."),
        ({"dept": 3}, "'dept' is not an option. Use lang, k, method"),
        ({"width": 5_000, "edges": 256}, "These settings may fetch more than 1,000,000 edges."),
    ],
)
def test_invalid_option_error_names_the_allowed_values(values, message):
    with pytest.raises(InputError) as exc_info:
        ParaphraseOptions.from_mapping({"lang": "en"} | values)
    assert str(exc_info.value).startswith(message)


def test_equal_requests_make_equal_options():
    one = RewriteOptions(lang="en-US", protect=["a"], min_score=0, k=None)
    assert {repr(one), one} == {repr(other := RewriteOptions(lang="en", protect=("a",))), other}


@pytest.mark.parametrize("protect", ["text", [""], [1], ["a"] * 101])
def test_protect_requires_a_short_list_of_strings(protect):
    with pytest.raises(InputError, match="protect cannot be"):
        RewriteOptions(lang="en", protect=protect)


def test_walk_options_override_only_the_settings_that_are_set():
    options = ParaphraseOptions(lang="en", walks=500, k=70)
    expected = WalkSettings(depth=3, walks=500, candidates=70)
    assert options.get_walk_settings(WalkSettings(depth=3)) == expected


def test_paper_settings_limit_the_batch_to_one_phrase():
    options = ParaphraseOptions(lang="en", **asdict(PAPER_SETTINGS))
    assert options.get_walk_settings() == PAPER_SETTINGS
    assert (options.max_batch_size, ParaphraseOptions(lang="en").max_batch_size) == (
        1,
        MAX_BATCH_SIZE,
    )


@pytest.mark.parametrize(
    ("keywords", "options_type"),
    [(ParaphraseKeywords, ParaphraseOptions), (RewriteKeywords, RewriteOptions)],
)
def test_typed_keywords_match_the_options(keywords, options_type):
    assert ["lang", *keywords.__annotations__] == list(options_type.get_fields())


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (Query(" "), "The phrase is empty."),
        (Query(7), "The phrase must be a text, not 7."),
        (Query("a" * 201), "The phrase has 201 characters. The limit is 200."),
        (Query("a", "b" * 2_001), "The context has 2,001 characters."),
        (Query("\ud800"), "The phrase is not valid Unicode."),
        (Sentence("text", [(1, "2")]), "Each span must be two integers"),
    ],
)
def test_invalid_item_is_rejected(item, message):
    with pytest.raises(InputError, match=message):
        item.validate()


def test_numpy_floats_are_accepted():
    options = ParaphraseOptions(lang="en", min_score=np.float64(0.5))
    assert repr(options) == repr(ParaphraseOptions(lang="en", min_score=0.5))
