import pytest

from phrasewalk.errors import InputError


def build_tmx(*units, prolog=""):
    body = "\n".join(f"<tu>{unit}</tu>" for unit in units)
    return f'{prolog}<tmx version="1.4"><header/><body>\n{body}\n</body></tmx>'


def build_tuv(lang, text, attribute="xml:lang"):
    return f'<tuv {attribute}="{lang}"><prop type="x">no</prop><seg>{text}</seg></tuv>'


def test_tmx_texts_are_paired_by_language_tag(read_paths, write_file):
    path = write_file(
        "memory.xml",
        build_tmx(
            build_tuv("DE-01", "Seil") + build_tuv("fr", "corde") + build_tuv("En-uS", "rope"),
            build_tuv("fr", "clou", "lang") + build_tuv("de", "Nagel", "lang"),
            build_tuv("en", "hook") + build_tuv("x-none", "?"),
            build_tuv("en", "not done yet") + build_tuv("de", "not done yet"),
        ),
    )
    result = read_paths(path)
    assert result.pairs == [
        ("en", "de", "rope", "Seil"),
        ("en", "fr", "rope", "corde"),
        ("de", "fr", "Nagel", "clou"),
    ]
    assert [(skip.location.line, skip.reason) for skip in result.skipped] == [
        (4, "text without a language tag"),
        (4, "no translation"),
        (5, "translation is a copy of the source"),
    ]
    assert read_paths(path, langs="fr,de").texts == [("Seil", "corde"), ("Nagel", "clou")]


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("a <bpt>&lt;b></bpt>re<ept>&lt;/b></ept>d <hi>saw</hi>", "a red saw"),
        ("one<ph>\\n<sub>tip</sub></ph>two<!-- no --> <it>x</it><ut>y</ut>", "one two"),
        ("E&amp;xit", "Exit"),
        ("_Save as", "Save as"),
        ("文件(&amp;F)", "文件"),
        ("R&amp;D", "R&D"),
        ("nuts &amp; bolts", "nuts & bolts"),
        ("E_xit", "Exit"),
        ("call Be_enden", "call Be_enden"),
        ("%(first_name)s left", "%(first_name)s left"),
    ],
)
def test_inline_codes_and_accelerators_are_removed(read_paths, write_file, segment, expected):
    unit = build_tuv("en", segment) + build_tuv("de", "Be_enden")
    assert read_paths(write_file("m.tmx", build_tmx(unit))).texts[0][0] == expected


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("UTF-16", "utf-16"),
        ("UTF-16BE", "utf-16-be"),
        ("UTF-8", "utf-16"),
        ("UTF-16", "utf-8"),
        ("ISO-8859-1", "latin-1"),
        ("ISO-8859-1", "utf-8-sig"),
    ],
)
def test_actual_encoding_overrides_the_declaration(read_paths, write_file, declared, actual):
    prolog = f'<?xml version="1.0" encoding="{declared}"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">'
    text = build_tmx(build_tuv("en", "saw") + build_tuv("de", "Säge"), prolog=prolog)
    assert read_paths(write_file("m.tmx", text.encode(actual))).texts == [("saw", "Säge")]


def test_only_internal_entities_are_resolved(read_paths, write_file):
    external_file = write_file("external_file.txt", "hidden")
    dtd = write_file("external.dtd", '<!ENTITY e "hidden">')
    unit = build_tuv("en", "saw &e;") + build_tuv("de", "Säge")
    internal_prolog = '<!DOCTYPE tmx [<!ENTITY e "blade">]>'
    assert read_paths(write_file("m.tmx", build_tmx(unit, prolog=internal_prolog))).texts == [
        ("saw blade", "Säge")
    ]
    nested = "".join(f'<!ENTITY e{i} "{f"&e{i + 1};" * 10}">' for i in range(9))
    for prolog in (
        f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{external_file.as_uri()}">]>',
        f'<!DOCTYPE tmx SYSTEM "{dtd.as_uri()}">',
        f'<!DOCTYPE tmx [<!ENTITY % p SYSTEM "{dtd.as_uri()}">%p;]>',
        f'<!DOCTYPE tmx [<!ENTITY e9 "ha">{nested}<!ENTITY e "&e0;">]>',
    ):
        with pytest.raises(InputError, match="the XML cannot be read"):
            read_paths(write_file("m.tmx", build_tmx(unit, prolog=prolog)))


def test_truncated_xml_is_rejected(read_paths, write_file):
    with pytest.raises(InputError, match=r"m\.tmx:3: the XML cannot be read"):
        read_paths(
            write_file("m.tmx", build_tmx(build_tuv("en", "saw") + build_tuv("de", "Säge"))[:-6])
        )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("character", ["&#xB;", "&#0;", "\x1f", "<![CDATA[\x0b]]>", "&#xD83D;"])
def test_unit_with_a_control_character_is_skipped(read_paths, write_file, character, encoding):
    units = [build_tuv("en", text) + build_tuv("de", "Säge") for text in (character, "s&#97;w")]
    result = read_paths(write_file("m.tmx", build_tmx(*units).encode(encoding)))
    assert result.texts == [("saw", "Säge")]
    assert [(skip.location.line, skip.reason) for skip in result.skipped] == [
        (2, "control character")
    ]


def test_character_reference_may_span_chunks(read_paths, write_file):
    units = [build_tuv("en", text) + build_tuv("de", "Säge") for text in ("&#xB;" * 40_000, "saw")]
    result = read_paths(write_file("m.tmx", build_tmx(*units)))
    assert (result.texts, result.skips) == ([("saw", "Säge")], {"control character": 1})


def test_encoding_option_applies_without_a_declaration(read_paths, write_file):
    text = build_tmx(build_tuv("en", "saw") + build_tuv("de", "Säge"))
    path = write_file("m.tmx", text.encode("cp1252"))
    assert read_paths(path, encoding="cp1252").texts == [("saw", "Säge")]


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ("Cut <ph>{0}</ph> boards from<ph/>now<ph/>", "Cut {} boards from {} now"),
        ("<bpt>&lt;li></bpt>Save<ept>&lt;/li></ept><bpt>&lt;li></bpt>Close", "Save {} Close"),
        ("save<ut>&lt;br/></ut>close", "save close"),
        ("Cut <ut>%s</ut> boards", "Cut {} boards"),
        ("<bpt>&lt;b></bpt>Power<ept>&lt;/b></ept><bpt>&lt;i></bpt>Point", "PowerPoint"),
    ],
)
def test_inline_codes_separate_words_and_phrases(read_paths, write_file, segment, expected):
    unit = build_tuv("en", segment) + build_tuv("de", "Säge")
    assert read_paths(write_file("m.tmx", build_tmx(unit))).texts == [(expected, "Säge")]
