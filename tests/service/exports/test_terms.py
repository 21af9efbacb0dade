import pytest

from phrasewalk.errors import InputError
from phrasewalk.exports.terms import Vocabulary, read_terms


@pytest.mark.parametrize(
    "content",
    [
        b"sofa\ngive up\nC++\nC\n",
        "sofa\r\n\r\n give  up \r\nSofa\r\nC++\r\nC".encode("utf-16"),
        "sofa\t120\ngive up\t7\n\t\nC++\t3\nC\t1\n".encode("utf-8-sig"),
        b'"sofa",,\n"give up";\n,,\nC++,,\nC;\n',
        b'"Query","Searches"\nsofa,120\ngive up,7\nC++,3\nC,1\n',
        b"Searches in May,\n\nrank, query\n1, sofa\n2, give up\n3, C++\n4, C\n,\n",
        b"sofa,120\ngive up;7\nC++,3\nC,1\n",
    ],
)
def test_list_and_table_variants_give_the_same_terms(tmp_path, content):
    (tmp_path / "terms").write_bytes(content)
    assert read_terms(str(tmp_path / "terms"), "en") == ["sofa", "give up", "C++", "C"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("terms.csv", "Term\nsofa\nterm", ["sofa", "term"]),
        ("terms.txt", "term\nsofa", ["term", "sofa"]),
        ("terms.csv", "query,12\nsofa,3", ["query", "sofa"]),
    ],
)
def test_only_a_table_has_a_heading(tmp_path, name, text, expected):
    (tmp_path / name).write_text(text)
    assert read_terms(str(tmp_path / name), "en") == expected


def test_prose_comma_is_part_of_the_term(tmp_path):
    (tmp_path / "terms").write_text('well, then\n30,000 pupils,4\n"a,b",5\nroute 66,7\n')
    terms = read_terms(str(tmp_path / "terms"), "en")
    assert terms == ["well, then", "30,000 pupils", "a,b", "route 66"]


def test_overlong_term_error_names_its_line(tmp_path):
    (tmp_path / "terms").write_text("sofa\n" + "a" * 201)
    with pytest.raises(InputError, match=r"terms:2: .*200"):
        read_terms(str(tmp_path / "terms"), "en")


def test_a_phrase_is_in_the_vocabulary_if_all_its_words_are(tmp_path):
    (tmp_path / "words").write_text("Couch\t12\ngive\nup\n")
    vocabulary = Vocabulary(str(tmp_path / "words"), "en")
    texts = ["couch", "Give up", "give in", "12", "&"]
    assert [text for text in texts if text in vocabulary] == ["couch", "Give up"]


def test_a_chinese_vocabulary_may_be_in_either_script(tmp_path):
    (tmp_path / "words").write_text("醫生\n", "utf-8")
    assert "医生" in Vocabulary(str(tmp_path / "words"), "zh")


def test_empty_vocabulary_is_rejected(tmp_path):
    (tmp_path / "words").write_text("\n")
    with pytest.raises(InputError, match="words has no words"):
        Vocabulary(str(tmp_path / "words"), "en")
