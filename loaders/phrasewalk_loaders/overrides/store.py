"""Changes the overrides in Neo4j. Each change is one transaction, so it is atomic."""

import hashlib
from collections.abc import Iterable
from typing import Any, Literal

from phrasewalk.errors import InputError
from phrasewalk.graph.database import Database
from phrasewalk.graph.layout import PERMANENT_GENERATION
from phrasewalk.graph.overrides import compute_override_id, make_override_key
from phrasewalk.options import Query
from phrasewalk_loaders.publishing.claim import claim_database

type Action = Literal["allow", "block"]
# A phrase and its paraphrase, in that direction.
type Pair = tuple[str, str]


def validate_phrase(text: str, lang: str) -> str:
    """Return `text` with normalized whitespace, or raise `InputError` if it is invalid."""
    text = " ".join(Query(text).validate().phrase.split())
    if not make_override_key(text, lang):
        raise InputError(f"{text!r} is only punctuation. Give at least one word.")
    return text


def put_overrides(
    database: Database,
    action: Action,
    pairs: Iterable[Pair],
    lang: str,
    *,
    keep_blocks: bool = False,
    share_database: bool = False,
) -> int:
    """Store overrides, replacing any for the same pair. Return how many were stored."""
    rows = [_build_properties(action, *pair, lang) for pair in pairs]
    claim_database(database, share_database=share_database)
    database.write("overrides/create_index")
    [(changed_count,)] = database.write(
        "overrides/put_overrides", rows=rows, keep_blocks=keep_blocks
    )
    return int(changed_count)


def remove_overrides(
    database: Database,
    pairs: Iterable[Pair] | None,
    lang: str | None,
    *,
    share_database: bool = False,
) -> int:
    """Remove the overrides of `pairs` in `lang`, and return their count. None matches all."""
    id_pairs = (
        None
        if pairs is None
        else [[compute_override_id(text, lang or "") for text in pair] for pair in pairs]
    )
    claim_database(database, share_database=share_database)
    [(changed_count,)] = database.write("overrides/remove_overrides", pairs=id_pairs, lang=lang)
    return int(changed_count)


def _build_properties(action: Action, phrase: str, paraphrase: str, lang: str) -> dict[str, Any]:
    content = repr((action, lang, phrase, paraphrase)).encode()
    return {
        "name": f"{action}: {phrase} → {paraphrase}",
        "action": action,
        "lang": lang,
        "phrase": phrase,
        "paraphrase": paraphrase,
        "source": compute_override_id(phrase, lang),
        "target": compute_override_id(paraphrase, lang),
        # The graph stores the sum of all digests. With 40 bits each, millions do not overflow.
        "digest": 1 + int.from_bytes(hashlib.sha256(content).digest()[:5]),
        "generation": PERMANENT_GENERATION,
    }
