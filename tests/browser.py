"""A page in real Chromium, for the tests of the web page and of Neo4j Browser."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

_EXECUTABLE_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_LAUNCH_ARGUMENTS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@contextmanager
def launch_chromium():
    """Yield a Playwright browser: CHROMIUM, or one on the PATH, or else Playwright's own."""
    executable = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, _EXECUTABLE_NAMES)), None
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=_LAUNCH_ARGUMENTS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def open_page(browser, **options):
    """Yield a fresh page that reaches only loopback. `page.blocked` lists other requested URLs.

    The options are those of Playwright's `new_context`, such as `viewport`.
    """

    def block_request(route):
        page.blocked.append(route.request.url)
        route.abort()

    with browser.new_context(**options) as context:
        page = context.new_page()
        page.blocked = []
        context.route(
            lambda url: urlsplit(url).hostname not in ("127.0.0.1", "localhost"), block_request
        )
        yield page
