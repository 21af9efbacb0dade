import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk.options import MAX_BATCH_SIZE
from phrasewalk.web.parsing import MAX_BODY_BYTES

URL = "/v1/paraphrases?phrase=sofa&lang=en"


@pytest.fixture(scope="module")
def disconnected_client(make_disconnected_app):
    return make_disconnected_app().test_client()


def get_problem_detail(response, status):
    assert (response.status_code, response.mimetype) == (status, "application/problem+json")
    assert response.json.keys() == {"type", "title", "status", "detail"}
    assert response.json["status"] == status
    return response.json["detail"]


@pytest.mark.parametrize("method", ["best", "htp", "pivot"])
def test_every_interface_gives_the_same_answer(client, paraphraser, sample_home, run, method):
    options = {"lang": "en", "method": method, "k": 3, "explain": True}
    single = client.get("/v1/paraphrases", query_string={"phrase": "sofa", **options}).json
    batch = client.post("/v1/paraphrases", json={"phrases": ["sofa"], **options}).json
    cli_result = run(
        "paraphrase", "sofa", "--lang=en", f"--method={method}", "-k3", "--explain", "--json"
    )
    assert "couch" in [result["text"] for result in single["paraphrases"]]
    assert single == batch["results"][0] == json.loads(cli_result.stdout)
    assert single == paraphraser.paraphrase("sofa", **options).to_json()


def test_empty_values_select_the_defaults(client):
    assert client.get(URL + "&k=&method=&context=&explain=").json == client.get(URL).json


def test_integer_may_have_a_decimal_point(client):
    body = {"phrases": ["sofa"], "lang": "en", "k": 1.0}
    assert client.post("/v1/paraphrases", json=body).json["results"] == [
        client.get(URL + "&k=1").json
    ]


def test_an_unknown_phrase_has_an_empty_list(client):
    assert client.get("/v1/paraphrases?phrase=zzyzx&lang=en").json["paraphrases"] == []


def test_unloaded_language_error_lists_loaded_languages(client):
    assert "de, en, fr, zh" in get_problem_detail(
        client.get("/v1/paraphrases?phrase=a&lang=sv"), 400
    )


@given(st.lists(st.sampled_from(["sofa", "buy", "zzyzx", 7, None, "x" * 9000, {"phrse": "a"}])))
def test_batch_keeps_order_and_per_item_errors(app, items):
    body = {"phrases": items, "lang": "en"}
    results = app.test_client().post("/v1/paraphrases", json=body).json["results"]
    actual = [result.get("phrase") or result["error"]["status"] for result in results]
    assert actual == [item if item in ("sofa", "buy", "zzyzx") else 400 for item in items]


def test_batch_items_are_counted(make_app):
    client = make_app().test_client()
    client.post("/v1/paraphrases", json={"phrases": ["sofa", "buy", 7], "lang": "en"})
    metrics = client.get("/metrics").text
    assert 'items_total{outcome="answered",route="/v1/paraphrases"} 2.0' in metrics
    assert 'items_total{outcome="refused",route="/v1/paraphrases"} 1.0' in metrics


def test_lone_surrogate_fails_only_its_item(client):
    body = {"phrases": ["\ud83d", {"\ud83d": 1}, "sofa"], "lang": "en"}
    results = client.post("/v1/paraphrases", json=body).json["results"]
    assert ["error" in result for result in results] == [True, True, False]


def test_item_context_overrides_batch_context(client):
    phrases = ["buy", {"phrase": "buy", "context": "We buy it."}]
    body = {"phrases": phrases, "context": "I want to buy a car.", "lang": "en"}
    results = client.post("/v1/paraphrases", json=body).json["results"]
    assert [result["context"] for result in results] == ["I want to buy a car.", "We buy it."]


def test_rewrites_match_python_and_carry_spans(client, paraphraser):
    sentence = "你能不能帮我？"
    spanned = {"sentence": sentence, "spans": [{"start": 5, "end": 6}]}
    invalid_item = {"sentence": sentence, "spans": [[5, 6]]}
    body = {"sentences": [sentence, invalid_item, spanned], "lang": "zh"}
    plain, rejected, with_spans = client.post("/v1/rewrites", json=body).json["results"]
    assert plain == paraphraser.rewrite(sentence, "zh").to_json()
    assert "spans must be" in rejected["error"]["detail"]
    texts = {r["text"][s["start"] : s["end"]] for r in with_spans["rewrites"] for s in r["spans"]}
    assert texts == {"我"}


def test_neighborhood_and_stats(client, paraphraser):
    actual = client.get("/v1/neighborhood?phrase=sofa&lang=en&depth=1").json
    assert actual == paraphraser.neighborhood("sofa", "en", depth=1).to_json()
    assert {"沙发", "canapé"} <= {node["text"] for node in actual["nodes"]}
    assert client.get("/v1/stats").json == paraphraser.stats().to_json()


# These use a service with no database, where any work on the graph would give a 503.


