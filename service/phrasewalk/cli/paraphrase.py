"""`phrasewalk paraphrase`."""

import unicodedata
from typing import Any

import click

from phrasewalk.cli.querying import (
    TEXT_COMMAND_SETTINGS,
    add_request_options,
    answer_lines,
    format_json_line,
    input_option,
    json_option,
    open_paraphraser,
    require_text_or_input,
)
from phrasewalk.errors import InputError
from phrasewalk.options import ParaphraseOptions, Query
from phrasewalk.results import Explanation, ParaphraseAnswer

_BACKOFF_DESCRIPTIONS = {"parts": "its parts, {}", "wordnet": "WordNet's entry for {}"}


@click.command(context_settings=TEXT_COMMAND_SETTINGS)
@click.argument("phrase", required=False)
@click.option("--context", metavar="SENTENCE", help="Rank by fit to this sentence.")
@input_option
@json_option
@add_request_options(ParaphraseOptions)
def paraphrase(
    phrase: str | None, context: str | None, input_path: str | None, as_json: bool, **values: Any
) -> None:
    """Find other ways to say a word or a phrase.

    With --input, a TAB after a phrase starts its context. A context may mark the phrase as
    [[phrase]]. The options from --depth on tune the walks; each method has its own defaults.
    """
    require_text_or_input("PHRASE", phrase, input_path)
    options = ParaphraseOptions(**values)
    if input_path is not None:
        if context is not None:
            raise click.UsageError("With --input, put each context after its phrase and a TAB.")
        answer_lines(input_path, options)
        return
    query = Query(phrase or "", context).validate()
    with open_paraphraser(options.lang) as paraphraser:
        [answer] = paraphraser.answer_batch([query], options)
    if isinstance(answer, InputError):
        raise answer
    if answer.backoff:
        backoff_phrases = ", ".join(map(repr, answer.backoff["phrases"]))
        origin = _BACKOFF_DESCRIPTIONS.get(answer.backoff["kind"], "{}").format(backoff_phrases)
        message = f"The graph has no paraphrase of {phrase!r}. These come from {origin}."
        click.echo(message, err=True)
    if as_json:
        click.echo(format_json_line(answer.to_json()))
    elif answer.paraphrases:
        _print_paraphrases(answer)
    else:
        click.echo(_explain_empty_answer(answer), err=True)


def _explain_empty_answer(answer: ParaphraseAnswer) -> str:
    from phrasewalk.rewriting.request import RewriteRequest

    message = f"No paraphrases of {answer.phrase!r} were found in {answer.lang}."
    try:
        # This checks that the script fits the language.
        RewriteRequest(answer.phrase, answer.lang)
    except InputError as error:
        return f"{message} {error}"
    return message


def _print_paraphrases(answer: ParaphraseAnswer) -> None:
    column_width = max(_get_display_width(result.text) for result in answer.paraphrases) + 2
    for result in answer.paraphrases:
        padding = " " * (column_width - _get_display_width(result.text))
        click.echo(f"{result.text}{padding}{result.score:.3f}  {result.origin}")
        if result.explanation:
            _print_explanation(result.explanation)


def _print_explanation(explanation: Explanation) -> None:
    for path in explanation["paths"]:
        click.echo(
            f"    via {path['pivot']} ({path['lang']}):"
            f" {path['to_pivot']:.3g} there, {path['from_pivot']:.3g} back"
        )
    if features := explanation["signals"]:
        effects = (f"{feature['name']} {feature['effect']:+.2f}" for feature in features)
        click.echo("    signals: " + ", ".join(effects))


def _get_display_width(text: str) -> int:
    """Return the number of terminal columns that `text` occupies."""
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else unicodedata.category(c) != "Mn"
        for c in text
    )
