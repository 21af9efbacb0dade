import pytest

from phrasewalk.errors import InputError
from phrasewalk.lang.tokenizer import is_word, tokenize

XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en-GB" target-language="de"><body>
<trans-unit><source>a <g>saw</g><x/></source><target>eine Säge</target></trans-unit>
<trans-unit><source>nail</source><alt-trans><target>Nagel</target></alt-trans></trans-unit>
<trans-unit><source>hook</source><target state="new">hook</target></trans-unit>
<group translate="no"><trans-unit><source>A</source><target>B</target></trans-unit></group>
<trans-unit><source>Cut. Glue.</source>
<seg-source><mrk mtype="seg" mid="1">Cut.</mrk><mrk mtype="seg" mid="2">Glue.</mrk></seg-source>
<target><mrk mtype="seg" mid="2">Kleben.</mrk><mrk mtype="seg" mid="1">Sägen.</mrk></target>
</trans-unit></body></file>
<file source-language="en" target-language="fr"><body>
<trans-unit><source>saw</source><target>scie</target></trans-unit></body></file></xliff>"""

XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en">
<file><unit><matches><match><source>saws</source><target>Sägen</target></match></matches>
<segment><source>a <pc>saw</pc><ph/></source><target>eine <sc/>Säge<ec/></target></segment>
<ignorable><source>-</source><target>-</target></ignorable>
<segment><source>nail</source></segment></unit></file></xliff>"""


def test_xliff_1_units_and_segment_markers_are_read(read_paths, write_file):
    result = read_paths(write_file("job.sdlxliff", XLIFF_1))
    assert result.pairs == [
        ("en", "de", "a saw", "eine Säge"),
        ("en", "de", "Cut.", "Sägen."),
        ("en", "de", "Glue.", "Kleben."),
        ("en", "fr", "saw", "scie"),
    ]
    assert result.skips == {
        "no translation": 1,
        "marked as not yet translated": 1,
        "marked as not to be translated": 1,
    }


def test_xliff_2_target_language_is_resolved(read_paths, write_file):
    expected = [("en", "de", "a saw", "eine Säge")]
    assert (
        read_paths(write_file("a.xlf", XLIFF_2.replace("srcLang", 'trgLang="de" srcLang'))).pairs
        == expected
    )
    assert read_paths(write_file("messages.de.xlf", XLIFF_2)).pairs == expected
    assert read_paths(write_file("b.xlf", XLIFF_2), langs="en,de").pairs == expected
    with pytest.raises(InputError, match="no language is named"):
        read_paths(write_file("b.xlf", XLIFF_2))


def build_xliff(source="saw", unit_attributes="", target_attributes=""):
    return (
        '<xliff><file source-language="en" target-language="de">'
        f"<trans-unit {unit_attributes}><source>{source}</source>"
        f"<target {target_attributes}>Säge</target></trans-unit></file></xliff>"
    )


@pytest.mark.parametrize(
    ("unit_attributes", "target_attributes", "reason"),
    [
        ("", 'state="needs-l10n"', "marked as not yet translated"),
        ("", 'state="needs-adaptation"', "marked as not yet translated"),
        ("", 'state-qualifier="rejected-inaccurate"', "marked as rejected"),
        ("", 'state-qualifier="fuzzy-match"', "unapproved match"),
        ('approved="no"', 'state="needs-review-translation"', "unapproved match"),
        ("", 'equiv-trans="no"', "marked as not equivalent"),
        ('restype="x-gettext-domain-header"', "", "gettext header"),
        ('approved="yes"', 'state-qualifier="fuzzy-match"', None),
        ("", 'state="final" state-qualifier="fuzzy-match"', None),
        ("", 'state="needs-review-translation"', None),
    ],
)
def test_target_state_decides_whether_a_unit_is_read(
    read_paths, write_file, unit_attributes, target_attributes, reason
):
    path = write_file("a.xlf", build_xliff("saw", unit_attributes, target_attributes))
    result = read_paths(path.parent)
    assert (result.texts, result.skips) == (
        ([], {reason: 1}) if reason else ([("saw", "Säge")], {})
    )


def test_trados_draft_is_skipped(read_paths, write_file):
    states = '<seg-defs><seg id="1" conf="Draft"/><seg id="2" conf="Translated"/></seg-defs>'
    text = XLIFF_1.replace("</seg-source>", f"</seg-source>{states}")
    assert [a for a, _ in read_paths(write_file("a.xlf", text)).texts] == ["a saw", "Glue.", "saw"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Delete <x/> files from <x/> now", "Delete | files from | now"),
        ('<g ctype="x-html-li">save</g><g ctype="x-html-li">close</g>', "save | close"),
        ("<g>Save</g><g>Close</g>", "Save Close"),
        ("<g>S</g><g>ave</g>", "Save"),
        ('hand<x ctype="lb"/>saw', "hand saw"),
        ('a <x equiv-text="&lt;b>"/>red saw', "a red saw"),
    ],
)
def test_inline_codes_separate_words_and_phrases(read_paths, write_file, source, expected):
    [(text, _)] = read_paths(write_file("a.xlf", build_xliff(source))).texts
    assert " ".join(token if is_word(token) else "|" for token in tokenize(text, "en")) == expected


def test_xliff_2_codes_are_resolved_from_original_data(read_paths, write_file):
    data = '<originalData><data id="d">&lt;li></data></originalData>'
    text = XLIFF_2.replace("<unit>", f"<unit>{data}").replace("a <pc>", 'a<pc dataRefStart="d">')
    assert read_paths(write_file("a.de.xlf", text)).texts == [("a {} saw", "eine Säge")]
