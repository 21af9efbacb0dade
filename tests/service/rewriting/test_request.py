import pytest

from phrasewalk.errors import InputError
from phrasewalk.rewriting.request import RewriteRequest


@pytest.mark.parametrize("text", ["你能不能帮我？", "我想买iPhone"])
def test_chinese_sent_as_english_is_an_error(text):
    with pytest.raises(InputError, match="The text is Chinese, but its language is given as en"):
        RewriteRequest(text, "en")


@pytest.mark.parametrize("span", [(-1, 2), (2, 2), (3, 1), (0, 9)])
def test_a_span_must_lie_in_the_text(span):
    with pytest.raises(InputError, match="does not lie in a text of 5 characters"):
        RewriteRequest("a car", "en", spans=(span,))


def test_english_sent_as_chinese_is_an_error():
    with pytest.raises(InputError, match="no Chinese"):
        RewriteRequest("Can you help me?", "zh")


@pytest.mark.parametrize(
    ("text", "lang"), [("東京大学", "ja"), ("你好嗎", "yue"), ("iPhone", "zh")]
)
def test_text_in_a_script_of_its_language_is_accepted(text, lang):
    assert RewriteRequest(text, lang).text == text
