import pytest

from phrasewalk.errors import InputError
from phrasewalk_loaders.overrides.synonym_files import read_pairs

BOTH_DIRECTIONS = [("sofa", "couch"), ("couch", "sofa")]


def parse_pairs(tmp_path, text, encoding="utf-8"):
    (tmp_path / "synonyms.txt").write_text(text, encoding, newline="")
    return read_pairs(tmp_path / "synonyms.txt", "en")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sofa, couch", BOTH_DIRECTIONS),
        ("# a comment\n\nsofa,\tcouch,\r\nSofa, couch", BOTH_DIRECTIONS),
        ("sofa => sofa, couch", [("sofa", "couch")]),
        ("tv, telly => television", [("tv", "television"), ("telly", "television")]),
        (r"one\, two => a\=>b", [("one, two", "a=>b")]),
        ("c++ => c", [("c++", "c")]),
        ("Our words\nNote\tPhrase\tParaphrase\nnew\tsofa\tcouch", BOTH_DIRECTIONS),
        ("sofa\tcouch\t\n\t\n", BOTH_DIRECTIONS),
        ('"Term","Synonym","Note"\n"sofa","couch","new, checked"\n,,', BOTH_DIRECTIONS),
        ('"Note, short",term,synonym,by\nnew,sofa,couch,us', BOTH_DIRECTIONS),
        ("Our words;;\nphrase;paraphrase;score\nsofa;couch;0,5", [("sofa", "couch")]),
        ('phrase\tparaphrase\tscore\nsofa\t"couch, big"\t0.5', [("sofa", "couch, big")]),
    ],
)
def test_solr_and_table_formats_are_parsed(tmp_path, text, expected):
    assert parse_pairs(tmp_path, text) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_mark_selects_the_encoding(tmp_path, encoding):
    assert parse_pairs(tmp_path, "sofa\tcouch\r\n", encoding) == BOTH_DIRECTIONS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a, b\na => b => c", r"txt:2: A rule has one =>"),
        ("sofa =>", r"txt:1: A rule has one =>"),
        ("sofa; couch", r"txt:1: .* separated by commas"),
        ("a\tb\nc d", r"txt:2: This line has no tab"),
        ("a, " + "b" * 201, r"txt:1: .* The limit is 200"),
        ('"sofa","couch"', "txt:1: Solr files have no quotes"),
        ("bed,cot\nphrase,paraphrase\nsofa,couch", "txt:2: This is the header of a table"),
        ("term;synonym\nsofa,couch", "txt:2: This line has no semicolon"),
        ("PK\3\4\24\0", "txt: this is a workbook"),
        ("# nothing", "contains no pair"),
    ],
)
def test_invalid_file_error_names_the_line_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        parse_pairs(tmp_path, text)


@pytest.mark.parametrize("line", ["sofa,couch，settee", "sofa、couch|0.8, settee|.5"])
def test_full_width_commas_and_boosts_are_syntax(tmp_path, line):
    assert {phrase for phrase, _ in parse_pairs(tmp_path, line)} == {"sofa", "couch", "settee"}


@pytest.mark.parametrize("score", ["5E-01", "5.0E-01", ".5", "n/a", "NaN"])
@pytest.mark.parametrize("header", ["", "phrase\tparaphrase\tscore\n"])
def test_score_cell_is_not_a_phrase(tmp_path, header, score):
    pairs = parse_pairs(tmp_path, f"{header}car\tauto\t0.9\nsofa\tcouch\t{score}\n")
    assert pairs == [("car", "auto"), ("sofa", "couch")]


def test_prolog_words_are_grouped_by_synset(tmp_path):
    facts = [
        "s(100000001,1,'sofa',n,1,0).",
        "s(100000002,1,'cat''s eye',n,1,0).",
        "s(100000001,2,'couch',n,1,3).",
        "s(100000002,2,'road stud',n,1,0).",
    ]
    expected = [*BOTH_DIRECTIONS, ("cat's eye", "road stud"), ("road stud", "cat's eye")]
    assert parse_pairs(tmp_path, "\n".join(facts)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hyp(100000001,100000002).", "import wn_s.pl"),
        ("paraphrase\tscore\ncouch\t0.5", "header lacks a column"),
        ("sofa, couch|high", "must precede a boost"),
        ("sofa\tcouch\tn/a", "a phrase or a missing score"),
    ],
)
def test_ambiguous_lines_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        parse_pairs(tmp_path, text)
