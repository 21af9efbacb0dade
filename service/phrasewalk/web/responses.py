"""JSON responses, and errors as RFC 9457 problem documents."""

import json
import logging
import traceback
from collections.abc import Mapping
from http import HTTPStatus
from typing import TypedDict

from flask import Response
from werkzeug.exceptions import ClientDisconnected, HTTPException, MethodNotAllowed, NotFound

from phrasewalk.errors import InputError, PhrasewalkError

PROBLEM_MEDIA_TYPE = "application/problem+json"
INTERNAL_ERROR_DETAIL = "The service failed on this request. Its log says where."

log = logging.getLogger("phrasewalk.web")
_encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


class Problem(TypedDict):
    """An RFC 9457 problem document. `detail` gives the cause and the fix."""

    type: str
    title: str
    status: int
    detail: str


class BadItem(TypedDict):
    """The result of an invalid batch item."""

    error: Problem


def encode_json(document: Mapping[str, object]) -> bytes:
    # An error may quote a lone surrogate, whose backslash form is also its JSON escape.
    return f"{_encoder.encode(document)}\n".encode(errors="backslashreplace")


def make_json_response(document: Mapping[str, object]) -> Response:
    return Response(encode_json(document), content_type="application/json")


def build_problem(status: int, detail: str) -> Problem:
    title = HTTPStatus(status).phrase
    return {"type": "about:blank", "title": title, "status": status, "detail": detail}


def make_problem_response(error: Exception) -> Response:
    status, detail = _get_status_and_detail(error)
    headers = error.get_headers() if isinstance(error, HTTPException) else []
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        headers.append(("Retry-After", "1"))
    return Response(
        encode_json(build_problem(status, detail)), status, headers, content_type=PROBLEM_MEDIA_TYPE
    )


def _get_status_and_detail(error: Exception) -> tuple[int, str]:
    match error:
        case InputError():
            return 400, str(error)
        case PhrasewalkError():
            return 503, str(error)
        case NotFound():
            return 404, "Nothing is at this path. /docs lists the routes."
        case MethodNotAllowed():
            return 405, f"Use one of {', '.join(sorted(error.valid_methods or ()))} at this path."
        case ClientDisconnected():
            return 400, "The body ended early or stalled. Check its Content-Length."
        case HTTPException():
            return error.code or 500, error.description or error.name
    log_internal_error(error)
    return 500, INTERNAL_ERROR_DETAIL


def log_internal_error(error: BaseException) -> None:
    """Log the traceback, but not the error's message, which may quote a user's text."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed with %s:\n%s", type(error).__name__, frames.rstrip())
