"""Read access to the paraphrase pairs that users allowed or blocked."""

from collections import defaultdict
from collections.abc import Iterable

import regex

from phrasewalk.graph.row_cache import RowCache
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import compute_phrase_id, fold_case, normalize_text, tokenize

_MAX_CACHED_PHRASES = 100_000
_is_punctuation = regex.compile(r"(?![#&@%])\p{P}").fullmatch


def make_override_key(text: str, lang: str) -> str:
    """Return a phrase's normal form including its symbols, because "C++" is not "C"."""
    tokens = tokenize(normalize_text(text, lang), lang)
    return get_language(lang).word_separator.join(
        fold_case(token, lang) for token in tokens if not _is_punctuation(token)
    )


def compute_override_id(text: str, lang: str) -> int:
    return compute_phrase_id(make_override_key(text, lang), lang)


class Overrides:
    """Fetches overrides on demand, because an imported file may be large."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._cache = RowCache(_MAX_CACHED_PHRASES)
        self.has_entries = bool(snapshot.state.overrides)

    def fetch_rows(
        self, phrases: Iterable[tuple[str, str]]
    ) -> dict[int, list[tuple[str, str, str]]]:
        """Return the (action, paraphrase, phrase) rows of (text, language) pairs, by id."""
        if not self.has_entries:
            return {}
        ids = {compute_override_id(text, lang) for text, lang in phrases}
        rows = self._cache.get(ids)
        if missing := ids.difference(rows):
            fetched = defaultdict(list)
            for source_id, *row in self._snapshot.read(
                "overrides/fetch_overrides", ids=list(missing)
            ):
                fetched[source_id].append(tuple(row))
            new_rows = {source_id: sorted(fetched[source_id]) for source_id in missing}
            self._cache.add(new_rows)
            rows |= new_rows
        return rows

    def get_allowed(self, text: str, lang: str, *, with_acronyms: bool = True) -> list[str]:
        """Return the paraphrases that were added for a phrase, as the user wrote them. Unless
        `with_acronyms`, leave out the pairs in which only the phrase is written in capitals."""
        return [
            target
            for target, source in self._get_pairs(text, lang, "allow")
            if with_acronyms or not (source.isupper() and not target.isupper())
        ]

    def get_blocked_keys(self, text: str, lang: str) -> set[str]:
        """Return the keys of the paraphrases that are blocked for a phrase."""
        return {
            make_override_key(target, lang) for target, _ in self._get_pairs(text, lang, "block")
        }

    def list_phrases(self, lang: str) -> list[str]:
        """Return every phrase that has an allowed pair."""
        return [
            phrase for (phrase,) in self._snapshot.read("overrides/list_allowed_phrases", lang=lang)
        ]

    def _get_pairs(self, text: str, lang: str, action: str) -> list[tuple[str, str]]:
        return [
            (target, source)
            for rows in self.fetch_rows([(text, lang)]).values()
            for row_action, target, source in rows
            if row_action == action
        ]


def read_overrides(snapshot: Snapshot) -> Overrides:
    """Return the overrides of a snapshot's revision."""
    return snapshot.get_derived(Overrides)
