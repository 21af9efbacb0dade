"""Access control: the API key or, if none is configured, a loopback Host header."""

import hmac
from collections.abc import Mapping
from functools import lru_cache

from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from phrasewalk.web.settings import ServiceSettings, is_loopback


def check_access(settings: ServiceSettings, environ: Mapping[str, str]) -> None:
    if not is_authenticated(settings, environ):
        raise Unauthorized(
            "The API key is missing or wrong. Send it as `Authorization: Bearer KEY`.",
            www_authenticate=WWWAuthenticate("Bearer"),
        )
    # Without this check, a web site could read the graph through DNS rebinding to 127.0.0.1.
    if settings.local_only and not _is_loopback_host_header(environ.get("HTTP_HOST", "localhost")):
        raise Forbidden(
            "Without an API key, the service answers only to localhost. To use another name, start"
            " it with PHRASEWALK_API_KEY or --no-api-key."
        )


def is_authenticated(settings: ServiceSettings, environ: Mapping[str, str]) -> bool:
    """Return whether the request has the API key, or no key is configured."""
    if not settings.api_key:
        return True
    scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    request_keys = (
        token.strip() if scheme.lower() == "bearer" else "",
        environ.get("HTTP_X_API_KEY", ""),
    )
    return any(hmac.compare_digest(key.encode(), settings.api_key.encode()) for key in request_keys)


@lru_cache(maxsize=16)
def _is_loopback_host_header(host: str) -> bool:
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    return is_loopback(name.lower())
