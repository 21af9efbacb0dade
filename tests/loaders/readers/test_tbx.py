import pytest

from phrasewalk.errors import InputError

TBX_2 = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body><termEntry>{concept}
<langSet xml:lang="en-US"><tig><term>saw</term></tig><tig><term>hand <hi>saw</hi></term></tig>
</langSet><langSet xml:lang="de"><descrip type="definition">Ein Werkzeug</descrip>
<ntig><termGrp><term>Säge</term></termGrp></ntig>
<ntig><termGrp><term>Fuchsschwanz</term>{status}</termGrp></ntig>
</langSet></termEntry></body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min">
<text><body><conceptEntry>{concept}
<langSec xml:lang="en"><termSec><term>saw</term></termSec><termSec><term>hand
saw</term></termSec></langSec><langSec xml:lang="de"><termSec><term>Säge</term></termSec>
<termSec><term>Fuchsschwanz</term>{status}</termSec></langSec></conceptEntry></body></text></tbx>"""
DEPRECATED = '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'


@pytest.mark.parametrize("template", [TBX_2, TBX_3])
@pytest.mark.parametrize(
    "status",
    [
        '<termNote type="administrativeStatus">admittedTerm-admn-sts</termNote>',
        '<termNote type="forbidden">false</termNote><note>Deprecated in the past</note>',
    ],
)
def test_all_terms_of_a_concept_are_paired(read_paths, write_file, template, status):
    result = read_paths(write_file("terms.xml", template.format(concept="", status=status)))
    assert result.pairs == [
        ("en", "de", a, b) for a in ("saw", "hand saw") for b in ("Säge", "Fuchsschwanz")
    ]
    assert result.skips == {}


@pytest.mark.parametrize(
    ("template", "status"),
    [
        (TBX_2, DEPRECATED),
        (TBX_2, '<termNote type="normativeAuthorization">supersededTerm</termNote>'),
        (TBX_2, '<termNote type="forbidden">true</termNote>'),
        (TBX_2, '<descripGrp><descrip type="Status">Forbidden</descrip></descripGrp>'),
        (TBX_3, f"<termNoteGrp>{DEPRECATED}</termNoteGrp>"),
        (TBX_3, "<min:administrativeStatus>deprecatedTerm-admn-sts</min:administrativeStatus>"),
        (TBX_3, "<min:usageStatus>notRecommended</min:usageStatus>"),
    ],
)
def test_forbidden_and_deprecated_terms_are_skipped(read_paths, write_file, template, status):
    result = read_paths(write_file("a.tbx", template.format(concept="", status=status)))
    assert result.texts == [("saw", "Säge"), ("hand saw", "Säge")]
    assert result.skips == {"forbidden or deprecated term": 1}


def test_concept_status_applies_to_all_terms(read_paths, write_file):
    result = read_paths(write_file("a.tbx", TBX_3.format(concept=DEPRECATED, status="")).parent)
    assert (result.pairs, result.skips) == ([], {"forbidden or deprecated term": 4})


def test_terms_in_one_language_are_synonyms(read_paths, write_file):
    text = TBX_3.format(concept="", status="")
    result = read_paths(write_file("a.tbx", text), langs="en,en", format="tbx")
    assert result.pairs == [("en", "en", "saw", "hand saw")]


def test_exponential_entity_expansion_is_rejected(read_paths, write_file):
    entities = "".join(f'<!ENTITY e{i} "{f"&e{i + 1};" * 10}">' for i in range(9))
    text = f'<!DOCTYPE tbx [<!ENTITY e9 "ha">{entities}]>' + TBX_3.format(concept="&e0;", status="")
    with pytest.raises(InputError, match="the XML cannot be read"):
        read_paths(write_file("a.tbx", text))
