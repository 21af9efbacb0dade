import pytest

import phrasewalk
from phrasewalk import Edit, Paraphrase, ParaphraseAnswer, Rewrite

BACKOFF = {"kind": "lemma", "phrases": ["buy"]}
PARAPHRASE_JSON = {"text": "get", "score": 0.5, "hitting_time": None, "origin": "graph"}
ANSWER_JSON = {"phrase": "buys", "lang": "en", "method": "best", "signature": "s"}
EDIT_JSON = {"start": 0, "end": 1, "replacement": "b", "rules": []}


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (Paraphrase("get", 0.5), PARAPHRASE_JSON),
        (
            Paraphrase("get", 0.5, lemma="get"),
            {"text": "get", "score": 0.5, "hitting_time": None, "lemma": "get", "origin": "graph"},
        ),
        (ParaphraseAnswer("buys", "en", "best", "s", ()), ANSWER_JSON | {"paraphrases": []}),
        (
            ParaphraseAnswer("buys", "en", "best", "s", (Paraphrase("get", 0.5),), "c", BACKOFF),
            ANSWER_JSON | {"paraphrases": [PARAPHRASE_JSON], "context": "c", "backoff": BACKOFF},
        ),
        (Rewrite("b", 1.0, (Edit(0, 1, "b"),)), {"text": "b", "score": 1.0, "edits": [EDIT_JSON]}),
        (
            Rewrite("b", 1.0, (), ((0, 1),)),
            {"text": "b", "score": 1.0, "edits": [], "spans": [{"start": 0, "end": 1}]},
        ),
    ],
)
def test_to_json_keys_and_order(result, expected):
    assert list(result.to_json().items()) == list(expected.items())


@pytest.mark.parametrize("name", phrasewalk.__all__)
def test_public_name_is_exported(name):
    assert getattr(phrasewalk, name).__name__ == name
