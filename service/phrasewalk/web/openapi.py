"""Builds the OpenAPI document from the `Operation` that decorates each view."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from importlib.metadata import version

import msgspec
from flask import Flask, Response

from phrasewalk.fields import strip_optional
from phrasewalk.options import Options
from phrasewalk.results import Json
from phrasewalk.web import parsing
from phrasewalk.web.responses import PROBLEM_MEDIA_TYPE, BadItem, Problem
from phrasewalk.web.schemas import SchemaRegistry

_ERROR_DESCRIPTIONS = {
    400: "A parameter is unknown, missing or out of range, or the request is too expensive.",
    401: "The API key is missing or wrong.",
    403: "The service has no API key, and was called by a name other than localhost.",
    413: f"The body is over {parsing.MAX_BODY_BYTES:,} bytes.",
    414: f"The request line is over {parsing.MAX_URL_BYTES:,} bytes.",
    415: "The body is not declared as JSON.",
    503: "Neo4j is down, is unresponsive or holds no graph. Try again.",
}
_PARAMETER_EXAMPLES = {"phrase": "give up", "lang": "en"}
_BATCH_DESCRIPTION = (
    "Results keep the order of the items. An invalid item gets an error at its index, and does not"
    f" fail the others. Phrases may total {parsing.MAX_BATCH_PHRASE_BYTES:,} bytes of UTF-8, and"
    f" sentences or contexts {parsing.MAX_BATCH_SENTENCE_BYTES:,}."
    " Walk parameters that cost more than the defaults allow fewer items, down to one."
)
_SECURITY_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "header": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
}


@dataclass(frozen=True)
class Operation:
    """A decorator that documents a view.

    `parameters_type` and `options_type` together describe the query string of a GET, or the batch
    in the body of a POST. For a batch, `response_type` is the type of one result.
    """

    operation_id: str
    summary: str
    response_type: type
    parameters_type: type[msgspec.Struct] | None = None
    options_type: type[Options] = Options
    _: KW_ONLY
    description: str = ""
    body_example: Json | None = None
    tag: str = "Queries"
    error_statuses: tuple[int, ...] = (400, 401, 403, 503)

    def __call__(self, view: Callable[[], Response]) -> Callable[[], Response]:
        vars(view)["operation"] = self
        return view


def build_document(app: Flask, requires_api_key: bool, languages: list[str]) -> Json:
    schemas = SchemaRegistry(languages)
    paths: Json = {}
    for rule in app.url_map.iter_rules():
        if operation := getattr(app.view_functions[rule.endpoint], "operation", None):
            method = "post" if "POST" in (rule.methods or ()) else "get"
            paths.setdefault(rule.rule, {})[method] = _build_operation(operation, method, schemas)
    security_schemes = {"securitySchemes": _SECURITY_SCHEMES} if requires_api_key else {}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Phrasewalk",
            "version": version("phrasewalk"),
            "description": "Paraphrases and sentence rewrites from the loaded translations.",
        },
        # A relative URL also works behind a proxy's path prefix.
        "servers": [{"url": "./"}],
        "security": [{name: []} for name in _SECURITY_SCHEMES] if requires_api_key else [],
        "tags": [{"name": "Queries"}, {"name": "Operation"}],
        "paths": paths,
        "components": {"schemas": schemas.components} | security_schemes,
    }


def _build_operation(operation: Operation, method: str, schemas: SchemaRegistry) -> Json:
    document: Json = {
        "operationId": operation.operation_id,
        "summary": operation.summary,
        "tags": [operation.tag],
    }
    if operation.description:
        document["description"] = operation.description
    if 401 not in operation.error_statuses:
        document["security"] = []
    error_statuses = operation.error_statuses
    response_schema = schemas.add_type(operation.response_type)
    parameters_type, options_type = operation.parameters_type, operation.options_type
    if parameters_type and method == "post":
        batch_schema = _add_batch_schema(parameters_type, options_type, schemas)
        body = _build_content("application/json", batch_schema, example=operation.body_example)
        document |= {"description": _BATCH_DESCRIPTION, "requestBody": {"required": True} | body}
        response_schema = _add_results_schema(operation.response_type, schemas)
        error_statuses += (413, 415)
    elif parameters_type:
        document["parameters"] = _build_parameters(parameters_type, options_type, schemas)
        error_statuses += (414,)

    media_type = "text/plain" if operation.response_type is str else "application/json"
    responses = {
        "200": {"description": "The answer."} | _build_content(media_type, response_schema)
    }
    problem_content = _build_content(PROBLEM_MEDIA_TYPE, schemas.add_type(Problem))
    for status in sorted(error_statuses):
        responses[str(status)] = {"description": _ERROR_DESCRIPTIONS[status]} | problem_content
    return document | {"responses": responses}


def _build_content(media_type: str, schema: Json, **attributes: object) -> Json:
    return {"content": {media_type: {"schema": schema, **attributes}}}


def _build_parameters(
    parameters_type: type[msgspec.Struct], options_type: type[Options], schemas: SchemaRegistry
) -> list[Json]:
    parameters = [
        (field.name, schemas.add_type(strip_optional(field.type)), field.required)
        for field in msgspec.structs.fields(parameters_type)
    ]
    for name, option in options_type.get_fields().items():
        parameters.append((name, schemas.add_option(option), option.required))
    return [
        {"name": name, "in": "query", "description": schema["description"], "schema": schema}
        | ({"required": True} if required else {"allowEmptyValue": True})
        | ({"example": _PARAMETER_EXAMPLES[name]} if name in _PARAMETER_EXAMPLES else {})
        for name, schema, required in sorted(parameters, key=lambda parameter: not parameter[2])
    ]


def _add_batch_schema(
    batch_type: type[msgspec.Struct], options_type: type[Options], schemas: SchemaRegistry
) -> Json:
    reference = schemas.add_type(batch_type)
    schema = schemas.components[batch_type.__name__]
    item_schemas = schema["properties"][batch_type.__struct_fields__[0]]["items"]["anyOf"]
    item_schemas.append({"description": "Any other item gets an error at its index."})
    for name, option in options_type.get_fields().items():
        option_schema = schemas.add_option(option)
        if option.required:
            schema["required"].append(name)
        else:
            option_schema["type"] = [option_schema["type"], "null"]
            if option.choices:
                option_schema["enum"].append(None)
        schema["properties"][name] = option_schema
    return reference


def _add_results_schema(answer_type: type, schemas: SchemaRegistry) -> Json:
    result_schema = {"oneOf": [schemas.add_type(answer_type), schemas.add_type(BadItem)]}
    schema = {
        "type": "object",
        "properties": {"results": {"type": "array", "items": result_schema}},
        "required": ["results"],
        "additionalProperties": False,
    }
    return schemas.add_component(answer_type.__name__.removesuffix("Answer") + "Results", schema)
