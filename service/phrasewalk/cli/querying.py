"""Shared parts of the commands that query the graph: options, --input and the demo notice."""

import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import click
from msgspec import inspect

from phrasewalk.client import Paraphraser
from phrasewalk.errors import InputError
from phrasewalk.fields import OptionField
from phrasewalk.options import Options, ParaphraseOptions, Query, RewriteOptions
from phrasewalk.results import Json
from phrasewalk.workers import CLI_TIMEOUT_SECONDS, map_batches, tune_process

DEMO_NOTICE = (
    "This is the demo graph, which knows only software messages."
    " Load your own translations with `phrasewalk load PATH`."
)

# Lets `require_text_or_input` detect an unquoted multi-word argument.
TEXT_COMMAND_SETTINGS = {"allow_extra_args": True}
json_option = click.option("--json", "as_json", is_flag=True, help="Write the answer as JSON.")
input_option = click.option(
    "--input",
    "input_path",
    metavar="FILE",
    help="Answer each line of a file (- for standard input) with one line of JSON.",
)


def add_request_options[F: Callable[..., Any]](
    options_type: type[Options], *names: str, **overrides: Any
) -> Callable[[F], F]:
    """Add the fields of `options_type`, or only `names`, to a command as keyword options.
    `overrides` replace settings of `click.option`, such as `default`."""

    def add_options(command: F) -> F:
        for option in reversed(list(options_type.get_fields().values())):
            if not names or option.name in names:
                flag = "-k" if option.name == "k" else "--" + option.name.replace("_", "-")
                command = click.option(flag, **_build_click_settings(option) | overrides)(command)
        return command

    return add_options


def _build_click_settings(option: OptionField) -> dict[str, Any]:
    settings: dict[str, Any] = {"help": option.description, "required": option.required}
    match option.type_info:
        case inspect.BoolType():
            return settings | {"is_flag": True}
        case inspect.VarTupleType():
            return settings | {"multiple": True}
        case inspect.LiteralType():
            settings["type"] = click.Choice(option.choices)
        case inspect.IntType(ge=minimum, le=maximum):
            settings |= {"type": click.IntRange(minimum, maximum), "metavar": "N"}
        case inspect.FloatType(ge=lower_bound, le=upper_bound):
            settings |= {"type": click.FloatRange(lower_bound, upper_bound), "metavar": "X"}
    if option.default is not None:
        settings |= {"default": option.default, "show_default": True}
    return settings


def require_text_or_input(name: str, text: str | None, input_path: str | None) -> None:
    if click.get_current_context().args:
        raise click.UsageError(f'Put the {name} in quotes, as in "several words".')
    if (text is None) == (input_path is None):
        raise click.UsageError(f"Give either a {name} or --input FILE.")


@contextmanager
def open_paraphraser(lang: str) -> Iterator[Paraphraser]:
    """Connect, check that the language is loaded, and print a notice for the demo graph."""
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Answers come in any script, and JSON is UTF-8 whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8")
    with Paraphraser(timeout=CLI_TIMEOUT_SECONDS) as paraphraser:
        state = paraphraser.run_on_snapshot(lambda snapshot: snapshot.state)
        if state.demo:
            click.echo(DEMO_NOTICE, err=True)
        state.get_language_index(lang)
        yield paraphraser


def format_json_line(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def answer_lines(path: str, options: ParaphraseOptions | RewriteOptions) -> None:
    """Write one line of JSON for each line of a file, in order. An invalid line gets an "error"
    key, and makes the command fail after the other lines are answered."""
    from tqdm import tqdm

    from phrasewalk.io.text_files import decode_lines, get_display_name, open_bytes

    name = get_display_name(path)
    is_interactive = path == "-" and sys.stdin.isatty()
    first_error, error_count = "", 0
    with open_bytes(path) as stream, open_paraphraser(options.lang) as paraphraser:
        lines = (
            line if isinstance(line, str) else line.to_error(name, line_number)
            for line_number, line in enumerate(decode_lines(stream, name), 1)
        )
        results = map_batches(
            partial(_answer_batch, options),
            lines,
            paraphraser,
            batch_size=1 if is_interactive else options.max_batch_size,
            workers=1 if is_interactive else None,
        )
        # A progress bar would garble the answers if they went to the same terminal.
        progress = tqdm(results, unit=" lines", delay=2, disable=sys.stdout.isatty() or None)
        for line_number, (text, error) in enumerate(progress, 1):
            click.echo(text)
            if error:
                error_count += 1
                located_error = (
                    error if error.startswith(name) else f"{name}:{line_number}: {error}"
                )
                first_error = first_error or located_error
    if error_count:
        suffix = f" {error_count - 1:,} more failed too." if error_count > 1 else ""
        raise InputError(f"{first_error}{suffix} The other lines were answered.")


def _answer_batch(
    options: Any, paraphraser: Paraphraser, lines: list[str | InputError]
) -> list[tuple[str, str | None]]:
    """Return each line's JSON, and its error if it has one."""
    is_paraphrase_batch = isinstance(options, ParaphraseOptions)
    input_key, results_key = (
        ("phrase", "paraphrases") if is_paraphrase_batch else ("sentence", "rewrites")
    )
    texts = [line for line in lines if isinstance(line, str) and line.strip()]
    answers = iter(
        paraphraser.answer_batch(
            map(_parse_query_line, texts) if is_paraphrase_batch else texts, options
        )
    )
    results = []
    for line in lines:
        text = line if isinstance(line, str) else ""
        answer = next(answers) if text.strip() else line
        # An empty line has an empty answer, so that answers pair with lines by number.
        value = {input_key: text, "lang": options.lang, results_key: []}
        if isinstance(answer, InputError):
            value["error"] = str(answer)
        elif not isinstance(answer, str):
            value = answer.to_json()
        results.append((format_json_line(value), value.get("error")))
    return results


def _parse_query_line(line: str) -> Query:
    phrase, _, context = line.strip().partition("\t")
    return Query(phrase.strip(), context.strip())
