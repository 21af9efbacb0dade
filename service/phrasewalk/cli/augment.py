"""`phrasewalk augment`."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from phrasewalk.cli.querying import add_request_options, open_paraphraser
from phrasewalk.errors import InputError
from phrasewalk.options import RewriteOptions

if TYPE_CHECKING:
    from phrasewalk.augmentation.augmenter import RowResult


@click.command()
@click.argument("input_path", metavar="IN")
@click.argument("output_path", metavar="OUT")
@click.option("-k", default=3, show_default=True, metavar="N", help="The most rewrites of a row.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["csv", "jsonl", "rasa", "conll"]),
    help="The format of IN and OUT, if the name and the content of IN do not show it.",
)
@click.option("--text-field", default="text", show_default=True, help="The field to rewrite.")
@click.option("--spans-field", default="spans", show_default=True, help="Its labelled spans.")
@click.option("--label-field", default="label", show_default=True, help="Its class.")
@click.option(
    "--row-field", default="source_row", show_default=True, help="The field for the row's number."
)
@click.option(
    "--copy-field",
    "copied_fields",
    multiple=True,
    metavar="NAME",
    help="Copy this field unchanged, although it seems to depend on the text.",
)
@click.option(
    "--drop-field", "dropped_fields", multiple=True, metavar="NAME", help="Omit this field."
)
@click.option(
    "--outside-id", type=int, metavar="N", help="The integer tag that stands for O.  [default: 0]"
)
@add_request_options(RewriteOptions, "lang", "only", "min_score", "protect")
@add_request_options(RewriteOptions, "register", default="any")
def augment(input_path: str, output_path: str, format_name: str | None, **values: Any) -> None:
    """Write a row for each rewrite of each row of a labelled dataset.

    IN is CSV, JSON Lines, Rasa NLU YAML or CoNLL, and OUT has the same format. Either may be - for
    a standard stream. An entity may move but never changes, and its offsets or tags follow it. The
    other fields are copied, and one that would become stale is an error.
    """
    from phrasewalk.augmentation.augmenter import augment_dataset
    from phrasewalk.augmentation.datasets import get_suffix_format, open_dataset
    from phrasewalk.augmentation.rows import DatasetOptions
    from phrasewalk.io.atomic import open_output, unwind_on_termination

    field_options = {
        name: values.pop(name) for name in DatasetOptions._fields[1:] if name in values
    }
    options = RewriteOptions(**values)
    row_field_source = click.get_current_context().get_parameter_source("row_field")
    forces_row_field = row_field_source is not click.core.ParameterSource.DEFAULT
    dataset_options = DatasetOptions(
        options.lang, forces_row_field=forces_row_field, **field_options
    )
    if _is_same_file(input_path, output_path):
        output_name = "standard output" if output_path == "-" else output_path
        raise InputError(f"{output_name}: writing here would replace the input. Name another file.")
    with unwind_on_termination(), open_dataset(input_path, dataset_options, format_name) as dataset:
        input_name = dataset.file_name
        matching_formats = (None, dataset.format_name, get_suffix_format(input_path))
        if not format_name and get_suffix_format(output_path) not in matching_formats:
            raise InputError(
                f"{output_path}: the output has the format of {input_name}. Use a matching suffix."
            )
        dataset.validate()
        with open_paraphraser(options.lang) as paraphraser, open_output(output_path) as output:
            output.write(dataset.format_header().encode())
            results = augment_dataset(dataset, options, paraphraser)
            counts = _write_results(results, output, input_name)
            # Raising before the output is renamed preserves an existing file.
            if counts["bad"] == counts["rows"]:
                raise InputError(f"{input_name}: it has no valid row. Nothing was written.")
    click.echo(
        f"Read {counts['rows']:,} rows and wrote {counts['written']:,}."
        f" Rows with no rewrite: {counts['unchanged']:,}. Bad rows: {counts['bad']:,}.",
        err=True,
    )


def _is_same_file(input_path: str, output_path: str) -> bool:
    """Return whether both paths, or the streams that - stands for, are one regular file."""
    try:
        input_status, output_status = (
            os.fstat(stream.fileno()) if path == "-" else Path(path).stat()
            for path, stream in ((input_path, sys.stdin), (output_path, sys.stdout))
        )
    except OSError:
        return False
    return stat.S_ISREG(input_status.st_mode) and os.path.samestat(input_status, output_status)


def _write_results(
    results: Iterable[RowResult], output: IO[bytes], input_name: str
) -> Counter[str]:
    from tqdm import tqdm

    counts: Counter[str] = Counter()
    # Frequent progress updates would flood a log file.
    interval_seconds = 0.2 if sys.stderr.isatty() else 30
    progress_bar = tqdm(results, unit=" rows", delay=2, mininterval=interval_seconds)
    section = None
    for result in progress_bar:
        text = "".join(result.output_rows)
        if text and result.section != section:
            section = result.section
            text = section.header + text
        # JSON allows a lone surrogate, which is written back as its escape sequence.
        output.write(text.encode(errors="backslashreplace"))
        counts["rows"] += 1
        counts["written"] += len(result.output_rows)
        if result.error:
            counts["bad"] += 1
            # `tqdm.write` would draw the bar before its delay has elapsed, and never clear it.
            if progress_bar.last_print_n:
                progress_bar.clear()
            location = f"{input_name}:{result.line_number}"
            click.echo(f"{location}: {result.error} The row was skipped.", err=True)
        elif not result.output_rows:
            counts["unchanged"] += 1
    return counts