@pytest.mark.parametrize(
    ("url", "expected_message"),
    [
        ("/v1/paraphrases?lang=en", "phrase is missing"),
        ("/v1/paraphrases?phrase=sofa", "lang"),
        ("/v1/paraphrases?phrase=%FF&lang=en", "not UTF-8"),
        (f"/v1/paraphrases?phrase={'x' * 201}&lang=en", "The limit is 200"),
        (URL + "&context=" + "x" * 2001, "The limit is 2,000"),
        (URL + "&metod=htp", "'metod' is not a parameter"),
        (URL + "&metod=", "'metod' is not a parameter"),
        (URL + "&k=1&k=2", "'k' is given twice"),
        (URL + "&k=ten", "k cannot be 'ten'"),
        (URL + "&k=101", "from 1 to 100"),
        (URL + "&min_score=nan", "min_score cannot be"),
        (URL + "&explain=maybe", "true or false"),
        (URL + "&walks=1000001", "walks cannot be"),
        ("/v1/neighborhood?phrase=sofa&lang=en&depth=9", "depth cannot be"),
        ("/v1/neighborhood?phrase=sofa&lang=en&context=x", "'context' is not a parameter"),
        ("/v1/stats?lang=en", "'lang' is not a parameter"),
    ],
    ids=lambda value: value[-30:],
)
def test_invalid_query_string_is_rejected_before_graph_access(
    disconnected_client, url, expected_message
):
    assert expected_message in get_problem_detail(disconnected_client.get(url), 400)


@pytest.mark.parametrize(
    ("path", "body", "expected_message"),
    [
        ("paraphrases", {"phrases": "sofa"}, "phrases must be a list"),
        ("paraphrases", {"phrase": ["sofa"]}, "'phrase' is not a parameter"),
        ("paraphrases", {"phrases": ["a"] * (MAX_BATCH_SIZE + 1)}, "The limit is 100"),
        ("paraphrases", {"phrases": ["a", "b"], "walks": 1_000_000}, "the limit is 1:"),
        ("paraphrases", {"phrases": ["a"] * 13, "context": "a" * 2000}, "26,000 bytes"),
        ("paraphrases", {"phrases": ["a" * 100] * 81}, "8,100 bytes"),
        ("paraphrases", {"phrases": [], "k": "3"}, "k cannot be '3'"),
        ("paraphrases?k=3", {"phrases": []}, "Put it in the JSON body"),
        ("rewrites", {"sentences": ["字" * 2000] * 5}, "30,000 bytes"),
        ("rewrites", {"sentences": ["Go! " * 400] * 3}, "1,200 end marks"),
        ("rewrites", {"sentences": [], "only": "all"}, "one of patterns, phrases"),
    ],
)
def test_invalid_batch_is_rejected_before_graph_access(
    disconnected_client, path, body, expected_message
):
    assert expected_message in get_problem_detail(
        disconnected_client.post(f"/v1/{path}", json=body | {"lang": "en"}), 400
    )


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b"[" * 100_000, b"9" * 5_000], ids=len)
def test_body_must_be_a_json_object(disconnected_client, body):
    response = disconnected_client.post("/v1/rewrites", data=body, content_type="application/json")
    assert "JSON" in get_problem_detail(response, 400)


@pytest.mark.parametrize("chunked", [False, True])
def test_oversized_body_is_rejected(disconnected_client, chunked):
    response = disconnected_client.post(
        "/v1/rewrites",
        input_stream=io.BytesIO(b" " * (MAX_BODY_BYTES + 9)),
        content_type="application/json",
        headers={"Transfer-Encoding": "chunked"} if chunked else {},
        environ_overrides={"wsgi.input_terminated": True},
    )
    assert "1,000,000 bytes" in get_problem_detail(response, 413)


def test_http_errors_are_problem_documents(disconnected_client):
    assert "/docs" in get_problem_detail(disconnected_client.get("/v2/paraphrases"), 404)
    assert "Content-Type" in get_problem_detail(
        disconnected_client.post("/v1/rewrites", data={"lang": "en"}), 415
    )
    response = disconnected_client.get("/v1/rewrites")
    assert "POST" in get_problem_detail(response, 405)
    assert "POST" in response.allow


def test_unreachable_database_returns_503_with_the_fix(disconnected_client):
    full_batch = {"phrases": ["a"] * MAX_BATCH_SIZE, "lang": "en"}
    posted = disconnected_client.post("/v1/paraphrases", json=full_batch)
    for response in disconnected_client.get(URL), disconnected_client.get("/readyz"), posted:
        assert "phrasewalk db start" in get_problem_detail(response, 503)
        assert "hunter2" not in response.text
        assert response.headers["Retry-After"] == "1"
    assert disconnected_client.get("/healthz").json == {"status": "ok"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_body_may_have_a_byte_order_mark(client, encoding):
    body = '{"phrases": ["医生"],\r\n"lang": "zh"}'.encode(encoding)
    response = client.post("/v1/paraphrases", data=body, content_type="application/json")
    assert response.json["results"][0]["phrase"] == "医生"


def test_internal_error_is_logged_without_user_text(make_app, caplog):
    app = make_app()
    app.add_url_rule("/error/<text>", "error", lambda text: {}[text])
    phrase = "confidential"
    assert phrase not in get_problem_detail(app.test_client().get(f"/error/{phrase}"), 500)
    assert "KeyError" in caplog.text
    assert phrase not in caplog.text
