"""Retrieves candidates: two steps from a phrase and its inflections, in three fetches a batch."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from phrasewalk.graph.layout import EDGE
from phrasewalk.graph.packed import unpack_rows
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.graph.vocabulary import read_vocabulary
from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import AnalyzedPhrase, analyze_phrase
from phrasewalk.lang.tokenizer import compute_phrase_id
from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk.models import Models
from phrasewalk.options import WalkSettings
from phrasewalk.paraphrasing.lexicon import propose_candidates
from phrasewalk.paraphrasing.pivot import PivotPaths, follow_pivots
from phrasewalk.walks.hitting_times import run_first_pass
from phrasewalk.walks.neighborhood import Neighborhood, fetch_neighborhoods

# The share of a lemma's translation probability that comes from the query's exact form.
_EXACT_FORM_SHARE = 0.4
# The share left to the forms that usually have another part of speech than the query has here.
_OTHER_PART_SHARE = 0.2


class PhraseRow(NamedTuple):
    """A row of read/fetch_candidates or read/fetch_query_forms, or a word that only a lexical
    resource has, whose `frequency` is 0."""

    name: str
    frequency: int
    features: bytes = b""
    edges: bytes = b""
    contexts: bytes = b""
    more_edges: bytes = b""


class Pivots(NamedTuple):
    """A query's translations, pooled over its forms, in descending order of `pooled`."""

    ids: np.ndarray
    langs: np.ndarray
    # P(pivot | query), for the exact form and for all forms.
    direct: np.ndarray
    pooled: np.ndarray
    # P(query | pivot).
    backward: np.ndarray
    counts: np.ndarray


@dataclass
class Retrieval:
    """The part of the graph that was fetched for one query."""

    query: AnalyzedPhrase
    lang: str
    query_id: int
    # The query's stored inflections: the exact form first, then by descending frequency.
    forms: dict[int, PhraseRow]
    pivots: Pivots
    followed_pivot_ids: list[int]
    vocabulary: Vocabulary | None = None
    paths: PivotPaths = field(init=False)
    pivot_rows: Mapping[int, bytes] = field(init=False)
    candidate_rows: dict[int, PhraseRow] = field(init=False)
    # The candidates that the walks found, as opposed to a lexical resource.
    walked_ids: set[int] = field(init=False)
    # Set only when a request asks for more than two steps.
    neighborhood: Neighborhood | None = None


def retrieve_candidates(
    snapshot: Snapshot,
    queries: Sequence[AnalyzedPhrase],
    lang: str,
    settings: WalkSettings,
    models: Models,
) -> list[Retrieval]:
    """Fetch the forms of each query, then their pivots, then the candidates."""
    language_index = snapshot.state.get_language_index(lang)
    form_ids = [_list_form_ids(query, lang) for query in queries]
    form_rows = snapshot.fetch_rows("read/fetch_query_forms", (i for ids in form_ids for i in ids))
    retrievals = [
        _start_retrieval(query, lang, ids, form_rows, language_index, settings)
        for query, ids in zip(queries, form_ids, strict=True)
    ]

    pivot_rows = snapshot.fetch_all_edges(i for r in retrievals for i in r.followed_pivot_ids)
    if settings.depth > 2:
        start_ids = [next(iter(r.forms), r.query_id) for r in retrievals]
        neighborhoods = fetch_neighborhoods(snapshot, start_ids, lang, settings)
        for retrieval, neighborhood in zip(retrievals, neighborhoods, strict=True):
            retrieval.neighborhood = neighborhood
    for retrieval in retrievals:
        retrieval.vocabulary = read_vocabulary(snapshot, lang)
        retrieval.pivot_rows = pivot_rows
        retrieval.paths = _find_paths(retrieval, language_index)

    candidate_texts = [_list_candidates(r, settings, models) for r in retrievals]
    rows = snapshot.fetch_rows("read/fetch_candidates", (i for ids in candidate_texts for i in ids))
    for retrieval, texts in zip(retrievals, candidate_texts, strict=True):
        retrieval.candidate_rows = {
            i: PhraseRow(*rows.get(i) or (text, 0))
            for i, text in texts.items()
            if (text or i in rows) and i not in retrieval.forms
        }
    return retrievals


def _list_form_ids(query: AnalyzedPhrase, lang: str) -> list[int]:
    """Return the query's id, followed by those of its other spellings and inflections."""
    spellings = [query.key, query.key.replace("-", ""), query.key.replace("-", " ")]
    keys = spellings + get_language(lang).list_form_keys(query)
    return [compute_phrase_id(key, lang) for key in keys]


