import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasewalk.errors import InputError

HEADER = 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n"Content-Type: text/plain; charset={}\\n"\n'
ENTRIES = r"""
#: tools.c:1
msgctxt "noun"
msgid "a \"big\" "
"saw"
msgstr "eine große\nSäge"

#, c-format, fuzzy
#| msgid "hooks"
msgid "hook"
msgstr "Haken"

msgid "rope"
msgstr ""
msgid "nail"
msgid_plural "nails"
msgstr[0] "Nagel"
msgstr[1] "Nägel"

#~ msgid "axe"
#~ msgstr "Axt"
"""
TEXTS = [('a "big" saw', "eine große Säge"), ("nail", "Nagel"), ("nails", "Nägel")]


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("UTF-8", "utf-8"),
        ("ISO-8859-15", "latin9"),
        ("CHARSET", "utf-8-sig"),
        ("cp1252", "utf-8-sig"),
    ],
)
def test_po_entries_are_read_in_any_charset(read_paths, write_file, declared, actual):
    result = read_paths(
        write_file("app.po", (HEADER.format("de_AT", declared) + ENTRIES).encode(actual))
    )
    assert result.pairs == [("en", "de", *texts) for texts in TEXTS]
    assert [(skip.location.line, skip.reason) for skip in result.skipped] == [
        (14, "fuzzy entry"),
        (17, "no translation"),
        (24, "obsolete entry"),
    ]


def test_mo_is_read_unless_its_po_is_present(read_paths, write_file):
    text = HEADER.format("de", "ISO-8859-15") + ENTRIES
    mo_path = write_file("app.mo", polib.pofile(text).to_binary())
    assert sorted(read_paths(mo_path).texts) == TEXTS
    write_file("app.po", text.encode("latin9"))
    result = read_paths(mo_path.parent)
    assert result.texts == TEXTS
    assert result.skips["compiled from the PO file beside it"] == 1
    with pytest.raises(InputError, match="not a complete MO file"):
        read_paths(write_file("truncated.mo", mo_path.read_bytes()[:-20]))


@pytest.mark.parametrize(
    ("name", "language", "langs", "expected"),
    [
        ("pt_BR/LC_MESSAGES/app.po", "de", None, {"en", "pt"}),
        ("app.fr.po", "", None, {"en", "fr"}),
        ("app.po", "German", None, {"en", "de"}),
        ("app.po", "", "it", {"en", "it"}),
        ("app.po", "", "it,en", {"en", "it"}),
        ("app.po", "de", "de,fr", {"fr", "de"}),
    ],
)
def test_catalog_languages_are_resolved(read_paths, write_file, name, language, langs, expected):
    path = write_file(name, HEADER.format(language, "UTF-8") + 'msgid "from"\nmsgstr "to"\n')
    [(lang_a, lang_b, a, b)] = read_paths(path, langs=langs).pairs
    assert {lang_a, lang_b} == expected
    assert {a: lang_a, b: lang_b}["from"] == ("en" if "en" in expected else "fr")


def test_plural_forms_header_selects_the_singular(read_paths, write_file):
    rule = '"Plural-Forms: nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;\\n"\n'
    entry = 'msgid "one"\nmsgid_plural "many"\nmsgstr[0] "x"\nmsgstr[1] "y"\nmsgstr[2] "z"\n'
    result = read_paths(write_file("a.po", HEADER.format("ar", "UTF-8") + rule + entry))
    assert result.texts == [("many", "x"), ("one", "y"), ("many", "z")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "saw"\nmsgstr ""\n', "no translations"),
        ('msgid "saw"\nmsgstr "Säge"\n', "no language is named"),
        ('msgid "saw"\nmsgstr "Säge\n', r"app\.po:2: this is not PO syntax"),
        (HEADER.format("de", "rot13"), "charset, rot13, is unknown"),
    ],
)
def test_unusable_catalog_error_names_the_cause(read_paths, write_file, text, message):
    with pytest.raises(InputError, match=message):
        read_paths(write_file("app.po", text))


