import re
from dataclasses import replace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk.lang import get_language
from phrasewalk.patterns.engine import MAX_REWRITES, MAX_WORDS, Engine, PatternIndex
from phrasewalk.patterns.expressions import IndexedSentence
from phrasewalk.patterns.files import parse_patterns, read_built_in_patterns
from phrasewalk.patterns.matcher import MAX_OUTPUTS, Matcher


def build_engine(text, lang="de"):
    return Engine(parse_patterns(text.split("\n"), "test", lang), lang)


def get_rewrites(text, sentence, lang="de", **options):
    return sorted(rewrite.text for rewrite in build_engine(text, lang).rewrite(sentence, **options))


@pytest.mark.parametrize(
    ("pattern", "sentence", "expected"),
    [
        ("a|b -> c", "a x b", ["a x c", "c x b"]),
        ("a -> b|c", "a", ["b", "c"]),
        ("a X1 -> X1 a | X1", "a b", ["b", "b a"]),
        ("^ Y1 x Y2 $ -> Y2 x Y1", "a x b x c", ["b x c x a", "c x a x b"]),
        ("^ Y1 x $ -> x Y1", "a, b c x.", ["a, x b c."]),
        ("^^ a -> b", "a, a", ["b, a"]),
        ("a $$ -> b", "a, a!?", ["a, b!?"]),
        ("X1 n X1 -> X1 m", "a n a b n c", ["a m b n c"]),
        ("X1:!a&!b $ -> X1 X1", "a, b, c", ["a, b, c c"]),
        ("a Y1:( b c | d )* e -> Y1 z", "a b c d e", ["b c d z"]),
        ("a before( ... z ) -> b", "a y z, a", ["b y z, a"]),
        ("not-after( z ... ) a -> b", "a z y a", ["b z y a"]),
        ('a "?" -> b "!"', "a?", ["b!"]),
        ("define T = a=b|c>d\nX1:<T> -> X1><T>", "b c d", ["a c d", "b d d"]),
        ("pattern p\nmatch ^ Y1 z\nunless Y1 has b\ngenerate z Y1", "a z, b z", ["z a, b z"]),
        ("pattern p\nmatch a\nunless z\ngenerate b", "a, z", []),
        ("a -> a", "a", []),
        ("a b -> b a", "A b  v2.1.3\n", ["B A  v2.1.3\n"]),
        ("ab -> cd", "AB EF", ["CD EF"]),
    ],
)
def test_notation(pattern, sentence, expected):
    assert get_rewrites(pattern, sentence) == expected


def test_span_variables_are_reordered():
    pattern = (
        "请/VV 给/VV X1/PN X2/CD X3/M Y1/DEG Y2/NN $ -> Y1/DEG Y2/NN 请/VV 给/VV X1/PN X2/CD X3/M"
    )
    assert get_rewrites(pattern, "请给我一杯热的咖啡。", "zh") == ["热的咖啡请给我一杯。"]


def test_literal_matches_its_tokenized_form():
    assert get_rewrites("能不能 -> 可不可以", "你能不能来", "zh") == ["你可不可以来"]


def test_group_applies_only_to_outputs_of_earlier_groups():
    steps = [("delete-negation", "a", "b"), ("reorder", "b", "c"), ("reorder", "c", "d")]
    steps.append(("insert-ba", "c", "e"))
    text = "".join(
        f"pattern {old}{new}\ngroup {group}\nmatch {old}\ngenerate {new}\nconfidence 0.9\n"
        for group, old, new in steps
    )
    rewrites = [(r.text, r.rules, round(r.score, 2)) for r in build_engine(text).rewrite("a")]
    assert rewrites == [("b", ("de:ab",), 0.9), ("c", ("de:ab", "de:bc"), 0.81)]
    assert get_rewrites(text, "a", excluded_ids={"de:ab"}) == []


def test_a_protected_span_may_move_but_not_change_or_split():
    assert get_rewrites("^ X1 Y1 $ -> Y1 X1", "a b c", protected=[(2, 5)]) == ["b c a"]
    assert get_rewrites("^ X1 Y1 $ -> Y1 X1", "a b c", protected=[(0, 3)]) == []
    assert get_rewrites("b -> x", "a b c", protected=[(2, 3)]) == []


@pytest.mark.parametrize(
    "pattern",
    [
        " ".join(f"Y{i}" for i in range(1, 30)) + " Y1 z -> z",
        "( " * 11 + "_*" + " _? )*" * 11 + " z -> z",
        " ".join(f"Y{i}" for i in range(1, 20)) + " -> " + "x|y " * 40,
        "Y1 -> Y1 Y1 Y1 Y1",
    ],
)
def test_steps_and_outputs_are_bounded(pattern):
    # Each of these has billions of bindings or outputs, and would never finish.
    sentence = " ".join(f"w{i}" for i in range(MAX_WORDS - 1)) + " z"
    assert len(get_rewrites(pattern, sentence)) <= MAX_OUTPUTS


