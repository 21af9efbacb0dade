"""Opens a dataset for several passes, detects its format, and validates it as a whole."""

import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from compression.lzma import LZMAError
from compression.zstd import ZstdError
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile

from phrasewalk.augmentation.formats.conll import ConllReader, has_tag_column
from phrasewalk.augmentation.formats.csv_table import CsvReader, find_dataset_header
from phrasewalk.augmentation.formats.json_lines import JsonLinesReader
from phrasewalk.augmentation.formats.rasa import RasaReader
from phrasewalk.augmentation.rows import (
    DatasetOptions,
    DatasetReader,
    Example,
    LineReader,
    Row,
    StaleFieldError,
)
from phrasewalk.errors import InputError
from phrasewalk.io.compression import get_content_suffix, is_compressed, wrap_stream
from phrasewalk.io.tables import NumberedLine
from phrasewalk.io.text_files import (
    decode_lines,
    get_display_name,
    open_bytes,
    read_byte_order_mark,
)

_READERS: dict[str, Callable[[str, LineReader, DatasetOptions], DatasetReader]] = {
    "csv": CsvReader,
    "jsonl": JsonLinesReader,
    "rasa": RasaReader,
    "conll": ConllReader,
}
_SUFFIXES = {
    "csv": ".csv .tsv",
    "jsonl": ".jsonl .ndjson .json",
    "rasa": ".yml .yaml",
    "conll": ".conll .conllu .bio .iob .iob2 .bioes .bmes",
}
_DETECTION_LINE_COUNT = 100
_RASA_KEY = re.compile(r"(?:nlu|version):(?:\s|$)")


@dataclass(frozen=True)
class Dataset:
    file_name: str
    format_name: str
    options: DatasetOptions
    reader: DatasetReader
    byte_order_mark: str

    def read_rows(self) -> Iterator[Row]:
        """Start a new pass over the rows. A field that would become stale raises an error."""
        for row in self.reader.read_rows():
            if isinstance(row.example, StaleFieldError):
                raise StaleFieldError(f"{self.file_name}:{row.line_number}: {row.example}")
            yield row

    def read_examples(self) -> Iterator[Example]:
        """Start a new pass over the valid rows."""
        return (row.example for row in self.read_rows() if isinstance(row.example, Example))

    def format_header(self) -> str:
        return self.byte_order_mark + self.reader.format_header()

    def validate(self) -> None:
        """Read every row, so that the run is refused before anything is rewritten or written."""
        options, defaults = self.options, DatasetOptions(self.options.lang)
        has_examples = has_spans = has_labels = False
        for example in self.read_examples():
            has_examples = True
            has_spans |= example.has_spans_field
            has_labels |= example.label is not None
        # Without a valid row, the rows' own errors explain more.
        if not has_examples or self.format_name not in ("csv", "jsonl"):
            return
        if options.spans_field != defaults.spans_field and not has_spans:
            raise InputError(
                f"{self.file_name}: no row has {options.spans_field!r}. Check --spans-field."
            )
        if options.label_field != defaults.label_field and not has_labels:
            raise InputError(
                f"{self.file_name}: no row has a class in {options.label_field!r}."
                " Check --label-field."
            )


@contextmanager
def open_dataset(
    input_path: str, options: DatasetOptions, format_name: str | None = None
) -> Iterator[Dataset]:
    """Open a file, or standard input for ``-``. By default its name or content gives the format."""
    file_name = get_display_name(input_path)
    with _spool_input(input_path) as path:

        def read_lines() -> Iterator[NumberedLine]:
            with open_bytes(path) as stream:
                yield from enumerate(decode_lines(stream, file_name, keep_ends=True), 1)

        texts = (line for _, line in read_lines() if isinstance(line, str) and line.strip())
        if not (sample := list(islice(texts, _DETECTION_LINE_COUNT))):
            raise InputError(
                f"{file_name}: it contains no UTF-8 text. Give a CSV, JSON Lines, Rasa or CoNLL"
                " file."
            )
        format_name = format_name or _detect_format(input_path, sample, read_lines, options)
        first_line = sample[0].strip()
        is_json_document = first_line[0] == "[" or first_line == "{"
        if (
            format_name == "jsonl"
            and is_json_document
            and get_content_suffix(input_path) == ".json"
        ):
            raise InputError(
                f"{file_name}: this is one JSON document. Write one object on each line."
            )
        reader = _READERS[format_name](file_name, read_lines, options)
        # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
        byte_order_mark = read_byte_order_mark(path) if format_name == "csv" else ""
        yield Dataset(file_name, format_name, options, reader, byte_order_mark)


def get_suffix_format(path: str) -> str | None:
    """Return the name of the format that the suffix of `path` implies, if any."""
    suffix = get_content_suffix(path)
    return next((name for name, suffixes in _SUFFIXES.items() if suffix in suffixes.split()), None)


def _detect_format(
    input_path: str, sample: list[str], read_lines: LineReader, options: DatasetOptions
) -> str:
    suffix_format = get_suffix_format(input_path)
    if suffix_format not in (None, "csv"):
        return str(suffix_format)
    if suffix_format is None and sample[0].lstrip().startswith("{"):
        return "jsonl"
    if suffix_format is None and any(map(_RASA_KEY.match, sample)):
        return "rasa"
    # CoNLL files are often named .tsv, and "text" may be one of their tokens.
    header = find_dataset_header(read_lines, options)
    has_header = header is not None and not has_tag_column([" ".join(header.cells)])
    return "conll" if has_tag_column(sample) and not has_header else "csv"


@contextmanager
def _spool_input(input_path: str) -> Iterator[str]:
    """Yield the path of an uncompressed regular file with the input's content."""
    if input_path != "-" and Path(input_path).is_file() and not is_compressed(input_path):
        yield input_path
        return
    with open_bytes(input_path) as file, NamedTemporaryFile(prefix="phrasewalk-") as spool:
        try:
            with wrap_stream(file, input_path, "rb") as stream:
                shutil.copyfileobj(stream, spool)
            spool.flush()
        except (OSError, EOFError, zlib.error, LZMAError, ZstdError) as error:
            raise InputError(
                f"{get_display_name(input_path)}: cannot copy it to a temporary file: {error}."
                " Check that it is intact, and that TMPDIR has free space."
            ) from error
        yield spool.name
