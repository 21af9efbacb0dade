"""`phrasewalk load`."""

from typing import Any

import click

from phrasewalk_loaders.commands.shared import (
    memory_option,
    scheduler_option,
    share_database_option,
)
from phrasewalk_loaders.limits import Pruning
from phrasewalk_loaders.readers.discovery import FORMAT_NAMES


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--langs", metavar="en,de", help="The languages, where the files do not say.")
@click.option("--format", type=click.Choice(FORMAT_NAMES), help="The format, where it is unclear.")
@click.option("--encoding", metavar="NAME", help="The encoding of text without a byte-order mark.")
@click.option("--name", metavar="SOURCE", help="Load all the files as one source of this name.")
@click.option(
    "--min-count",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help=f"Prune phrases seen less often. At first {Pruning.min_count}, then as last set.",
)
@click.option(
    "--keep-rare",
    type=click.IntRange(0, 10**9),
    metavar="PAIRS",
    help=f"Never prune a source up to this size. At first {Pruning.keep_rare}, then as last set.",
)
@click.option("--fresh", is_flag=True, help="Replace all of the graph's sources with these.")
@memory_option
@scheduler_option
@share_database_option
def load(
    paths: tuple[str, ...], langs: str | None, memory: float, scheduler: str | None, **options: Any
) -> None:
    """Load translations from files, directories, or - for standard input."""
    from phrasewalk_loaders.commands.models import fetch_models_during_load
    from phrasewalk_loaders.pipeline import load_paths
    from phrasewalk_loaders.resources import Resources

    lang_tags = langs.replace(",", " ").split() if langs else None
    resources = Resources(memory, scheduler)
    with fetch_models_during_load() as start_fetch:
        summary = load_paths(
            paths, langs=lang_tags, resources=resources, on_languages=start_fetch, **options
        )
        click.echo(summary.format_report(), err=True)
