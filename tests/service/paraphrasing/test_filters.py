import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk.lang.phrases import analyze_phrase
from phrasewalk.paraphrasing.filters import changes_names, is_rejected, is_suspect


def is_filtered(query, candidate, lang="en"):
    query, candidate = analyze_phrase(query, lang), analyze_phrase(candidate, lang)
    return (
        is_rejected(query, candidate, lang)
        or is_suspect(query, candidate, lang)
        or changes_names(query, candidate)
    )


@pytest.mark.parametrize(
    ("query", "candidate"),
    [
        ("email", "E-mail"),
        ("well known", "well-known"),
        ("give up", "gave up"),
        ("leaf", "leaves"),
        ("give up", "to give up"),
        ("give up", "give"),
        ("abandon", "to give up"),
        ("demise", "the death"),
        ("ensure", "guarantee the"),
        ("like", "don't enjoy"),
        ("possible", "impossible"),
        ("useful", "useless"),
        ("increase", "decrease"),
        ("turn on", "turn off"),
        ("two weeks", "three weeks"),
        ("in 1999", "in 2000"),
        ("he left", "she departed"),
        ("London", "Paris"),
        ("city", "London"),
        ("name", "filename"),
        ("ran", "outran"),
        ("rebase", "rebasing"),
        ("coroutine", "coroutines"),
        ("base class", "class's abstract base"),
    ],
)
def test_english_non_paraphrases_are_filtered(query, candidate):
    assert is_filtered(query, candidate)


@pytest.mark.parametrize(
    ("query", "candidate"),
    [
        ("give up", "abandon"),
        ("the death", "the demise"),
        ("much", "a lot"),
        ("immediately", "at once"),
        ("not possible", "impossible"),
        ("do not", "don't"),
        ("two weeks", "2 weeks"),
        ("President", "chairman"),
        ("European Union", "EU"),
        ("dictionary", "dict"),
        ("config", "configuration"),
    ],
)
def test_english_paraphrases_pass(query, candidate):
    assert not is_filtered(query, candidate)


@pytest.mark.parametrize(
    ("lang", "query", "candidate", "expected"),
    [
        ("de", "Haus", "Häuser", True),
        ("de", "möglich", "unmöglich", True),
        ("de", "Auto", "der Wagen", True),
        ("de", "Auto", "Wagen", False),
        ("fr", "heureux", "malheureux", True),
        ("ru", "большой", "небольшой", True),
        ("zh", "喜欢", "不喜欢", True),
        ("zh", "漂亮", "美丽的", True),
        ("zh", "上面", "下面", True),
        ("zh", "三个", "五个", True),
        ("zh", "调用", "时用", True),
        ("zh", "包", "包中", True),
        ("zh", "形参", "形", True),
        ("zh", "计划", "计画", True),
        ("zh", "买", "购买", False),
        ("zh", "马上", "即时", False),
        ("zh", "很好", "不错", False),
        ("zh", "非常", "十分", False),
    ],
)
def test_filters_apply_to_other_languages(lang, query, candidate, expected):
    assert is_filtered(query, candidate, lang) == expected


@given(
    st.lists(st.sampled_from(["give", "up", "the", "dog's", "e-mail", "3", "not"]), min_size=1),
    st.sampled_from(["{}", "to {}", "{} the", "{}!"]),
)
def test_a_phrase_never_paraphrases_itself(words, frame):
    phrase = " ".join(words)
    assert is_filtered(phrase, frame.format(phrase.upper()))
