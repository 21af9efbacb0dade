import pytest
import yaml

from phrasewalk.errors import InputError

BLOCK_TEMPLATE = "nlu:\n- intent: travel\n  examples: |\n    - {}\n"


@pytest.mark.parametrize(
    "annotation",
    [
        "(city)",
        "(city:Lima, Peru)",
        '{"entity": "city", "role": "to", "group": "1", "value": "LIM"}',
        '[{"entity": "city"}, {"entity": "airport", "role": "to"}]',
    ],
)
def test_every_annotation_form_moves_with_its_entity(substitute, annotation):
    content = BLOCK_TEMPLATE.format(f"fly to [Lima]{annotation} [today](date)")
    output = substitute("nlu.yml", content, "(fly to Lima) (today)", r"\2, \1")
    assert output == BLOCK_TEMPLATE.format(f"[today](date), fly to [Lima]{annotation}")


def test_other_blocks_and_intent_metadata_are_copied(substitute):
    blocks = (
        'version: "3.1"\nnlu:\n'
        "- synonym: go\n  examples: |\n    - go on\n"
        "- regex: zip\n  examples: |\n    - \\d{5}\n"
        "- lookup: city\n  examples: |\n    - 利马\n"
    )
    intent = "- intent: yes\n  metadata:\n    weight: 1.50\n  examples: |\n    - %s: now # 1\n"
    other = "- intent: bye\n  examples: |\n    - bye\nstories:\n- story: a\n  steps: []\n"
    output = substitute("nlu.yml", blocks + intent % "go" + other, "go", "run")
    assert output == blocks + intent % "run"


def test_list_of_examples_keeps_metadata_and_gains_the_row_number(substitute):
    content = """\
nlu:
  - intent: faq/travel
    examples:
      - text: |
          go to [Lima](city)
        metadata: &mood {sentiment: neutral}
      - text: "go: 'now'"
      - {text: go on, metadata: *mood}
"""
    [block] = yaml.safe_load(substitute("nlu.yml", content, "go", "run"))["nlu"]
    assert block == {
        "intent": "faq/travel",
        "examples": [
            {
                "text": "run to [Lima](city)\n",
                "metadata": {"sentiment": "neutral", "source_row": 1},
            },
            {"text": "run: 'now'\n", "metadata": {"source_row": 2}},
            {"text": "run on\n", "metadata": {"sentiment": "neutral", "source_row": 3}},
        ],
    }


def test_explicit_row_field_turns_a_block_string_into_a_list(substitute):
    output = substitute("nlu.yml", BLOCK_TEMPLATE.format("go"), "go", "run", forces_row_field=True)
    [block] = yaml.safe_load(output)["nlu"]
    assert block["examples"] == [{"text": "run\n", "metadata": {"source_row": 1}}]


def test_rewrite_that_would_corrupt_the_markup_is_omitted(substitute):
    content = BLOCK_TEMPLATE.format("[Lima](city) or [")
    assert "Lima" not in substitute("nlu.yml", content, r"(Lima) or (\[)", r"\2 or \1")


@pytest.mark.parametrize(
    ("examples", "cause"),
    [("|\n    go", "Start the line with '- '"), ("\n  - go", "the example has no key 'text'")],
)
def test_malformed_example_is_a_bad_row(read_examples, examples, cause):
    _, [error] = read_examples("nlu.yml", f"nlu:\n- intent: a\n  examples: {examples}\n")
    assert cause in str(error)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("nlu:\n- intent: a\n\texamples: x\n", r"nlu\.yml:3: invalid YAML"),
        ("nlu: " + "[" * 5000, "invalid YAML"),
        ("intents:\n- greet\n", "it has no key 'nlu'"),
        ("nlu:\n- intent: a\n  examples:\n  - {text: go, metadata: {end: 2}}\n", "'end' holds"),
    ],
    ids=["tab", "deep", "domain", "offsets"],
)
def test_unusable_file_is_refused(read_examples, content, message):
    with pytest.raises(InputError, match=message):
        read_examples("nlu.yml", content)
