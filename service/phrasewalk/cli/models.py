"""`phrasewalk models`."""

import json
from collections.abc import Sequence

import click

from phrasewalk.cli.querying import json_option
from phrasewalk.client import Paraphraser
from phrasewalk.errors import InputError, PhrasewalkError
from phrasewalk.lang.codes import parse_language_code
from phrasewalk.models import fetching
from phrasewalk.models.fetching import ResourceStatus
from phrasewalk.models.loading import suppress_warnings
from phrasewalk.models.resources import describe_resources, list_resources
from phrasewalk.results import Json
from phrasewalk.settings import get_cache_directory, get_configured_address, get_home_directory
from phrasewalk.workers import CLI_TIMEOUT_SECONDS

# `status` lists these when there is no graph. Their resources include those of all others.
_DEFAULT_STATUS_LANGS = ["en", "zh"]

lang_option = click.option(
    "--lang",
    "lang_tags",
    multiple=True,
    metavar="CODE",
    help="A language. May be repeated. The default is the graph's languages.",
)


@click.group()
def models() -> None:
    """Fetch and list the lexical resources and language models."""


@models.command("fetch")
@lang_option
def fetch_models(lang_tags: tuple[str, ...]) -> None:
    """Download and convert what the languages need and the cache lacks."""
    langs = _resolve_languages(lang_tags)
    statuses = fetching.get_statuses(langs)
    downloads = [status.resource for status in statuses if status.needs_download]
    if downloads and not fetching.is_download_allowed():
        errors = [
            f"PHRASEWALK_NO_DOWNLOAD is set, and the cache lacks {describe_resources(downloads)}."
            " Unset it."
        ]
    else:
        errors = []
    if fetchable := fetching.list_fetchable(langs):
        click.echo(fetching.describe_fetch(fetchable), err=True)
    with suppress_warnings():
        errors += fetching.fetch_models(langs)
    if errors:
        raise PhrasewalkError(" ".join(errors))
    click.echo(f"The models of {', '.join(langs)} are in {get_cache_directory()}.", err=True)


@models.command("status")
@lang_option
@json_option
def show_status(lang_tags: tuple[str, ...], as_json: bool) -> None:
    """List what the languages need, and whether the cache holds it."""
    try:
        langs = _resolve_languages(lang_tags)
    except _NoGraphError as error:
        langs = _DEFAULT_STATUS_LANGS
        click.echo(f"{error} Listing {' and '.join(langs)}.", err=True)
    statuses = fetching.get_statuses(langs)
    if as_json:
        documents = [_format_status(status, langs) for status in statuses]
        cache = str(get_cache_directory())
        click.echo(json.dumps({"cache": cache, "languages": langs, "models": documents}))
        return
    for status in statuses:
        resource = status.resource
        source = status.source_directory or f"{resource.title}, {resource.download_mb} MB"
        click.echo(f"{resource.name:<12}{status.state:<9}{status.error or source}")
    if any(status.state == "missing" for status in statuses):
        options = "".join(f" --lang {lang}" for lang in langs)
        click.echo(f"Run `phrasewalk models fetch{options}` for the missing ones.", err=True)


class _NoGraphError(InputError):
    """The languages were not given, and cannot be read from a graph."""


def _resolve_languages(lang_tags: Sequence[str]) -> list[str]:
    if lang_tags:
        return list(dict.fromkeys(map(parse_language_code, lang_tags)))
    advice = "Name the languages instead, as in --lang en --lang zh."
    # Connecting would download and start Neo4j for a home that has never held a graph.
    if not get_configured_address() and not any(get_home_directory().glob("*")):
        raise _NoGraphError(f"No graph is loaded. {advice}")
    try:
        with Paraphraser(timeout=CLI_TIMEOUT_SECONDS) as paraphraser:
            return list(paraphraser.stats().languages)
    except PhrasewalkError as error:
        raise _NoGraphError(f"{error} {advice}") from error


def _format_status(status: ResourceStatus, langs: Sequence[str]) -> Json:
    resource = status.resource
    return {
        "name": resource.name,
        "title": resource.title,
        "languages": [lang for lang in langs if resource in list_resources(lang)],
        "state": status.state,
        "download_mb": resource.download_mb,
        "variable": resource.variable,
        "source": status.source_directory and str(status.source_directory),
        "path": str(status.directory) if status.state == "ready" else None,
        "error": status.error,
    }
