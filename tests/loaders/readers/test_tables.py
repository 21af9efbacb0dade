import csv
import gzip
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasewalk.errors import InputError
from phrasewalk_loaders.readers.units import MAX_UNIT_PAIRS

ROWS = [
    ("Yes, the lamp is on", "Ja, die Lampe ist an"),
    ('"Run" is the green key', '"Start" ist die grüne Taste'),
    ("First soak; then rinse", "Erst einweichen; dann spülen"),
]
PAIRS = [("en", "de", *row) for row in ROWS]


def format_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def build_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", "\t,;|")
@pytest.mark.parametrize(
    "leading_rows", [[], [("en", "de")], [("Lamps", ""), ("", ""), ("EN", "DE")]]
)
def test_pairs_are_independent_of_encoding_and_dialect(
    read_paths, write_file, encoding, quoting, delimiter, leading_rows
):
    text = format_csv([*leading_rows, *ROWS, ("", "")], delimiter=delimiter, quoting=quoting)
    assert read_paths(write_file("en-de.csv", text.encode(encoding))).pairs == PAIRS


@pytest.mark.parametrize(
    "header",
    [
        "English\tGerman",
        "Englisch\tDeutsch",
        "英语\t德语",
        "eng\tdeu",
        "en_GB\tde-AT",
        "Source (English)\tTarget (de)",
        "text_en\ttext_de",
        "English (US)\tGerman translation",
    ],
)
def test_a_header_names_the_languages(read_paths, write_file, header):
    assert read_paths(write_file("terms.txt", f"{header}\nrope\tSeil\n")).pairs == [
        ("en", "de", "rope", "Seil")
    ]


def test_header_takes_precedence_over_file_name_and_langs(read_paths, write_file):
    path = write_file("en-de.tsv", "de\ten\nSeil\trope\n")
    assert read_paths(path, langs="en,de").pairs == [("de", "en", "Seil", "rope")]


def test_row_of_unexpected_language_codes_is_data(read_paths, write_file):
    assert read_paths(write_file("en-de.tsv", "it\tes\nrope\tSeil\n")).texts == [
        ("it", "es"),
        ("rope", "Seil"),
    ]


def test_multilingual_rows_are_paired_with_one_language(read_paths, write_file):
    path = write_file("t.csv", "id,fr,en,de,en_note\nk,corde,rope,Seil,thick\nj,clou,,Nagel,\n")
    result = read_paths(path)
    assert result.pairs == [
        ("en", "fr", "rope", "corde"),
        ("en", "de", "rope", "Seil"),
        ("de", "fr", "Nagel", "clou"),
    ]
    assert result.skips == {"column not headed by a language": 2}
    assert read_paths(path, langs="de,fr").texts == [("corde", "Seil"), ("clou", "Nagel")]


def test_id_column_of_words_is_indonesian(read_paths, write_file):
    assert read_paths(write_file("t.csv", "en,id\nrope,tali\n")).pairs == [
        ("en", "id", "rope", "tali")
    ]


def test_numeric_columns_are_ignored(read_paths, write_file):
    assert read_paths(write_file("en-de.tsv", "7\trope\t0.9\tSeil\n")).texts == [("rope", "Seil")]


@pytest.mark.parametrize(
    "text",
    [
        "key,source,target\nk,rope,Seil\n",
        "Term,Translation,Source\nrope,Seil,the manual\n",
        "Word,Source,Target\nfirst,rope,Seil\n",
    ],
)
def test_source_and_target_headings_select_the_columns(read_paths, write_file, text):
    path = write_file("t.csv", text)
    assert read_paths(path, langs="en,de").pairs == [("en", "de", "rope", "Seil")]


def test_a_translation_before_its_source_needs_langs(read_paths, write_file):
    path = write_file("en-de.csv", "Translation,Term\nSeil,rope\n")
    with pytest.raises(InputError, match="from left to right with --langs"):
        read_paths(path)
    assert read_paths(path, langs="de,en").pairs == [("de", "en", "Seil", "rope")]


def test_an_unnamed_third_column_is_not_guessed(read_paths, write_file):
    path = write_file("en-de.tsv", "tools\trope\tSeil\n")
    with pytest.raises(InputError, match="Name every column"):
        read_paths(path)
    assert read_paths(path, langs="-,en,de").texts == [("rope", "Seil")]


def test_missing_languages_error_names_the_option(read_paths, write_file):
    with pytest.raises(InputError, match=r"terms\.tsv: no language is named.*--langs"):
        read_paths(write_file("terms.tsv", "rope\tSeil\n"))


def test_excel_sep_line_sets_the_delimiter(read_paths, write_file):
    assert read_paths(write_file("t.csv", "sep=;\nen;de\na, b;c, d\n")).texts == [("a, b", "c, d")]


def test_a_cell_may_span_lines(read_paths, write_file):
    rows = [("one", "eins\nzwei"), ("a\tb", "c"), ("three", "drei")]
    result = read_paths(write_file("en-de.tsv", format_csv(rows, delimiter="\t")))
    assert result.texts == rows
    assert [record.location.line for record in result.records] == [1, 3, 4]


