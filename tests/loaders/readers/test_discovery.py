import bz2
import gzip
import io
import lzma
import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasewalk.errors import InputError
from phrasewalk.io.text_files import MAX_LINE_LENGTH
from phrasewalk_loaders.readers.discovery import FORMAT_NAMES, find_inputs
from phrasewalk_loaders.readers.streams import EXPANSION_ALLOWANCE_BYTES

TABLE = "door\tTür\nkey\tSchlüssel\n"
PAIRS = [("en", "de", "door", "Tür"), ("en", "de", "key", "Schlüssel")]
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}


def set_stdin(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_file_and_stdin_are_read(read_paths, write_file, monkeypatch, suffix):
    data = COMPRESSORS[suffix](TABLE.encode())
    assert read_paths(write_file(f"en-de.tsv.{suffix}", data)).pairs == PAIRS
    set_stdin(monkeypatch, data)
    result = read_paths("-", langs="en,de")
    assert (result.pairs, result.inputs[0].paths) == (PAIRS, ())


def test_zip_on_stdin_is_read(read_paths, write_file, monkeypatch):
    path = write_file("x.zip", {"c.en": "door\nkey\n", "c.de": "Tür\nSchlüssel\n"})
    set_stdin(monkeypatch, path.read_bytes())
    assert read_paths("-").texts == [("Tür", "door"), ("Schlüssel", "key")]


def test_opus_zip_is_one_input(read_paths, write_file):
    path = write_file(
        "de-en.txt.zip",
        {
            "README": "Corpus Name: Sample, as OPUS lays it out",
            "LICENSE": "Some, terms",
            "Sample.de-en.de": "Tür\nSchlüssel\n",
            "Sample.de-en.en": "door\nkey\n",
            "Sample.de-en.xml": '<?xml version="1.0"?>\n<cesAlign/>',
            "Sample.de-en.ids": "de/1.xml\ten/1.xml\t1\t1\n",
            "Sample.de-en.domains": "one.example\ttwo.example\n",
            "__MACOSX/._Sample.de-en.de": b"\0\5",
        },
    )
    result = read_paths(path)
    assert [input_file.name for input_file in result.inputs] == [str(path)]
    assert result.pairs == [("de", "en", b, a) for _, _, a, b in PAIRS]
    assert len(result.skipped) == 6


def test_directory_reports_each_skipped_file(read_paths, write_file):
    directory = write_file("a/en-de.tsv", TABLE).parents[1]
    unusable_files = {
        "README.md": "Hello, world\n",
        ".DS_Store": b"\0\0\0\1",
        "logo.png": b"\x89PNG\0\0\0\0\0",
        "notes.txt": "Call Kim, then Lee.\n",
        "empty.tsv": "",
        "terms.tsv": TABLE,
        "unpaired.fr": "porte\n",
    }
    for name, content in unusable_files.items():
        write_file(name, content)
    write_file(".git/en-fr.tsv", TABLE)
    (directory / "a" / "loop").symlink_to(directory)
    (directory / "broken").symlink_to(directory / "missing")
    result = read_paths(directory)
    assert all(path.exists() for input_file in result.inputs for path in input_file.paths)
    assert result.pairs == PAIRS
    assert {
        str(skip.location).removeprefix(f"{directory}/"): skip.reason for skip in result.skipped
    } == {
        "README.md": "not a translation file",
        ".DS_Store": "hidden or temporary file",
        ".git": "hidden or temporary file",
        "logo.png": "not in a known format",
        "notes.txt": "not in a known format",
        "empty.tsv": "empty",
        "broken": "not a regular file",
        "terms.tsv": "no language is named",
        "unpaired.fr": "one side of a line-aligned pair, without the other",
    }


def test_format_option_filters_a_directory(read_paths, write_file):
    write_file("license.en-de.tsv", TABLE)
    write_file("LICENSE", "terms\tand conditions\n")
    result = read_paths(write_file("en-de.pt", "door ||| Tür ||| 0.5\n").parent, format="tsv")
    assert result.pairs == PAIRS
    assert result.skips == {"not a translation file": 1, "in another format than --format names": 1}


def test_langs_option_filters_files_and_overrides_only_a_single_file(read_paths, write_file):
    french_path = write_file("en-fr.tsv", "door\tporte\n")
    write_file("de-en.tsv", "Tür\tdoor\n")
    result = read_paths(french_path.parent, langs="en,de")
    assert result.pairs == [("de", "en", "Tür", "door")]
    assert result.skips == {"other languages than --langs names": 1}
    assert read_paths(french_path, langs="EN-us,cat").pairs == [("en", "ca", "door", "porte")]


def test_inputs_are_absolute_deduplicated_and_picklable(write_file, monkeypatch):
    path = write_file("en-de.tsv", TABLE)
    monkeypatch.chdir(path.parent)
    [input_file] = find_inputs(["en-de.tsv", ".", path])
    assert (input_file.name, input_file.paths) == (str(path), (path,))
    assert [record[:4] for record in pickle.loads(pickle.dumps(input_file)).read()] == PAIRS


def test_legacy_encoding_requires_the_encoding_option(read_paths, write_file):
    path = write_file("old/en-de.tsv", TABLE.encode("cp1252"))
    write_file("new/en-de.tsv", TABLE)
    with pytest.raises(InputError, match=r"en-de.tsv:1: the text is not UTF-8.*--encoding"):
        read_paths(path.parents[1])
    write_file("new/en-de.tsv", TABLE.encode("utf-8-sig"))
    assert read_paths(path.parents[1], encoding="cp1252").pairs == 2 * PAIRS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("en-de.tsv.gz", gzip.compress(TABLE.encode())[:-9], "corrupt or truncated"),
        ("en-de.zip", b"PK\3\4 and no more", "corrupt or truncated"),
        ("en-de.tsv", TABLE.replace("\n", "\r"), "carriage returns alone"),
        ("en-de.tsv", "\t\n", "empty"),
        ("en-de.tsv", "en\tde\ndoor\t\n", r"no translations.*no translation \(1\)"),
        ("en-de.json", '[{"en": "a", "de": "b"}]', "not JSON Lines"),
        ("en-de.xls", b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
        ("en-de.txt", "0 ||| a guess ||| lm= -3 ||| -9\n", "not in a known format"),
        ("en-de.txt", f"a ||| b ||| {'1234 ' * 99}x\n", "not in a known format"),
    ],
    ids=range(9),
)
def test_unusable_file_error_names_the_cause(read_paths, write_file, name, content, message):
    with pytest.raises(InputError, match=message) as error_info:
        read_paths(write_file(name, content))
    assert str(pickle.loads(pickle.dumps(error_info.value))) == str(error_info.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "No such file"),
        ({"format": "doc"}, "not a format"),
        ({"langs": "en,english"}, "not a language tag"),
        ({"encoding": "base64"}, "not an encoding"),
    ],
)
def test_invalid_arguments_are_rejected(read_paths, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        read_paths(tmp_path / "missing.tsv", **options)


def test_oversized_line_is_skipped(read_paths, write_file):
    result = read_paths(write_file("en-de.tsv", f"{TABLE}{'x' * 2 * MAX_LINE_LENGTH}\ty\n{TABLE}"))
    assert result.pairs == 2 * PAIRS
    assert [(skip.reason, skip.location.line) for skip in result.skipped] == [
        ("line over 1,000,000 characters", 3)
    ]


def test_expansion_is_limited(read_paths, write_file):
    bomb = TABLE.encode() + b"x" * 2 * EXPANSION_ALLOWANCE_BYTES
    for path in (
        write_file("en-de.gz", gzip.compress(bomb)),
        write_file("b.zip", {"en-de.tsv": bomb}),
    ):
        with pytest.raises(InputError, match="expands to over 200 times its size"):
            read_paths(path)


def test_zip_is_not_extracted_and_nested_zip_is_skipped(read_paths, write_file, tmp_path):
    inner = write_file("inner.zip", {"en-de.tsv": TABLE}).read_bytes()
    path = write_file("outer.zip", {"../../en-de.tsv": TABLE, "inner.zip": inner})
    paths_before = set(tmp_path.parent.rglob("en-de.tsv"))
    result = read_paths(path)
    assert (result.pairs, result.skips) == (PAIRS, {"a zip inside a zip": 1})
    assert set(tmp_path.parent.rglob("en-de.tsv")) == paths_before


BYTE_FRAGMENTS = [
    *(b"\n", b"\r", b"\t", b",", b'"', b" ", b"\xff", b"\0", b"\\", b"word", b"en", b"de", b"0.5"),
    *(b"-1", b"nan", b"1e999", b"0-1", b" ||| ", b"[X]", b"p(e|f)=1", b"NULL ({ 1 }) ", b"@-@"),
    *(b'msgid "', b'msgstr "', b'"\n', b"<tmx>", b"<tu>", b"</tu>", b'{"translation":', b"}"),
    *(b"\xde\x12\x04\x95", b"\xff\xfe", b"PK\3\4", b"\x1f\x8b", b"charset="),
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(BYTE_FRAGMENTS), max_size=25), st.sampled_from([None, *FORMAT_NAMES])
)
def test_arbitrary_bytes_are_read_or_raise_a_one_line_error(
    read_paths, tmp_path_factory, fragments, format
):
    path = tmp_path_factory.getbasetemp() / "noise.en-de"
    path.write_bytes(b"".join(fragments))
    try:
        assert all(a and b for a, b in read_paths(path, format=format).texts)
    except InputError as error:
        assert str(path) in str(error)
        assert "\n" not in str(error)


def test_discovery_imports_no_heavy_library():
    code = "import sys, phrasewalk_loaders.readers.discovery; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "lxml", "openpyxl", "langcodes"} & set(modules)


def test_stated_encoding_applies_to_bytes_that_are_also_valid_utf8(read_paths, write_file):
    content = "system\t系统\nstate\t状态\n".encode("gb18030")
    assert content.decode("utf-8")
    result = read_paths(write_file("en-zh.tsv", content), encoding="gb18030")
    assert result.texts == [("system", "系统"), ("state", "状态")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_byte_order_mark_overrides_the_stated_encoding(read_paths, write_file, encoding):
    path = write_file("en-de.tsv", f"\ufeff{TABLE}".encode(encoding))
    assert read_paths(path, encoding="cp1252").pairs == PAIRS


def test_utf16_without_byte_order_mark_needs_its_byte_order(read_paths, write_file):
    path = write_file("en-de.tsv", TABLE.encode("utf-16-le"))
    with pytest.raises(InputError, match="--encoding utf-16-le"):
        read_paths(path, encoding="utf-16")
    assert read_paths(path, encoding="utf-16-le").pairs == PAIRS
