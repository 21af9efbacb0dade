def test_lines_are_split_and_detokenized(read_paths, write_file):
    lines = "it &apos;s a see @-@ saw ||| eine Wippe\n ||| leer\na ||| b ||| c\nsaw ||| Säge\n"
    result = read_paths(write_file("c.en-de", lines))
    assert result.texts == [("it's a see-saw", "eine Wippe"), ("saw", "Säge")]
    assert result.skips == {"no translation": 1, "not two sides around |||": 1}


def test_third_field_is_read_as_links(read_paths, write_file):
    [pair] = read_paths(write_file("en-de.txt", "red saw ||| Säge ||| 1-0\n")).records
    assert pair.links == [(1, 0)]
