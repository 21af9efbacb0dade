"""The vocabularies that a load learned for its unspaced languages."""

from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang import get_language
from phrasewalk.lang.vocabulary import Vocabulary


def read_vocabulary(snapshot: Snapshot, lang: str) -> Vocabulary | None:
    """Return the tokenizer's `vocabulary` argument for `lang`, or None if the graph has none."""
    if not get_language(lang).is_unspaced:
        return None
    return snapshot.get_derived(_read_vocabularies).get(lang)


def _read_vocabularies(snapshot: Snapshot) -> dict[str, Vocabulary]:
    records = snapshot.read("read/read_learned_words")
    return {record["lang"]: Vocabulary(record["words"]) for record in records}
