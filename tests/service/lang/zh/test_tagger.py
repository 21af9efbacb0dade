import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk.lang.zh.tagger import TAGS, tag_sentence


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("这把刀很快", "这/DT 把/M 刀/NN"),
        ("把刀给我", "把/BA 刀/NN"),
        ("把这把刀给我", "把/BA 这/DT 把/M 刀/NN"),
        ("出门带把伞", "把/M 伞/NN"),
        ("请把门关上", "把/BA 门/NN"),
        ("请填这张表", "这/DT 张/M 表/NN"),
        ("我会游泳", "我/PN 会/MD 游泳/VV"),
        ("我要咖啡", "要/VV"),
        ("我得走了", "得/MD 走/VV 了/SP"),
        ("他跑得很快", "得/DER"),
        ("他在看书", "在/AD"),
        ("他在学校看书", "在/P"),
        ("我没有钱", "没有/VE"),
        ("我没有去", "没有/AD"),
        ("我的工作很忙", "工作/NN"),
        ("他不工作", "工作/VV"),
        ("他只有一只猫", "一/CD 只/M 猫/NN"),
        ("你去不去", "去/VV 不/AD 去/VV"),
        ("孩子们7点起床", "孩子们/NN 7点/NT"),
        ("這是甚麼？", "这/PN 是/VC 什么/PN ?/PU"),
        ("升级到v2.1.3吧", "v2.1.3/X"),
        ("我看过《红楼梦》", "看/VV 过/AS 《红楼梦》/NR"),
        ("你好 在吗", "你好/IJ  /PU 在/P"),
    ],
)
def test_context_selects_the_tag(sentence, expected):
    assert expected in " ".join(f"{token.word}/{token.tag}" for token in tag_sentence(sentence))


@given(
    st.text(
        st.sampled_from("我把这一点两个不了的们得在裡著 ，1a") | st.characters(codec="utf-8"),
        max_size=20,
    )
)
def test_tokens_cover_the_sentence_in_order(sentence):
    tokens = tag_sentence(sentence)
    assert all(token.text == sentence[token.start : token.end] != "" for token in tokens)
    assert all(token.tag in TAGS for token in tokens)
    assert "".join("".join(token.text for token in tokens).split()) == "".join(sentence.split())
