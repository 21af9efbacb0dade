"""The loaded text decides the sense, and lexical resources only support it."""

import pytest

from phrasewalk import Paraphraser, Query

# Each group lists the English and Chinese terms that share a German and a French translation.
TERMS = [
    ("Treiber", "pilote", ["driver", "device handler"], []),
    ("Verzeichnis", "répertoire", ["directory", "folder"], ["目录", "文件夹"]),
    ("Chauffeur", "chauffeur", ["chauffeur"], []),
    ("Niere", "rein", ["kidney"], []),
    ("Leber", "foie", ["liver"], []),
    ("Herz", "cœur", ["heart"], []),
    ("Blut", "sang", ["blood"], []),
    ("Sofa", "canapé", ["sofa"], []),
    ("Couch", "divan", ["couch"], []),
    ("ausfüllen", "remplir", ["fill in", "fill out"], []),
    ("verboten", "interdit", ["not allowed", "forbidden", "allowed"], []),
    ("brennbar", "inflammable", ["flammable", "inflammable", "nonflammable"], []),
    ("noch ein", "un autre", ["one more", "another", "two more"], []),
    ("Tupel", "uplet", ["tuple", "tuples"], []),
    ("Plan", "plan", [], ["计划", "计画", "方案"]),
    ("Thread", "fil", [], ["线程", "程", "线程中"]),
    ("Strafe", "amende", ["penalty", "fines"], []),
    ("gut", "bien", ["fine", "okay"], []),
    ("reserviert", "réservé", ["booked", "reserved"], []),
    ("Buch", "livre", ["book", "volume"], []),
    ("Ende", "fin", ["end", "goal"], []),
    ("Spitze", "pointe", ["tip", "point"], []),
    ("Eisbergspitze", "sommet", ["tip of the iceberg"], []),
    ("geben", "donner", ["give", "provide"], []),
]


@pytest.fixture
def paraphraser(load_table):
    load_table(
        [
            (lang, text, pivot_lang, pivot, 30)
            for german, french, english, chinese in TERMS
            for pivot_lang, pivot in (("de", german), ("fr", french))
            for lang, texts in (("en", english), ("zh", chinese))
            for text in texts
        ]
    )
    with Paraphraser(timeout=60) as paraphraser:
        yield paraphraser


def get_origins(paraphraser, phrase, lang="en", **options):
    answer = paraphraser.paraphrase(phrase, lang, k=50, **options)
    return {paraphrase.text: paraphrase.origin for paraphrase in answer.paraphrases}


def test_the_graph_outranks_the_lexicon_and_each_answer_states_its_origin(paraphraser, run):
    assert next(iter(get_origins(paraphraser, "driver").items())) == ("device handler", "graph")
    assert get_origins(paraphraser, "lounge")["couch"] == "lexicon"
    assert get_origins(paraphraser, "the directory")["the folder"] == "parts"
    assert get_origins(paraphraser, "directory", method="pivot") == {"folder": "graph"}
    assert next(iter(get_origins(paraphraser, "目录", "zh").items())) == ("文件夹", "graph")

    answer = paraphraser.paraphrase("逐渐", "zh")
    assert answer.backoff == {"kind": "cedict", "phrases": ["逐渐"]}
    assert get_origins(paraphraser, "逐渐", "zh")["渐渐"] == "lexicon"

    run("overrides", "allow", "sofa", "settee")
    with Paraphraser(timeout=60) as updated:
        assert get_origins(updated, "sofa")["settee"] == "override"


def test_filters_separate_synonyms_from_lookalikes(paraphraser):
    for phrase, lang, expected, unexpected in [
        ("fill in", "en", {"fill out"}, set()),
        ("not allowed", "en", {"forbidden"}, {"allowed"}),
        ("flammable", "en", {"inflammable"}, {"nonflammable"}),
        ("one more", "en", {"another"}, {"two more"}),
        ("tuple", "en", set(), {"tuples"}),
        ("kidney", "en", set(), {"liver", "heart", "blood"}),
        ("give up", "en", set(), {"provide up"}),
        ("at the end of the day", "en", set(), {"at the goal of the day"}),
        ("the tip of the iceberg", "en", set(), {"the point of the iceberg"}),
        ("計畫", "zh", {"方案"}, {"計畫"}),
        ("线程", "zh", set(), {"程", "线程中"}),
    ]:
        texts = set(get_origins(paraphraser, phrase, lang))
        assert (expected - texts, unexpected & texts) == (set(), set()), phrase


def test_the_sentence_selects_the_part_of_speech(paraphraser):
    for phrase, context, expected in [
        ("book", "I want to [[book]] a table.", "reserve"),
        ("book", "She read the [[book]].", "volume"),
        ("fine", "You must pay a [[fine]].", "penalty"),
        ("fine", "Everything is [[fine]].", "okay"),
    ]:
        assert next(iter(get_origins(paraphraser, phrase, context=context))) == expected


def test_an_answer_in_context_is_the_same_in_a_batch(paraphraser):
    queries = [
        Query("book", "I want to book a table."),
        Query("directory", "Create a directory for each of the many users of this system."),
        Query("directory"),
    ]
    with Paraphraser(cache=False, timeout=60) as uncached:
        single_answers = [uncached.paraphrase(q.phrase, "en", context=q.context) for q in queries]
    assert all(answer.paraphrases for answer in single_answers)
    assert paraphraser.paraphrase_many(queries, "en") == single_answers
