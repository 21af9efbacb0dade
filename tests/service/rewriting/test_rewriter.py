import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasewalk import Paraphraser
from phrasewalk.models import load_models

TIME_ADVERBS = [("", ""), (" heute", " today"), (" oft", " often"), (" wieder", " again")]
TEXT_FRAGMENTS = {
    "en": [
        "Please turn off the lights.",
        "I want to buy the sofa today",
        "Can you send {name} the gift?",
        "Yesterday we didn't repair a bicycle in the U.S.",
        "The doctor will choose v2.1.3 if it’s cheap.",
        "I THINK SHE IS RIGHT!",
        *[" ", " ", "  ", "\n", "\r\n", '"', "<b>", "</b>", "🙂", ", ", "\u00a0", "İ"],
    ],
    "zh": [
        "你能不能帮我？",
        "医生明天会购买礼物。",
        "請把門打開",
        "我想买3辆自行车",
        *[" ", "\n", "“", "”", "，", "{name}", "🙂", "OK"],
    ],
}


@pytest.fixture(scope="module")
def paraphraser(loaded_sample):
    with Paraphraser(home=loaded_sample, timeout=30) as paraphraser:
        yield paraphraser


@pytest.fixture
def get_rewrites(paraphraser):
    def get_texts(sentence, lang="en", **options):
        return [
            r.text for r in paraphraser.rewrite(sentence, lang, **{"k": 20, **options}).rewrites
        ]

    return get_texts


@st.composite
def draw_text_with_spans(draw):
    lang = draw(st.sampled_from(sorted(TEXT_FRAGMENTS)))
    fragments = st.lists(st.sampled_from(TEXT_FRAGMENTS[lang]), min_size=1, max_size=5)
    text = draw(fragments.map("".join).filter(str.strip))
    starts = draw(st.lists(st.integers(0, len(text) - 1), max_size=3))
    return lang, text, [(a, min(a + draw(st.integers(1, 8)), len(text))) for a in starts]


@settings(max_examples=80)
@given(draw_text_with_spans())
def test_edits_replay_and_spans_never_change(paraphraser, text_with_spans):
    lang, text, spans = text_with_spans
    rewrites = paraphraser.rewrite(text, lang, spans=spans).rewrites
    assert [r.score for r in rewrites] == sorted((r.score for r in rewrites), reverse=True)
    assert len({text, *(r.text for r in rewrites)}) == len(rewrites) + 1
    for rewrite in rewrites:
        replayed, position = "", 0
        for edit in rewrite.edits:
            assert position <= edit.start <= edit.end
            assert edit.rules
            replayed += text[position : edit.start] + edit.replacement
            position = edit.end
        assert replayed + text[position:] == rewrite.text
        assert [rewrite.text[a:b] for a, b in rewrite.spans] == [text[a:b] for a, b in spans]
        for literal in ("{name}", "v2.1.3", "U.S.", "🙂", "\n", "<b>", "3"):
            assert rewrite.text.count(literal) == text.count(literal)


@pytest.mark.parametrize(
    ("lang", "sentence", "expected"),
    [
        ("en", "The  doctor will sell the lamp 🙂", "The  physician will sell the lamp 🙂"),
        ("en", "THE DOCTOR WILL SELL THE LAMP.", "THE PHYSICIAN WILL SELL THE LAMP."),
        ("en", "We must look for the lamp.", "We must seek the lamp."),
        ("de", "Der Arzt wird das Haus verkaufen.", "Der Doktor wird das Haus verkaufen."),
        ("fr", "Le médecin va vendre la lampe.", "Le docteur va vendre la lampe."),
        ("zh", "学生会今天修理自行车。", "学生会今天修理单车。"),
        ("zh", "學生會今天修理自行車。", "學生會今天修理單車。"),
    ],
)
def test_phrases_are_substituted_in_every_language(get_rewrites, lang, sentence, expected):
    assert expected in get_rewrites(sentence, lang, only="phrases")


