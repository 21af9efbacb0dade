import pytest

from phrasewalk.errors import InputError


@pytest.mark.parametrize(
    ("name", "links"),
    [
        ("c.align.en-de", "0-0 1-1 2-1"),
        ("c.align.de-en", "0-0 1-1 1-2"),
        ("c.align", "0-0 1-1 2-1"),
        ("aligned.grow-diag", "0-0 1-1 1-2"),
        ("c.gold", "1-1 2p2 3-2"),
    ],
)
def test_link_order_and_index_base_are_detected(read_paths, write_file, name, links):
    write_file("c.en", "the garden hose\n")
    write_file("c.de", "der Gartenschlauch\n")
    [pair] = read_paths(write_file(name, links).parent).records
    words = {frozenset((pair.a[i], pair.b[j])) for i, j in pair.links}
    expected = ("the", "der"), ("garden", "Gartenschlauch"), ("hose", "Gartenschlauch")
    assert words == set(map(frozenset, expected))


def test_links_are_remapped_to_joined_tokens(read_paths, write_file):
    text = write_file(
        "c.en-de", "a see @-@ saw here ||| hier Wippe\nsaw ||| Säge\nnail ||| Nagel\n"
    )
    result = read_paths(text, write_file("c.links", "1-1 3-1 4-0\n0-0\n0-7\n"))
    assert result.records[0][2:5] == (["a", "see-saw", "here"], ["hier", "Wippe"], [(1, 1), (2, 0)])
    assert result.skips == {"word link beyond the sentence": 1}


@pytest.mark.parametrize(
    ("links", "message"), [("5-9\n7-8\n", "out of range"), ("0-0\n", "numbers of lines differ")]
)
def test_links_of_another_text_are_rejected(read_paths, write_file, links, message):
    with pytest.raises(InputError, match=message):
        read_paths(
            write_file("c.en-de", "saw ||| Säge\nnail ||| Nagel\n"), write_file("c.links", links)
        )


def test_links_without_text_are_rejected(read_paths, write_file):
    with pytest.raises(InputError, match="word links without their text"):
        read_paths(write_file("c.en-de.align", "0-0 1-1\n"))
