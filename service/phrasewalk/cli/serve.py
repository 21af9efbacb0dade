"""`phrasewalk serve`."""

import os

import click

from phrasewalk.web.settings import ServiceSettings
from phrasewalk.workers import tune_process


@click.command(context_settings={"show_default": True})
@click.option(
    "--host",
    default=ServiceSettings.host,
    envvar="PHRASEWALK_HOST",
    help="The address to listen on. Any but loopback needs an API key, or --no-api-key.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=ServiceSettings.port,
    envvar="PHRASEWALK_PORT",
    help="The port to listen on; 0 selects a free one.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    default=lambda: ServiceSettings().workers,
    show_default="one a core, as memory allows",
    envvar="PHRASEWALK_WORKERS",
    help="The number of worker processes.",
)
@click.option(
    "--cors-origin",
    "cors_origins",
    multiple=True,
    metavar="URL",
    envvar="PHRASEWALK_CORS_ORIGINS",
    help="A web origin whose pages may call the API. May be repeated.",
)
@click.option(
    "--no-api-key",
    is_flag=True,
    envvar="PHRASEWALK_NO_API_KEY",
    help="Answer anyone who can reach the address.",
)
def serve(
    host: str, port: int, workers: int, cors_origins: tuple[str, ...], no_api_key: bool
) -> None:
    """Serve the HTTP API and the web page.

    To require an API key, set PHRASEWALK_API_KEY.
    """
    tune_process()
    from phrasewalk.web import server

    # The key is not a command-line option, since other users can read a process's arguments.
    api_key = os.environ.get("PHRASEWALK_API_KEY", "").strip()
    origins = tuple(origin.lower().rstrip("/") for origin in cors_origins)
    server.serve(ServiceSettings(host, port, workers, api_key, no_api_key, origins))
