import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from phrasewalk import GraphError, InputError, Paraphraser, Query
from phrasewalk.lang.tokenizer import compute_phrase_id
from phrasewalk.workers import map_batches

TABLE = [
    ("en", "give up", "de", "aufgeben", 30),
    ("en", "abandon", "de", "aufgeben", 20),
    ("en", "quit", "de", "aufgeben", 10),
    ("en", "don't", "de", "nicht", 20),
    ("en", "never", "de", "nicht", 20),
    ("en", "café", "de", "Lokal", 20),
    ("en", "bistro", "de", "Lokal", 20),
    ("en", "help", "zh", "帮助", 20),
    ("en", "help", "zh", "协助", 20),
    ("en", "help", "zh", "支持", 20),
]
PHRASES = ["give up", "buy", "unknown", "abandon", "give up", "sofa"]


@pytest.fixture
def paraphraser(load_table):
    load_table(TABLE)
    with Paraphraser(timeout=60) as paraphraser:
        yield paraphraser


@pytest.fixture
def sample_paraphraser(sample_home):
    with Paraphraser(timeout=60) as paraphraser:
        yield paraphraser


def get_pivot_texts(paraphraser, phrase, lang="en", **options):
    answer = paraphraser.paraphrase(phrase, lang, method="pivot", **options)
    return [paraphrase.text for paraphrase in answer.paraphrases]


def test_query_is_normalized(paraphraser):
    for variant in "GIVE  UP", " give\u00a0up! ", "ｇｉｖｅ ｕｐ", "“Give up”":
        assert get_pivot_texts(paraphraser, variant, "en-GB") == ["abandon", "quit"]
    assert get_pivot_texts(paraphraser, "Don’t") == ["never"]
    assert get_pivot_texts(paraphraser, "cafe\u0301") == ["bistro"]

    assert get_pivot_texts(paraphraser, "帮 助", "zh") == ["协助", "支持"]
    assert get_pivot_texts(paraphraser, "幫助", "zh-TW") == ["協助", "支持"]
    # This word is the same in both scripts, so the context decides, or else the loaded text.
    assert get_pivot_texts(paraphraser, "支持", "zh") == ["协助", "帮助"]
    assert get_pivot_texts(paraphraser, "支持", "zh", context="謝謝你的支持") == ["協助", "幫助"]


def test_an_answer_is_the_same_alone_batched_cached_and_from_threads(sample_paraphraser):
    for method in "best", "htp", "pivot":
        with Paraphraser(cache=False, timeout=60) as uncached, ThreadPoolExecutor(6) as threads:
            alone = [uncached.paraphrase(phrase, "en", method=method) for phrase in PHRASES]
            futures = [threads.submit(uncached.paraphrase, p, "en", method=method) for p in PHRASES]
            assert [future.result() for future in futures] == alone
        assert alone[0].paraphrases
        assert sample_paraphraser.paraphrase_many(PHRASES, "en", method=method) == alone
        assert sample_paraphraser.paraphrase_many(PHRASES[::-1], "en", method=method) == alone[::-1]
    assert sample_paraphraser.paraphrase("buy", "en") is sample_paraphraser.paraphrase("buy", "en")


def test_invalid_items_and_requests(sample_paraphraser):
    first, empty, long, unknown, symbols = sample_paraphraser.paraphrase_many(
        ["buy", "", Query("buy", "x" * 3_000), "wardrobe", "?!"], "en", method="htp"
    )
    assert first.paraphrases
    assert (type(empty), type(long)) == (InputError, InputError)
    assert unknown.paraphrases == symbols.paraphrases == ()
    assert sample_paraphraser.paraphrase_many([], "en") == []
    with pytest.raises(InputError, match=r"'it' is not loaded\. The graph has de, en, fr, zh\."):
        sample_paraphraser.paraphrase("comprare", "it")
    with pytest.raises(InputError, match="A batch is a list"):
        sample_paraphraser.paraphrase_many("buy", "en")


def test_empty_database_error_gives_the_fix(scratch_home):
    with Paraphraser(timeout=60) as paraphraser, pytest.raises(GraphError, match="phrasewalk load"):
        paraphraser.paraphrase("quit", "en")


def test_request_is_retried_when_a_load_deletes_its_generation(paraphraser, load_table):
    before = paraphraser.paraphrase("quit", "en", method="pivot")
    generations = []

    def read_during_a_load(snapshot):
        generations.append(snapshot.state.generation)
        if len(generations) == 1:
            load_table([*TABLE, ("en", "resign", "de", "aufgeben", 90)])
        return snapshot.fetch_phrases([compute_phrase_id("resign", "en")])

    assert [phrase.name for phrase in paraphraser.run_on_snapshot(read_during_a_load).values()] == [
        "resign"
    ]
    assert generations[0] < generations[1]
    after = paraphraser.paraphrase("quit", "en", method="pivot")
    assert after.paraphrases[0].text == "resign"
    assert after.signature != before.signature

    # A cached answer follows the graph too, and the same content has the same signature.
    load_table(TABLE)
    time.sleep(0.6)
    assert paraphraser.paraphrase("quit", "en", method="pivot") == before


def test_the_signature_covers_settings_and_overrides(paraphraser, run):
    def get_signature(**options):
        return paraphraser.paraphrase("quit", "en", **options).signature

    signatures = {get_signature(), get_signature(method="htp"), get_signature(walks=500)}
    assert run("overrides", "block", "quit", "abandon", "--lang", "en").exit_code == 0
    time.sleep(0.6)
    assert len(signatures | {get_signature()}) == 4


def test_map_batches_keeps_order_across_workers(sample_paraphraser):
    paraphrase_batch = partial(Paraphraser.paraphrase_many, lang="en", method="pivot")
    phrases = [*PHRASES, *(f"unknown {i}" for i in range(30))] * 2
    answers = map_batches(
        paraphrase_batch, iter(phrases), sample_paraphraser, batch_size=5, workers=2
    )
    assert list(answers) == paraphrase_batch(sample_paraphraser, phrases)
