"""Answers a request from one snapshot, with the method that it asks for.

Each method is imported on first use, which keeps a command's start-up short.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from phrasewalk.errors import InputError
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import compute_phrase_id, make_phrase_key
from phrasewalk.models import load_models
from phrasewalk.options import (
    NeighborhoodOptions,
    ParaphraseOptions,
    Query,
    RewriteOptions,
    Sentence,
)
from phrasewalk.paraphrasing.ranking import Ranking
from phrasewalk.results import Backoff, NeighborhoodAnswer, ParaphraseAnswer, RewriteAnswer, Stats
from phrasewalk.signature import compute_signature


def paraphrase_batch(
    snapshot: Snapshot, queries: Sequence[Query], options: ParaphraseOptions
) -> list[ParaphraseAnswer | InputError]:
    lang = options.lang
    rankings, ranker = rank_batch(snapshot, queries, options)
    signature = compute_signature(snapshot, options, ranker)
    answers: list[ParaphraseAnswer | InputError] = []
    for (phrase, context), ranking in zip(queries, rankings, strict=True):
        if convert := _choose_script(snapshot, lang, phrase, context or ""):
            ranking = _convert_script(ranking, convert)
        paraphrases = tuple(ranking.paraphrases)
        answers.append(
            ParaphraseAnswer(
                phrase, lang, options.method, signature, paraphrases, context, ranking.backoff
            )
        )
    return answers


def rank_batch(
    snapshot: Snapshot, queries: Sequence[Query], options: ParaphraseOptions
) -> tuple[list[Ranking], str]:
    """Return the rankings, and the description of the models behind them."""
    from phrasewalk.paraphrasing.baselines import rank_with_scorer

    match options.method:
        case "best":
            from phrasewalk.paraphrasing.best import describe_ranker, rank_queries

            models = load_models(options.lang)
            return rank_queries(snapshot, queries, options, models), describe_ranker(models)
        case "htp":
            from phrasewalk.paraphrasing.htp import score_by_hitting_time

            return rank_with_scorer(score_by_hitting_time, snapshot, queries, options), ""
        case "pivot":
            from phrasewalk.paraphrasing.pivot import score_by_pivoting

            return rank_with_scorer(score_by_pivoting, snapshot, queries, options), ""


def _choose_script(snapshot: Snapshot, lang: str, *texts: str) -> Callable[[str], str] | None:
    return get_language(lang).choose_script(*texts, prefers_traditional=snapshot.state.traditional)


def _convert_script(ranking: Ranking, convert: Callable[[str], str]) -> Ranking:
    paraphrases = [
        replace(p, text=convert(p.text), lemma=p.lemma and convert(p.lemma))
        for p in ranking.paraphrases
    ]
    backoff = ranking.backoff
    return Ranking(
        sorted(paraphrases, key=lambda paraphrase: (-paraphrase.score, paraphrase.text)),
        backoff and Backoff(kind=backoff["kind"], phrases=list(map(convert, backoff["phrases"]))),
    )


def rewrite_batch(
    snapshot: Snapshot, sentences: Sequence[Sentence], options: RewriteOptions
) -> list[RewriteAnswer | InputError]:
    from phrasewalk.rewriting.request import RewriteRequest
    from phrasewalk.rewriting.rewriter import describe_rewriter, rewrite_texts

    requests: list[RewriteRequest | InputError] = []
    for text, spans in sentences:
        try:
            requests.append(RewriteRequest(text, options.lang, options.protect, spans))
        except InputError as error:
            requests.append(error)
    valid_requests = [request for request in requests if not isinstance(request, InputError)]
    models = load_models(options.lang)
    rewrites = iter(rewrite_texts(snapshot, valid_requests, options, models))
    signature = compute_signature(snapshot, options, describe_rewriter(models))
    return [
        request
        if isinstance(request, InputError)
        else RewriteAnswer(request.text, options.lang, signature, tuple(next(rewrites)))
        for request in requests
    ]


def get_neighborhood(
    snapshot: Snapshot, phrase: str, options: NeighborhoodOptions
) -> NeighborhoodAnswer:
    from phrasewalk.walks.subgraph import select_subgraph

    lang = options.lang
    phrase_id = compute_phrase_id(make_phrase_key(phrase, lang), lang)
    nodes, links = select_subgraph(snapshot, phrase_id, lang, options.depth)
    for index, node in enumerate(nodes):
        if convert := _choose_script(snapshot, node.lang, phrase if node.lang == lang else ""):
            nodes[index] = replace(node, text=convert(node.text))
    signature = compute_signature(snapshot, options)
    return NeighborhoodAnswer(phrase, lang, signature, tuple(nodes), tuple(links))


def get_stats(snapshot: Snapshot) -> Stats:
    state = snapshot.state
    languages = dict(zip(state.languages, state.phrase_counts, strict=True))
    signature = compute_signature(snapshot)
    return Stats(
        languages, sum(state.phrase_counts), state.pairs, state.features, state.demo, signature
    )


def warm_up(snapshot: Snapshot) -> None:
    """Load the kernels, models, taggers and segmenters, and make Neo4j plan the statements."""
    from phrasewalk.paraphrasing.best import warm_up_ranker
    from phrasewalk.rewriting.rewriter import warm_up_rewriter
    from phrasewalk.walks.warmup import warm_up_walks

    warm_up_walks(snapshot)
    warm_up_rewriter()
    for lang in snapshot.state.languages:
        warm_up_ranker(lang)
        make_phrase_key("字", lang)
