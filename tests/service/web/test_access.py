import socket

import pytest

from phrasewalk.errors import InputError
from phrasewalk.web.settings import ServiceSettings

API_KEY = "correct-horse"
ORIGIN = "https://app.example.com"


@pytest.fixture(scope="module")
def protected_client(make_app):
    return make_app(api_key=API_KEY, cors_origins=(ORIGIN,)).test_client()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "example.com"])
def test_public_host_requires_api_key_or_opt_out(host):
    with pytest.raises(InputError, match="PHRASEWALK_API_KEY, or pass --no-api-key"):
        ServiceSettings(host)
    assert not ServiceSettings(host, api_key=API_KEY).local_only
    assert not ServiceSettings(host, no_api_key=True).local_only


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"api_key": "short"}, "at least 8"),
        ({"api_key": "with a space"}, "no spaces"),
        ({"api_key": API_KEY, "no_api_key": True}, "both set"),
        ({"cors_origins": ("app.example.com",)}, "not an origin"),
        ({"cors_origins": ("https://.*",)}, "not an origin"),
    ],
)
def test_invalid_settings_are_rejected(settings, expected_message):
    with pytest.raises(InputError, match=expected_message):
        ServiceSettings(**settings)


def test_port_in_use_error_is_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = run("serve", "--port", listener.getsockname()[1])
    assert result.exit_code == 1
    assert result.stderr.endswith("in use. Choose another with --host or --port.\n")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Authorization": "Bearer wrong-horse"}, 401),
        ({"Authorization": f"Basic {API_KEY}"}, 401),
        ({"X-API-Key": "é"}, 401),
        ({"Authorization": f"bearer {API_KEY}"}, 200),
        ({"X-API-Key": API_KEY, "Host": "service.example.com"}, 200),
    ],
)
def test_api_key_is_checked(protected_client, headers, status):
    response = protected_client.get("/v1/stats", headers=headers)
    assert response.status_code == status
    assert response.headers.get("WWW-Authenticate") == ("Bearer" if status == 401 else None)


def test_only_routes_without_graph_data_are_public(protected_client):
    rules = [
        rule for rule in protected_client.application.url_map.iter_rules() if not rule.arguments
    ]
    public_paths = {
        rule.rule
        for rule in rules
        for method in rule.methods - {"OPTIONS"}
        if protected_client.open(rule.rule, method=method, buffered=True).status_code != 401
    }
    assert public_paths == {"/", "/docs", "/openapi.json", "/healthz", "/readyz"}


def test_openapi_lists_languages_only_with_api_key(protected_client):
    def get_languages(headers):
        schemas = protected_client.get("/openapi.json", headers=headers).json["components"][
            "schemas"
        ]
        return schemas["Language"].get("enum")

    assert get_languages({}) is None
    assert get_languages({"X-API-Key": API_KEY}) == ["de", "en", "fr", "zh"]


def test_readiness_error_names_the_cause_only_with_api_key(make_disconnected_app):
    client = make_disconnected_app(api_key=API_KEY).test_client()
    assert "bolt://" not in client.get("/readyz").text
    assert "bolt://" in client.get("/readyz", headers={"X-API-Key": API_KEY}).text


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1:8000", 200),
        ("[::1]:8000", 200),
        ("rebound.example.com:8000", 403),
        ("127.0.0.1.example.com", 403),
    ],
)
def test_host_header_must_be_loopback_without_api_key(client, host, status):
    assert client.get("/v1/stats", headers={"Host": host}).status_code == status


def test_cors_is_disabled_by_default(client):
    response = client.get("/v1/stats", headers={"Origin": ORIGIN})
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize("origin", [ORIGIN, ORIGIN + ".example.net", "https://appxexample.com"])
def test_cors_allows_only_the_configured_origin(protected_client, origin):
    preflight_headers = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "x-api-key",
    }
    preflight = protected_client.options(
        "/v1/rewrites", headers={"Origin": origin, **preflight_headers}
    )
    unauthorized = protected_client.get("/v1/stats", headers={"Origin": origin})
    assert (preflight.status_code, unauthorized.status_code) == (200, 401)
    for response in preflight, unauthorized:
        allowed = response.headers.get("Access-Control-Allow-Origin")
        assert allowed == (ORIGIN if origin == ORIGIN else None)
