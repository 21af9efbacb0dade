import random

import pytest

from phrasewalk.errors import InputError
from phrasewalk.patterns.engine import Engine
from phrasewalk.patterns.files import format_patterns, parse_patterns
from phrasewalk.patterns.pattern import Pattern
from phrasewalk_loaders.pattern_learning import learn
from phrasewalk_loaders.pattern_learning.group_files import learn_from_file
from phrasewalk_loaders.pattern_learning.learn import learn_patterns

BA_GROUPS = [[f"他打开了{noun}。", f"他把{noun}打开了。"] for noun in ("窗户", "电脑", "箱子")]
TOPIC_GROUPS = [
    ["怎么修改密码？", "密码怎么修改？"],
    ["怎么删除照片？", "照片怎么删除？"],
    ["怎么安装打印机", "打印机怎么安装啊"],
    ["如何清洗地毯？", "地毯如何清洗？"],
    ["如何修理自行车？", "自行车如何修理？"],
]


def get_rewrites(patterns, sentence, lang="zh"):
    return [r.text for r in Engine([p for p in patterns if p.is_safe], lang).rewrite(sentence)]


def learn_from_groups(groups, lang="zh"):
    return [Pattern.from_properties(node) for node in learn_patterns(groups, lang)]


@pytest.fixture
def learn_from_text(tmp_path):
    def learn_text(text, encoding="utf-8"):
        (path := tmp_path / "groups.tsv").write_text(text, encoding)
        return learn_from_file(str(path), None)[1]

    return learn_text


@pytest.mark.parametrize(
    ("pair", "groups", "sentence", "expected"),
    [
        ("你是不是医生？\t你是医生吗？", {"delete-negation"}, "她是不是老师？", "她是老师吗？"),
        ("\t".join(BA_GROUPS[0]), {"insert-ba", "delete-ba"}, "我打开了冰箱。", "我把冰箱打开了。"),
        ("我今天很忙。\t今天我很忙。", {"reorder"}, "明天她很忙。", "她明天很忙。"),
        ("我 今天 很 忙 。\t今天 我 很 忙 。", {"reorder"}, "明天她很忙。", "她明天很忙。"),
    ],
)
def test_pair_generalizes_to_other_nouns(learn_from_text, pair, groups, sentence, expected):
    patterns = learn_from_text(pair)
    assert {pattern.group for pattern in patterns} == groups
    assert get_rewrites(patterns, sentence) == [expected]


def test_english_reordering_is_learned(learn_from_text):
    patterns = learn_from_text("She called the doctor today.\tToday she called the doctor.")
    assert get_rewrites(patterns, "We called the bank today.", "en") == [
        "Today we called the bank."
    ]


@pytest.mark.parametrize(
    "group",
    [
        ["他很忙。", "她很忙。"],
        ["你今天很忙。", "今天你们很忙。"],
        ["我买书。", "我买了书。"],
        ["你是医生吗？", "你不是医生吗？"],
        ["我喜欢猫。", "我不喜欢猫。"],
        ["他来了没有？", "她来了吗？"],
        ["他今天来？", "今天他来。"],
        ["我有一把刀。", "我有一刀。"],
        ["吗？", "好吗？"],
        ["他们不都来。", "他们都不来。"],
        ["为什么他来？", "他为什么不来？"],
        ["我认识他。", "他认识我。"],
        ["毒品是国际性的问题。", "毒品问题是国际性的。"],
        ["Boy, am I tired.", "Boy, I am tired."],
        ["Tom saw Mary.", "Mary saw Tom."],
        ["I really do not know.", "I do not really know."],
    ],
)
def test_pair_with_a_change_of_meaning_yields_no_pattern(learn_from_text, group):
    assert learn_from_text("\t".join(group)) == []


def test_support_makes_a_corpus_pattern_safe():
    assert learn_from_groups(BA_GROUPS[:1]) == []
    assert [(p.support, p.is_safe) for p in learn_from_groups(BA_GROUPS[:2])] == [(2, False)] * 2
    assert [(p.support, p.is_safe) for p in learn_from_groups(BA_GROUPS)] == [(3, True)] * 2


def test_repeated_clause_adds_no_support():
    groups = [[f"{greeting}，{text}" for text in BA_GROUPS[0]] for greeting in ("好", "对", "看")]
    assert learn_from_groups(groups) == []


def test_matches_that_are_not_instances_lower_the_confidence():
    numerals = "一二三四五六七八九"
    others = [[f"他打开了A{digit}。", f"第{numeral}个"] for digit, numeral in enumerate(numerals)]
    patterns = learn_from_groups(BA_GROUPS + others)
    assert {p.group: p.is_safe for p in patterns} == {"insert-ba": False, "delete-ba": True}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("怎么删除公司邮箱密码？", ["公司邮箱密码怎么删除？"]),
        ("谢谢，请问照片如何修改呢？急！", ["谢谢，请问如何修改照片呢？急！"]),
        ("我知道怎么修改密码。", []),
        ("怎么修改密码才安全？", []),
        ("怎么处理照片？", []),
    ],
)
def test_merged_pattern_moves_a_span_within_a_clause(sentence, expected):
    patterns = learn_from_groups(TOPIC_GROUPS)
    assert [pattern.support for pattern in patterns] == [5, 5]
    assert get_rewrites(patterns, sentence) == expected


