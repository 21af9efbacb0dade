import json

import pytest

from phrasewalk import workers


@pytest.fixture
def export(sample_home, run):
    """Export `terms`, or the whole graph if it is None."""

    def invoke(format_name, *options, terms=None):
        input_options = [] if terms is None else ["--input", "-"]
        return run(
            "export", "--format", format_name, "--lang", "en", *input_options, *options, input=terms
        )

    return invoke


def parse_rows(result):
    return [line.split("\t") for line in result.stdout.splitlines()]


def test_term_order_is_preserved_and_unanswered_terms_are_listed(export):
    result = export("solr", "-k", 1, "--min-score", 0, terms="sofa\nzyzzyva\nbuy\n&\nSofa\n")
    assert result.stdout == "sofa => sofa, couch\nbuy => buy, purchase\n"
    assert result.stderr.splitlines() == [
        "No answer: zyzzyva",
        "No answer: &",
        "Lines written: 2. Terms with no answer: 2 of 4.",
    ]


@pytest.mark.parametrize("method", ["best", "htp", "pivot"])
def test_tsv_scores_equal_query_scores(export, run, method):
    options = "--method", method, "--min-score", 0, "-k", 3
    answer = json.loads(run("paraphrase", "choose", "--lang", "en", "--json", *options).stdout)
    expected = [["choose", entry["text"], str(entry["score"])] for entry in answer["paraphrases"]]
    assert len(expected) >= 2
    assert parse_rows(export("tsv", *options, terms="choose")) == expected


def test_min_score_filters_paraphrases(export):
    all_rows = parse_rows(export("tsv", "--min-score", 0, terms="choose\nsofa\nbig"))
    min_score = sorted(float(score) for *_, score in all_rows)[-2]
    filtered_rows = parse_rows(export("tsv", "--min-score", min_score, terms="choose\nsofa\nbig"))
    assert filtered_rows == [row for row in all_rows if float(row[2]) >= min_score] != all_rows
    default_rows = parse_rows(export("tsv", terms="choose\nsofa\nbig"))
    assert default_rows == [row for row in all_rows if float(row[2]) >= 0.7]


def test_vocabulary_filter_precedes_truncation_to_k(export, tmp_path):
    _, second = (
        row[1] for row in parse_rows(export("tsv", "--min-score", 0, "-k", 2, terms="choose"))
    )
    (tmp_path / "index").write_text(f"{second}\n")
    options = "--min-score", 0, "-k", 1, "--vocabulary", tmp_path / "index"
    result = export("solr", *options, terms="choose\nsofa")
    assert result.stdout == f"choose => choose, {second}\n"
    assert "No answer: sofa" in result.stderr


def test_max_lines_keeps_the_most_frequent_terms_and_warns(export):
    unlimited = export("solr", "--method", "pivot", "--min-count", 30)
    limited = export("solr", "--method", "pivot", "--min-count", 30, "--max-lines", 3)
    assert limited.stdout.splitlines() == unlimited.stdout.splitlines()[:3]
    assert "Raise --max-lines" in limited.stderr
    assert "Raise --max-lines" not in unlimited.stderr
    assert not [line for line in unlimited.stdout.splitlines() if line.startswith("the ")]


def test_min_count_excludes_rare_terms(export, cypher):
    query = "MATCH (p:Phrase {lang: 'en'}) WHERE p.count >= 100 RETURN p.name AS name"
    terms = {row[0] for row in parse_rows(export("tsv", "--min-count", 100, "--method", "pivot"))}
    assert terms
    assert terms <= {row["name"] for row in cypher(query)}


def test_parallel_output_equals_serial_output(export, monkeypatch):
    monkeypatch.setattr(workers, "_MAX_IN_PROCESS_BATCHES", 0)
    monkeypatch.setattr(workers, "choose_worker_count", lambda max_workers: 2)
    parallel = export("tsv", "--method", "pivot")
    monkeypatch.setattr(workers, "choose_worker_count", lambda max_workers: 1)
    assert export("tsv", "--method", "pivot").stdout == parallel.stdout
    assert "sofa\tcouch\t" in parallel.stdout


def test_whole_graph_export_applies_overrides(load_table, run):
    load_table([("en", word, "de", "Sofa", 50) for word in ("sofa", "couch")])
    run("overrides", "block", "sofa", "couch", "--lang", "en")
    run("overrides", "allow", "C#", "C sharp, the language", "--lang", "en")
    assert run("export", "--format", "solr", "--lang", "en", "--min-score", 0).stdout == (
        "C sharp\\, the language => C sharp\\, the language, C#\n"
        "C# => C#, C sharp\\, the language\n"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--two-way"], "--two-way is for --format solr"),
        (["--lang", "ko"], "The graph has de, en, fr, zh"),
        (["--input", "absent.txt"], "absent.txt: No such file"),
        (["--input", "-", "--vocabulary", "-"], "Only one of"),
        (["-k", 0], "from 1 to 100"),
    ],
)
def test_invalid_options_are_rejected(export, options, message):
    result = export("tsv", *options)
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr
