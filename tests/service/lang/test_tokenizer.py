import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk.errors import InputError
from phrasewalk.lang.codes import parse_language_code
from phrasewalk.lang.tokenizer import (
    find_token_spans,
    join_words,
    make_phrase_key,
    split_words,
    tokenize,
)


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("Don't pay U.S. prices, 1,200.50!", "en", "don't pay u.s. prices 1,200.50"),
        ("Save <b>%(name)s</b> to {path} at https://example.org/a", "en", "save to at"),
        ("L’homme qu'il voit", "fr", "l' homme qu' il voit"),
        ("我喜欢图书馆。", "zh", "我 喜欢 图书馆"),
        ("मुझे किताब चाहिए।", "hi", "मुझे किताब चाहिए"),
    ],
)
def test_text_is_split_into_normalized_words(text, lang, expected):
    assert split_words(text, lang) == expected.split()


@pytest.mark.parametrize(
    ("first", "second", "lang"),
    [
        ("Give  UP!", "give up", "en"),
        ("don’t", "don't", "en"),
        ("cafe\u0301", "café", "fr"),
        ("STRASSE", "Straße", "de"),
        ("ISPARTA", "ısparta", "tr"),
        ("圖書 館", "图书馆", "zh"),
    ],
)
def test_one_key_whatever_the_case_spacing_or_script(first, second, lang):
    assert make_phrase_key(first, lang) == make_phrase_key(second, lang)


@given(st.text("ab1 .,'-<>{}%/@中文の\n"), st.sampled_from(["en", "fr", "zh", "ja"]))
def test_tokens_cover_all_but_the_spaces_in_order(text, lang):
    tokens = tokenize(text, lang)
    assert [text[start:end] for start, end in find_token_spans(text, lang)] == tokens
    assert "".join("".join(tokens).split()) == "".join(text.split())


def test_phrases_are_spelled_as_people_write_them():
    assert join_words(["打开", "USB", "port"], "zh") == "打开USB port"
    assert join_words(["de", "l'", "eau"], "fr") == "de l'eau"


def test_one_code_for_each_language():
    assert {parse_language_code(tag) for tag in ("en-US", "EN", "eng", "en_GB")} == {"en"}
    with pytest.raises(InputError, match="Use a code such as en"):
        parse_language_code("42")