def test_replacement_must_fit_its_context(get_rewrites):
    assert get_rewrites("Je veux vendre le magasin.", "fr") == []


def test_patterns_and_phrases_combine_or_run_alone(get_rewrites):
    sentence = "The young lawyer will sell the lamp tomorrow."
    assert "Tomorrow, the young attorney will sell the lamp." in get_rewrites(sentence, k=50)
    assert not any("Tomorrow" in text for text in get_rewrites(sentence, only="phrases"))
    assert "We must give up the lamp." not in get_rewrites(
        "We must abandon the lamp.", only="patterns"
    )


def test_protected_text_is_unchanged(get_rewrites):
    sentence = "The doctor will buy the sofa."
    rewrites = get_rewrites(sentence, protect=["doctor"])
    assert rewrites
    assert all("doctor" in text for text in rewrites)
    assert get_rewrites(sentence, protect=[sentence]) == []


def test_a_paragraph_is_rewritten_sentence_by_sentence(get_rewrites):
    rewrites = get_rewrites("It broke today.\r\n\r\n  We all agreed.  Zzz.", only="patterns")
    assert rewrites[0] == "Today, it broke.\r\n\r\n  All of us agreed.  Zzz."


def test_batch_results_equal_single_results(paraphraser, loaded_sample):
    sentences = ["The kid will fix the bike.", "Zzz.", "Can the lawyer buy the gift?"]
    with Paraphraser(home=loaded_sample, cache=False, timeout=30) as uncached:
        assert uncached.rewrite_many(sentences, "en") == [
            paraphraser.rewrite(s, "en") for s in sentences
        ]


def test_noisy_graph_does_not_change_inflection_or_facts(load_table):
    pairs = {
        "stimmt zu": ["agrees", "concurs", "concur", "concurred", "disagrees", "agreement"],
        "wagen": ["car", "automobile", "automobiles"],
        "zwei": ["two", "three"],
        "sie": ["she", "they"],
    }
    load_table([("en", en, "de", de, 50) for de, words in pairs.items() for en in words])
    with Paraphraser(timeout=30) as paraphraser:
        texts = [
            r.text for r in paraphraser.rewrite("She agrees to two.", "en", only="phrases").rewrites
        ]
        assert set(texts) <= {"She concurs to two."}
        [rewrite] = paraphraser.rewrite("A car came.", "en", only="phrases").rewrites
    assert rewrite.text == "An automobile came."


def test_a_substitution_has_its_rule_and_origin(paraphraser):
    answer = paraphraser.rewrite("The doctor will sell the lamp.", "en", only="phrases")
    assert answer.to_json()["rewrites"][0]["edits"] == [
        {
            "start": 4,
            "end": 10,
            "replacement": "physician",
            "rules": ["phrase:doctor>physician"],
            "origin": "graph",
        }
    ]


def test_words_of_a_dictionary_entry_stay(load_table):
    pairs = {"Glaube": ["faith", "belief"], "Hund": ["dog", "hound"], "gut": ["good"]}
    load_table([("en", en, "de", de, 50) for de, words in pairs.items() for en in words])
    sentences = ["They acted in good faith.", "I ate a hot dog.", "The dog barks."]
    with Paraphraser(timeout=30) as paraphraser:
        answers = paraphraser.rewrite_many(sentences, "en", only="phrases")
    actual = [[rewrite.text for rewrite in answer.rewrites] for answer in answers]
    assert actual == [[], [], ["The hound barks."]]


def test_an_acronym_override_keeps_to_its_case(load_table, run):
    load_table([("en", "lamp", "de", "lampe", 9)])
    run("overrides", "allow", "IT", "information technology", "--lang", "en")
    expected = {
        "I fixed it.": [],
        "I FIXED IT.": [],
        "She studies information technology.": ["She studies IT."],
    }
    with Paraphraser(timeout=30) as paraphraser:
        answers = paraphraser.rewrite_many(list(expected), "en", only="phrases")
    assert [[r.text for r in answer.rewrites] for answer in answers] == list(expected.values())


