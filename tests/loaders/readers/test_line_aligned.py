import pytest

from phrasewalk.errors import InputError


def test_files_are_paired_by_name(read_paths, write_file):
    english_path, german_path = (
        write_file("c.en", "saw, big\n\nnail\n\n\n"),
        write_file("c.de", "Säge\nHaken\r\nNagel"),
    )
    result = read_paths(english_path, german_path)
    assert result.pairs == [("en", "de", "saw, big", "Säge"), ("en", "de", "nail", "Nagel")]
    assert result.skips == {"no translation": 1}
    assert result.inputs[0].name == read_paths(german_path, english_path).inputs[0].name


def test_three_files_share_a_hub_language(read_paths, write_file):
    for lang, text in ("fr", "scie"), ("de", "Säge"), ("it", "sega"):
        directory = write_file(f"c_{lang}.txt", text).parent
    assert read_paths(directory).pairs == [
        ("de", "fr", "Säge", "scie"),
        ("de", "it", "Säge", "sega"),
    ]


@pytest.mark.parametrize("names", [("b.txt", "a.txt"), ("c.src", "c.tgt")])
def test_langs_option_is_assigned_in_file_order(read_paths, write_file, names):
    paths = write_file(names[0], "saw\n"), write_file(names[1], "Säge\n")
    assert read_paths(*paths, langs="en,de").pairs == [("en", "de", "saw", "Säge")]


def test_tables_named_after_one_language_are_not_paired(read_paths, write_file):
    write_file("deu.txt", "saw\tSäge\n")
    assert read_paths(write_file("fra.txt", "saw\tscie\n").parent).skips == {
        "no language is named": 2
    }


@pytest.mark.parametrize("line_count", [0, 1])
def test_unequal_line_counts_are_rejected_in_a_directory(read_paths, write_file, line_count):
    write_file("c.de", "Säge\n" * line_count)
    with pytest.raises(InputError, match=rf"c\.de has {line_count} and .*c\.en has 3"):
        read_paths(write_file("c.en", "saw\nnail\nhook\n").parent)
