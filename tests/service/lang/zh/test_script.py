import pytest

from phrasewalk.lang.zh.script import to_traditional


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("新发型", "新髮型"),
        ("我喜歡你的新发型。", "我喜歡你的新髮型。"),
        ("新发现的 bug", "新發現的 bug"),
        ("三只猫在房间里", "三隻貓在房間裡"),
    ],
)
def test_conversion_to_traditional_respects_word_boundaries(text, expected):
    assert to_traditional(text) == expected
