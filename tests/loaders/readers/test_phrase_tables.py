import pytest

from phrasewalk.errors import InputError


@pytest.mark.parametrize(
    ("fields", "expected_count"),
    [
        ("0.5 0.1 0.25 0.1 ||| 0-0 ||| 6 12 3 ||| |||", 3),
        ("0.5 0.1 0.25 0.1 2.718 ||| 0-0 ||| 6 12", 3),
        ("0.5 0.1 0.25 0.1 ||| ||| 6 12 3", 3),
        ("0.4 0.1 0.1 0.1 2.718", 2),
        ("0.4 0.1 0.1 0.1 2.7 ||| ||| ||| sparse 2", 2),
        ("0.3 ||| ||| ", 3),
        ("-0.69314718", 5),
    ],
)
def test_moses_weight_comes_from_counts_or_scores(read_paths, write_file, fields, expected_count):
    [pair] = read_paths(write_file("table.de-en", f"säge ||| saw ||| {fields}\n")).records
    assert pair[:5] == ("de", "en", "säge", "saw", pytest.approx(expected_count))


def test_moses_escapes_and_factors_are_removed(read_paths, write_file):
    row = "l&apos; eau &#124; &amp;lt; ||| isn|V &apos;t|R ice|N @-@|H cold|A ||| 1 1 1 1\n"
    assert read_paths(write_file("fr-en", row)).texts == [("l'eau | &lt;", "isn't ice-cold")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("die [X][X] [X] ||| the [X][X] [X] ||| 1 1 1 1 ||| 1-1 ||| 1 1", "hierarchical rules"),
        ("[X] ||| die [X,1] ||| the [X,1] ||| CountEF=0.3 ||| 0-0", "hierarchical rules"),
        ("die ||| the ||| 0.6 0.2 0.2 0.2 0.2 0.6", "reordering table"),
        ("die ||| the ||| 1 1 1 1", "no language"),
        ("[NN] ||| seil ||| tau ||| p(e|f)=1 p(f|e)=1 ||| 0-0", "no language"),
    ],
)
def test_unsupported_table_error_names_the_cause(read_paths, write_file, row, message):
    with pytest.raises(InputError, match=message):
        read_paths(write_file("table", row))


def test_ppdb_2_rating_sets_the_weight(read_paths, write_file):
    rows = [
        "[NN] ||| rope ||| cord ||| PPDB2.0Score=5 -logp(e1|e2)=2 Sim=NA ||| 0-0 ||| Equivalence",
        "[NN] ||| rope ||| line ||| PPDB2.0Score=2 ||| 0-0 ||| OtherRelated",
        "[JJ] ||| taut ||| slack ||| PPDB2.0Score=3 ||| 0-0 ||| Exclusion",
        "[NP] ||| [NN,1] rope ||| rope of [NN,1] ||| PPDB2.0Score=3 ||| 1-0 ||| Equivalence",
    ]
    result = read_paths(write_file("ppdb-2.0-s-all", "\n".join(rows)))
    assert [pair[:5] for pair in result.records] == [
        ("en", "en", "rope", "cord", 10),
        ("en", "en", "rope", "line", 0.625),
    ]
    assert result.skips == {"marked as opposites": 1, "rule with gaps": 1}


def test_ppdb_1_takes_its_language_from_the_option(read_paths, write_file):
    path = write_file(
        "ppdb-1.0-s-lexical", "[NN] ||| seil ||| tau ||| A=0 p(e|f)=0 p(f|e)=0 ||| 0-0"
    )
    assert read_paths(path, langs="de").records[0][:5] == ("de", "de", "seil", "tau", 10)


def test_meteor_entries_span_three_lines(read_paths, write_file):
    result = read_paths(
        write_file("paraphrase-en", "0.5\na dozen\n12\n\n2.5E-2\nrope\ncord\n0.1\nleft\n")
    )
    assert [pair[:5] for pair in result.records] == [
        ("en", "en", "a dozen", "12", 5),
        ("en", "en", "rope", "cord", 0.25),
    ]
    assert [skip.location.line for skip in result.skipped] == [8]