def _start_retrieval(
    query: AnalyzedPhrase,
    lang: str,
    form_ids: list[int],
    form_rows: Mapping[int, list[Any]],
    language_index: int,
    settings: WalkSettings,
) -> Retrieval:
    query_id = form_ids[0]
    stored = [(i, PhraseRow(*form_rows[i])) for i in form_ids if i in form_rows]
    forms = dict(sorted(stored, key=lambda form: (form[0] != query_id, -form[1].frequency)))
    # The stored spelling shows whether the query is a name, so the query's case does not matter.
    if query_id in forms:
        query = query._replace(names=analyze_phrase(forms[query_id].name, lang).names)
    pivots = _pool_pivots(list(forms.values()), _weight_forms(query, lang, forms.values()))
    is_usable = (pivots.langs != language_index) & (pivots.pooled >= settings.threshold)
    followed_ids = pivots.ids[is_usable][: min(settings.edges, settings.max_nodes // 2)]
    return Retrieval(query, lang, query_id, forms, pivots, followed_ids.tolist())


def _weight_forms(query: AnalyzedPhrase, lang: str, forms: Collection[PhraseRow]) -> np.ndarray:
    """Return each form's share of the lemma's translation probability."""
    counts = np.array([form.frequency for form in forms], np.float64)
    shares = (1 - _EXACT_FORM_SHARE) * counts / counts.sum()
    shares[:1] += _EXACT_FORM_SHARE
    # Where a sentence uses "book" as a verb, the translations of "booked" show its meaning.
    language = get_language(lang)
    if part := language.get_unusual_part(query):
        has_part = np.array([language.get_usual_part(form.name.lower()) == part for form in forms])
        if has_part.any():
            shares = _OTHER_PART_SHARE * shares + (1 - _OTHER_PART_SHARE) * (
                shares * has_part / (shares @ has_part)
            )
    return shares


def _pool_pivots(forms: list[PhraseRow], shares: np.ndarray) -> Pivots:
    rows = {index: form.edges + form.more_edges for index, form in enumerate(forms)}
    edges, sizes = unpack_rows(rows, rows, EDGE)
    is_exact = np.arange(len(forms)) == 0
    ids, first_edges, groups = np.unique(edges["id"], return_index=True, return_inverse=True)
    columns = [
        np.bincount(groups, weights, len(ids))
        for weights in (
            edges["forward"] * np.repeat(is_exact, sizes),
            edges["forward"] * np.repeat(shares, sizes),
            edges["backward"],
            edges["count"],
        )
    ]
    order = np.argsort(-columns[1], kind="stable")
    return Pivots(*(column[order] for column in (ids, edges["lang"][first_edges], *columns)))


def _find_paths(retrieval: Retrieval, language_index: int) -> PivotPaths:
    """Return the paths back into the query's language, with indexes into `retrieval.pivots`."""
    pivots = retrieval.pivots
    paths = follow_pivots(retrieval.pivot_rows, retrieval.followed_pivot_ids, language_index)
    foreign = np.flatnonzero(pivots.langs != language_index)
    paths = paths._replace(pivot_indexes=foreign[paths.pivot_indexes])
    # A paraphrase table links phrases of one language. Such an edge counts as a path whose second
    # step is a self-loop.
    if len(linked := np.flatnonzero(pivots.langs == language_index)):
        forward = np.full(len(linked), 0.5)
        loops = (
            linked,
            pivots.ids[linked],
            forward,
            pivots.backward[linked],
            pivots.counts[linked],
        )
        return PivotPaths(*map(np.concatenate, zip(paths, loops, strict=True)))
    return paths


def _list_candidates(
    retrieval: Retrieval, settings: WalkSettings, models: Models
) -> dict[int, str | None]:
    """Return the ids from the walks and from the lexical resources. See `propose_candidates`."""
    query, lang, count = retrieval.query, retrieval.lang, settings.candidates
    # Without proposals from a lexical resource, there is time for more candidates from the walks.
    walked_count = count if get_language(lang).has_lexicon else count * 3 // 2
    ids = _find_most_probable(retrieval, count * 4 // 5 if models.cedict else walked_count)
    if retrieval.neighborhood:
        ids += run_first_pass(retrieval.neighborhood, settings).ids
    retrieval.walked_ids = set(ids)
    proposals = propose_candidates(query, lang, models, count, is_stored=bool(retrieval.forms))
    return dict.fromkeys(ids) | proposals


def _find_most_probable(retrieval: Retrieval, count: int) -> list[int]:
    """Return the phrases with the most walk probability. Those that receive it from many
    sources, such as "the", are discounted."""
    paths = retrieval.paths
    ids, groups = np.unique(paths.target_ids, return_inverse=True)
    weights = retrieval.pivots.pooled[paths.pivot_indexes] * paths.forward * paths.backward**0.25
    top = np.argsort(-np.bincount(groups, weights), kind="stable")[: count + len(retrieval.forms)]
    return [i for i in ids[top].tolist() if i not in retrieval.forms][:count]
