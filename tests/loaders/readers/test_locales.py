import pytest


def build_catalog(locale, translation):
    return f'msgid ""\nmsgstr "Language: {locale}\\n"\n\nmsgid "door"\nmsgstr "{translation}"\n'


def write_locale_tree(write_file, translations):
    for locale, text in translations.items():
        path = write_file(f"{locale}/LC_MESSAGES/app.po", build_catalog(locale, text))
    return path.parents[2]


def test_pseudo_locales_are_skipped_and_counted(read_paths, write_file):
    translations = {"de": "Tür", "en@shaw": "𐑛𐑹", "en@boldquot": "door", "en_XA": "[ðööŕ]"}
    result = read_paths(write_locale_tree(write_file, translations))
    assert (result.pairs, result.skips) == ([("en", "de", "door", "Tür")], {"a pseudo-locale": 3})


def test_scripts_are_separate_and_norwegian_codes_are_merged(read_paths, write_file):
    translations = {"sr": "врата", "sr@latin": "vrata", "nb": "dør", "no": "port", "zh-yue": "門"}
    result = read_paths(write_locale_tree(write_file, translations))
    assert {text: lang for _, lang, _, text in result.pairs} == {
        "врата": "sr",
        "vrata": "sr-Latn",
        "dør": "nb",
        "port": "nb",
        "門": "yue",
    }


@pytest.mark.parametrize(
    ("name", "header", "langs", "expected"),
    [
        ("en-sr@latin.tsv", "", None, "sr-Latn"),
        ("terms.tsv", "en\tsr-Latn\n", "en,sr", "sr-Latn"),
        ("terms.tsv", "en\tzh-yue\n", None, "yue"),
        ("terms.tsv", "", "en,no", "nb"),
    ],
)
def test_table_languages(read_paths, write_file, name, header, langs, expected):
    path = write_file(name, f"{header}taxi\ttaksi\n")
    assert read_paths(path, langs=langs).pairs == [("en", expected, "taxi", "taksi")]


@pytest.mark.parametrize("english_tag", ["en", "ze_en"])
def test_opus_bilingual_subtitles_are_chinese(read_paths, write_file, english_tag):
    stem = f"Subtitles.{english_tag}-ze_zh"
    members = {f"{stem}.{english_tag}": "door\n", f"{stem}.ze_zh": "门\n"}
    path = write_file(f"{english_tag}-ze_zh.txt.zip", members)
    assert read_paths(path).pairs == [("en", "zh", "door", "门")]