def test_skips_have_a_reason_and_a_line(read_paths, write_file):
    result = read_paths(write_file("en-de.tsv", b"a\tb\n\nalone\na\tb\tc\nx\t\xff\nc\td\ne\tf\n"))
    assert [(skip.location.line, skip.reason) for skip in result.skipped] == [
        (2, "empty line"),
        (3, "no translation"),
        (4, "more cells than the other rows"),
        (5, "bytes that are not text"),
    ]
    assert len(result.pairs) == 3


def test_unit_is_truncated_at_max_unit_pairs(read_paths, write_file):
    unit = {"translation": {"en": [f"a{i}" for i in range(40)], "de": [f"b{i}" for i in range(40)]}}
    result = read_paths(write_file("t.jsonl", str(unit).replace("'", '"')))
    assert len(result.pairs) == MAX_UNIT_PAIRS
    assert result.skips == {"unit cut off at 500 pairs": 1}


def generate_cells(alphabet):
    return st.text(alphabet, max_size=6).map(lambda text: f"{text}q".strip())


@settings(max_examples=150)
@given(st.lists(st.tuples(*[generate_cells('z ",;\u2028\x85\r\x0b')] * 2), min_size=1, max_size=6))
def test_corpus_quotes_are_literal_and_only_line_feeds_end_lines(
    read_paths, tmp_path_factory, rows
):
    rows = [("first", "erste"), *rows, *((b[::-1], a[::-1]) for a, b in rows)]
    rows = [row for row in rows if '""' not in "\t".join(row)]
    path = tmp_path_factory.getbasetemp() / "raw.en-de.tsv"
    path.write_bytes("".join(f"{a}\t{b}\n" for a, b in rows).encode())
    assert read_paths(path).texts == rows


@settings(max_examples=150)
@given(st.lists(st.tuples(*[generate_cells('z ",;\n\t')] * 2), min_size=1), st.sampled_from("\t,;"))
def test_spreadsheet_output_round_trips(read_paths, tmp_path_factory, rows, delimiter):
    # Each line of such a row could be a row of a corpus.
    rows = [("first", "erste"), *(row for row in rows if not {"\n", "\t"} <= set("".join(row)))]
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(format_csv([("en", "de"), *rows], delimiter=delimiter).encode())
    assert read_paths(path).texts == rows


def test_xlsx_reads_every_sheet(read_paths, write_file):
    data = build_workbook(
        Cover=[("Our terms",)],
        Terms=[("Lamps",), (), (None, "English", "German"), *((None, *row) for row in ROWS)],
        en_fr=[("rope", "corde"), ("nail", "#N/A")],
    )
    for path in write_file("book.xlsx", data), write_file("book.xlsx.gz", gzip.compress(data)):
        result = read_paths(path)
        assert result.pairs == [*PAIRS, ("en", "fr", "rope", "corde")]
        assert str(result.records[0].location) == f"{path}[Terms]:4"
        assert result.skips == {
            "row above the header": 1,
            "no translation": 1,
            "no language is named": 1,
        }


def test_corrupt_workbook_is_rejected(read_paths, write_file):
    with pytest.raises(InputError, match="workbook cannot be read"):
        read_paths(write_file("book.xlsx", {"xl/workbook.xml": "<"}))


def test_json_lines_layouts_are_parsed(read_paths, write_file):
    lines = [
        '{"id": "1", "translation": {"de": "Seil", "en": "rope", "fr": null}}',
        '{"translation": {"language": ["eng_Latn", "fra"], "translation": ["nail", "clou"]}}',
        '{"en": "saw", "it": "sega", "id": "k"}',
        '{"translation": {"en": "x", "de": "\\ud800"}}',
        '{"text": "no pair"}',
        '{"translation": ',
    ]
    result = read_paths(write_file("train.json", "\n".join(lines)))
    assert result.pairs == [
        ("en", "de", "rope", "Seil"),
        ("en", "fr", "nail", "clou"),
        ("en", "it", "saw", "sega"),
    ]
    assert [skip.location.line for skip in result.skipped] == [4, 5, 6]


def test_language_names_after_data_rows_are_an_entry(read_paths, write_file):
    rows = [("door", "Tür"), ("key", "Schlüssel"), ("English", "Deutsch")]
    result = read_paths(write_file("x.en-de.tsv", format_csv(rows, delimiter="\t")))
    assert (result.texts, result.skips) == (rows, {})


@pytest.mark.parametrize("title", ["Glossary\t", "Client:\tLamp shop", "Exported\t2020-01-01"])
def test_language_names_after_a_title_are_a_header(read_paths, write_file, title):
    path = write_file("x.en-de.tsv", f"{title}\nDeutsch\tEnglish\nTür\tdoor\n")
    assert read_paths(path).pairs == [("de", "en", "Tür", "door")]


def test_json_lines_in_a_code_fence_are_not_read_as_csv(read_paths, write_file):
    path = write_file("en-de.txt", '```json\n{"en": "door", "de": "Tür"}\n```\n')
    result = read_paths(path)
    assert (result.texts, result.skips) == ([("door", "Tür")], {"not JSON": 2})
