"""Neo4j Browser: its predefined queries, its stylesheet, and the link that opens it on a query."""

import json
import re
from importlib import resources
from urllib.parse import quote, urlencode

from phrasewalk.io.cypher import read_statement
from phrasewalk.local_neo4j.instance import Status

# Browser loads analytics and crash reporting before it has read the server's settings.
# This policy restricts the page to requests to the server.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';"
    " connect-src 'self' ws://127.0.0.1:* ws://localhost:*;"
    " base-uri 'none'; object-src 'none'; frame-ancestors 'none'"
)


def fill_browser_query(name: str, **values: str | int) -> str:
    """Return a query of cypher/browser with `values` in its first WITH clause.

    A link cannot carry parameters to Browser, so the values are written as literals.
    """
    line = "WITH " + ", ".join(
        f"{_format_literal(value)} AS {key}" for key, value in values.items()
    )
    return re.sub(r"(?m)^WITH .*", lambda _: line, read_statement(f"browser/{name}"), count=1)


def _format_literal(value: str | int) -> str:
    # Browser truncates a link's query at & or #, however they are encoded.
    return json.dumps(value, ensure_ascii=False).replace("&", r"\u0026").replace("#", r"\u0023")


def build_browser_url(status: Status, query: str) -> str:
    """Return the URL that opens Browser with `query` and all but the password filled in."""
    dbms = str(status.uri).replace("://", f"://{status.username}@")
    arguments = urlencode({"dbms": dbms, "cmd": "edit", "arg": query}, quote_via=quote)
    return f"{status.browser_url}?{arguments}"


def build_login_commands() -> str:
    """Return Browser's post-login commands: set the style, and do not add edges to results."""
    style_sheet = (
        resources.files("phrasewalk_cypher").joinpath("browser/style.grass").read_text("utf-8")
    )
    # Browser splits these commands at semicolons, so the style is sent as JSON, which has none.
    rules = {
        selector: dict(re.findall(r'([\w-]+): "?([^";]*)"?;', body))
        for selector, body in re.findall(r"(?ms)^(\S+) \{(.*?)^\}", style_sheet)
    }
    return f"style {json.dumps(rules)}; config autoComplete: false; clear"
