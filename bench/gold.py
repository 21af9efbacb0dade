"""Gold sets, and the measures on them.

A public set is a gzipped TSV with the columns phrase, paraphrase, score, split and optionally
context. The project's own model-labelled sets are in labels/.
"""

import csv
import gzip
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from phrasewalk.lang.phrases import analyze_phrase
from phrasewalk.lang.tokenizer import make_phrase_key, normalize_text
from phrasewalk.options import Query

LABELS = Path(__file__).with_name("labels")
_TARGET = re.compile(r"\[\[(.*?)\|(.*?)\]\]")

# Each query's rated paraphrases, in lower case.
type Ratings = dict[Query, dict[str, float]]


class GoldSet(NamedTuple):
    lang: str
    min_hit_score: float = 1


GOLD_SETS = {
    "coinco": GoldSet("en"),
    "coinco-context": GoldSet("en"),
    "ppdb-ratings": GoldSet("en", 3),
    "swords": GoldSet("en", 0.5),
    "cilin": GoldSet("zh"),
    "chnls-wiki": GoldSet("zh"),
}


class DomainTerm(NamedTuple):
    """`has_paraphrase` was decided before any output was seen, and is None if undecided.
    `ratings` maps base forms to the mean of that labelling and of a later judge of pooled
    candidates. A paraphrase holds if either accepted it."""

    text: str
    has_paraphrase: bool | None
    ratings: dict[str, float]


def _read_rows(content: bytes) -> csv.DictReader:
    return csv.DictReader(content.decode().split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE)


def _collect_ratings(content: bytes, split: str | None) -> Ratings:
    ratings = defaultdict(dict)
    for row in _read_rows(content):
        if row.get("split") == split:
            scores, text = (
                ratings[Query(row["phrase"], row.get("context"))],
                row["paraphrase"].lower(),
            )
            scores[text] = max(scores.get(text, 0), float(row.get("score", 1)))
    return ratings


def read_gold(directory: Path, name: str, split: str | None) -> Ratings:
    return _collect_ratings(gzip.decompress((directory / f"{name}.tsv.gz").read_bytes()), split)


def read_hits(directory: Path, name: str, split: str) -> dict[Query, set[str]]:
    """Return the correct answers of the queries that have any."""
    hits = {
        query: {text for text, score in scores.items() if score >= GOLD_SETS[name].min_hit_score}
        for query, scores in read_gold(directory, name, split).items()
    }
    return {query: texts for query, texts in hits.items() if texts}


def read_english_phrases() -> Ratings:
    """Return whether each candidate can replace a random sequence of words."""
    return _collect_ratings((LABELS / "phrases_en.tsv").read_bytes(), "train")


def read_chinese_substitutes() -> Ratings:
    """Read sentences whose targets are marked as [[target|substitute substitute ...]]."""
    ratings = {}
    for line in (LABELS / "substitutes_zh.txt").read_text("utf-8").splitlines():
        for target in _TARGET.finditer(line):
            before, after = (
                _TARGET.sub(r"\1", t) for t in (line[: target.start()], line[target.end() :])
            )
            query = Query(target[1], f"{before}[[{target[1]}]]{after}")
            ratings[query] = dict.fromkeys(target[2].split(), 1.0)
    return ratings


def pool_contexts(ratings: Ratings) -> Ratings:
    """Merge the substitutes of all sentences of each phrase."""
    pooled = defaultdict(dict)
    for query, scores in ratings.items():
        pooled[Query(query.phrase)] |= scores
    return pooled


def get_base_form(text: str, lang: str) -> str:
    return (
        analyze_phrase(normalize_text(text, lang), lang).base
        if make_phrase_key(text, lang)
        else text
    )


def read_domain_terms(domain: str, lang: str) -> list[DomainTerm]:
    """Return the blind-labelled terms of a domain, followed by those that have only judgments."""

    def read_labels(name: str) -> list[dict[str, str]]:
        rows = _read_rows((LABELS / name).read_bytes())
        return [row for row in rows if (row["domain"], row["lang"]) == (domain, lang)]

    def rate_texts(cell: str | None, rating: float) -> dict[str, float]:
        return {get_base_form(text, lang): rating for text in (cell or "").split("|") if text}

    terms = {}
    for row in read_labels("domain_terms.tsv"):
        has_paraphrase = None if row["paraphrases"] == "?" else bool(row["paraphrases"])
        ratings = rate_texts(row["paraphrases"], 1) if has_paraphrase else {}
        terms[row["term"]] = DomainTerm(row["term"], has_paraphrase, ratings)
    for row in read_labels("domain_judgments.tsv"):
        term = terms.setdefault(row["term"], DomainTerm(row["term"], None, {}))
        accepted, listed = rate_texts(row["accepted"], 1), dict(term.ratings)
        # A list written in advance is incomplete, so an omission counts as half a rejection.
        unlisted_rating = 0.0 if term.has_paraphrase is False else 0.5
        for base in rate_texts(row["rejected"], 0) | accepted:
            first_rating = listed.get(base, unlisted_rating if base in accepted else 0.0)
            term.ratings[base] = (first_rating + accepted.get(base, 0)) / 2
    return list(terms.values())


def compute_measures(hits: list[list[bool]]) -> dict[str, float]:
    """Score ranked lists of hits and misses. An empty list is a miss."""
    totals = {
        "p@1": sum(sum(row[:1]) for row in hits),
        "p@5": sum(sum(row[:5]) for row in hits) / 5,
        "mrr@10": sum(1 / (row.index(True) + 1) for row in hits if any(row[:10])),
    }
    return {name: round(total / len(hits), 3) for name, total in totals.items()}
