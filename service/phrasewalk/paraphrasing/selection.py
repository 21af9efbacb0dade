"""Selects what to return: allowed pairs first, no blocked pair, and no near-duplicates."""

from collections.abc import Iterable, Sequence

from phrasewalk.graph.overrides import Overrides, make_override_key, read_overrides
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import AnalyzedPhrase, analyze_phrase, wrap_literal
from phrasewalk.lang.tokenizer import make_phrase_key, normalize_text
from phrasewalk.paraphrasing.candidates import Candidate
from phrasewalk.paraphrasing.job import RankingJob


def select_candidates(
    snapshot: Snapshot, jobs: Sequence[RankingJob], lang: str, k: int, min_score: float
) -> None:
    """Reduce each job's sorted candidates to its answer."""
    overrides = read_overrides(snapshot)
    overrides.fetch_rows((text, lang) for job in jobs for text in _list_override_sources(job, lang))
    for job in jobs:
        job.candidates = _select_top(job, lang, overrides, k, min_score)


def _select_top(
    job: RankingJob, lang: str, overrides: Overrides, k: int, min_score: float
) -> list[Candidate]:
    sources = _list_override_sources(job, lang) if overrides.has_entries else []
    blocked_keys = {key for source in sources for key in overrides.get_blocked_keys(source, lang)}
    selected = list(_list_allowed(job, sources, lang, overrides, blocked_keys))
    seen: set[object] = set()
    for text in (*blocked_keys, *(candidate.phrase.text for candidate in selected)):
        if make_phrase_key(text, lang) == make_override_key(text, lang):
            seen.update(
                _get_duplicate_keys(
                    analyze_phrase(normalize_text(text, lang), lang, None, None, job.vocabulary)
                )
            )
    for candidate in job.candidates:
        # Ties with the kth score stay, because their texts decide the order.
        is_full = len(selected) >= k and candidate.score < selected[-1].score
        if is_full or candidate.score < min_score:
            break
        if seen.isdisjoint(keys := _get_duplicate_keys(candidate.phrase)):
            seen.update(keys)
            selected.append(candidate)
    return sorted(selected, key=lambda candidate: (-candidate.score, candidate.phrase.text))[:k]


def _get_duplicate_keys(phrase: AnalyzedPhrase) -> tuple[object, ...]:
    """Near-duplicates, such as "ensure", "to ensure" and "ensures that", share one of these."""
    return phrase.core, phrase.letters, phrase.base


def _list_override_sources(job: RankingJob, lang: str) -> list[str]:
    """Return the phrases whose overrides apply to a query: itself, and then its base form."""
    if not job.is_retrievable:
        return [job.text]
    return [job.query.text, get_language(lang).get_lemma_text(job.query)]


def _list_allowed(
    job: RankingJob, sources: list[str], lang: str, overrides: Overrides, blocked_keys: set[str]
) -> Iterable[Candidate]:
    allowed: dict[str, Candidate] = {}
    for source in sources:
        is_lemma = job.is_retrievable and make_override_key(source, lang) != job.query.key
        for target in overrides.get_allowed(source, lang):
            text: str | None = target
            if is_lemma and target.islower():
                text = get_language(lang).inflect_like(target, job.query)
            if text and (key := make_override_key(text, lang)) not in blocked_keys:
                allowed.setdefault(
                    key, Candidate(wrap_literal(text), "override", score=1.0, lemma=target)
                )
    return allowed.values()