@settings(max_examples=60)
@given(st.lists(st.text('aä文 "\\\n\t#', max_size=120), min_size=1, max_size=4, unique=True))
def test_polib_output_round_trips(read_paths, tmp_path_factory, texts):
    catalog = polib.POFile()
    catalog.metadata = {"Language": "de"}
    catalog.extend(polib.POEntry(msgid=f"a{text}", msgstr=f"b{text}") for text in texts)
    expected = sorted((" ".join(e.msgid.split()), " ".join(e.msgstr.split())) for e in catalog)
    for name, data in ("x.po", str(catalog).encode()), ("y.mo", catalog.to_binary()):
        path = tmp_path_factory.getbasetemp() / name
        path.write_bytes(data)
        assert sorted(read_paths(path).texts) == expected


@pytest.mark.parametrize(
    "text",
    [
        'domain "x"\nmsgid "hand saw"\nmsgstr "Säge"',
        'msgid\n"hand saw"\nmsgstr\n\n"Säge"',
        'msgid "hand " "saw"\nmsgstr "Säge" # a "comment"',
        'domain "x" msgctxt "y" msgid"hand saw"msgstr"Säge"',
        'msgid "hand \\\nsaw" msg\\\nstr "Säge"',
        'msgid "hand saw" msgid_plural "hand saw" msgstr [ 0 ] "Säge" msgstr\n[1] "Säge"',
        r'msgid "hand\x9saw\0 ignored" msgstr "S\303" "\xa4" "ge"',
        '#, no-fuzzy\nmsgid "hand saw" msgstr "Säge" #, fuzzy\nmsgid "a" msgstr "b"',
        'msgid "translator-credits" msgstr "A. B."\nmsgid "hand saw" msgstr "Säge"',
    ],
)
def test_po_syntax_follows_msgfmt(read_paths, write_file, text):
    assert read_paths(write_file("app.de.po", text)).pairs == [("en", "de", "hand saw", "Säge")]


def test_each_domain_has_a_header_at_any_position(read_paths, write_file):
    entry = 'msgid "saw" msgstr "{}"\n'
    text = entry.format("Säge") + HEADER.format("de", "UTF-8")
    text += 'domain "x"\n' + HEADER.format("fr", "UTF-8") + entry.format("scie")
    result = read_paths(write_file("app.po", text))
    assert result.pairs == [("en", "de", "saw", "Säge"), ("en", "fr", "saw", "scie")]
    assert result.skips == {}


def test_foreign_msgids_in_an_english_catalog_are_reported(read_paths, write_file):
    path = write_file("en/LC_MESSAGES/app.po", 'msgid "Datei öffnen" msgstr "Open file"')
    with pytest.raises(InputError, match=r"do not look English.*'Datei öffnen'.*--langs de,en"):
        read_paths(path)
    assert read_paths(path.parent).skips == {
        "an English catalog whose msgids do not look English": 1
    }
    assert read_paths(path, langs="de,en").pairs == [("en", "de", "Open file", "Datei öffnen")]


@pytest.mark.parametrize(
    ("locale", "texts"), [("en", ("Pick a color", "Pick a colour")), ("en_GB", ("Trash", "Bin"))]
)
def test_english_variants_are_paraphrases(read_paths, write_file, locale, texts):
    path = write_file(f"{locale}/LC_MESSAGES/app.po", 'msgid "{}" msgstr "{}"'.format(*texts))
    assert read_paths(path).pairs == [("en", "en", *texts)]


def test_charset_field_may_be_wrapped(read_paths, write_file):
    header = HEADER.format("de", "ISO-8859-15").replace("plain; ", 'plain; "\n"')
    assert read_paths(write_file("app.po", (header + ENTRIES).encode("latin9"))).texts == TEXTS
