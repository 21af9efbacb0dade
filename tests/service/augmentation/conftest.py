import re

import pytest

from phrasewalk.augmentation.datasets import open_dataset
from phrasewalk.augmentation.rows import DatasetOptions
from phrasewalk.errors import InputError
from phrasewalk.results import Edit, Rewrite


def build_rewrite(sentence, pattern, replacement):
    """Return the rewrite that substitutes the first match. Spans inside the match may move."""
    match = re.search(pattern, sentence.text)
    edit = Edit(match.start(), match.end(), match.expand(replacement))
    text = sentence.text[: edit.start] + edit.replacement + sentence.text[edit.end :]
    spans = []
    for start, end in sentence.spans:
        if end <= edit.start:
            new_start = start
        elif start >= edit.end:
            new_start = start + len(text) - len(sentence.text)
        else:
            new_start = edit.start + edit.replacement.index(sentence.text[start:end])
        spans.append((new_start, new_start + end - start))
    return Rewrite(text, 1.0, (edit,), tuple(spans))


@pytest.fixture(scope="session")
def read_examples(tmp_path_factory):
    """Return a file's output header, and each row's example or error."""
    directory = tmp_path_factory.mktemp("datasets")

    def read(name, content, lang="en", **options):
        path = directory / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with open_dataset(str(path), DatasetOptions(lang, **options)) as dataset:
            dataset.validate()
            return dataset.format_header(), [row.example for row in dataset.read_rows()]

    return read


@pytest.fixture(scope="session")
def substitute(read_examples):
    """Return the output for a file whose rows are rewritten by a regular expression."""

    def format_output(name, content, pattern, replacement, **options):
        output, examples = read_examples(name, content, **options)
        section = None
        for row_number, example in enumerate(examples, 1):
            if isinstance(example, InputError):
                raise example
            if re.search(pattern, example.sentence.text):
                output += example.section.header if example.section != section else ""
                section = example.section
                rewrite = build_rewrite(example.sentence, pattern, replacement)
                output += example.format_rewrite(rewrite, row_number) or ""
        return output

    return format_output
