"""Options that several writing commands take."""

import click

from phrasewalk_loaders.limits import DEFAULT_MEMORY_GB, MIN_MEMORY_GB

share_database_option = click.option(
    "--share-database", is_flag=True, help="Allow a first write to a database with other data."
)


def _parse_gigabytes(context: click.Context, parameter: click.Parameter, text: str) -> float:
    number = text.strip().lower().removesuffix("b").removesuffix("i")
    try:
        size_gb = (
            float(number[:-1]) / 1000 if number.endswith("m") else float(number.removesuffix("g"))
        )
    except ValueError:
        size_gb = 0
    if not MIN_MEMORY_GB <= size_gb <= 10_000:
        raise click.BadParameter(f"{text!r}. Give {MIN_MEMORY_GB}GB or more, like 4GB or 2500MB.")
    return size_gb


memory_option = click.option(
    "--memory",
    default=f"{DEFAULT_MEMORY_GB:g}GB",
    show_default=True,
    metavar="SIZE",
    callback=_parse_gigabytes,
    help="The loader's memory budget, excluding Neo4j.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Align and extract on this Dask cluster."
)
