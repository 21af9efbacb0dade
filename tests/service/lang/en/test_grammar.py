import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk.lang.en.grammar import GRAMMAR
from phrasewalk.patterns.engine import Engine
from phrasewalk.patterns.files import parse_patterns


@pytest.mark.parametrize(
    "tagged",
    [
        "Book/VB a/DT table/NN",
        "I/PRP like/VBP the/DT book/NN",
        "We/PRP can't/NEG book/VB it/PRP",
        "Her/PRP$ dog/NN saw/VBD her/PRP",
        "Mark/NNP has/VBZ closed/VBN it/PRP",
        "Whose/WP$ bag/NN is/VBZ this/DT ?/PU",
        "Ask/VB Dr./NNP Lee/NNP at/IN 7:30/CD",
        "Send/VB {name}/SYM the/DT file/NN",
        "These/DT gloves/NNS are/VBP wet/JJ",
        "The/DT term/NN ends/VBZ next/JJ week/NN ./PU",
    ],
)
def test_context_selects_the_tag(tagged):
    sentence = " ".join(item.partition("/")[0] for item in tagged.split())
    assert " ".join(f"{token.text}/{token.tag}" for token in GRAMMAR.tag(sentence)) == tagged


@pytest.mark.parametrize(
    ("sentence", "tag", "lemma"),
    [
        ("Anna's bag broke", "POS", ""),
        ("Anna's a nurse", "VBZ", "be"),
        ("She’s been here", "VBZ", "have"),
        ("She's gone", "VBZ", ""),
        ("We'd eaten", "MD", "have"),
        ("We'd eat", "MD", "would"),
    ],
)
def test_following_words_disambiguate_a_clitic(sentence, tag, lemma):
    clitic = GRAMMAR.tag(sentence)[1]
    assert (clitic.tag, clitic.lemma) == (tag, lemma)


@given(st.lists(st.sampled_from([*"aI'’. 1:İ\n", "n't", "'s", "Mr.", "to", "her", "{x}", "to "])))
def test_token_offsets_cover_any_text(pieces):
    text = "".join(pieces)
    tokens = GRAMMAR.tag(text)
    assert all(t.text == text[t.start : t.end] and t.tag in GRAMMAR.tags for t in tokens)
    assert "".join(token.text for token in tokens) == "".join(text.split())


@pytest.mark.parametrize(
    ("pattern", "sentence", "rewrite"),
    [
        ("car -> automobile", "A car came.", "An automobile came."),
        ("X1:i X2:~be really -> X1 really X2", "I'm really late.", "I really am late."),
        ("X1:~buy -> acquire>like(X1)", "She bought it.", "She acquired it."),
        ("X1:we X2:saw X3:her -> X3>subject was>agree(X3) X2>VBN by X1>object", "We saw her.",
         "She was seen by us."),
    ],
)  # fmt: skip
def test_user_pattern_output_is_grammatical(pattern, sentence, rewrite):
    engine = Engine(parse_patterns([pattern], "test", "en"), "en")
    assert [output.text for output in engine.rewrite(sentence)] == [rewrite]


@pytest.mark.parametrize(
    ("sentence", "rewrites"),
    [("Anna is late.", ["Now Anna is late."]), ("Mark is late.", ["Now Mark is late."]),
     ("Dinner is late.", [])],
)  # fmt: skip
def test_first_word_that_may_be_a_common_noun_is_not_moved(sentence, rewrites):
    engine = Engine(parse_patterns(["^ X1/NNP is -> now X1 is"], "test", "en"), "en")
    assert [output.text for output in engine.rewrite(sentence)] == rewrites
