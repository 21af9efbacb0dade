"""Produces one output row for each rewrite of each example."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from phrasewalk.augmentation.datasets import Dataset
from phrasewalk.augmentation.label_cues import LabelCues
from phrasewalk.augmentation.rows import Example, Row, Section
from phrasewalk.client import Paraphraser
from phrasewalk.errors import InputError
from phrasewalk.options import RewriteOptions
from phrasewalk.results import Rewrite
from phrasewalk.workers import map_batches

_BATCH_SIZE = 50
# With class labels, the output rows are chosen among this many rewrites.
_MIN_CHOICES = 20


class RowResult(NamedTuple):
    """The formatted output rows, or the error, for the input row that starts at `line_number`."""

    line_number: int
    output_rows: list[str]
    section: Section = Section()
    error: str | None = None


def augment_dataset(
    dataset: Dataset, options: RewriteOptions, paraphraser: Paraphraser
) -> Iterator[RowResult]:
    """Yield the result of each row, in order."""
    cues: LabelCues | None = LabelCues(dataset.read_examples(), options.lang)
    if cues and cues.label_count < 2:
        cues = None
    numbered_rows = enumerate(dataset.read_rows(), 1)
    return map_batches(
        partial(_augment_batch, options, cues), numbered_rows, paraphraser, batch_size=_BATCH_SIZE
    )


def _augment_batch(
    options: RewriteOptions,
    cues: LabelCues | None,
    paraphraser: Paraphraser,
    numbered_rows: list[tuple[int, Row]],
) -> list[RowResult]:
    examples = [row.example for _, row in numbered_rows if isinstance(row.example, Example)]
    request = replace(options, k=max(options.k, _MIN_CHOICES)) if cues else options
    answers = iter(paraphraser.answer_batch([example.sentence for example in examples], request))
    results = []
    for row_number, (line_number, example) in numbered_rows:
        if isinstance(example, InputError):
            results.append(RowResult(line_number, [], error=str(example)))
        elif isinstance(answer := next(answers), InputError):
            results.append(RowResult(line_number, [], error=str(answer)))
        else:
            rewrites: Sequence[Rewrite] = answer.rewrites
            if cues:
                rewrites = cues.select_rewrites(example, rewrites, options.k)
            rows = (example.format_rewrite(rewrite, row_number) for rewrite in rewrites)
            # Rewrites that differ only in spacing have the same tokens.
            unique_rows = list(dict.fromkeys(filter(None, rows)))
            results.append(RowResult(line_number, unique_rows, example.section))
    return results
