"""`phrasewalk demo`."""

import os
import sys
import threading

import click

from phrasewalk_loaders.commands.shared import share_database_option

_EXAMPLE_PHRASES = (("choose", "en"), ("change", "en"), ("sign in", "en"), ("修改", "zh"))
_EXAMPLE_SENTENCES = (("Please choose an image to delete.", "en"), ("请把这个用户删除。", "zh"))


@click.command()
@click.option("--no-serve", is_flag=True, help="Stop after the first answers.")
@share_database_option
def demo(no_serve: bool, share_database: bool) -> None:
    """Build a small graph from open-source programs' translations, and serve it.

    Your first `phrasewalk load` replaces the demo. The demo never touches a graph that you loaded.
    """
    from tqdm import tqdm

    from phrasewalk_loaders.commands.models import fetch_models_during_load
    from phrasewalk_loaders.demo.graph import SOURCE_NAME, prepare_demo
    from phrasewalk_loaders.pipeline import load_paths

    # tqdm's default lock is a semaphore, which would be reported as leaked by the `execv` below.
    tqdm.set_lock(threading.RLock())
    click.echo("Getting Neo4j and the demo's translations. Each is downloaded once.", err=True)
    catalogs_path = prepare_demo()
    click.echo("Loading the demo.", err=True)
    with fetch_models_during_load() as start_fetch:
        summary = load_paths(
            [catalogs_path],
            name=SOURCE_NAME,
            demo=True,
            on_languages=start_fetch,
            share_database=share_database,
        )
        click.echo(
            f"{'Loaded' if summary.changed else 'The graph already holds'} {summary.pair_count:,}"
            f" translated messages in {len(summary.graph['languages'])} languages.",
            err=True,
        )
    _print_example_results()
    if no_serve:
        click.echo("Run `phrasewalk serve` for the web page and the HTTP API.", err=True)
        return
    # The service forks its workers, which must not inherit this process's encoder threads.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "phrasewalk", "serve"])


def _print_example_results() -> None:
    from phrasewalk.cli.querying import open_paraphraser

    with open_paraphraser("en") as paraphraser:
        for phrase, lang in _EXAMPLE_PHRASES:
            results = paraphraser.paraphrase(phrase, lang, k=3).paraphrases
            texts = ", ".join(result.text for result in results)
            _print_result(f'paraphrase "{phrase}" --lang {lang}', texts)
        for sentence, lang in _EXAMPLE_SENTENCES:
            rewrites = paraphraser.rewrite(sentence, lang, k=3).rewrites
            _print_result(
                f'rewrite "{sentence}" --lang {lang}', *(rewrite.text for rewrite in rewrites)
            )


def _print_result(arguments: str, *lines: str) -> None:
    click.secho(f"phrasewalk {arguments}", bold=True)
    for line in lines:
        click.echo(f"    {line}")
