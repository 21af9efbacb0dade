import pytest

from phrasewalk.lang import TAGGED_LANGUAGES
from phrasewalk.lang.zh.script import to_simplified, to_traditional
from phrasewalk.patterns.engine import Engine
from phrasewalk.patterns.files import ARROW, format_patterns, parse_patterns, read_built_in_patterns

PATTERNS = [pattern for lang in TAGGED_LANGUAGES for pattern in read_built_in_patterns(lang)]


def get_rewrites(engine, sentence, **options):
    return [rewrite.text for rewrite in engine.rewrite(sentence, **options)]


@pytest.fixture(scope="module")
def chinese_engine():
    return Engine(read_built_in_patterns("zh"), "zh")


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.id)
def test_pattern_rewrites_examples_but_not_counterexamples(pattern):
    engine = Engine([pattern], pattern.lang)
    assert pattern.is_safe
    assert pattern.examples
    assert pattern.counters
    for example in pattern.examples:
        sentence, expected = example.split(ARROW)
        assert expected in get_rewrites(engine, sentence)
    for sentence in pattern.counters:
        assert get_rewrites(engine, sentence) == []


def test_built_in_patterns_round_trip_through_a_user_file():
    parsed = parse_patterns(format_patterns(PATTERNS), "all")
    assert [p.to_properties() | {"origin": "built-in"} for p in parsed] == [
        p.to_properties() for p in PATTERNS
    ]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("你能不能帮我？", "你能帮我吗？"),
        ("你會不會說法語？", "你會說法語嗎？"),
        ("請打開窗戶。", "請把窗戶打開。"),
        ("你能不能把门关上？", "你能关上门吗？"),
        ("你好 能不能帮我查一下", "你好 能帮我查一下吗"),
        ("  我明天去北京😀  ", "  明天我去北京😀  "),
        ("请把 iPhone 的蓝牙打开", "请打开 iPhone 的蓝牙"),
        ("请把{name}的订单取消", "请取消{name}的订单"),
        ("你能帮我开门吗?", "请帮我开门,好吗?"),
    ],
)
def test_chinese_rewrites(chinese_engine, sentence, expected):
    assert expected in get_rewrites(chinese_engine, sentence)


@pytest.mark.parametrize(
    ("sentence", "constituent"),
    [
        ("这把刀打开了。", "这把刀"),
        ("请给我一把锁。", "把锁"),
        ("我想订两个人的房间。", "两个人的房间"),
        ("我不管你能不能来。", "能不能"),
        ("我喜欢《你能不能帮我》这首歌。", "《你能不能帮我》"),
        ("请帮我查 https://example.com/a?b=1 的订单", "https://example.com/a?b=1"),
    ],
)
def test_constituents_are_not_split(chinese_engine, sentence, constituent):
    assert all(constituent in text for text in get_rewrites(chinese_engine, sentence))


def test_traditional_input_gets_the_same_rewrites_in_traditional_script(chinese_engine):
    sentence = "你明天能不能把门关上？"
    rewrites = get_rewrites(chinese_engine, to_traditional(sentence))
    assert len(rewrites) > 2
    assert sorted(map(to_simplified, rewrites)) == sorted(get_rewrites(chinese_engine, sentence))
    assert rewrites == [to_traditional(to_simplified(text)) for text in rewrites]


@pytest.mark.parametrize(
    ("lang", "sentence", "changed"),
    [
        ("en", "Close the file descriptor.", "Can you close the file descriptor?"),
        ("en", "Close the file descriptor.", "Please close the file descriptor."),
        ("en", "The list is not sorted.", "The list isn't sorted."),
        ("zh", "打开窗户。", "请打开窗户。"),
        ("zh", "如果列表为空，则返回零。", "如果列表为空的话，则返回零。"),
    ],
)
def test_register_changes_are_optional(lang, sentence, changed):
    engine = Engine(read_built_in_patterns(lang), lang)
    assert changed in get_rewrites(engine, sentence)
    assert changed not in get_rewrites(engine, sentence, keeps_register=True)


@pytest.mark.parametrize(
    ("lang", "sentence", "expected"),
    [
        ("en", "Please close the door.", "Could you please close the door?"),
        ("en", "Please call at 7 p.m.", "Call at 7 p.m., please."),
        ("en", "*n* is ignored if ``x > 0`` is true.", "If ``x > 0`` is true, *n* is ignored."),
        ("zh", "请帮我开门。", "可以帮我开门吗？"),
        ("zh", "它类似于 :func:`len`。", "它与 :func:`len` 类似。"),
    ],
)
def test_rewrites_that_keep_the_register(lang, sentence, expected):
    engine = Engine(read_built_in_patterns(lang), lang)
    assert expected in get_rewrites(engine, sentence, keeps_register=True)


@pytest.mark.parametrize(
    ("lang", "sentence"),
    [
        ("en", "It returns an error."),
        ("en", "She works in research and development."),
        ("en", "We need an identical virtual environment."),
        ("zh", "太好笑了。"),
        ("zh", "每天三次。"),
        ("zh", "法院认为父母是其法定监护人。"),
    ],
)
def test_patterns_swap_no_content_words(lang, sentence):
    assert get_rewrites(Engine(read_built_in_patterns(lang), lang), sentence) == []


@pytest.mark.parametrize(
    ("lang", "name", "phrase"),
    [
        ("zh", "NP", "这本书"),
        ("zh", "PERSON", "我妈妈"),
        ("zh", "PRONOUN", "我们"),
        ("zh", "TIME", "明天"),
        ("en", "SUBJECT", "the old door"),
        ("en", "OBJECT", "them"),
        ("en", "CLAUSE", "we closed the door"),
    ],
)
def test_documented_definitions_are_available_to_user_patterns(lang, name, phrase):
    patterns = parse_patterns([f"^^ <{name}> $$ -> ok"], "test", lang)
    assert get_rewrites(Engine(patterns, lang), phrase) == ["ok"]
