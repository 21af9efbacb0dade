"""Neo4j Browser's predefined queries, and Browser itself in Chromium."""

import re
import webbrowser
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from phrasewalk import local_neo4j
from phrasewalk.graph.database import Database
from phrasewalk.io.cypher import read_statement
from phrasewalk.local_neo4j.browser import fill_browser_query
from tests.browser import launch_chromium, open_page

QUERIES = sorted(path.stem for path in Path(__file__).parents[3].glob("cypher/browser/*.cypher"))


@pytest.fixture
def run_query(sample_home):
    with Database(local_neo4j.ensure_running(sample_home)) as database:
        yield lambda query: database.driver.execute_query(query).records


def extract_editor_text(url):
    return parse_qs(urlsplit(url.strip()).query)["arg"][0]


@pytest.mark.parametrize("name", QUERIES)
def test_each_query_returns_rows_with_its_default_values(run_query, name):
    assert run_query(read_statement(f"browser/{name}"))


def test_a_neighborhood_grows_with_depth(run_query):
    rows = [
        run_query(fill_browser_query("neighborhood", phrase="give up", lang="en", depth=depth))[0]
        for depth in (1, 2, 8)
    ]
    depth_1, depth_2, depth_8 = ({phrase["name"] for phrase in row["phrases"]} for row in rows)
    assert {"give up", "abandonner", "放弃"} <= depth_1 < depth_2 <= depth_8
    assert "abandon" in depth_2 - depth_1
    for row in rows:
        assert {node for edge in row["alignments"] for node in edge.nodes} == set(row["phrases"])


def test_pivots_sum_to_the_pivot_probability(load_table, cypher):
    rows = [("sofa", "Sofa", 30), ("couch", "Sofa", 10), ("sofa", "Couch", 10)]
    rows += [("couch", "Couch", 10), ("couch", "Liege", 10)]
    load_table([("en", a, "de", b, count) for a, b, count in rows])
    rows = cypher(fill_browser_query("pivots", phrase="sofa", other="couch", lang="en"))
    assert [(row["pivot"]["name"], row["probability"]) for row in rows] == [
        ("Sofa", 3 / 4 * 1 / 4),
        ("Couch", 1 / 4 * 1 / 2),
    ]


def test_features_lead_to_phrases_that_share_them(run_query):
    rows = run_query(fill_browser_query("features", phrase="the sofa", lang="en"))
    others = {row["feature_path"].end_node["name"]: row["others"] for row in rows}
    assert 1 <= len(others["sofa"]) <= 4
    assert all("sofa" in path.end_node["name"] for path in others["sofa"])


@pytest.mark.parametrize("text", ['" RETURN 1 //', "a\\", "\\u0022 x", "R&D #1\n'l'"])
def test_a_value_is_escaped(run_query, text):
    line = re.search(r"(?m)^WITH .*", fill_browser_query("patterns", lang=text))[0]
    assert run_query(f"{line} RETURN lang")[0]["lang"] == text
    assert not {"&", "#"} & set(line)


def test_the_command_opens_the_phrase_in_its_stored_spelling(sample_home, run, monkeypatch):
    opened_urls = []
    monkeypatch.setattr(webbrowser, "open", opened_urls.append)
    result = run("db", "browser", "醫生", "--lang", "zh", "--depth", 3)
    assert opened_urls == result.stdout.split()
    assert 'WITH "医生" AS phrase, "zh" AS lang, 3 AS depth' in extract_editor_text(result.stdout)
    assert local_neo4j.get_server_status(sample_home).password_file in result.stderr
    assert local_neo4j.ensure_running(sample_home).password not in result.output


def test_without_a_phrase_the_command_selects_one_from_the_graph(run_query, run):
    assert run_query(extract_editor_text(run("db", "browser", "--no-open").stdout))[0]["alignments"]


def test_an_unknown_phrase_is_an_error(sample_home, run):
    result = run("db", "browser", "zyzzyva", "--no-open")
    assert result.exit_code == 1
    assert "no phrase 'zyzzyva' in en" in result.stderr


def test_in_chromium_the_link_draws_phrases_and_probabilities(sample_home, run):
    url = run("db", "browser", "sofa", "--no-open").stdout.strip()
    with launch_chromium() as browser, open_page(browser) as page:
        page.goto(url)
        page.get_by_test_id("password").fill(local_neo4j.ensure_running(sample_home).password)
        page.get_by_test_id("connect").click()
        page.wait_for_function("() => localStorage['neo4j.grass']?.includes('{forward}')")
        page.get_by_test_id("editor-Run").click()
        for caption in ("sofa", "couch", "canapé", "沙发"):
            node = page.locator("g.node").filter(has_text=re.compile(rf"^\s*{caption}\s*$"))
            expect(node).to_have_count(1, timeout=30_000)
        captions = page.locator("g.relationship text").all_text_contents()
        assert any(re.fullmatch(r"0\.\d{1,6}", caption) for caption in captions)
        assert "ALIGNS" not in captions
        assert page.blocked == []
