import pytest

from phrasewalk import Paraphraser, Query
from phrasewalk.lang.phrases import analyze_phrase
from phrasewalk.models import load_models
from phrasewalk.paraphrasing.backoff import split_into_parts
from phrasewalk.paraphrasing.context import locate_phrase
from phrasewalk.paraphrasing.job import RankingJob


@pytest.mark.parametrize(
    ("phrase", "context", "expected"),
    [
        ("give up", "She gave up smoking.", ("gave up", "she", "smoking")),
        ("book", "I book a room and read a [[book]].", ("book", "a", "")),
        ("buy", "He [[sells]] cars", ("buys", "he", "cars")),
        ("buy", "Nothing of the kind.", ("buy", None, None)),
        ("buy", "[[ ]] We BUY [[", ("buy", "we", "")),
    ],
)
def test_phrase_is_located_with_its_neighbors(phrase, context, expected):
    located = locate_phrase(analyze_phrase(phrase, "en"), context, "en")
    assert (located.query.key, located.left, located.right) == expected


def test_chinese_is_found_in_either_script():
    located = locate_phrase(analyze_phrase("医生", "zh"), "那位醫生很好", "zh")
    assert (located.query.key, located.right) == ("医生", "很")


def test_the_sentence_decides_the_part_of_speech():
    tags = [
        locate_phrase(analyze_phrase("book", "en"), s, "en").query.tag
        for s in ("We book it", "A good book")
    ]
    assert [tag[:2] for tag in tags] == ["VB", "NN"]


@pytest.fixture
def split_phrase(sample_home):
    def split(snapshot, text):
        job = RankingJob.from_query(Query(text), "en", None)
        return split_into_parts(snapshot, job, "en", load_models("en"))

    with Paraphraser(timeout=60) as paraphraser:
        yield lambda text: paraphraser.run_on_snapshot(lambda snapshot: split(snapshot, text))


@pytest.mark.parametrize(
    ("phrase", "replacement", "expected"),
    [
        ("a big car, Anna", "enormous", "an enormous car, Anna"),
        ("A big car", "enormous", "An enormous car"),
        ("An old car", "vintage", "A vintage car"),
    ],
)
def test_substituted_part_keeps_the_rest_and_corrects_the_article(
    split_phrase, phrase, replacement, expected
):
    assert split_phrase(phrase)[0].substitute(replacement, "en") == expected


@pytest.mark.parametrize("phrase", ["C++", "give up", "zonk out", "kick the bucket", "hot dog"])
def test_symbols_and_idioms_are_not_split(split_phrase, phrase):
    assert split_phrase(phrase) == []


def test_an_idiom_is_one_part_of_a_longer_phrase(split_phrase):
    assert [part.job.text for part in split_phrase("give up hope")] == ["hope", "give up"]
