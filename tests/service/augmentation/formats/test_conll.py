import pytest

from phrasewalk.errors import InputError


def format_lines(text):
    return text.replace("|", "\n") + "\n\n"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Go O|to O|La B-LOC|Paz I-LOC|. O", "Head O|off O|to O|La B-LOC|Paz I-LOC|. O"),
        ("Go\tO|La\tB-LOC|Paz\tE-LOC", "Head\tO|off\tO|La\tB-LOC|Paz\tE-LOC"),
        ("Go O|Lima I-LOC|Peru B-LOC", "Head O|off O|Lima I-LOC|Peru B-LOC"),
        ("O Go|U-LOC Lima", "O Head|O off|U-LOC Lima"),
        ("Go 0|to 0|Lima 5", "Head 0|off 0|to 0|Lima 5"),
        ("Go O|# O|#lima B-LOC", "Head O|off O|# O|#lima B-LOC"),
        (
            "-DOCSTART- -X- -X- O||Go VB B-VP O|to TO B-PP O|Lima NNP B-NP B-LOC",
            "-DOCSTART- -X- -X- O||Head _ _ O|off _ _ O|to TO B-PP O|Lima NNP B-NP B-LOC",
        ),
        (
            "1 Go O O|2 FC B-ORG O|3 Lima I-ORG B-LOC",
            "1 Head O O|2 off O O|3 FC B-ORG O|4 Lima I-ORG B-LOC",
        ),
        (
            "# id = 4|# text = Go to Lima|Go\tfly\tO|to\tfly\tO|Lima\tfly\tB-to",
            "# id = 4|# text = Head off to Lima|# source_row = 1"
            "|Head\tfly\tO|off\tfly\tO|to\tfly\tO|Lima\tfly\tB-to",
        ),
    ],
)
def test_tags_and_columns_follow_the_tokens(substitute, content, expected):
    assert substitute("in.conll", format_lines(content), "Go", "Head off") == format_lines(expected)


def test_rewriter_receives_untokenized_text(read_examples):
    content = format_lines("I O|do O|n't O|like O|Lima B-LOC|'s O|( O|old O|) O|bus O|, O|no O|. O")
    _, [example] = read_examples("train.txt", content)
    assert example.sentence == ("I don't like Lima's (old) bus, no.", ((13, 17),))


@pytest.mark.parametrize(
    ("content", "pattern", "replacement", "expected"),
    [
        ("It O|is O|n't O|e.g O", "isn't", "wasn't,", "It O|was O|n't O|, O|e.g O"),
        ("It O|isn't O", "isn't", "wasn't", "It O|wasn't O"),
        ("a O|dog O|ran O", "(?<=dog)", "s", "a O|dogs O|ran O"),
        ("Go O|now. O", r"now\.", "at once.", "Go O|at O|once. O"),
    ],
)
def test_new_text_is_tokenized_like_the_input(substitute, content, pattern, replacement, expected):
    output = substitute("in.conll", format_lines(content), pattern, replacement)
    assert output == format_lines(expected)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("想 O|去 O|北 B-LOC|京 E-LOC|5 O|G O", "打 O|算 O|去 O|北 B-LOC|京 E-LOC|5 O|G O"),
        ("想 O|去 O|北京 B-LOC", "打算 O|去 O|北京 B-LOC"),
    ],
)
def test_chinese_keeps_its_token_size(substitute, content, expected):
    output = substitute("in.bmes", format_lines(content), "想(?=去北京)", "打算", lang="zh")
    assert output == format_lines(expected)


@pytest.mark.parametrize(("prefix", "expected"), [("I", ""), ("B", "Bo B-PER\nAl B-PER\n\n")])
def test_rewrite_that_would_merge_two_entities_is_omitted(substitute, prefix, expected):
    content = format_lines(f"Al {prefix}-PER|and O|Bo {prefix}-PER")
    assert substitute("in.conll", content, "(Al) and (Bo)", r"\2 \1") == expected


def test_missing_column_is_a_bad_row(read_examples):
    _, [error, example] = read_examples("in.conll", format_lines("Go O|Lima||Go O|on O"))
    assert "line 2 has 1 columns and the file 2" in str(error)
    assert example.sentence.text == "Go on"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 Go 0 O|2 Lima 1 B-LOC", "column '3' holds token indexes"),
        ("# slots: 3:7:city|Go O|Lima B-city", "'slots' holds offsets"),
        ("Go VB|Lima NNP", "no column of tokens with one of tags"),
    ],
)
def test_unusable_file_is_refused(read_examples, content, message):
    with pytest.raises(InputError, match=message):
        read_examples("in.conll", format_lines(content))
