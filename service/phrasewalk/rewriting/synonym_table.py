"""The model-written table of words that can replace each other in their everyday senses.

A row only proposes: the ranker must find the pair in the graph, and the check must pass it.
"""

from collections import defaultdict
from functools import cache

from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import AnalyzedPhrase

_ANY_TAG = "*"


@cache
def _read_table(lang: str) -> dict[tuple[str, str], set[str]]:
    """A line of synonyms.txt starts with a tag, or * for any. In a=b>c, a and b replace each other,
    and c replaces both. _ stands for a space."""
    language = get_language(lang)
    path = language.data_directory / "synonyms.txt"
    table = defaultdict(set)
    for line in path.read_text("utf-8").splitlines() if path.is_file() else ():
        tag, *entries = line.split()
        for entry in (language.fold_case(entry.replace("_", " ")) for entry in entries):
            for old in entry.partition(">")[0].split("="):
                table[tag, old].update(entry.replace(">", "=").split("="))
    return dict(table)


def is_listed(old: AnalyzedPhrase, new: AnalyzedPhrase, lang: str) -> bool:
    """Return whether the table has the pair: as lemmas under a tag, or as exact forms."""
    table = _read_table(lang)
    lemmas = table.get(((old.tag or "")[:2], old.base), ())
    return new.base in lemmas or new.key in table.get((_ANY_TAG, old.key), ())
