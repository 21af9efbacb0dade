import codecs
import csv
import io
import json
import re
import subprocess
import sys

import pytest
import yaml

TEXT = "But Lima is far."
SPANS = [{"start": 4, "end": 8, "label": "city"}]
EXPECTED_SPANS = [{"start": 9, "end": 13, "label": "city"}]


@pytest.fixture
def pattern_home(load_table, run):
    """A graph with one user pattern, so that no test depends on a built-in rewrite."""
    load_table([("en", "house", "de", "Haus", 1)])
    assert run("patterns", "add", "-", "--lang", "en", input="maybe -> perhaps\n").exit_code == 0


@pytest.fixture
def augment(pattern_home, run, tmp_path):
    def run_augment(name, content, *options):
        input_path, output_path = tmp_path / name, tmp_path / f"out-{name}"
        input_path.write_bytes(content if isinstance(content, bytes) else content.encode())
        result = run(
            "augment", input_path, output_path, "--lang", "en", "--only", "patterns", *options
        )
        return result, output_path.read_bytes().decode() if output_path.exists() else None

    return run_augment


def format_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def test_json_lines_preserve_fields_and_update_spans(augment):
    rows = [{"text": "Zzz."}, {"id": [1], "text": TEXT, "spans": SPANS, "odd": "\ud83d"}]
    result, output = augment("in.jsonl", "\n\n".join(map(json.dumps, rows)))
    assert json.loads(output) == rows[1] | {
        "text": "However, Lima is far.",
        "spans": EXPECTED_SPANS,
        "source_row": 2,
    }
    assert "Read 2 rows and wrote 1. Rows with no rewrite: 1. Bad rows: 0." in result.stderr


@pytest.mark.parametrize(
    ("delimiter", "title", "encoding"),
    [(",", "", "utf-8"), (";", "Intents\r\n\r\n", "utf-8-sig"), ("\t", "", "utf-16")],
)
def test_csv_output_preserves_the_delimiter_and_byte_order_mark(
    augment, delimiter, title, encoding
):
    rows = [["Text", "spans", "note"], [TEXT, json.dumps(SPANS), 'a, "b";\r\nc'], ["", "", ""]]
    _, output = augment("in.csv", (title + format_csv(rows, delimiter)).encode(encoding))
    assert output == ("" if encoding == "utf-8" else codecs.BOM_UTF8.decode()) + format_csv(
        [
            [*rows[0], "source_row"],
            ["However, Lima is far.", json.dumps(EXPECTED_SPANS), rows[1][2], "1"],
        ],
        delimiter,
    )


def test_bad_rows_are_reported_and_skipped(augment):
    cases = [
        (b"{oops", "not a JSON object"),
        (b'{"words": "a"}', "no field is named 'text'"),
        (b'{"text": 5}', "must be a text"),
        (b'{"text": "\xff"}', "bytes that are not text"),
        (b'{"text": "ab", "spans": [[0, 1]]}', "'spans' contains"),
        (b'{"text": "ab", "spans": [{"start": 1, "end": 3}]}', "does not lie in a text"),
        (b'{"text": "ab", "source_row": 1}', "--row-field"),
        ('{"text": "你好吗"}'.encode(), "The text is Chinese"),
    ]
    lines = [*(line for line, _ in cases), json.dumps({"text": TEXT}).encode()]
    result, output = augment("in.jsonl", b"\n".join(lines))
    assert result.exit_code == 0
    messages = dict(re.findall(r"in\.jsonl:(\d+): (.*)", result.stderr))
    for line_number, (_, cause) in enumerate(cases, 1):
        assert cause in messages[str(line_number)]
    assert json.loads(output)["source_row"] == len(lines)


def test_offsets_may_be_floats_or_strings(augment):
    spans = [{"start": 4.0, "end": "8", "label": "city"}]
    _, output = augment("in.jsonl", json.dumps({"text": TEXT, "spans": spans}))
    assert json.loads(output)["spans"] == EXPECTED_SPANS


