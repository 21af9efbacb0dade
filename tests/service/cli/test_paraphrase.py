import json

import pytest

from phrasewalk import Paraphraser
from phrasewalk.cli.querying import DEMO_NOTICE
from phrasewalk.graph.database import Database, find_address

TABLE = [
    ("en", "give up", "de", "aufgeben", 50),
    ("en", "abandon", "de", "aufgeben", 30),
    ("en", "quit", "de", "aufgeben", 20),
]
PIVOT = ("--lang", "en", "--method", "pivot")


def parse_records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_single_phrase(load_table, run):
    load_table(TABLE)
    result = run("paraphrase", "give up", *PIVOT)
    assert (result.stdout, result.stderr) == ("abandon  0.300  graph\nquit     0.200  graph\n", "")

    result = run("paraphrase", "give up", *PIVOT, "-k", "1", "--explain")
    assert result.stdout == "abandon  0.300  graph\n    via aufgeben (de): 1 there, 0.3 back\n"

    [record] = parse_records(
        run("paraphrase", "give up", "--lang", "en", "--json", "--walks", "500")
    )
    assert list(record) == ["phrase", "lang", "method", "signature", "paraphrases"]
    with Paraphraser(timeout=60) as paraphraser:
        assert record == paraphraser.paraphrase("give up", "en", walks=500).to_json()

    result = run("paraphrase", "wardrobe", *PIVOT)
    assert (result.exit_code, result.stdout) == (0, "")

    assert run("paraphrase", "放弃", *PIVOT).stderr.endswith("Set the language to zh.\n")

    result = run("paraphrase", "quitter", "--lang", "fr")
    assert result.exit_code == 1
    assert result.stderr == "Error: The language 'fr' is not loaded. The graph has de, en.\n"

    with Database(find_address()) as database:
        database.driver.execute_query("MATCH (graph:Phrasewalk) SET graph.demo = true")
    result = run("paraphrase", "quit", *PIVOT, "--json")
    assert (len(parse_records(result)), result.stderr) == (1, DEMO_NOTICE + "\n")


def test_input_file_gives_one_json_line_per_line(load_table, run, tmp_path):
    load_table(TABLE)
    text = "quit\n\nwardrobe\nabandon\tThey [[abandon]] it.\n"
    valid_result = run("paraphrase", *PIVOT, "--input", "-", input=text)
    assert valid_result.exit_code == 0
    assert [
        (r["phrase"], r.get("context"), len(r["paraphrases"])) for r in parse_records(valid_result)
    ] == [
        ("quit", None, 2),
        ("", None, 0),
        ("wardrobe", None, 0),
        ("abandon", "They [[abandon]] it.", 2),
    ]

    path = tmp_path / "phrases.txt"
    path.write_text(text, "utf-16", newline="\r\n")
    assert run("paraphrase", *PIVOT, "--input", str(path)).stdout == valid_result.stdout

    path.write_bytes(b"quit\n" + b"x" * 300 + b"\ncaf\xe9\nabandon\n")
    result = run("paraphrase", *PIVOT, "--input", str(path))
    assert ["error" in record for record in parse_records(result)] == [False, True, True, False]
    assert result.exit_code == 1
    assert result.stderr == (
        f"Error: {path}:2: The phrase has 300 characters. The limit is 200."
        " 1 more failed too. The other lines were answered.\n"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either a PHRASE or --input FILE."),
        (["quit", "--input", "-"], "Give either a PHRASE or --input FILE."),
        (["--input", "-", "--context", "x"], "put each context after its phrase"),
        (["--input", "missing.txt"], "missing.txt: No such file"),
        (["give", "up"], "Put the PHRASE in quotes"),
        ([" "], "The phrase is empty."),
        (["quit", "--walks", "5"], "100<=x<=1000000"),
    ],
)
def test_usage_error_is_one_line(run, arguments, message):
    result = run("paraphrase", *PIVOT, *arguments)
    assert result.exit_code != 0
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
