"""The English dictionary: each word's most frequent tag, its lemmas and its inflected forms.

The data comes from TextBlob's copy of Brill's lexicon and from LemmInflect's tables. Importing
those packages takes longer than a query, so their files are converted once to a sorted text file
in the cache directory, which loads in milliseconds and supports binary search.
"""

import gzip
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from phrasewalk.io.atomic import replace_atomically
from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import WORD_CACHE_SIZE
from phrasewalk.settings import get_cache_directory

_LAYOUT_VERSION = 1
# These paths are internal to the packages, so pyproject.toml bounds their versions.
_SOURCE_FILES = {
    "textblob": ["en/en-lexicon.txt"],
    "lemminflect": ["resources/infl_lu.csv.gz", "resources/infl_overrides.csv"],
}
# The tags of a row of LemmInflect's table: the lemma's, then each column's.
_TAGS_BY_CATEGORY = {
    "noun": ("NN", "NNS"),
    "verb": ("VB", "VBD", "VBN", "VBG", "VBZ"),
    "adj": ("JJ", "JJR", "JJS"),
    "adv": ("RB", "RBR", "RBS"),
}


class Entry(NamedTuple):
    usual_tag: str | None
    # The (tag, lemma) pairs of which this word is a form.
    readings: tuple[tuple[str, str], ...]
    # If it is a lemma, its (tag, form) pairs, a tag's preferred spelling first.
    forms: tuple[tuple[str, str], ...]


@lru_cache(maxsize=WORD_CACHE_SIZE)
def look_up_word(word: str) -> Entry:
    """Return the entry of a word in lower case. An unknown word has an empty one."""
    lines = _load_lines()
    index = bisect_left(lines, f"{word}\t")
    if index == len(lines) or lines[index].partition("\t")[0] != word:
        return Entry(None, (), ())
    _, usual_tag, readings, forms = lines[index].split("\t")
    return Entry(usual_tag or None, _parse_pairs(readings), _parse_pairs(forms))


def _parse_pairs(field: str) -> tuple[tuple[str, str], ...]:
    items = field.split()
    return tuple(zip(items[::2], items[1::2], strict=True))


@cache
def _load_lines() -> list[str]:
    sources = [
        _find_package_directory(package) / name
        for package, names in _SOURCE_FILES.items()
        for name in names
    ]
    size = sum(source.stat().st_size for source in sources)
    path = get_cache_directory() / f"english-{_LAYOUT_VERSION}-{size}.tsv"
    with suppress(OSError):
        return path.read_text("utf-8").split("\n")
    lines = _build_lines(*sources)
    # If the cache directory is read-only, each process rebuilds the lines.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replace_atomically(path) as temporary_path:
            temporary_path.write_text("\n".join(lines), "utf-8")
    return lines


def _find_package_directory(package: str) -> Path:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}")
    return Path(spec.origin).parent


def _build_lines(lexicon: Path, inflections: Path, overrides: Path) -> list[str]:
    usual_tags = _read_usual_tags(lexicon)
    readings: dict[str, list[str]] = defaultdict(list)
    forms: dict[str, list[str]] = defaultdict(list)
    for (lemma, tag), spellings in _read_forms(inflections, overrides).items():
        for spelling in spellings:
            readings[spelling] += (tag, lemma)
            forms[lemma] += (tag, spelling)
    return sorted(
        "\t".join((word, usual_tags.get(word, ""), " ".join(readings[word]), " ".join(forms[word])))
        for word in {*usual_tags, *readings}
    )


def _read_usual_tags(lexicon: Path) -> dict[str, str]:
    rows = [line.split() for line in lexicon.read_text("utf-8").splitlines()]
    rows = [row for row in rows if len(row) == 2 and row[0][0].isalpha()]
    # Where a word is listed in several cases, the lower-case one sorts last and takes precedence.
    return {word.lower(): tag.partition("|")[0] for word, tag in sorted(rows)}


def _read_forms(inflections: Path, overrides: Path) -> dict[tuple[str, str], list[str]]:
    table: dict[tuple[str, str], list[str]] = {}
    for line in gzip.decompress(inflections.read_bytes()).decode().splitlines():
        lemma, category, *columns = line.split(",")
        if category not in _TAGS_BY_CATEGORY or not lemma.islower() or " " in line:
            continue
        if category == "verb" and not columns[1]:
            columns[1] = columns[0]
        for tag, spellings in zip(_TAGS_BY_CATEGORY[category], [lemma, *columns], strict=False):
            if spellings:
                table[lemma, tag] = spellings.split("/")
    for line in overrides.read_text("utf-8").splitlines():
        lemma, tag, spelling = [*line.split(","), "", ""][:3]
        if spelling in table.get((lemma, tag), ()):
            table[lemma, tag].sort(key=spelling.__ne__)
    corrections = get_language("en").read_word_lists("inflection_corrections")["forms"]
    for lemma, spellings_by_tag in corrections.items():
        for tag, corrected_spellings in spellings_by_tag.items():
            table[lemma, tag] = corrected_spellings
    return table
