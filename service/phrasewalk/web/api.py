"""The routes that are subject to access control: /v1 and /metrics."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, Response, request

from phrasewalk.client import Paraphraser
from phrasewalk.errors import InputError
from phrasewalk.options import NeighborhoodOptions, ParaphraseOptions, RewriteOptions
from phrasewalk.results import NeighborhoodAnswer, ParaphraseAnswer, RewriteAnswer, Stats
from phrasewalk.web import parsing
from phrasewalk.web.metrics import Metrics
from phrasewalk.web.openapi import Operation
from phrasewalk.web.parsing import PhraseBatch, PhraseItem, PhraseParameters, SentenceBatch
from phrasewalk.web.responses import BadItem, build_problem, make_json_response


def create_api_blueprint(paraphraser: Paraphraser, metrics: Metrics) -> Blueprint:
    blueprint = Blueprint("api", __name__)

    def answer_batch(items: Sequence[Any], options: ParaphraseOptions | RewriteOptions) -> Response:
        """Answer the valid items. An item that failed to parse keeps its error at its index."""
        valid_items = [item for item in items if not isinstance(item, InputError)]
        answers = iter(paraphraser.answer_batch(valid_items, options))
        results = [item if isinstance(item, InputError) else next(answers) for item in items]
        error_count = sum(isinstance(result, InputError) for result in results)
        metrics.batch_items.labels(request.path, "refused").inc(error_count)
        metrics.batch_items.labels(request.path, "answered").inc(len(results) - error_count)
        documents = [
            BadItem(error=build_problem(400, str(result)))
            if isinstance(result, InputError)
            else result.to_json()
            for result in results
        ]
        return make_json_response({"results": documents})

    @blueprint.get("/v1/paraphrases")
    @Operation(
        "paraphrase",
        "Paraphrase a phrase",
        ParaphraseAnswer,
        PhraseItem,
        ParaphraseOptions,
        description="The best comes first. An unknown phrase has an empty list.",
    )
    def get_paraphrases() -> Response:
        query, options = parsing.parse_phrase_query(request, PhraseItem, ParaphraseOptions)
        [answer] = paraphraser.answer_batch([query], options)
        if isinstance(answer, InputError):
            raise answer
        return make_json_response(answer.to_json())

    @blueprint.post("/v1/paraphrases")
    @Operation(
        "paraphraseBatch",
        "Paraphrase a batch",
        ParaphraseAnswer,
        PhraseBatch,
        ParaphraseOptions,
        body_example={
            "phrases": ["give up", {"phrase": "bought", "context": "She bought a house."}],
            "lang": "en",
        },
    )
    def paraphrase_batch() -> Response:
        return answer_batch(*parsing.parse_phrase_batch(request))

    @blueprint.post("/v1/rewrites")
    @Operation(
        "rewriteBatch",
        "Rewrite sentences",
        RewriteAnswer,
        SentenceBatch,
        RewriteOptions,
        body_example={"sentences": ["你能不能帮我？"], "lang": "zh"},
    )
    def rewrite_batch() -> Response:
        return answer_batch(*parsing.parse_sentence_batch(request))

    @blueprint.get("/v1/neighborhood")
    @Operation(
        "neighborhood",
        "Get the phrases around a phrase",
        NeighborhoodAnswer,
        PhraseParameters,
        NeighborhoodOptions,
        description="The first node is the phrase. Edges refer to nodes by index.",
    )
    def get_neighborhood() -> Response:
        query, options = parsing.parse_phrase_query(request, PhraseParameters, NeighborhoodOptions)
        answer = paraphraser.neighborhood(query.phrase, options.lang, depth=options.depth)
        return make_json_response(answer.to_json())

    @blueprint.get("/v1/stats")
    @Operation("stats", "Get the graph's languages and size", Stats)
    def get_stats() -> Response:
        parsing.reject_query_string(request, "It takes none.")
        return make_json_response(paraphraser.stats().to_json())

    @blueprint.get("/metrics")
    @Operation("metrics", "Get Prometheus metrics", str, tag="Operation", error_statuses=(401, 403))
    def get_metrics() -> Response:
        return metrics.render_metrics()

    return blueprint
