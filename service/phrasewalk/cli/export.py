"""`phrasewalk export`: synonym files for search engines, and scored pairs."""

import sys
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from phrasewalk.cli.querying import add_request_options, open_paraphraser
from phrasewalk.options import ParaphraseOptions

if TYPE_CHECKING:
    from phrasewalk.exports.exporter import Exporter

# Each method has a different score scale.
_MIN_SCORE_BY_METHOD = {"best": 0.5, "htp": 0.05, "pivot": 0.01}
# Below this score, English pairs are mostly related but not synonymous, like "car" and "bus".
_MIN_SCORE_BY_RANKER = {"english": 0.7}
_MAX_SOLR_RULES = 20_000


@click.command()
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["solr", "tsv"]),
    required=True,
    help="Synonym rules for Solr and Elasticsearch, or term, paraphrase and score.",
)
@add_request_options(ParaphraseOptions, "lang", "method")
@click.option(
    "--input",
    "input_path",
    metavar="TERMS",
    help="A file with one term a line (- for standard input).  [default: the whole graph]",
)
@click.option(
    "--vocabulary",
    "vocabulary_path",
    metavar="FILE",
    help="Keep only paraphrases whose words are all in this file.",
)
@click.option("-k", default=5, show_default=True, help="The most paraphrases for a term.")
@click.option(
    "--min-score",
    type=float,
    metavar="X",
    help="The lowest score to keep."
    f"  [default: {_MIN_SCORE_BY_RANKER['english']} for best in English, else "
    + ", ".join(f"{score} for {method}" for method, score in _MIN_SCORE_BY_METHOD.items())
    + "]",
)
@click.option(
    "--min-count",
    type=click.IntRange(1, 10**12),
    default=1,
    metavar="N",
    help="From the whole graph, take only phrases that were aligned this often.",
)
@click.option(
    "--max-lines",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Stop after this many lines.  [default: {_MAX_SOLR_RULES:,} for a whole graph as solr]",
)
@click.option("--two-way", is_flag=True, help="Write solr rules that also map back.")
def export(
    format_name: str,
    input_path: str | None,
    vocabulary_path: str | None,
    min_score: float | None,
    min_count: int,
    max_lines: int | None,
    two_way: bool,
    **option_values: Any,
) -> None:
    """Write synonyms for a list of terms, or for the whole graph."""
    from phrasewalk.exports.exporter import Exporter
    from phrasewalk.exports.formats import SolrFormat, TsvFormat
    from phrasewalk.exports.terms import Vocabulary, read_terms

    is_solr = format_name == "solr"
    if two_way and not is_solr:
        raise click.UsageError("--two-way is for --format solr.")
    if input_path == vocabulary_path == "-":
        raise click.UsageError("Only one of --input and --vocabulary can read standard input.")
    options = ParaphraseOptions(**option_values)
    lang = options.lang
    if min_score is None:
        min_score = _get_default_min_score(options.method, lang)
    options = replace(options, min_score=min_score)
    input_terms = None if input_path is None else read_terms(input_path, lang)
    vocabulary = None if vocabulary_path is None else Vocabulary(vocabulary_path, lang)
    if max_lines is None and is_solr and input_terms is None:
        max_lines = _MAX_SOLR_RULES
    with open_paraphraser(lang) as paraphraser:
        export_format = SolrFormat(lang, two_way) if is_solr else TsvFormat()
        exporter = Exporter(paraphraser, options, export_format, vocabulary)
        terms = exporter.fetch_all_terms(min_count) if input_terms is None else input_terms
        _write_export(exporter, terms, max_lines, list_unanswered=input_terms is not None)


def _get_default_min_score(method: str, lang: str) -> float:
    from phrasewalk.lang import get_language

    min_score = _MIN_SCORE_BY_METHOD[method]
    if method == "best":
        return _MIN_SCORE_BY_RANKER.get(get_language(lang).ranker, min_score)
    return min_score


def _write_export(
    exporter: Exporter, terms: list[str], max_lines: int | None, *, list_unanswered: bool
) -> None:
    from tqdm import tqdm

    output = sys.stdout.buffer
    line_count, term_count, unanswered_terms = 0, 0, []
    # A progress bar would interleave with the lines if both went to the terminal.
    progress_bar = tqdm(total=len(terms), unit=" terms", delay=1, disable=output.isatty() or None)
    with progress_bar, closing(exporter.paraphrase_terms(terms)) as entries:
        for term, paraphrases in entries:
            lines = list(exporter.format.format_lines(term, paraphrases)) if paraphrases else []
            output_lines = lines if max_lines is None else lines[: max_lines - line_count]
            output.write("".join(f"{line}\n" for line in output_lines).encode())
            line_count += len(output_lines)
            if len(output_lines) < len(lines):
                break
            if not paraphrases:
                unanswered_terms.append(term)
            term_count += 1
            progress_bar.update()
    output.flush()

    for term in unanswered_terms if list_unanswered else ():
        click.echo(f"No answer: {term}", err=True)
    summary = f"Lines written: {line_count:,}. Terms with no answer: {len(unanswered_terms):,}"
    click.echo(f"{summary} of {term_count:,}.", err=True)
    if unanswered_terms and (min_score := exporter.options.min_score):
        click.echo(f"Scores under {min_score:g} were omitted. --min-score changes that.", err=True)
    if omitted_count := len(terms) - term_count:
        click.echo(
            f"The line limit was reached. Terms omitted: {omitted_count:,}. Raise --max-lines.",
            err=True,
        )
