import pyarrow.parquet as pq
import pytest

from phrasewalk_loaders.readers.discovery import find_inputs
from phrasewalk_loaders.sources.ingestion import ingest_source


@pytest.fixture
def ingest_rows(tmp_path, write_file):
    """Return a function that gives the stored German tokens and the skip counts of TSV rows."""

    def ingest_content(content):
        directory = tmp_path / "tables"
        directory.mkdir()
        inputs = find_inputs([write_file("en-de.tsv", content)])
        _, skips = ingest_source(inputs, directory, tmp_path)
        (table_path,) = directory.iterdir()
        return pq.read_table(table_path).column(0).to_pylist(), skips.counts

    return ingest_content


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fahr&shy;preis", "Fahrpreis"),
        ("Geb&uuml;hr&nbsp;f&#252;r Z&#xFC;ge", "Gebühr für Züge"),
        ("Preis von &notName;", "Preis von &notName;"),
    ],
)
def test_html_entities_are_decoded(ingest_rows, text, expected):
    assert ingest_rows(f"fare\t{text}\n") == ([expected], {})


@pytest.mark.parametrize("term", ["R&D", "R&amp;D budget", "C++", "TCP/IP"])
def test_entry_that_a_symbol_splits_is_counted_as_skipped(ingest_rows, term):
    tokens, skip_counts = ingest_rows(f"{term}\tBegriff\nWe fund {term}.\tWir zahlen.\n")
    assert (tokens, skip_counts) == (["Wir zahlen ."], {"phrase with punctuation or markup": 1})