def test_unmatched_quote_is_text_and_extra_cells_are_reported(augment):
    result, output = augment("in.csv", f'text,id\n"Oops,1\nToo,many,2\n{TEXT},3\n')
    assert "Read 3 rows and wrote 1. Rows with no rewrite: 1. Bad rows: 1." in result.stderr
    assert "in.csv:3: the row has 3 cells and the header 2" in result.stderr
    assert output.splitlines()[1:] == ['"However, Lima is far.",3,3']


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("in.csv", "words,id\na,1\n", [], "no column is named 'text'"),
        ("in.csv", "", [], "contains no UTF-8 text"),
        ("in.json", '[{"text": "a"}]', [], "one JSON document"),
        ("in.jsonl", "oops\n", [], "no valid row"),
        ("in.csv", f"text\n{TEXT}\n", ["--spans-field", "slots"], "no row has 'slots'"),
    ],
)
def test_unusable_file_produces_no_output(augment, tmp_path, name, content, options, message):
    result, _ = augment(name, content, *options)
    assert result.exit_code == 1
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_input_is_never_replaced(run, tmp_path):
    path = tmp_path / "in.csv"
    path.write_text(f"text\n{TEXT}\n")
    assert "would replace the input" in run("augment", path, path, "--lang", "en").stderr
    assert path.read_text() == f"text\n{TEXT}\n"


def test_parallel_processing_preserves_row_order(pattern_home, run):
    lines = "".join(json.dumps({"say": f"But {n} towns are far."}) + "\n" for n in range(1, 301))
    options = ["--lang", "en", "-k", "1", "--text-field", "say", "--only", "patterns"]
    output = run("augment", "-", "-", *options, input=lines).stdout.splitlines()
    assert list(map(json.loads, output)) == [
        {"say": f"However, {n} towns are far.", "source_row": n} for n in range(1, 301)
    ]


@pytest.mark.parametrize("stream_name", ["stdin", "stdout"])
def test_the_input_is_never_replaced_through_a_standard_stream(tmp_path, stream_name):
    path = tmp_path / "in.csv"
    path.write_text(f"text\n{TEXT}\n")
    paths = ["-", path] if stream_name == "stdin" else [path, "-"]
    command = [sys.executable, "-m", "phrasewalk", "augment", *paths, "--lang", "en"]
    with path.open("r+b") as file:
        result = subprocess.run(command, stderr=subprocess.PIPE, text=True, **{stream_name: file})
    assert "would replace the input" in result.stderr
    assert path.read_text() == f"text\n{TEXT}\n"


def test_stale_field_in_the_last_row_refuses_the_run_before_any_output(run):
    rows = [{"text": TEXT}, {"text": TEXT, "meta": {"entities": SPANS}}]
    result = run("augment", "-", "-", "--lang", "en", input="\n".join(map(json.dumps, rows)))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "standard input:2: 'meta' holds offsets" in result.stderr


def test_rasa_rewrites_are_grouped_by_intent_and_keep_their_entities(augment):
    intents = {"far": ["[Lima](city)", "[Oslo](city)"], "near": ['[Rome]{"entity": "city"}']}
    blocks = [
        {"intent": intent, "examples": "".join(f"- But {e} is {intent}.\n" for e in entities)}
        for intent, entities in intents.items()
    ]
    _, output = augment("in.txt", yaml.safe_dump({"nlu": blocks}), "--format", "rasa", "-k", "1")
    for block, (intent, entities) in zip(
        yaml.safe_load(output)["nlu"], intents.items(), strict=True
    ):
        assert block["intent"] == intent
        for line, entity in zip(block["examples"].splitlines(), entities, strict=True):
            assert entity in line


def test_conll_rewrites_keep_their_tags(augment):
    content = "But O\nSan B-LOC\nJuan I-LOC\nis O\nfar O\n. O\n\n"
    _, output = augment("in.conll", content, "-k", "1")
    assert output != content
    assert [line for line in output.splitlines() if "LOC" in line] == ["San B-LOC", "Juan I-LOC"]
