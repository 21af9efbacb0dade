import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import positive_data_acceptance


@pytest.fixture(scope="module")
def api(app):
    return schemathesis.openapi.from_wsgi("/openapi.json", app)


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@pytest.mark.parametrize(
    ("path", "method"),
    [
        ("/v1/paraphrases", "GET"),
        ("/v1/paraphrases", "POST"),
        ("/v1/rewrites", "POST"),
        ("/v1/neighborhood", "GET"),
    ],
)
@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_schemathesis_checks_pass(api, path, method, mode, data):
    case = data.draw(api[path][method].as_strategy(generation_mode=mode))
    # A schema cannot say how much work a batch may ask for, so a valid one may still be refused.
    case.call_and_validate(excluded_checks=[positive_data_acceptance])


@pytest.mark.parametrize("path", ["/v1/stats", "/healthz", "/readyz", "/metrics"])
def test_routes_without_parameters_match_the_document(api, path):
    assert api[path]["GET"].Case().call_and_validate().status_code == 200


def test_the_document_is_valid_and_has_every_route(api, app):
    api.validate()
    documented = {(path, m.upper()) for path, item in api.raw_schema["paths"].items() for m in item}
    served = {
        (rule.rule, method)
        for rule in app.url_map.iter_rules()
        if rule.endpoint.startswith(("api.", "probes."))
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert documented == served


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/paraphrases", {"phrases": ["sofa", "sofas", "buy the sofa", 7], "explain": True}),
        ("/v1/paraphrases", {"phrases": ["bought"], "context": "Anna bought the sofa."}),
        ("/v1/paraphrases", {"phrases": ["sofa"], "method": "pivot", "explain": True}),
        ("/v1/paraphrases", {"phrases": ["sofa"], "method": "htp", "explain": True}),
        (
            "/v1/rewrites",
            {"sentences": [{"sentence": "I'm on the sofa.", "spans": [{"start": 4, "end": 6}]}]},
        ),
    ],
)
def test_answers_with_content_match_the_document(api, path, body):
    case = api[path]["POST"].Case(body=body | {"lang": "en"}, media_type="application/json")
    first = case.call_and_validate().json()["results"][0]
    assert first.get("paraphrases") or first.get("rewrites")
