"""The web page and the docs page, in real Chromium."""

import re
import threading
from contextlib import contextmanager
from itertools import combinations
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.browser import launch_chromium, open_page

expect.set_options(timeout=20_000)


@contextmanager
def serve_app(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    try:
        yield f"http://127.0.0.1:{server.port}/"
    finally:
        server.shutdown()


@pytest.fixture(scope="module")
def base_url(app):
    with serve_app(app) as url:
        yield url


@pytest.fixture(scope="module")
def shared_page():
    with launch_chromium() as browser, open_page(browser) as page:
        yield page


@pytest.fixture
def page(shared_page):
    shared_page.set_viewport_size({"width": 1280, "height": 800})
    yield shared_page
    assert shared_page.blocked == []
    assert shared_page.page_errors() == []


def test_typing_a_phrase_shows_paraphrases_pivots_and_the_graph(page, base_url, paraphraser):
    page.goto(base_url)
    expect(page.get_by_text("How else could you say it?")).to_be_visible()
    page.keyboard.type("sofa\n")
    expected = paraphraser.paraphrase("sofa", "en").paraphrases
    expect(page.locator(".row .text")).to_have_text([paraphrase.text for paraphrase in expected])
    expect(page.locator(".score").first).to_have_text(f"{expected[0].score:.2f}")
    expect(page.locator(".row").first).to_contain_text("沙发")
    expect(page).to_have_url(base_url + "?q=sofa&lang=en")

    expect(page.locator(".node.origin text")).to_have_text("sofa")
    colors = page.locator(".node:not(.origin) text").evaluate_all(
        "all => all.map(t => [t.parentNode.getAttribute('lang'), getComputedStyle(t).fill])"
    )
    assert len(set(map(tuple, colors))) == len({color for _, color in colors}) == 4


def test_node_click_navigates_and_back_returns(page, base_url):
    page.goto(base_url + "?q=sofa&lang=en")
    page.get_by_role("link", name="canapé (French)", exact=True).click()
    expect(page.locator(".node.origin text")).to_have_text("canapé")
    expect(page.get_by_label("Language")).to_have_value("fr")
    expect(page.locator("#trail a")).to_have_text(["sofa", "canapé"])
    page.go_back()
    expect(page.locator(".node.origin text")).to_have_text("sofa")


def test_keyboard_navigation(page, base_url):
    page.goto(base_url + "?q=sofa&lang=en")
    expect(page.locator(".row .text").first).to_have_text("couch")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".node.origin text")).to_have_text("couch")
    page.keyboard.press("/")
    page.keyboard.type("医生\n")
    expect(page.locator(".row .text").first).to_have_text("大夫")


def test_rewrites_mark_their_changes_after_an_emoji(page, base_url, paraphraser):
    sentence = "😀，你能不能帮我？"
    page.goto(base_url + "?" + urlencode({"view": "sentence", "q": sentence, "lang": "zh"}))
    expect(page.locator(".rewrites ins").first).to_be_visible()
    get_text_without_tag = """(row, tag) => [...row.childNodes].filter(n => n.localName !== tag)
                               .map(n => n.textContent).join('')"""
    first = page.locator(".rewrites .text").first
    assert first.evaluate(get_text_without_tag, "ins") == sentence
    assert (
        first.evaluate(get_text_without_tag, "del")
        == paraphraser.rewrite(sentence, "zh").rewrites[0].text
    )


def test_comparison_view_shows_every_method(page, base_url, paraphraser):
    page.goto(base_url + "?q=buy&lang=en")
    page.get_by_role("link", name="Compare").click()
    for column_index, method in enumerate(["best", "htp", "pivot"]):
        expected = paraphraser.paraphrase("buy", "en", method=method).paraphrases
        column = page.locator(".columns .card").nth(column_index)
        expect(column.locator(".text")).to_have_text([paraphrase.text for paraphrase in expected])


def test_mobile_viewport_has_no_overflow_or_overlap(page, base_url):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(base_url + "?q=buy&lang=en")
    expect(page.locator(".node.origin")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    boxes = page.locator(".node").evaluate_all("all => all.map(n => n.getBoundingClientRect())")
    assert len(boxes) > 5
    for a, b in combinations(boxes, 2):
        is_separated_horizontally = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert is_separated_horizontally or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def test_empty_and_error_states_are_plain_text(page, base_url):
    markup = "<img src=x onerror=boom()>"
    page.goto(base_url + "?" + urlencode({"q": markup}))
    expect(page.get_by_role("heading")).to_have_text(f"No paraphrases for “{markup}”")
    page.goto(base_url + "?q=sofa&lang=sv")
    expect(page.get_by_role("alert")).to_contain_text("The graph has de, en, fr, zh.")


def test_outage_message_gives_the_fix(page, make_disconnected_app):
    with serve_app(make_disconnected_app()) as base_url:
        page.goto(base_url)
        expect(page.get_by_role("alert")).to_contain_text(re.compile("Cannot reach.*Try again"))


def test_page_prompts_for_api_key(page, make_app):
    with serve_app(make_app(api_key="correct-horse")) as base_url:
        page.goto(base_url + "?q=sofa&lang=en")
        for key, expected_text in ("密码", "That key was not accepted"), ("correct-horse", "couch"):
            page.get_by_label("API key").fill(key)
            page.keyboard.press("Enter")
            expect(page.locator("#results")).to_contain_text(expected_text)
        assert "horse" not in page.url


def test_the_docs_page_can_call_the_api(page, base_url):
    page.goto(base_url + "docs#/Queries/paraphrase")
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("abandon")
