import pytest

TEMPLATES = [
    'msgid ""\nmsgstr "Language: de\\n"\nmsgid "{}"\nmsgstr "{}"\n',
    '<tmx><tu><tuv lang="en"><seg>{}</seg></tuv><tuv lang="de"><seg>{}</seg></tuv></tu></tmx>',
    '<xliff srcLang="en" trgLang="de"><unit><segment><source>{}</source><target>{}</target>'
    "</segment></unit></xliff>",
]


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize(
    ("source", "target", "expected", "skips"),
    [
        (
            "Saved {n, plural, =0 {just now} other {# days ago}}.",
            "{n,plural,offset:1 other{Vor # Tagen} =0{Eben}} gespeichert.",
            [
                ("Saved just now.", "Eben gespeichert."),
                ("Saved {} days ago.", "Vor {} Tagen gespeichert."),
            ],
            {},
        ),
        (
            "{n, plural, =0 {none} =1 {a nail} other {{n} nails}}",
            "{n, plural, one {ein Nagel} few {paar Nägel} other {{n} Nägel}}",
            [("a nail", "ein Nagel"), ("{n} nails", "{n} Nägel"), ("{n} nails", "paar Nägel")],
            {"no translation": 1},
        ),
        (
            "{g, select, f {her {n, plural, one {saw} other {saws}}} other {it''s #1}}",
            "{n, plural, one {{g, select, f {ihre Säge} other {Nr. 1}}}"
            " other {{g, select, f {ihre Sägen} other {Nr. 1}}}}",
            [("her saw", "ihre Säge"), ("her saws", "ihre Sägen"), ("it's #1", "Nr. 1")],
            {},
        ),
        (
            "{n, plural, =0 {none} other {nails}}",
            "Nägel",
            [("nails", "Nägel")],
            {"no translation": 1},
        ),
        ("{n, plural, other {nails}", "Nägel", [], {"malformed ICU message": 1}),
        ("{n, select, a {" * 999 + "}}" * 999, "Nägel", [], {"malformed ICU message": 1}),
    ],
    ids=["reordered", "fallback", "nested", "plain", "unclosed", "deep"],
)
def test_branches_are_paired_by_selector(
    read_paths, write_file, template, source, target, expected, skips
):
    result = read_paths(write_file("messages", template.format(source, target)).parent)
    assert (result.texts, result.skips) == (expected, skips)


def test_selector_combinations_are_limited(read_paths, write_file):
    source = " ".join(f"{{n{index}, select, a {{x}} other {{y}}}}" for index in range(40))
    result = read_paths(write_file("messages", TEMPLATES[1].format(source, "z")))
    assert (len(result.pairs), result.skips) == (500, {"unit cut off at 500 pairs": 1})
