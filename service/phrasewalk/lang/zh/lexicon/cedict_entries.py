"""The syntax of a CC-CEDICT entry, and the English glosses in its definitions."""

import re
from collections.abc import Iterator

# The groups are the simplified headword, its pinyin, and the definitions with "/" between them.
ENTRY = re.compile(r"(?m)^\S+ (\S+) \[\[?([^\]]*)\]\]? /(.*)/\s*$")

_NOTE = re.compile(r"\([^()]*\)|\b(?:fig|lit|sb|sth|etc|esp)\b\.?")
_is_english = re.compile(r"(?!surname |used in |also pr|classifier for )[a-z][a-z' -]*").fullmatch


def split_definition(definition: str) -> Iterator[str]:
    """Yield the glosses of `definition`, without notes, classifiers and cross-references."""
    for part in _NOTE.sub(" ", definition).split(";"):
        gloss = " ".join(part.replace("...", " ").strip(" .!?").split())
        if _is_english(gloss.lower()):
            yield re.sub("(?i)^(?:a|an|the|to be) ", "", gloss)
