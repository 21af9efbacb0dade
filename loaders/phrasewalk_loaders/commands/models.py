"""Fetches the models of a graph's languages while a command loads that graph."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing, contextmanager

import click

from phrasewalk.errors import InputError
from phrasewalk.models.background import FetchProcess
from phrasewalk.models.fetching import describe_fetch, list_fetchable, prepare_models


@contextmanager
def fetch_models_during_load() -> Iterator[Callable[[Collection[str]], None]]:
    """Yield the function that starts the fetch for some languages. When the block ends, wait
    until the models are ready. A failure is only reported, since the graph works without them."""
    graph_langs: list[str] = []
    processes: list[FetchProcess] = []

    def start_fetch(langs: Collection[str]) -> None:
        graph_langs.extend(sorted(langs))
        if fetchable := list_fetchable(graph_langs):
            click.echo(describe_fetch(fetchable), err=True)
            processes.append(stack.enter_context(closing(FetchProcess(graph_langs))))

    with ExitStack() as stack:
        yield start_fetch
        errors = [error for process in processes for error in _wait_for_fetch(process)]
    try:
        prepare_models(graph_langs)
    except InputError as error:
        errors.append(str(error))
    for message in dict.fromkeys(errors):
        click.echo(message, err=True)


def _wait_for_fetch(process: FetchProcess) -> list[str]:
    if process.is_running:
        click.echo(
            "The graph is ready. Waiting for the models; after Ctrl-C, `phrasewalk models fetch`"
            " gets the rest.",
            err=True,
        )
    return process.collect_errors()
