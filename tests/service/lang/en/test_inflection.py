import pytest

from phrasewalk.lang.en import dictionary, inflection


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("went", None, "go"),
        ("leaves", "NNS", "leaf"),
        ("leaves", "VBZ", "leave"),
        ("is", None, "be"),
        ("better", "JJR", "good"),
        ("saw", "NN", "saw"),
        ("blorked", None, "blorked"),
    ],
)
def test_lemmatize_word(word, tag, lemma):
    assert inflection.lemmatize_word(word, tag) == lemma


@pytest.mark.parametrize(
    ("phrase", "model", "tag", "expected"),
    [
        ("concur", "agrees", None, "concurs"),
        ("give up", "abandoned", "VBN", "given up"),
        ("gave up", "abandon", "VB", "give up"),
        ("post office", "cars", None, "post offices"),
        ("point of view", "opinions", None, "points of view"),
        ("agreement", "agrees", None, None),
    ],
)
def test_inflect_like_returns_matching_form_or_none(phrase, model, tag, expected):
    assert inflection.inflect_like(phrase, model, tag) == expected


def test_phrase_lemma_and_forms():
    assert inflection.lemmatize_phrase("took part in") == "take part in"
    assert set(inflection.list_phrase_forms("give up")) == {
        f"{form} up" for form in ("give", "gives", "gave", "given", "giving")
    }


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("an", "apple hour honest umbrella uninvited FBI 8 18 x-ray"),
        ("a", "car user union European one house UN 180"),
    ],
)
def test_indefinite_article_depends_on_initial_sound(article, words):
    assert [
        word for word in words.split() if inflection.choose_indefinite_article(word) != article
    ] == []


def test_dictionary_loads_with_unwritable_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(dictionary, "get_cache_directory", lambda: tmp_path / "file" / "cache")
    assert dictionary._load_lines.__wrapped__() == dictionary._load_lines()
