import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk.errors import InputError
from phrasewalk.patterns.engine import Engine
from phrasewalk.patterns.files import parse_patterns
from phrasewalk.patterns.pattern import Pattern

PATTERN_FILE = """
# A comment.
language zh-CN
define DRINK = 茶
  |咖啡
define UNUSED = 水

pattern please-pour
  group      reorder
  match      ^ 给 X1:<PRONOUN> 倒 Y1:<DRINK> $
  unless     "?"
  generate   倒 Y1 给 X1
  confidence 0.9
  example    给我倒茶 -> 倒茶给我
"""


def test_stored_pattern_includes_its_definitions():
    [pattern] = parse_patterns(PATTERN_FILE.split("\n"), "user.patterns")
    assert (pattern.id, pattern.group, pattern.confidence) == ("zh:please-pour", "reorder", 0.9)
    assert [line.split()[0] for line in pattern.definitions] == ["PRONOUN", "DRINK"]
    engine = Engine([Pattern.from_properties(pattern.to_properties())], "zh")
    assert [rewrite.text for rewrite in engine.rewrite("给他倒咖啡")] == ["倒咖啡给他"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hello", "line 1: 'hello' is not a keyword"),
        ("match a", "line 1: `match` needs a `pattern NAME` line"),
        ("pattern", "line 1: nothing follows 'pattern'"),
        ("pattern a b\nmatch a\ngenerate b", "line 1: 'a b' is not a valid name"),
        ("pattern p\nmatch a", "line 1: pattern p has no `generate` line"),
        ("pattern p\nmatch a\nmatch b\ngenerate c", "line 3: duplicate `match`"),
        ("pattern p\nmatch a\n\ngenerate X1", "line 4: X1 is not in the match line"),
        ("pattern p\nmatch a\ngenerate b\nunless Y1 has c", "line 4: Y1 is not in the match"),
        ("pattern p\nmatch a\ngenerate b\ngroup last", "line 4: 'last' is not a group"),
        ("pattern p\nmatch a\ngenerate b\nconfidence 2", "line 4: '2' is not a number from 0"),
        ("pattern p\nmatch a\ngenerate b\nconfidence nan", "line 4: 'nan' is not a number"),
        ("pattern p\nmatch a\ngenerate b\nexample a", "line 4: the example has no arrow"),
        (
            "pattern p\nmatch a\ngenerate b\npattern p\nmatch b\ngenerate a",
            "line 4: two patterns are named p",
        ),
        ("X1/NOUN -> X1", "line 1: 'NOUN' is not a tag of zh"),
        ("( a -> b", "line 1: unexpected end of line"),
        ("a ) -> b", "line 1: ')' has no ("),
        ("( a | ) -> b", "line 1: an alternative is empty"),
        ("( X1 a ) -> b", "line 1: 'X1' is a variable inside brackets"),
        ("a? -> b", "line 1: the match can be empty"),
        ("<NOPE> -> b", "line 1: <NOPE> is not defined"),
        ("!<PLACE>&<TIME> -> b", "line 1: '!<PLACE>&<TIME>' uses !, & or a tag on several words"),
        ("X1 -> X1>VBN", "line 1: 'VBN' is not a form"),
        ("X1 -> X1><NP>", "line 1: <NP> is not a table"),
        ("a -> b?", "line 1: cannot parse 'b?'"),
        ("define NP = a", "line 1: <NP> is already defined"),
        ("language klingon", "line 1: 'klingon' is not a language tag"),
        ("( " * 50 + "a" + " )" * 50 + " -> b", "line 1: brackets nest over 12 deep"),
        (
            "define D0 = a\n" + "".join(f"define D{i + 1} = <D{i}> <D{i}>\n" for i in range(40)),
            "line 13: the line has over 5000 parts",
        ),
        (
            "define D0 = a\n" + "".join(f"define D{i + 1} = <D{i}>?\n" for i in range(2000)),
            "line 61: with its definitions, the line nests over 60 deep",
        ),
    ],
)
def test_error_names_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=r"^user\.patterns, line") as error:
        parse_patterns(text.split("\n"), "user.patterns", "zh")
    assert message in str(error.value)


def test_pattern_requires_a_language():
    with pytest.raises(InputError, match="line 1: no language is set"):
        parse_patterns(["a -> b"], "user.patterns")


PATTERN_LINES = st.lists(
    st.sampled_from(
        [*'我a()|?*+!&^$/<>~:"_ \u200b', " ", " ", "X1", "Y1", "/NN", "<NP>", "before("]
    ),
    max_size=7,
).map("".join)


@given(PATTERN_LINES, PATTERN_LINES)
def test_any_line_raises_input_error_or_runs(match, generate):
    try:
        patterns = parse_patterns([f"{match} -> {generate}"], "user.patterns", "zh")
    except InputError as error:
        assert str(error).startswith("user.patterns, line 1: ")
    else:
        assert all(r.text != "我买a书。" for r in Engine(patterns, "zh").rewrite("我买a书。"))
