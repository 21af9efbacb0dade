"""The loader's fixed sizes, and the settings that a user may change."""

from dataclasses import dataclass

MAX_SENTENCE_TOKENS = 150
# Sentence pairs aligned together. It is fixed, so the graph does not depend on the machine.
MAX_SHARD_PAIRS = 50_000
# A table with fewer pairs is aligned together with rows of other tables of its language pair.
MIN_STANDALONE_PAIRS = 10_000
# Limits on the translations of one sentence that are paired with each other.
MAX_TRANSLATIONS = 24
MAX_TRANSLATIONS_PER_LANGUAGE = 2

DEFAULT_MEMORY_GB = 4.0
MIN_MEMORY_GB = 1.5


@dataclass(frozen=True)
class Pruning:
    """Phrases below `min_count` are pruned, except from sources of up to `keep_rare` pairs."""

    min_count: int = 2
    keep_rare: int = 1_000