def test_slot_takes_the_words_that_the_corpus_has_in_the_output_form():
    patterns = learn_from_groups([*TOPIC_GROUPS, ["怎么处理垃圾？", "垃圾去哪里？"]])
    assert get_rewrites(patterns, "照片怎么处理？") == ["怎么处理照片？"]
    assert get_rewrites(patterns, "学生怎么赚钱？") == []


def test_synonyms_in_an_instance_are_not_learned():
    groups = [[f"怎么修改{noun}？", f"{noun}怎么更改？"] for noun in ("密码", "地址", "昵称")]
    assert get_rewrites(learn_from_groups(groups), "怎么修改头像？") == ["头像怎么修改？"]


def test_question_form_is_learned_only_in_its_context():
    groups = [[f"怎么{rest}？", f"如何{rest}？"] for rest in ("修改密码", "删除照片", "清洗地毯")]
    patterns = learn_from_groups(groups)
    assert get_rewrites(patterns, "怎么取消昨天的订单？") == ["如何取消昨天的订单？"]
    assert get_rewrites(patterns, "怎么不取消订单？") == []


def test_merged_a_not_a_pattern_requires_the_same_verb_twice():
    groups = [[f"你{verb}不{verb}？", f"你{verb}吗？"] for verb in "去来吃"]
    patterns = learn_from_groups(groups)
    assert get_rewrites(patterns, "他来不来？") == ["他来吗？"]
    assert get_rewrites(patterns, "他去不吃？") == []


def test_moved_pronoun_is_not_merged_with_a_noun_phrase():
    groups = [
        [f"Turn the {noun} off.", f"Turn off the {noun}."] for noun in ("radio", "oven", "tap")
    ]
    patterns = learn_from_groups([*groups, ["Turn it off.", "Turn off it."]], "en")
    assert get_rewrites(patterns, "Turn my old phone off.", "en") == ["Turn off my old phone."]
    assert get_rewrites(patterns, "Turn them off.", "en") == []


def test_patterns_do_not_depend_on_the_order_of_groups():
    groups = [*TOPIC_GROUPS, *BA_GROUPS, ["怎样修改我的密码？", "我的密码怎样修改？"]]
    expected, rng = learn_from_groups(groups), random.Random(0)
    assert len(expected) == 4
    for _ in range(5):
        shuffled = [rng.sample(group, 2) for group in rng.sample(groups, len(groups))]
        assert learn_from_groups(shuffled) == expected


def test_pattern_limit_keeps_the_highest_support(monkeypatch):
    monkeypatch.setattr(learn, "MAX_PATTERNS", 2)
    assert [pattern.support for pattern in learn_from_groups(BA_GROUPS + TOPIC_GROUPS)] == [5, 5]


def test_learned_patterns_round_trip_through_the_file_format():
    patterns = learn_from_groups(TOPIC_GROUPS + BA_GROUPS)
    parsed = parse_patterns(format_patterns(patterns), "learned", None)
    assert [(p.match, p.generate, set(p.definitions)) for p in parsed] == [
        (p.match, p.generate, set(p.definitions)) for p in patterns
    ]


def test_bracket_without_number_is_not_markup(learn_from_text):
    assert learn_from_text("他是[好]人。\t她是好人。") == []


def test_html_and_placeholders_are_not_markup(learn_from_text):
    assert (
        learn_from_text("他是<b>{name}</b>\t她是{name}\n他叫{name}[MASK]\t她叫{name}[MASK]") == []
    )


def test_a_language_without_a_tagger_learns_nothing():
    assert learn_patterns([["Heute komme ich.", "Ich komme heute."]], "de") == []


def test_markup_defines_spans_and_alternatives(learn_from_text):
    [pattern] = learn_from_text(
        "{请|麻烦}给我一杯[热的]1[咖啡]2。\t[热的]1[茶]2{请|麻烦}给我一杯。"
    )
    assert pattern.match.startswith("^ X1:请|麻烦 给/VV X2/PN X3/CD X4/M Y1/DEG Y2/NN $")
    assert pattern.generate == "Y1 Y2 X1 给/VV X2 X3 X4"
    assert get_rewrites([pattern], "麻烦给他两碗不辣的面条。") == ["不辣的面条麻烦给他两碗。"]


def test_markup_defines_literals_and_variables(learn_from_text):
    patterns = learn_from_text("请<打开>[窗户]1\t请把[窗户]1<打开>\n{我}明天走。\t明天{我}走。")
    assert get_rewrites(patterns, "请关掉客厅的灯") == ["请把客厅的灯关掉"]
    assert get_rewrites(patterns, "请把客厅的灯关掉") == ["请关掉客厅的灯"]
    assert get_rewrites(patterns, "我今天走。") == ["今天我走。"]
    assert get_rewrites(patterns, "他今天走。") == []


def test_spreadsheet_export_is_parsed(learn_from_text):
    content = '\r\n"我今天很忙。"\t今天我很忙。 \t\t\r\n\t\t\r\n'
    assert learn_from_text(content, "utf-16") == learn_from_text("我今天很忙。\t今天我很忙。")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("我来。,我去。", "no line has two sentences"),
        ("\n[我{来}\t我去", r"line 2: '\[' is unmatched or nested"),
        ("[我]1来\t[我]2去", "line 1: span 2 is not in the first sentence"),
        ("[]1来\t去", r"line 1: '\[\]1' marks nothing"),
    ],
)
def test_invalid_file_error_names_the_cause(learn_from_text, text, message):
    with pytest.raises(InputError, match=message):
        learn_from_text(text)
