"""`phrasewalk sources`."""

import json

import click

from phrasewalk_loaders.commands.shared import memory_option, scheduler_option


@click.group()
def sources() -> None:
    """List and remove what has been loaded."""


@sources.command("list")
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
def list_sources(as_json: bool) -> None:
    """List the graph's sources."""
    from phrasewalk.graph.database import Database, find_address
    from phrasewalk_loaders.publishing.claim import read_stored_state

    with Database(find_address()) as database:
        rows = database.read("publish/list_sources") if read_stored_state(database) else []
    if as_json:
        source_records = [row.data("name", "pairs", "langs") for row in rows]
        click.echo(json.dumps(source_records, ensure_ascii=False))
        return
    for row in rows:
        click.echo(f"{row['pairs']:>11,}  {','.join(row['langs'])}  {row['name']}")
    if not rows:
        click.echo("Nothing is loaded. Run `phrasewalk load PATH`.", err=True)


@sources.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@memory_option
@scheduler_option
def remove(names: tuple[str, ...], memory: float, scheduler: str | None) -> None:
    """Remove sources, or all those from a directory, and publish the graph without them."""
    from phrasewalk_loaders.pipeline import remove_sources
    from phrasewalk_loaders.resources import Resources

    click.echo(remove_sources(names, Resources(memory, scheduler)).format_report(), err=True)
