"""Parses a request into items and options. Every limit is checked here, before any graph work."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Annotated, Any, cast
from urllib.parse import parse_qsl

import msgspec
import regex
from flask import Request
from msgspec import Meta, Struct
from werkzeug.exceptions import RequestEntityTooLarge, UnsupportedMediaType

from phrasewalk.errors import InputError
from phrasewalk.options import (
    MAX_BATCH_SIZE,
    MAX_CONTEXT_LENGTH,
    MAX_PHRASE_LENGTH,
    MAX_TEXT_LENGTH,
    Options,
    ParaphraseOptions,
    Query,
    RewriteOptions,
    Sentence,
)
from phrasewalk.results import Json, Span

MAX_URL_BYTES = 8_190
MAX_BODY_BYTES = 1_000_000
# Totals per batch. Bytes predict the cost better than characters, of which Chinese has fewer.
MAX_BATCH_PHRASE_BYTES = 8_000
MAX_BATCH_SENTENCE_BYTES = 25_000
# Each sentence takes a pass of the encoder, however short it is.
MAX_BATCH_SENTENCE_ENDS = 1_000

_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}\n\r\x85\u2028\u2029]+")
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}

Phrase = Annotated[str, Meta(max_length=MAX_PHRASE_LENGTH, description="A word or a short phrase.")]
Context = Annotated[
    str,
    Meta(
        max_length=MAX_CONTEXT_LENGTH,
        description="A sentence that contains the phrase, which may be marked as [[phrase]].",
    ),
]
Text = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]

# These types declare the parameters that a request has besides its options.


class PhraseParameters(Struct):
    phrase: Phrase


class PhraseItem(PhraseParameters):
    context: Context | None = None


class SentenceItem(Struct):
    sentence: Text
    spans: tuple[Span, ...] = ()


class PhraseBatch(Struct):
    """`context` applies to each phrase that has no context."""

    phrases: Annotated[list[Phrase | PhraseItem], Meta(max_length=MAX_BATCH_SIZE)]
    context: str | None = None


class SentenceBatch(Struct):
    sentences: Annotated[list[Text | SentenceItem], Meta(max_length=MAX_BATCH_SIZE)]


def parse_query_string(request: Request) -> dict[str, str]:
    """Return the query string's parameters. Werkzeug would accept duplicates and invalid UTF-8."""
    try:
        pairs = parse_qsl(request.query_string.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise InputError("The query string is not UTF-8. Percent-encode it as UTF-8.") from None
    parameters: dict[str, str] = {}
    for name, value in pairs:
        if name in parameters:
            raise InputError(f"{name!r:.60} is given twice. Give it once, or POST a batch.")
        parameters[name] = value
    return parameters


def reject_query_string(request: Request, hint: str) -> None:
    for name in parse_query_string(request):
        raise InputError(f"{name!r:.60} is not a parameter of this URL. {hint}")


def parse_phrase_query[T: Options](
    request: Request, parameters_type: type[PhraseParameters], options_type: type[T]
) -> tuple[Query, T]:
    """Parse the phrase, its context if `parameters_type` has one, and the options of a GET."""
    parameters = parse_query_string(request)
    _reject_unknown_names(parameters, parameters_type, options_type)
    if "phrase" not in parameters:
        raise InputError("phrase is missing. Add one, as in ?phrase=give+up&lang=en.")
    query = Query(parameters.pop("phrase"), parameters.pop("context", None)).validate()
    options = _parse_options(options_type, tuple(parameters.items()))  # type: ignore[arg-type]
    return query, cast(T, options)


@lru_cache(maxsize=256)
def _parse_options(options_type: type[Options], parameters: tuple[tuple[str, str], ...]) -> Options:
    fields = options_type.get_fields()
    # A form sends a blank field as an empty value, which selects the default.
    return options_type.from_mapping(
        {name: _parse_value(text, fields[name].value_type) for name, text in parameters if text}
    )


def _parse_value(text: str, value_type: type) -> Any:
    """Return unparsable `text` unchanged, so that option validation reports what is allowed."""
    try:
        return _BOOLEANS.get(text.lower(), text) if value_type is bool else value_type(text)
    except ValueError:
        return text


def parse_phrase_batch(request: Request) -> tuple[list[Query | InputError], ParaphraseOptions]:
    body = _parse_body(request)
    _reject_unknown_names(body, PhraseBatch, ParaphraseOptions)
    context = body.pop("context", None)
    if not isinstance(context, str | None):
        raise InputError(f"context cannot be {context!r:.60}. Give a sentence.")
    queries = _parse_items(body, "phrases", lambda item: _parse_phrase_item(item, context))
    options = ParaphraseOptions.from_mapping(body)
    if len(queries) > options.max_batch_size:
        raise InputError(
            f"The batch has {len(queries)} phrases. With these walk parameters the limit is"
            f" {options.max_batch_size}: split it, or ask for fewer walks or a smaller width."
        )
    valid_queries = [query for query in queries if isinstance(query, Query)]
    _check_total_bytes("phrases", [query.phrase for query in valid_queries], MAX_BATCH_PHRASE_BYTES)
    _check_total_bytes(
        "contexts", [query.context or "" for query in valid_queries], MAX_BATCH_SENTENCE_BYTES
    )
    return queries, options


def parse_sentence_batch(request: Request) -> tuple[list[Sentence | InputError], RewriteOptions]:
    body = _parse_body(request)
    _reject_unknown_names(body, SentenceBatch, RewriteOptions)
    sentences = _parse_items(body, "sentences", _parse_sentence_item)
    texts = [item.text for item in sentences if isinstance(item, Sentence)]
    _check_total_bytes("sentences", texts, MAX_BATCH_SENTENCE_BYTES)
    if (count := sum(len(_SENTENCE_END.findall(text)) for text in texts)) > MAX_BATCH_SENTENCE_ENDS:
        raise InputError(
            f"The sentences have {count:,} end marks and line breaks. The limit is"
            f" {MAX_BATCH_SENTENCE_ENDS:,}: split the batch."
        )
    return sentences, RewriteOptions.from_mapping(body)


def _parse_body(request: Request) -> Json:
    reject_query_string(request, "Put it in the JSON body.")
    if not request.is_json:
        raise UnsupportedMediaType("Send JSON, with the header `Content-Type: application/json`.")
    # A chunked body is cut at the maximum with no error, so one more byte shows that it is over.
    request.max_content_length = MAX_BODY_BYTES + 1
    if (request.content_length or 0) > MAX_BODY_BYTES or len(request.data) > MAX_BODY_BYTES:
        raise RequestEntityTooLarge(f"The body is over {MAX_BODY_BYTES:,} bytes. Split the batch.")
    try:
        body = json.loads(request.data, parse_float=_parse_json_float)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The body is not JSON in UTF-8: {error}.") from None
    if not isinstance(body, dict):
        raise InputError('The body must be a JSON object, such as {"lang": "en", ...}.')
    return body


def _parse_json_float(text: str) -> float:
    """Parse 3.0 as an integer, as JSON Schema does."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _parse_items[Item](
    body: Json, name: str, parse_item: Callable[[Any], Item]
) -> list[Item | InputError]:
    items = body.pop(name, None)
    if not isinstance(items, list):
        raise InputError(f'{name} must be a list, such as "{name}": ["..."].')
    if len(items) > MAX_BATCH_SIZE:
        raise InputError(f"The batch has {len(items):,} {name}. The limit is {MAX_BATCH_SIZE}.")
    results: list[Item | InputError] = []
    for item in items:
        try:
            results.append(parse_item(item))
        except InputError as error:
            results.append(error)
    return results


def _parse_phrase_item(item: Any, default_context: str | None) -> Query:
    fields: Any = item if isinstance(item, dict) else {"phrase": item}
    _reject_unknown_names(fields, PhraseItem)
    return Query(fields.get("phrase"), fields.get("context", default_context)).validate()


def _parse_sentence_item(item: Any) -> Sentence:
    fields: Any = item if isinstance(item, dict) else {"sentence": item}
    _reject_unknown_names(fields, SentenceItem)
    try:
        spans = msgspec.convert(fields.get("spans", ()), tuple[Span, ...])
    except msgspec.ValidationError, UnicodeEncodeError:
        raise InputError(
            f'spans must be a list such as [{{"start": 0, "end": 4}}], not {fields["spans"]!r:.60}.'
        ) from None
    offsets = tuple((span.start, span.end) for span in spans)
    return Sentence(fields.get("sentence"), offsets).validate()


def _check_total_bytes(name: str, texts: list[str], limit: int) -> None:
    if (total := len("".join(texts).encode())) > limit:
        raise InputError(
            f"The {name} take {total:,} bytes of UTF-8. The limit is {limit:,}: split the batch."
        )


def _reject_unknown_names(
    values: Mapping[str, Any],
    parameters_type: type[Struct],
    options_type: type[Options] | None = None,
) -> None:
    names = (
        *parameters_type.__struct_fields__,
        *(options_type.get_fields() if options_type else ()),
    )
    for name in values:
        if name not in names:
            raise InputError(f"{name!r:.60} is not a parameter. Use {', '.join(names)}.")
