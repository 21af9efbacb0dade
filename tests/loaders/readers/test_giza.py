FORWARD_ENTRY = (
    "# Pair (1)\nder Gartenschlauch ja\nNULL ({ 3 }) the ({ 1 }) garden ({ }) hose ({ 2 }) \n"
)
BACKWARD_ENTRY = (
    "# 1.0\nthe garden hose\nNULL ({ }) der ({ 1 }) Gartenschlauch ({ 2 3 }) ja ({ }) \n"
)


def test_entry_is_read_and_truncated_entry_is_skipped(read_paths, write_file):
    result = read_paths(
        write_file("de-en.A3.final", f"{FORWARD_ENTRY}# Sentence pair (2)\ntruncated\n")
    )
    sides = ["der", "Gartenschlauch", "ja"], ["the", "garden", "hose"]
    assert [record[:5] for record in result.records] == [("de", "en", *sides, [(0, 0), (1, 2)])]
    assert result.skips == {"not an A3 entry": 1}


def test_both_directions_are_symmetrized(read_paths, write_file):
    [pair] = read_paths(
        write_file("de-en.A3.final", FORWARD_ENTRY), write_file("en-de.A3.final", BACKWARD_ENTRY)
    ).records
    assert pair.links == [(0, 0), (1, 1), (1, 2)]
