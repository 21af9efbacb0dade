"""`phrasewalk db`: the local Neo4j, or the state of the one that NEO4J_URI names."""

import json
from dataclasses import asdict

import click

from phrasewalk import local_neo4j
from phrasewalk.errors import InputError, UnavailableError
from phrasewalk.settings import Address, get_configured_address, get_home_directory

_EXTERNAL_SERVER_NOTICE = (
    "NEO4J_URI names your own server, which Phrasewalk neither starts nor stops."
)


@click.group()
def db() -> None:
    """Start, stop and explore the local Neo4j."""


@db.command()
def start() -> None:
    """Start the local Neo4j, if it is not running."""
    if address := get_configured_address():
        click.echo(_EXTERNAL_SERVER_NOTICE, err=True)
        _check_connection(address)
    else:
        address = local_neo4j.ensure_running(get_home_directory())
    click.echo(f"Neo4j is running at {address.uri}.")


@db.command()
def stop() -> None:
    """Stop the local Neo4j. The graph stays on disk."""
    if get_configured_address():
        click.echo(_EXTERNAL_SERVER_NOTICE, err=True)
    stopped = local_neo4j.stop_server(get_home_directory())
    click.echo(f"The local Neo4j {'has stopped' if stopped else 'is not running'}.")


@db.command()
@click.option("--json", "as_json", is_flag=True, help="Write the answer as JSON.")
def status(as_json: bool) -> None:
    """Show whether Neo4j is running, and how to connect to it."""
    address = get_configured_address()
    server_status = (
        _get_external_status(address)
        if address
        else local_neo4j.get_server_status(get_home_directory())
    )
    if as_json:
        click.echo(json.dumps(asdict(server_status)))
    elif address:
        click.echo(
            f"Neo4j at {address.uri} {'is running' if server_status.running else 'is not usable'}."
        )
    elif server_status.running:
        click.echo(f"Neo4j is running at {server_status.uri}, as process {server_status.pid}.")
        click.echo(f"Neo4j Browser is at {server_status.browser_url}")
        click.echo(_format_login_hint(server_status))
    else:
        click.echo("The local Neo4j is not running. It starts when a command needs it.")


@db.command()
@click.argument("phrase", required=False)
@click.option("--lang", help="The phrase's language.  [default: en, or else the graph's first]")
@click.option(
    "--depth", type=click.IntRange(1, 8), default=2, show_default=True, help="The steps to draw."
)
@click.option("--no-open", is_flag=True, help="Print the link and open no window.")
def browser(phrase: str | None, lang: str | None, depth: int, no_open: bool) -> None:
    """Open Neo4j Browser with the query for a phrase's neighborhood ready."""
    import webbrowser

    from phrasewalk.local_neo4j.browser import build_browser_url, fill_browser_query

    phrase, lang = _resolve_phrase(phrase, lang)
    query = fill_browser_query("neighborhood", phrase=phrase, lang=lang, depth=depth)
    if get_configured_address():
        click.echo("NEO4J_URI names your own server. Run this in its Neo4j Browser:", err=True)
        click.echo(query, nl=False)
        return
    server_status = local_neo4j.get_server_status(get_home_directory())
    url = build_browser_url(server_status, query)
    click.echo(url)
    click.echo(
        f"{_format_login_hint(server_status)}\nThen press the editor's Run button.", err=True
    )
    if not no_open:
        webbrowser.open(url)


def _format_login_hint(server_status: local_neo4j.Status) -> str:
    return f"Log in as {server_status.username}, with the password in {server_status.password_file}"


def _check_connection(address: Address) -> None:
    from phrasewalk.graph.database import Database

    with Database(address) as database:
        database.read("read/read_state")


def _get_external_status(address: Address) -> local_neo4j.Status:
    running = True
    try:
        _check_connection(address)
    except UnavailableError as error:
        click.echo(error, err=True)
        running = False
    return local_neo4j.Status(running, uri=address.uri, username=address.username)


def _resolve_phrase(phrase: str | None, lang: str | None) -> tuple[str, str]:
    """Return the stored spelling and language of `phrase`, or of a frequent phrase if None."""
    from phrasewalk.client import Paraphraser
    from phrasewalk.graph.snapshot import Snapshot
    from phrasewalk.lang.codes import parse_language_code
    from phrasewalk.lang.tokenizer import compute_phrase_id, make_phrase_key
    from phrasewalk.workers import CLI_TIMEOUT_SECONDS

    def look_up_phrase(snapshot: Snapshot) -> tuple[str, str]:
        languages = snapshot.state.languages
        code = parse_language_code(lang or ("en" if "en" in languages else languages[0]))
        code = snapshot.state.resolve_language(code)
        if phrase is None:
            return snapshot.read("read/find_example_phrase", lang=code)[0]["name"], code
        for stored in snapshot.fetch_phrases(
            [compute_phrase_id(make_phrase_key(phrase, code), code)]
        ).values():
            return stored.name, code
        raise InputError(
            f"The graph has no phrase {phrase!r:.60} in {code}. Try another, or set --lang."
        )

    with Paraphraser(timeout=CLI_TIMEOUT_SECONDS) as paraphraser:
        return paraphraser.run_on_snapshot(look_up_phrase)
