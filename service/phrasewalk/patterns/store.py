"""Merges the built-in patterns with those stored in the graph."""

from collections.abc import Iterable
from typing import Any, Protocol

from phrasewalk.lang import TAGGED_LANGUAGES
from phrasewalk.patterns.engine import Engine
from phrasewalk.patterns.files import read_built_in_patterns
from phrasewalk.patterns.pattern import BUILT_IN, MIN_SAFE_CONFIDENCE, Pattern


class Reader(Protocol):
    """A database, or a snapshot of one."""

    def read(self, name: str, /, **parameters: Any) -> list[Any]: ...


def list_built_in_nodes() -> list[dict[str, Any]]:
    """Return the built-in patterns as nodes to publish, so that Neo4j Browser shows them.

    The engine reads the package's files instead, so an upgrade takes effect without a new load.
    """
    return [p.to_properties() for lang in TAGGED_LANGUAGES for p in read_built_in_patterns(lang)]


def read_patterns(reader: Reader, langs: Iterable[str], min_confidence: float = 0) -> list[Pattern]:
    """Return the effective patterns of `langs`. A user's pattern replaces any other with its
    name, and a tombstone (a node with `removed`) hides it."""
    langs = list(langs)
    patterns = {p.id: p for lang in langs for p in read_built_in_patterns(lang)}
    rows = reader.read(
        "patterns/list_patterns", langs=langs, min_confidence=min_confidence, built_in=BUILT_IN
    )
    for (node,) in rows:
        if node.get("removed"):
            patterns.pop(f"{node['lang']}:{node['name']}", None)
        else:
            pattern = Pattern.from_properties(node)
            patterns[pattern.id] = pattern
    return [pattern for pattern in patterns.values() if pattern.confidence >= min_confidence]


def build_engine(reader: Reader, lang: str) -> Engine:
    """Index the safe patterns of `lang`. The result is valid until the graph's generation or
    revision changes."""
    return Engine(read_patterns(reader, [lang], MIN_SAFE_CONFIDENCE), lang)
