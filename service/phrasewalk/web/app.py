"""The Flask application: its routes and request hooks."""

import time
from contextlib import suppress
from importlib import resources
from typing import TypedDict

from flask import Blueprint, Flask, Response, request
from flask_cors import CORS
from werkzeug.exceptions import HTTPException

from phrasewalk.client import Paraphraser
from phrasewalk.errors import PhrasewalkError, UnavailableError
from phrasewalk.web.access import check_access, is_authenticated
from phrasewalk.web.api import create_api_blueprint
from phrasewalk.web.metrics import Metrics
from phrasewalk.web.openapi import Operation, build_document
from phrasewalk.web.readiness import Readiness
from phrasewalk.web.responses import make_json_response, make_problem_response
from phrasewalk.web.settings import ServiceSettings

# The pages load nothing from other hosts. Swagger UI draws its icons from data: URLs.
_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
}


class Status(TypedDict):
    status: str


def create_app(paraphraser: Paraphraser, settings: ServiceSettings) -> Flask:
    """Return the application, warmed up if the graph can be reached."""
    app = Flask(__name__)
    metrics = Metrics()
    readiness = Readiness(paraphraser)
    app.register_blueprint(create_api_blueprint(paraphraser, metrics))
    app.register_blueprint(_create_probe_blueprint(readiness, settings))
    app.register_blueprint(_create_page_blueprint(app, paraphraser, settings))
    app.register_error_handler(Exception, make_problem_response)
    _register_request_hooks(app, settings, metrics)
    if settings.cors_origins:
        CORS(app, resources=r"/v1/.*", origins=list(settings.cors_origins), max_age=3600)
    readiness.warm_up()
    return app


def _register_request_hooks(app: Flask, settings: ServiceSettings, metrics: Metrics) -> None:
    @app.before_request
    def authorize_request() -> None:
        environ, rule = request.environ, request.url_rule
        environ["phrasewalk.start"] = time.perf_counter()
        # A browser's CORS preflight carries no key, and exposes no graph data.
        if rule and rule.endpoint.startswith("api.") and environ["REQUEST_METHOD"] != "OPTIONS":
            check_access(settings, environ)

    @app.after_request
    def record_request(response: Response) -> Response:
        environ, rule = request.environ, request.url_rule
        response.headers.add("X-Content-Type-Options", "nosniff")
        seconds = time.perf_counter() - environ["phrasewalk.start"]
        route = rule.rule if rule else "other"
        metrics.record_request(route, environ["REQUEST_METHOD"], response.status_code, seconds)
        return response


def _create_probe_blueprint(readiness: Readiness, settings: ServiceSettings) -> Blueprint:
    blueprint = Blueprint("probes", __name__)

    @blueprint.get("/healthz")
    @Operation(
        "healthz", "Check that the service is alive", Status, tag="Operation", error_statuses=()
    )
    def get_health() -> Response:
        return make_json_response({"status": "ok"})

    @blueprint.get("/readyz")
    @Operation(
        "readyz", "Check that it can answer queries", Status, tag="Operation", error_statuses=(503,)
    )
    def get_readiness() -> Response:
        try:
            readiness.check_ready()
        except PhrasewalkError:
            # The cause names the database's address.
            if is_authenticated(settings, request.environ):
                raise
            raise UnavailableError(
                "The service is not ready. Send the API key to see why."
            ) from None
        return make_json_response({"status": "ready"})

    return blueprint


def _create_page_blueprint(
    app: Flask, paraphraser: Paraphraser, settings: ServiceSettings
) -> Blueprint:
    swagger_directory = str(resources.files("flask_swagger_ui") / "dist")
    blueprint = Blueprint(
        "pages", __name__, static_folder=swagger_directory, static_url_path="/swagger"
    )
    blueprint.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    blueprint.add_url_rule("/docs", "docs", lambda: app.send_static_file("docs.html"))

    @blueprint.get("/openapi.json")
    def get_openapi_document() -> Response:
        languages: list[str] = []
        # The document is public, but lists the languages only for an authorized request.
        with suppress(HTTPException, PhrasewalkError):
            check_access(settings, request.environ)
            languages = list(paraphraser.stats().languages)
        return make_json_response(build_document(app, bool(settings.api_key), languages))

    @blueprint.after_request
    def add_security_headers(response: Response) -> Response:
        response.headers.update(_PAGE_HEADERS)
        return response

    return blueprint
