"""Refit the ranker on train rows and the project's own labels, and write its weights as JSON.

    uv run --group fit python bench/fit_ranker.py GOLD HOMES --cache DIRECTORY

HOMES holds a home for each graph: general, small (a sample of the general corpus), and each of
DOMAINS. Empty the cache after a change to a graph, a feature or an earlier stage.
"""

import argparse
import json
import random
import zlib
from pathlib import Path
from typing import NamedTuple

import gold
import lightgbm
import numpy as np
from fit_families import fit_families
from fit_samples import NO_LEXICON, NO_MODELS, Samples, load_models_without, load_samples

from phrasewalk.options import Query
from phrasewalk.paraphrasing import model
from phrasewalk.paraphrasing.trees import MISSING, BoostedTrees

DOMAINS = ("python", "demo", "system", "desktop")
UNRATED = -1.0
FOLD_COUNT = 3


class Source(NamedTuple):
    """A share of one label set's queries, answered on one graph without the `removed` models."""

    labels: str
    lang: str
    home: str = "general"
    removed: tuple[str, ...] = ()
    share: float = 1.0


def list_domain_sources(lang: str, *variants: tuple[str, ...]) -> list[Source]:
    return [Source("domain", lang, home, removed) for home in DOMAINS for removed in variants]


SOURCES = {
    "english": [
        Source("coinco", "en"),
        Source("coinco", "en", removed=NO_LEXICON, share=0.3),
        Source("coinco", "en", removed=("wordnet",), share=0.12),
        Source("coinco", "en", removed=("vectors",), share=0.12),
        Source("coinco", "en", "small", share=0.3),
        Source("coinco", "en", "small", NO_LEXICON, 0.2),
        Source("phrases", "en"),
        Source("phrases", "en", removed=NO_LEXICON, share=0.6),
        *list_domain_sources("en", (), NO_LEXICON),
    ],
    "chinese": [
        Source("substitutes", "zh"),
        Source("substitutes", "zh", removed=NO_LEXICON, share=0.5),
        Source("substitutes", "zh", removed=("cedict",), share=0.3),
        Source("substitutes", "zh", removed=("wordnet", "vectors"), share=0.15),
        Source("substitutes", "zh", "small", share=0.4),
        *list_domain_sources("zh", (), NO_LEXICON),
    ],
    "other": [
        Source("coinco", "en", removed=NO_LEXICON, share=0.3),
        Source("phrases", "en", removed=NO_LEXICON, share=0.6),
        Source("substitutes", "zh", removed=("cedict",), share=0.8),
        Source("substitutes", "zh", removed=NO_LEXICON, share=0.5),
        *list_domain_sources("en", NO_LEXICON),
        *list_domain_sources("zh", ("cedict",)),
    ],
    "english_context": [
        Source("coinco-context", "en", share=0.9),
        Source("coinco-context", "en", removed=NO_LEXICON, share=0.1),
    ],
    "chinese_context": [
        Source("substitutes-context", "zh"),
        Source("substitutes-context", "zh", removed=NO_LEXICON, share=0.25),
    ],
    "other_context": [
        Source("coinco-context", "en", removed=NO_MODELS, share=0.2),
        Source("substitutes-context", "zh", removed=("cedict", "encoder_directory"), share=0.5),
    ],
}
# A feature whose name starts with one of these may only raise a score, or only lower it.
INCREASING = (
    "pivot_mutual", "pivot_both_ways", "translation_overlap", "translation_intersection",
    "language", "frame_agreement", "same_shape", "same_words_in", "support", "neighbor_overlap",
    "english_overlap", "vector_cosine", "sense_cosine", "sense_fit", "wordnet_same",
    "wordnet_similar", "context_", "near_fit", "left_share", "right_share", "left_count",
    "right_count", "cedict_joint", "cedict_cosine", "cedict_word", "encoder_masked",
    "encoder_mixed", "encoder_unmasked", "encoder_embedding",
)  # fmt: skip
DECREASING = ("wordnet_antonym", "wordnet_far_antonym", "vector_rank")
PARAMETERS = {
    "objective": "cross_entropy",
    "learning_rate": 0.06,
    "max_depth": 6,
    "min_data_in_leaf": 60,
    "lambda_l2": 20,
    "feature_fraction": 0.35,
    "max_bin": 63,
    "use_missing": False,
    "boost_from_average": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
# The number of trees and of their leaves, and the initial log-odds.
SIZES = {
    "english": (400, 32, -3.0),
    "chinese": (300, 20, -3.0),
    "other": (200, 20, -3.0),
    "english_context": (500, 24, -1.0),
    "chinese_context": (250, 12, 0.0),
    "other_context": (100, 8, -0.5),
}
# The share of the queries that are also fitted with their encoder features removed.
SHARE_WITHOUT_ENCODER = 0.4
DOMAIN_WEIGHT = 8.0


class Rows(NamedTuple):
    """The labelled samples of a source. `phrases` holds each row's query."""

    samples: Samples
    ratings: np.ndarray
    phrases: np.ndarray
    query_count: int


def read_ratings(source: Source, gold_directory: Path) -> gold.Ratings:
    match source.labels:
        case "domain":
            terms = gold.read_domain_terms(source.home, source.lang)
            return {
                Query(t.text): t.ratings for t in terms if t.has_paraphrase is not None or t.ratings
            }
        case "phrases":
            return gold.read_english_phrases()
        case "substitutes":
            return gold.pool_contexts(gold.read_chinese_substitutes())
        case "substitutes-context":
            return gold.read_chinese_substitutes()
        case name:
            return gold.read_gold(gold_directory, name, "train")


def get_fold(phrase: str) -> int:
    return zlib.crc32(phrase.encode()) % FOLD_COUNT


def load_rows(source: Source, stage: str, args: argparse.Namespace) -> Rows:
    ratings = read_ratings(source, args.gold)
    ranker = stage.removesuffix("_context")
    name = "-".join(map(str, (*source[:3], *source.removed, source.share, len(ratings))))
    queries = random.Random(name).sample(list(ratings), round(source.share * len(ratings)))
    path = args.cache / (f"{name}.npz" if stage == ranker else f"{stage}-{name}.npz")

    # A first stage that was fitted on a phrase is overconfident about it, and the context's trees
    # would learn to correct too little. So each fold is scored by trees fitted on the others.
    def get_ranker(phrase: str) -> BoostedTrees:
        fold = get_fold(phrase)
        if (ranker, fold) not in args.fold_models:
            args.fold_models[ranker, fold] = BoostedTrees(fit_stage(ranker, args, fold))
        return args.fold_models[ranker, fold]

    models = load_models_without(source.lang, source.removed)
    samples = load_samples(path, args.homes / source.home, queries, source.lang, models, get_ranker)
    row_queries = [queries[index] for index in samples.query_indexes.tolist()]
    row_ratings = [
        max(ratings[query].get(key, UNRATED), ratings[query].get(base, UNRATED))
        for query, key, base in zip(row_queries, samples.keys, samples.bases, strict=True)
    ]
    phrases = np.array([query.phrase for query in row_queries])
    return Rows(samples, np.array(row_ratings), phrases, len(queries))


def compute_weights(source: Source, rows: Rows) -> np.ndarray:
    if source.labels == "phrases":
        # Only the leading candidates were judged, and those decide the answer.
        return np.where(rows.ratings == UNRATED, 0.5, 10.0)
    return np.full(len(rows.ratings), DOMAIN_WEIGHT if source.labels == "domain" else 1.0)


def mark_held_out(source: Source, rows: Rows, domain: str | None, fold: int | None) -> np.ndarray:
    """Mark the rows of an excluded domain, and those of the other sources' phrases in `fold`."""
    if source.labels == "domain":
        return np.full(len(rows.phrases), source.home == domain)
    return np.array([get_fold(phrase) == fold for phrase in rows.phrases.tolist()])


def fit_stage(stage: str, args: argparse.Namespace, held_out_fold: int | None) -> dict:
    data = {source: load_rows(source, stage, args) for source in SOURCES[stage]}
    names = sorted({name for rows in data.values() for name in rows.samples.names.tolist()})
    tree_count, leaf_count, bias = SIZES[stage]
    is_encoder_column = np.char.startswith(names, "encoder_")
    parts = []
    for source, rows in data.items():
        columns = (
            rows.samples.select_columns(names),
            rows.ratings.clip(0, 1),
            compute_weights(source, rows),
        )
        is_fitted = ~mark_held_out(source, rows, args.exclude_domain, held_out_fold)
        parts.append([column[is_fitted] for column in columns])
        if is_encoder_column.any():
            is_fitted &= rows.samples.query_indexes < SHARE_WITHOUT_ENCODER * rows.query_count
            parts.append([column[is_fitted] for column in columns])
            parts[-1][0][:, is_encoder_column] = MISSING
    table, labels, weights = map(np.concatenate, zip(*parts, strict=True))

    def get_initial_log_odds(table: np.ndarray) -> np.ndarray:
        """The context's trees correct the log-odds of the first stage."""
        is_correction = "score_alone" in names
        return bias + (
            table[:, names.index("score_alone")] if is_correction else np.zeros(len(table))
        )

    directions = [name.startswith(INCREASING) - name.startswith(DECREASING) for name in names]
    booster = lightgbm.train(
        PARAMETERS | {"num_leaves": leaf_count, "monotone_constraints": directions},
        lightgbm.Dataset(table, labels, weight=weights, init_score=get_initial_log_odds(table)),
        tree_count,
    )
    for source, rows in data.items():
        if (is_held_out := mark_held_out(source, rows, args.exclude_domain, held_out_fold)).any():
            table = rows.samples.select_columns(names)[is_held_out]
            log_odds = booster.predict(table, raw_score=True) + get_initial_log_odds(table)
            print(stage, *source, measure_rows(rows, is_held_out, log_odds), flush=True)
    return {"features": names, "bias": bias} | export_trees(booster)


def measure_rows(rows: Rows, selected: np.ndarray, log_odds: np.ndarray) -> dict[str, float]:
    """Score the selected queries that have a candidate."""
    queries, hits = rows.samples.query_indexes[selected], rows.ratings[selected] > 0
    order = np.lexsort((-log_odds, queries))
    rankings = np.split(order, np.flatnonzero(np.diff(queries[order])) + 1)
    top_scores = 1 / (1 + np.exp(-log_odds[[ranking[0] for ranking in rankings]]))
    return gold.compute_measures([hits[ranking].tolist() for ranking in rankings]) | {
        "mean top score": round(top_scores.mean().item(), 3),
        "has a hit": round(np.mean([hits[ranking].any() for ranking in rankings]).item(), 3),
    }


def export_trees(booster: lightgbm.Booster) -> dict[str, list]:
    """Lay the trees out as `BoostedTrees` reads them: breadth first, with siblings adjacent."""
    arrays = {
        name: [] for name in ("roots", "depths", "splits", "thresholds", "children", "values")
    }
    for tree in booster.dump_model()["tree_info"]:
        root = len(arrays["values"])
        queue = [(tree["tree_structure"], 0)]
        for index, (node, depth) in enumerate(queue):
            is_leaf = "leaf_value" in node
            arrays["splits"].append(node.get("split_feature", 0))
            arrays["thresholds"].append(float(f"{node.get('threshold', 0):.6g}"))
            arrays["children"].append(root + (index if is_leaf else len(queue)))
            arrays["values"].append(round(node["leaf_value" if is_leaf else "internal_value"], 4))
            if not is_leaf:
                queue += [(node["left_child"], depth + 1), (node["right_child"], depth + 1)]
        arrays["roots"].append(root)
        arrays["depths"].append(queue[-1][1])
    return arrays


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("gold", type=Path)
    parser.add_argument("homes", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="where features are cached")
    parser.add_argument(
        "--stages", nargs="+", choices=["families", *SOURCES], default=list(SOURCES)
    )
    parser.add_argument("--output", type=Path, default=model.WEIGHTS_DIRECTORY)
    parser.add_argument("--exclude-domain", choices=DOMAINS, help="fit without this domain")
    parser.add_argument("--held-out", action="store_true", help="hold out and score a third")
    args = parser.parse_args(namespace=argparse.Namespace(fold_models={}))
    args.output.mkdir(parents=True, exist_ok=True)
    for stage in args.stages:
        if stage == "families":
            weights = fit_families(args.homes / "general", args.gold)
        else:
            weights = fit_stage(stage, args, 0 if args.held_out else None)
        text = json.dumps(weights, separators=(",", ":"))
        (args.output / f"{stage}.json").write_text(text + "\n", "utf-8")
        model.load_default_settings.cache_clear()


if __name__ == "__main__":
    main()
