import pytest

from phrasewalk.lang.codes import match_language, parse_language_code


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("sr sr-Cyrl sr_RS sr@ijekavian srp_Cyrl", "sr"),
        ("sr@latin sr_RS@latin sr-Latn-RS sr@ijekavianlatin", "sr-Latn"),
        ("uz@cyrillic uz-Cyrl", "uz-Cyrl"),
        ("zh-yue zh_yue zh-yue-HK yue", "yue"),
        ("zh-Hant zh-cmn-Hans zh-CHS zh-CHT zh-TW", "zh"),
        ("de_DE@euro deu_Latn", "de"),
    ],
)
def test_tags_reduce_to_a_code(tags, expected):
    assert set(map(parse_language_code, tags.split())) == {expected}


@pytest.mark.parametrize(
    ("code", "available_codes", "expected"),
    [
        ("no", ["en", "nb"], "nb"),
        ("nb", ["en", "no"], "no"),
        ("no", ["nb", "no"], "no"),
        ("nn", ["nb", "no"], None),
        ("sr-Latn", ["sr"], "sr"),
        ("sr", ["sr-Latn"], "sr-Latn"),
        ("sr-Latn", ["sr", "sr-Latn"], "sr-Latn"),
    ],
)
def test_code_matches_another_code_of_its_language(code, available_codes, expected):
    assert match_language(code, available_codes) == expected
