"""The hitting-time paraphraser of Kok and Brockett (NAACL 2010)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from phrasewalk.graph.layout import FEATURE
from phrasewalk.graph.packed import unpack_rows
from phrasewalk.graph.snapshot import PhraseSummary, Snapshot
from phrasewalk.kernels import BoolArray, FloatArray, IntArray
from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import fold_case, make_phrase_key
from phrasewalk.options import WalkSettings
from phrasewalk.walks.chain import Chain, add_feature_nodes, build_feature_edges
from phrasewalk.walks.neighborhood import Neighborhood, fetch_neighborhoods
from phrasewalk.walks.sampling import sample_hitting_times


@dataclass(frozen=True)
class FirstPass:
    """`times` has an entry for each phrase of the neighborhood. `nodes` are the query and then
    its candidates, nearest first, and `ids` are their ids."""

    neighborhood: Neighborhood
    times: FloatArray
    nodes: IntArray
    ids: list[int]


@dataclass(frozen=True)
class WalkResult:
    """A query's candidates, with their hitting times without and with feature nodes."""

    neighborhood: Neighborhood
    ids: list[int]
    phrases: list[PhraseSummary]
    first_pass_times: FloatArray
    second_pass_times: FloatArray


def run_first_pass(neighborhood: Neighborhood, settings: WalkSettings) -> FirstPass:
    """Walk over translations alone, and find the nearest phrases in the query's language."""
    ids, langs = neighborhood.ids, neighborhood.langs
    times = sample_hitting_times(neighborhood.chain, settings.walks, settings.steps, int(ids[0]))
    times = times[: len(ids)]
    nodes = np.flatnonzero((langs == langs[0]) & (times < settings.steps))
    nodes = nodes[np.argsort(times[nodes], kind="stable")[: settings.candidates + 1]]
    return FirstPass(neighborhood, times, nodes, ids[nodes].tolist())


def is_nested(key: str, other: str, lang: str) -> bool:
    """Return whether one phrase is a substring of the other, in whole words."""
    separator = get_language(lang).word_separator
    key, other = separator + key + separator, separator + other + separator
    return key in other or other in key


def _flag_unnested_phrases(names: list[str], lang: str) -> BoolArray:
    """Flag the query, which is `names[0]`, and the phrases that are not nested with it."""
    flags = np.ones(len(names), np.bool_)
    # Tokenizing every name would cost as much as a pass of walks, so compare characters first.
    query, *others = fold_case("\n".join(names), lang).replace(" ", "").split("\n")
    key = make_phrase_key(names[0], lang)
    for index, other in enumerate(others, 1):
        if query in other or other in query:
            flags[index] = not is_nested(key, make_phrase_key(names[index], lang), lang)
    return flags


def build_feature_chain(
    first_pass: FirstPass, phrases: Mapping[int, PhraseSummary], lang: str, settings: WalkSettings
) -> Chain:
    """Prune the phrases that no walk reached, and add feature nodes to the query and candidates."""
    is_unnested = _flag_unnested_phrases([phrases[i].name for i in first_pass.ids], lang)
    features, sizes = unpack_rows(
        {i: phrases[i].features for i in first_pass.ids}, first_pass.ids, FEATURE
    )
    weights = np.array([settings.f_ngram, settings.f_syntax, settings.f_substring], np.float64)
    edges = build_feature_edges(first_pass.nodes, features, sizes, is_unnested, weights)
    is_pruned = first_pass.times >= settings.steps
    return Chain(
        *add_feature_nodes(*first_pass.neighborhood.chain, is_pruned, *edges, settings.f_phrase)
    )


def run_second_pass(
    first_pass: FirstPass, phrases: Mapping[int, PhraseSummary], lang: str, settings: WalkSettings
) -> FloatArray:
    """Walk again with feature nodes, and return the hitting times of `first.nodes`."""
    if len(first_pass.ids) == 1:
        return np.zeros(1)
    chain = build_feature_chain(first_pass, phrases, lang, settings)
    # The first pass is seeded with the id's low bits, so this one uses the high bits.
    seed = first_pass.ids[0] >> 31
    return sample_hitting_times(chain, settings.walks, settings.steps, seed)[first_pass.nodes]


def run_both_passes(
    snapshot: Snapshot, ids: Sequence[int], lang: str, settings: WalkSettings
) -> list[WalkResult]:
    """Fetch the neighborhood of each phrase in `ids`, and run both passes on it."""
    first_passes = [
        run_first_pass(neighborhood, settings)
        for neighborhood in fetch_neighborhoods(snapshot, ids, lang, settings)
    ]
    phrases = snapshot.fetch_phrases(
        i for first_pass in first_passes if len(first_pass.ids) > 1 for i in first_pass.ids
    )
    return [
        WalkResult(
            first_pass.neighborhood,
            first_pass.ids[1:],
            [phrases[i] for i in first_pass.ids[1:]],
            first_pass.times[first_pass.nodes[1:]],
            run_second_pass(first_pass, phrases, lang, settings)[1:],
        )
        for first_pass in first_passes
    ]
