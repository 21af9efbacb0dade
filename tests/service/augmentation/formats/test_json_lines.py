import json

import pytest

from phrasewalk.augmentation.rows import StaleFieldError

TEXT = "Go to Lima."
TOKENS = ["Go", "to", "Lima", "."]
NEW_TEXT = "Head off to Lima."
NEW_TOKENS = ["Head", "off", "to", "Lima", "."]


@pytest.fixture
def rewrite_row(substitute):
    def rewrite(row, **options):
        output = json.loads(substitute("in.jsonl", json.dumps(row), "Go", "Head off", **options))
        assert output.pop("source_row") == 1
        return output

    return rewrite


@pytest.mark.parametrize("name", ["spans", "entities", "label", "annotations"])
@pytest.mark.parametrize(
    "make_span",
    [
        lambda start, end: {"start": start, "end": end, "entity": "city", "text": "Lima"},
        lambda start, end: {"id": 3, "start_offset": start, "end_offset": end},
        lambda start, end: [start, end, "city"],
    ],
)
def test_spans_follow_the_text_in_any_field(rewrite_row, name, make_span):
    output = rewrite_row({"text": TEXT, name: [make_span(6, 10)]})
    assert output == {"text": NEW_TEXT, name: [make_span(12, 16)]}


@pytest.mark.parametrize(
    ("outside", "city"), [("O", "B-LOC"), ("O", "LOC"), (0, 5), ("0", "5"), (0.0, 5.0)]
)
@pytest.mark.parametrize("name", ["ner_tags", "tags", "labels"])
def test_tags_follow_the_tokens(rewrite_row, name, outside, city):
    output = rewrite_row({"tokens": TOKENS, name: [outside, outside, city, outside]})
    assert output == {"tokens": NEW_TOKENS, name: [outside, outside, outside, city, outside]}


def test_text_tokens_and_several_span_fields_follow_together(rewrite_row):
    row = {"text": TEXT, "tokens": TOKENS, "tags": [0, 0, 1, 0], "a": [[6, 10, "x"]]}
    assert rewrite_row(row | {"b": [[3, 10, "y"]]}) == {
        "text": NEW_TEXT,
        "tokens": NEW_TOKENS,
        "tags": [0, 0, 0, 1, 0],
        "a": [[12, 16, "x"]],
        "b": [[9, 16, "y"]],
    }


def test_outside_id_other_than_zero_must_be_given(rewrite_row):
    row = {"tokens": TOKENS, "tags": [6, 6, 0, 6]}
    with pytest.raises(StaleFieldError, match="the commonest tag in 'tags' is 6"):
        rewrite_row(row)
    assert rewrite_row(row, outside_id=6)["tags"] == [6, 6, 6, 0, 6]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("annotation", {"entities": [[6, 10, "city"]]}),
        ("answers", {"text": ["Lima"], "answer_start": [6]}),
        ("head", {"start": 6, "end": 10}),
        ("start", 6),
        ("mentions", [[6, 10]]),
        ("entities", [["city", 6, 10]]),
        ("spans", [{"start": 6, "end": 10, "token_start": 2, "token_end": 2}]),
        ("tokens", [{"text": "Go", "start": 0, "end": 2}]),
        ("pieces", ["go", "to", "li", "##ma"]),
        ("slots", "O O B-city"),
        ("slots", "0 0 5"),
        ("labels", [0, 0, 5]),
        ("slots", "6:10:city"),
        ("ner_tags", [0, 0, 5]),
        ("input_ids", [101, 5, 102]),
        ("word_count", 3),
        ("annotated", "Go to [city : Lima]."),
    ],
)
def test_field_that_cannot_follow_refuses_the_run(rewrite_row, name, value):
    row = {"text": TEXT, name: value}
    with pytest.raises(StaleFieldError, match=rf"in\.jsonl:1: '{name}' holds"):
        rewrite_row(row)
    assert rewrite_row(row, dropped_fields=(name,)) == {"text": NEW_TEXT}
    assert rewrite_row(row, copied_fields=(name,)) == {"text": NEW_TEXT, name: value}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("pos_tags", [37, 35, 22, 7]),
        ("chunk_tags", ["B-VP", "B-PP", "B-NP", "O"]),
        ("ner", [[2, 2, "city"]]),
    ],
)
def test_token_attribute_or_token_span_refuses_the_run(rewrite_row, name, value):
    with pytest.raises(StaleFieldError, match=f"'{name}' holds"):
        rewrite_row({"tokens": TOKENS, name: value})


def test_fields_that_do_not_depend_on_the_wording_are_copied(rewrite_row):
    fields = {
        "id": 3,
        "start": "2024-01-01 06:10:00",
        "end": 1700000000,
        "audio": [{"start": 0.25, "end": 1.5}],
        "labels": [1, 4, 7],
        "tags": ["travel", "peru", "short"],
        "options": ["B", "E"],
        "original": TEXT,
        "entities": [],
    }
    assert rewrite_row({"text": TEXT} | fields) == {"text": NEW_TEXT} | fields


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"entities": [[1, 2, "city"]]}, "in 'entities' do not delimit words"),
        ({"entities": [{"start": 0, "end": 2, "text": "Lima"}]}, "do not delimit words"),
        ({"entities": [[6, 10, "city"], [-1, 2, "x"]]}, "'entities' contains"),
        ({"entities": [{"start": 6, "end": None}]}, "'entities' contains"),
        ({"tokens": TOKENS, "ner_tags": [0, 5]}, "2 tags for 4 tokens"),
        ({"tokens": ["Go", "Paris"]}, "the token 'Paris'"),
    ],
)
def test_inconsistent_annotation_is_a_bad_row(read_examples, fields, cause):
    _, [error] = read_examples("in.jsonl", json.dumps({"text": TEXT} | fields))
    assert cause in str(error)


def test_slot_values_without_offsets_are_protected(read_examples):
    _, [example] = read_examples("in.jsonl", json.dumps({"text": TEXT, "slots": {"to": "Lima"}}))
    assert example.sentence.spans == ((6, 10),)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("a", "a"),
        (0, "0"),
        (["b", "a"], "a,b"),
        ([[6, 10, "city"]], None),
        ([], None),
        (None, None),
    ],
)
def test_label_is_a_class_unless_it_holds_spans(read_examples, label, expected):
    _, [example] = read_examples("in.jsonl", json.dumps({"text": TEXT, "label": label}))
    assert example.label == expected


def test_numbers_are_copied_exactly(substitute):
    numbers = f"[1e400, 19.90, 0.10000000000000000001, -0, 1E5, {'7' * 5000}]"
    template = '{"text": "%s", "n": %s, "spans": [{"start": 0, "end": 1, "p": 0.50}]%s}\n'
    output = substitute("in.jsonl", template % ("I go", numbers, ""), "go", "run")
    assert output == template % ("I run", numbers, ', "source_row": 1')


@pytest.mark.parametrize("depth", [101, 3000, 300_000])
def test_deep_nesting_is_a_bad_row(read_examples, depth):
    _, [error] = read_examples("in.jsonl", f'{{"text": "a", "m": {"[" * depth}{"]" * depth}}}')
    assert str(error) == "the JSON is nested more than 100 levels deep. Flatten it."
