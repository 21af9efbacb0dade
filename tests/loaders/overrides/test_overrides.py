import json
import time

import pytest

from phrasewalk import Paraphraser

ROWS = [("en", word, "de", "kaufen", 9) for word in ("buy", "purchase", "acquire")]


@pytest.fixture
def get_paraphrases(load_table):
    load_table(ROWS)

    def get_paraphrases(phrase, **options):
        with Paraphraser(timeout=60) as paraphraser:
            answer = paraphraser.paraphrase(phrase, "en", **options)
        return [paraphrase.text for paraphrase in answer.paraphrases]

    return get_paraphrases


def test_allow_and_block_are_bidirectional_and_apply_to_inflections(get_paraphrases, run):
    assert run("overrides", "allow", "buy", "order", "--lang", "en").exit_code == 0
    assert run("overrides", "block", "BUY", "purchase", "--lang", "en").exit_code == 0
    assert get_paraphrases("buy") == ["order", "acquire"]
    assert get_paraphrases("bought") == ["ordered", "acquired"]
    assert get_paraphrases("purchase") == ["acquire"]
    assert get_paraphrases("order")[0] == "buy"
    assert "purchase" in get_paraphrases("buy", method="pivot")


def test_latest_override_applies_until_it_is_removed(get_paraphrases, run):
    before = get_paraphrases("buy")
    run("overrides", "allow", "buy", "purchase")
    run("overrides", "block", "buy", "purchase", "--one-way")
    expected = "block\ten\tbuy\tpurchase\nallow\ten\tpurchase\tbuy\n"
    assert run("overrides", "list").stdout == expected
    assert run("overrides", "remove", "buy", "purchase").exit_code == 0
    assert get_paraphrases("buy") == before
    assert "no override" in run("overrides", "remove", "buy", "purchase").stderr


def test_import_preserves_blocks_and_persists_across_loads(
    get_paraphrases, run, load_table, tmp_path
):
    (tmp_path / "synonyms.txt").write_text("buy => purchase, snap up\nC++ => cpp\n")
    run("overrides", "block", "buy", "purchase")
    assert "Still blocked: 1" in run("overrides", "import", tmp_path / "synonyms.txt").stderr
    load_table([("en", "sofa", "de", "Sofa", 3)], name="more")
    assert get_paraphrases("buy") == ["snap up", "acquire"]
    assert (get_paraphrases("c++"), get_paraphrases("c")) == (["cpp"], [])
    run("overrides", "remove", "--all")
    assert json.loads(run("overrides", "list", "--json").stdout) == []


def test_open_paraphraser_detects_a_new_override(get_paraphrases, run):
    with Paraphraser(timeout=60) as paraphraser:
        before = paraphraser.paraphrase("buy", "en")
        run("overrides", "allow", "buy", "x'}) DETACH DELETE (n")
        time.sleep(1)
        after = paraphraser.paraphrase("buy", "en")
    assert (after.paraphrases[0].text, after.paraphrases[0].score) == ("x'}) DETACH DELETE (n", 1)
    assert after.signature != before.signature


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("allow", "buy", "Buy!"), "the same phrase"),
        (("allow", "buy", "?"), "only punctuation"),
        (("block", "医生", "大夫"), "--lang"),
        (("remove", "buy"), "two phrases or --all"),
    ],
)
def test_invalid_arguments_are_rejected(run, args, message):
    result = run("overrides", *args)
    assert result.exit_code != 0
    assert message in result.stderr


@pytest.mark.parametrize(("stored", "requested"), [("no", "nb"), ("nb", "no"), ("sr-Latn", "sr")])
def test_graph_and_overrides_answer_to_both_codes(load_table, run, stored, requested):
    load_table([(stored, word, "de", "kaufen", 9) for word in ("alfa", "bravo")])
    assert run("overrides", "allow", "alfa", "delta", "--lang", requested).exit_code == 0
    with Paraphraser(timeout=60) as paraphraser:
        for lang in (stored, requested):
            answer = paraphraser.paraphrase("alfa", lang)
            assert [paraphrase.text for paraphrase in answer.paraphrases] == ["delta", "bravo"]