def test_encoder_passes_are_linear_in_an_unpunctuated_text(paraphraser, monkeypatch):
    encoder, lengths = load_models("zh").encoder, []
    encode_sequence = encoder.encode_sequence

    def record_length(embeddings, *arguments):
        lengths.append(len(embeddings))
        return encode_sequence(embeddings, *arguments)

    monkeypatch.setattr(encoder, "encode_sequence", record_length)
    text = "医生今天修理自行车" * 60
    paraphraser.rewrite(text, "zh")
    assert 0 < sum(lengths) < 8 * len(text)


def test_german_substitution_preserves_gender_and_case(load_pairs):
    """All three nouns translate alike, but one is neuter."""
    frames = [
        ("{nominative} {noun} klemmt.", "The flange sticks."),
        ("{nominative} {noun} rostet.", "The flange rusts."),
        ("Wir prüfen {accusative} {noun}.", "We check the flange."),
        ("Wir tauschen {accusative} {noun}.", "We replace the flange."),
    ]
    nouns = {"Flansch": ("Der", "den"), "Bund": ("Der", "den"), "Randstück": ("Das", "das")}
    nouns |= {"Kolben": ("Der", "den"), "Ventil": ("Das", "das"), "Filter": ("Der", "den")}
    english = {"Kolben": "piston", "Ventil": "valve", "Filter": "filter"}
    rows = []
    for noun, (nominative, accusative) in nouns.items():
        for (de, en), (german_adverb, english_adverb) in product(frames, TIME_ADVERBS):
            de = de.format(noun=noun, nominative=nominative, accusative=accusative)
            en = en.replace("flange", english.get(noun, "flange"))
            rows.append(
                (
                    "de",
                    de.replace(".", f"{german_adverb}."),
                    "en",
                    en.replace(".", f"{english_adverb}."),
                )
            )
    load_pairs(rows)
    with Paraphraser(timeout=30) as paraphraser:
        answers = paraphraser.rewrite_many(["Der Flansch rostet.", "Der Flansch wackelt."], "de")
    actual = [[rewrite.text for rewrite in answer.rewrites] for answer in answers]
    assert actual == [["Der Bund rostet."], ["Der Bund wackelt."]]


@pytest.mark.parametrize("kind", ["phrase table", "rows of text"])
def test_glossary_yields_substitutions_in_any_language(load_table, load_pairs, kind):
    terms = {
        ("de", "invoice"): ["Rechnung", "Faktura"],
        ("es", "shipment"): ["envío", "despacho", "remesa"],
        ("de", "sofa"): ["Sofa", "Couch"],
        ("de", "wipe"): ["wischen", "putzen"],
        ("fr", "password"): ["mot de passe", "ticket secret", "clé secrète"],
        ("it", "bag"): ["sacco", "zaino"],
        ("nl", "bike"): ["fiets", "rijwiel"],
        ("tr", "reply"): ["cevap", "yanıt"],
        ("ru", "contract"): ["договор", "контракт"],
    }
    rows = [
        ("en", en, lang, term, 1)
        for (lang, en), translations in terms.items()
        for term in translations
    ]
    rows += [("en", en, "de", "Dichtung", 1) for en in ("gasket", "seal")]
    rows += [("en", "invoice", "zh", zh, 1) for zh in ("发票", "票据")]
    if kind == "phrase table":
        load_table(rows)
    else:
        load_pairs([row[:4] for row in rows])
    expected = {
        ("de", "Die Rechnung fehlt."): [],
        ("es", "El envío llega hoy."): [],
        ("fr", "Entrez le mot de passe."): [],
        ("fr", "mot de passe"): ["clé secrète", "ticket secret"],
        ("de", "Das Sofa fehlt."): [],
        ("de", "Sofa"): ["Couch"],
        ("de", "Bitte den Tisch wischen."): ["Bitte den Tisch putzen."],
        ("it", "Prendi il sacco."): [],
        ("nl", "Dit is de fiets."): [],
        ("tr", "Bu cevap doğru."): ["Bu yanıt doğru."],
        ("ru", "Это наш договор."): [],
        ("en", "The gasket leaks."): ["The seal leaks."],
        ("zh", "请给我发票。"): ["请给我票据。"],
    }
    with Paraphraser(timeout=30) as paraphraser:
        actual = {
            (lang, text): [r.text for r in paraphraser.rewrite(text, lang, only="phrases").rewrites]
            for lang, text in expected
        }
    assert actual == expected


