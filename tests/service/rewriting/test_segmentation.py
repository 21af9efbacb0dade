import pytest

from phrasewalk.patterns.engine import Engine
from phrasewalk.patterns.files import read_built_in_patterns
from phrasewalk.rewriting.protected_spans import find_protected_spans
from phrasewalk.rewriting.request import RewriteRequest
from phrasewalk.rewriting.segmentation import split_sentences


def split_text(text, lang, protect=()):
    request = RewriteRequest(text, lang, protect)
    return split_sentences(request, find_protected_spans(request))


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "It works. |Does it? |Yes!"),
        ("en", "Dr. Lee moved to the U.S. in May. |Get v2.1.3 now."),
        ("en", '"Stop." |"Why?"\n\n|- Open it\n|- Close it'),
        ("en", "This line was only\nwrapped."),
        ("en", "We met\r\nAnna and\nPlease Inc\u2028today."),
        ("en", "Close the door\n|Please sit down"),
        ("en", "Close the door.\u2028|Sit down."),
        ("en", "No. |Please close the door."),
        ("en", "See No. 5 first."),
        ("en", "I chose plan B. |Please close the door."),
        ("en", "🙂 Call at 7 p.m. |We close then."),
        ("en", "We read J. A. Weber and John F. Lee in the U.S. Army."),
        ("en", "i lost my card. |how do i get one"),
        ("zh", "请不要\n打开窗户。\n|好。"),
        ("zh", "打开窗户\n\n|关上门\n|- 开灯"),
        ("en", "Run `a. b` first."),
        ("de", "Prof. Weber kommt. |Gut."),
        ("zh", "你好。|他说：“走吧！”|好吗?|好。"),
    ],
)
def test_text_is_split_into_sentences(lang, marked):
    sentences = split_text(marked.replace("|", ""), lang)
    assert "|".join(sentence.text for sentence in sentences) == marked


@pytest.mark.parametrize(
    "literal",
    [
        "{name}",
        "%s",
        "%(count)d",
        "[MASK]",
        "https://example.org/big?car=1",
        "big@example.org",
        "`buy car`",
        "<code>buy a car</code>",
        "/usr/big/car",
        "big_car",
        "bigCar",
        "--big",
        "car.txt",
        "#big",
        "v2.1.3",
        '"big car"',
        "'big car'",
        "Big Apple",
        "👍🏽",
    ],
)
def test_literals_quotations_and_names_are_protected_by_default(literal):
    [sentence] = split_text(f"we want {literal} today", "en")
    assert any(sentence.text[start:end] == literal for start, end in sentence.protected_spans)
    assert sentence.is_editable(0, len("we want"))


def test_quotes_around_a_whole_sentence_protect_nothing():
    [sentence] = split_text('"We want a car."', "en")
    assert sentence.protected_spans == ()


@pytest.mark.parametrize(
    ("lang", "text", "phrase", "span"),
    [("en", "a BIG  car", "big car", (2, 10)), ("zh", "我買汽車", "汽车", (2, 4))],
)
def test_a_protected_text_matches_in_any_case_or_script(lang, text, phrase, span):
    [sentence] = split_text(text, lang, (phrase,))
    assert span in sentence.protected_spans


def test_english_may_quote_chinese():
    assert len(split_text("What does 你好 mean?", "en")) == 1


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\u2028"])
@pytest.mark.parametrize(
    ("lang", "text"), [("zh", "请不要打开窗户。"), ("en", "Please do not close the door.")]
)
def test_wrapped_sentence_has_only_the_rewrites_of_the_unwrapped_one(lang, text, line_break):
    engine = Engine(read_built_in_patterns(lang), lang)
    expected = {rewrite.text for rewrite in engine.rewrite(text)}
    separator = " " if lang == "en" else ""
    parts = text.split() if separator else text[:-1]
    for index in range(1, len(parts)):
        head = separator.join(parts[:index])
        [sentence] = split_text(head + line_break + text[len(head + separator) :], lang)
        rewrites = engine.rewrite(sentence.text, sentence.tokens, sentence.protected_spans)
        assert all(rewrite.text.count(line_break) == 1 for rewrite in rewrites)
        assert {rewrite.text.replace(line_break, separator) for rewrite in rewrites} <= expected