def test_rewrites_and_sentences_are_bounded():
    patterns = "\n".join(f"a -> b{i}" for i in range(100))
    assert len(get_rewrites(patterns, "a")) == MAX_REWRITES
    assert get_rewrites(patterns, "a " * (MAX_WORDS + 1)) == []


EXPRESSIONS = st.recursive(
    st.sampled_from("abc"),
    lambda inner: st.one_of(
        st.builds("( {} {} )".format, inner, inner),
        st.builds("( {} | {} )".format, inner, inner),
        st.builds("( {} ){}".format, inner, st.sampled_from("?*+")),
    ),
    max_leaves=6,
)


@given(EXPRESSIONS, st.text("abc", min_size=1, max_size=6))
def test_matching_agrees_with_regular_expressions(expression, letters):
    expected = ["z"] if re.fullmatch(expression.replace(" ", ""), letters) else []
    assert get_rewrites(f"^^ {expression} x $$ -> z", " ".join(letters + "x")) == expected
    assert get_rewrites(f"^^ before( {expression} $$ ) _+ $$ -> z", " ".join(letters)) == expected


PATTERNS = read_built_in_patterns("zh")
CHINESE_ENGINE = Engine(PATTERNS, "zh")
MATCHERS = [Matcher(pattern) for pattern in PATTERNS]
EXAMPLES = [example.split(" -> ")[0] for pattern in PATTERNS for example in pattern.examples]
SENTENCES = st.lists(st.sampled_from(EXAMPLES) | st.text(max_size=4), max_size=3).map("".join)


@given(SENTENCES)
def test_copies_map_input_spans_to_output_offsets(sentence):
    for rewrite in CHINESE_ENGINE.rewrite(sentence):
        assert rewrite.text != sentence
        for start, end, output_start in rewrite.copies:
            assert rewrite.text[output_start : output_start + end - start] == sentence[start:end]
            assert rewrite.locate(start, end) == output_start


@given(SENTENCES)
def test_index_returns_every_matching_pattern(text):
    sentence = IndexedSentence(get_language("zh").grammar.tag(text))
    index = PatternIndex(MATCHERS)
    matching = {matcher for matcher in MATCHERS if matcher.apply(sentence)}
    assert matching <= set(index.iterate_matchers(index.find_candidates(sentence)))


def parse_with_origin(text, origin):
    return [replace(p, origin=origin) for p in parse_patterns(text.split("\n"), "test", "de")]


@pytest.mark.parametrize(
    ("origin", "expected"), [("built-in", []), ("learned", []), ("user", ["bitte a"])]
)
def test_register_filter_skips_marked_patterns_except_user_patterns(origin, expected):
    text = "pattern p\nmatch a\ngenerate bitte a\nchanges-register polite"
    engine = Engine(parse_with_origin(text, origin), "de")
    assert [r.text for r in engine.rewrite("a", keeps_register=True)] == expected
    assert [r.text for r in engine.rewrite("a")] == ["bitte a"]


def test_rewrite_reports_the_origin_of_its_rules():
    patterns = [
        *parse_with_origin("pattern p\ngroup reorder\nmatch a\ngenerate x|y", "built-in"),
        *parse_with_origin("a -> y\nb -> u", "user"),
        *parse_with_origin("pattern q\ngroup wording\nmatch a b\ngenerate l", "learned"),
    ]
    rewrites = {r.text: (r.user_rules, r.origin) for r in Engine(patterns, "de").rewrite("a b")}
    assert rewrites == {
        "x b": ("none", "built-in"),
        "y b": ("all", "user"),
        "a u": ("all", "user"),
        "x u": ("some", "built-in"),
        "y u": ("some", "built-in"),
        "l": ("none", "learned"),
    }


@pytest.mark.parametrize(
    ("pattern", "sentence", "expected"),
    [
        ('^ please Y1 $ -> Y1 "," please', "Please call at 7 p.m.", "Call at 7 p.m., please."),
        ('^ Y1 "," please -> please Y1', "Call at 7 p.m., please.", "Please call at 7 p.m."),
    ],
)
def test_moving_an_abbreviation_keeps_one_final_period(pattern, sentence, expected):
    assert get_rewrites(pattern, sentence, "en") == [expected]


@pytest.mark.parametrize("word_count", [MAX_WORDS // 2, MAX_WORDS, 5 * MAX_WORDS])
def test_unpunctuated_sentence_is_tagged_once(word_count):
    engine = Engine(read_built_in_patterns("zh"), "zh")
    tag = Mock(wraps=engine.grammar.tag)
    engine.grammar = replace(engine.grammar, tag=tag)
    assert len(engine.rewrite("打开" * word_count)) <= MAX_REWRITES
    assert tag.call_count == 1


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Old doors broke today.", ["Today old doors broke."]),
        ("Prime Minister Lee left today.", []),
    ],
)
def test_first_word_of_a_title_is_not_lowercased(sentence, expected):
    assert get_rewrites("^^ Y1 today -> today Y1", sentence, "en") == expected