def test_multiword_glossary_entries_are_not_treated_as_sentences(load_pairs):
    terms = [
        ("sofa", "Sofa"),
        ("sofa", "Couch"),
        ("set sofa", "Set Sofa"),
        ("set sofa", "Set Couch"),
    ]
    load_pairs([("en", en, "de", de) for en, de in terms])
    with Paraphraser(timeout=30) as paraphraser:
        assert paraphraser.rewrite("Das Sofa.", "de", only="phrases", min_score=0).rewrites == ()


def test_allowed_pair_preserves_part_of_speech(load_table, run):
    load_table([("en", "lamp", "de", "lampe", 9)])
    run("overrides", "allow", "buy", "order", "--lang", "en")
    run("overrides", "allow", "sofa", "settee", "--lang", "en")
    expected = {
        "She ordered a lamp.": ["She bought a lamp."],
        "She bought a lamp.": ["She ordered a lamp."],
        "Where is my order?": [],
        "He ran in order to win.": [],
        "The sofas are here.": ["The settees are here."],
    }
    with Paraphraser(timeout=30) as paraphraser:
        answers = paraphraser.rewrite_many(list(expected), "en", only="phrases")
    actual = [[r.text for r in answer.rewrites if r.score > 0.98] for answer in answers]
    assert actual == list(expected.values())


def test_overrides_apply_to_rewrites(load_table, run):
    load_table([("en", "lamp", "de", "lampe", 9)])
    assert run("overrides", "allow", "mend", "patch up", "--lang", "en").exit_code == 0
    assert run("overrides", "block", "buy", "purchase", "--lang", "en").exit_code == 0
    assert "She patches up socks." in run("rewrite", "She mends socks.", "--lang", "en").stdout
    assert run("rewrite", "She bought a car.", "--lang", "en").stdout == ""


def test_the_command_writes_text_or_json(sample_home, run):
    answer = json.loads(run("rewrite", "We all agreed.", "--lang", "en", "--json").stdout)
    line = f"{answer['rewrites'][0]['score']:.2f}  All of us agreed.\n"
    assert run("rewrite", "We all agreed.", "--lang", "en").stdout == line
    assert answer["rewrites"][0]["edits"] == [
        {"start": 0, "end": 6, "replacement": "All of us", "rules": ["en:all-floats"]}
    ]
    lines = run("rewrite", "--input", "-", "--lang", "en", input="Zzz.\nWe all agreed.\n").stdout
    assert [len(json.loads(line)["rewrites"]) for line in lines.splitlines()] == [0, 1]


@pytest.mark.parametrize(
    ("sentence", "message"), [("你好吗？", "The text is Chinese"), ("a" * 2001, "limit is 2,000")]
)
def test_invalid_text_is_rejected_before_the_server_starts(run, sentence, message):
    result = run("rewrite", sentence, "--lang", "en")
    assert result.exit_code == 1
    assert message in result.stderr


def test_chinese_words_with_different_referents_are_not_swapped(load_table):
    terms = {"sister": ["姐姐", "妹妹"], "home": ["他家", "她家"], "invoice": ["发票", "票据"]}
    load_table([("en", en, "zh", term, 1) for en, pair in terms.items() for term in pair])
    with Paraphraser(timeout=30) as paraphraser:
        answers = paraphraser.rewrite_many([pair[0] for pair in terms.values()], "zh")
    assert [[r.text for r in answer.rewrites] for answer in answers] == [[], [], ["票据"]]
