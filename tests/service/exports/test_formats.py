import csv
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk.exports.formats import SolrFormat, TsvFormat
from phrasewalk.local_neo4j import jars, java

SPECIAL_TEXT = st.text(st.sampled_from("ab1é沙 ,=>#\\\"'+@\t\r\n\u2028²"), min_size=1, max_size=8)


def parse_with_lucene(lines, directory):
    """Return the (from, to) pairs that Lucene's parser reads from `lines`."""
    version = jars.get_configured_version()
    lucene = [str(jar) for jar in jars.ensure_class_path(version) if "apache.lucene" in jar.name]
    runtime = java.find_java(java.list_supported_java_versions(version)).executable
    (directory / "rules").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    source = Path(__file__).with_name("ParseSynonyms.java")
    command = [runtime, "-XX:TieredStopAtLevel=1", "-cp", os.pathsep.join(lucene), source]
    subprocess.run([*command, directory / "rules", directory / "read"], check=True)
    return {
        tuple(line.split("\t")) for line in (directory / "read").read_text("utf-8").splitlines()
    }


def test_lucene_parses_the_expected_mappings(sample_home, run, tmp_path):
    export = run("export", "--format", "solr", "--lang", "en", "--method", "pivot")
    lines = export.stdout.splitlines()
    rules = [line.split(" => ") for line in lines]
    expected = {(term, target) for term, targets in rules for target in targets.split(", ")}
    assert {("sofa", "sofa"), ("sofa", "couch")} <= expected

    @given(st.lists(st.tuples(SPECIAL_TEXT, SPECIAL_TEXT), min_size=10, max_size=10))
    def add_special_character_rules(pairs):
        for pair in pairs:
            if all(map(SolrFormat("en").can_write, pair)):
                lines.extend(SolrFormat("en").format_lines(pair[0], [(pair[1], 1.0)]))
                term, target = (" ".join(text.split()) for text in pair)
                expected.update([(term, term), (term, target)])

    add_special_character_rules()
    lines += SolrFormat("en", two_way=True).format_lines("#1, really", [("x => y", 1.0)])
    expected |= {("#1, really", "x => y"), ("x => y", "#1, really")}
    assert parse_with_lucene(lines, tmp_path) == expected


def test_a_rule_is_one_way_and_keeps_the_original():
    lines = SolrFormat("en").format_lines("sofa", [("couch", 0.9), ("settee", 0.5)])
    assert list(lines) == ["sofa => sofa, couch, settee"]


def test_two_way_rules_list_each_pair_once():
    solr = SolrFormat("en", two_way=True)
    lines = [
        *solr.format_lines("sofa", [("couch", 1), ("bed", 1)]),
        *solr.format_lines("couch", [("sofa", 1)]),
    ]
    assert lines == ["sofa, couch", "sofa, bed"]


@pytest.mark.parametrize("text", ["&", "...", "=>", "½", ""])
def test_symbols_alone_are_not_written(text):
    assert not SolrFormat("en").can_write(text)


def test_fragments_and_function_words_are_not_default_terms():
    phrases = ["the", "of the", "the house", "house of", "give up", "point of view", "house"]
    assert list(filter(SolrFormat("en").is_default_term, phrases)) == [
        "give up",
        "point of view",
        "house",
    ]


@given(SPECIAL_TEXT, SPECIAL_TEXT)
def test_tsv_row_has_three_cells_and_no_formula(term, text):
    [line] = TsvFormat().format_lines(term, [(text, 0.25)])
    [[*cells, score]] = csv.reader(line.splitlines(), "excel-tab")
    assert score == "0.25"
    for cell, input_text in zip(cells, (term, text), strict=True):
        assert not cell.startswith(("=", "+", "@"))
        assert " ".join(input_text.split()) in (cell, cell.removeprefix("'"))
