"""`phrasewalk rewrite`."""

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
from phrasewalk.options import RewriteOptions, Sentence


@click.command(context_settings=TEXT_COMMAND_SETTINGS)
@click.argument("sentence", required=False)
@input_option
@json_option
@add_request_options(RewriteOptions)
def rewrite(sentence: str | None, input_path: str | None, as_json: bool, **values: Any) -> None:
    """Find other ways to say a sentence or a paragraph.

    Names, numbers, addresses, code, markup and placeholders stay as they are. --protect adds to
    them, and may be repeated.
    """
    from phrasewalk.rewriting.request import RewriteRequest

    require_text_or_input("SENTENCE", sentence, input_path)
    options = RewriteOptions(**values)
    if input_path is not None:
        answer_lines(input_path, options)
        return
    # Reject invalid input before starting Neo4j.
    validated_sentence = Sentence(sentence or "").validate()
    RewriteRequest(validated_sentence.text, options.lang)
    with open_paraphraser(options.lang) as paraphraser:
        [answer] = paraphraser.answer_batch([validated_sentence], options)
    if isinstance(answer, InputError):
        raise answer
    if as_json:
        click.echo(format_json_line(answer.to_json()))
        return
    for result in answer.rewrites:
        click.echo(f"{result.score:.2f}  {result.text}")
    if not answer.rewrites:
        click.echo("No rewrite that is sure to mean the same was found.", err=True)
