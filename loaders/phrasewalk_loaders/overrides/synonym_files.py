"""Reads phrase pairs from a Solr synonym file, WordNet's Prolog file or a table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from phrasewalk.errors import InputError
from phrasewalk.graph.overrides import make_override_key
from phrasewalk.io.tables import (
    DELIMITER_NAMES,
    Dialect,
    Header,
    find_header,
    normalize_names,
    read_body,
    read_rows,
)
from phrasewalk.io.text_files import get_display_name, read_lines
from phrasewalk_loaders.overrides.store import Pair, validate_phrase

MAX_PAIRS = 200_000
_COLUMN_NAME_PAIRS = (["phrase", "paraphrase"], ["term", "synonym"], ["word", "synonym"])
# An integer other than 0 and 1 is a phrase, as in "dozen", "twelve", "12".
_SCORE = re.compile(r"(?i)[-+]?(?:\d*[.,]\d+(?:e[-+]?\d+)?|\d+e[-+]\d+|[01])")
_MISSING_SCORE = re.compile(r"(?i)#?n/a|na|nan|null|none|[-–—?]")
_COMMAS = ",，、"
_SOLR_SEPARATOR = re.compile(rf"\s*(?:[{_COMMAS}]|=>)\s*")
_SOLR_TOKEN = re.compile(
    rf"\\.|=>|(?P<boost>\|\s*\d*\.?\d+(?:[eE][-+]?\d+)?\s*(?=[{_COMMAS}]|=>|$))|."
)
_PROLOG_FACT = re.compile(r"\s*[a-z]+\(\d{9},")
_PROLOG_SENSE = re.compile(r"\s*s\((\d+),\s*\d+,\s*'((?:[^'\\]|''|\\.)*)',[^']*\)\.\s*")


class _Rule(NamedTuple):
    """Each of `sources` maps to each of `targets`."""

    sources: list[str]
    targets: list[str]


# A line number, and the function that parses the rule at that line.
type _RuleParser = tuple[int, Callable[[], _Rule]]


def read_pairs(path: Path | str, lang: str, format: str | None = None) -> list[Pair]:
    """Return the distinct directed pairs of a file. Any invalid line raises `InputError`."""
    lines = [
        (line_number, line)
        for line_number, line in enumerate(read_lines(path), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]
    pairs: dict[Pair, Pair] = {}
    for line_number, parse_rule in _make_parsers(lines, format):
        try:
            for keys, pair in _expand_rule(parse_rule(), lang):
                pairs.setdefault(keys, pair)
                if len(pairs) > MAX_PAIRS:
                    raise InputError(f"The file has over {MAX_PAIRS:,} pairs. Split it.")
        except InputError as error:
            raise InputError(f"{get_display_name(path)}:{line_number}: {error}") from error
    if not pairs:
        raise InputError(
            f"{get_display_name(path)} contains no pair of phrases. Write lines like `sofa, couch`"
            " or `sofa => couch`, or separate the phrases with tabs."
        )
    return list(pairs.values())


def _make_parsers(lines: list[tuple[int, str]], format: str | None) -> Iterator[_RuleParser]:
    if any(_PROLOG_FACT.match(line) for _, line in lines):
        return _make_prolog_parsers(lines)
    header = find_header(lines, lambda cells: bool(_find_columns(cells)), is_optional=True)
    is_table = format == "tsv" if format else header is not None or _has_tab_delimiters(lines)
    return _make_table_parsers(lines, header) if is_table else _make_solr_parsers(lines)


def _make_prolog_parsers(lines: list[tuple[int, str]]) -> Iterator[_RuleParser]:
    """Pair the word of each line with the preceding words of its synset."""
    synsets: dict[str, list[str]] = defaultdict(list)
    for line_number, line in lines:
        if not line.lstrip().startswith("%"):
            yield line_number, partial(_parse_prolog_rule, line, synsets)


def _parse_prolog_rule(line: str, synsets: dict[str, list[str]]) -> _Rule:
    if not (sense := _PROLOG_SENSE.fullmatch(line)):
        raise InputError(f"{line!r:.60} is not an s(...) fact. Of WordNet's files, import wn_s.pl.")
    words = synsets[sense[1]]
    # An adjective may end in a marker of its syntactic position, such as "(p)".
    word = re.sub(r"\((?:a|p|ip)\)$", "", sense[2])
    words.append(re.sub(r"['\\](.)", r"\1", word).replace("_", " "))
    return _Rule(words, words)


def _has_tab_delimiters(lines: list[tuple[int, str]]) -> bool:
    """Ignore the tabs at a line's ends and next to a Solr separator, which are whitespace."""
    return any("\t" in _SOLR_SEPARATOR.sub(",", line.strip()) for _, line in lines)


def _make_solr_parsers(lines: list[tuple[int, str]]) -> Iterator[_RuleParser]:
    for line_number, line in lines:
        yield line_number, partial(_parse_solr_rule, line)


def _parse_solr_rule(line: str) -> _Rule:
    sides = [[""]]
    for match in _SOLR_TOKEN.finditer(line):
        token = match[0]
        # Every override has score 1, so a boost is ignored like the score of a table.
        if match["boost"]:
            continue
        if token == "|":
            raise InputError(
                "A | must precede a boost, as in `couch|0.8`."
                " The phrases must be separated by commas (,) or tabs."
            )
        if token == "=>":
            sides.append([""])
        elif token in _COMMAS:
            sides[-1].append("")
        else:
            sides[-1][-1] += token[-1]
    sides = [[term.strip() for term in side if term.strip()] for side in sides]
    if len(sides) > 2 or (len(sides) == 2 and not all(sides)):
        raise InputError("A rule has one => with phrases on both sides, as in `sofa => couch`.")
    if len(sides) == 1 and len(sides[0]) == 1 and re.search("[;；]", line):
        raise InputError("The phrases must be separated by commas (,) or tabs.")
    if re.search(r'(?:^|,)\s*"', line):
        raise InputError('Solr files have no quotes. Remove them, or write \\" to keep one.')
    if [term.lower() for term in sides[0][:2]] in _COLUMN_NAME_PAIRS:
        raise InputError("This is the header of a table. Put it first, and omit --format.")
    return _Rule(sides[0], sides[-1])


def _find_columns(header_cells: list[str]) -> list[int]:
    """Return the indexes of the phrase, paraphrase and score columns, or [] for no header."""
    names = normalize_names(header_cells)
    for name_pair in _COLUMN_NAME_PAIRS:
        if set(name_pair) <= set(names):
            return [names.index(name) for name in (*name_pair, "score") if name in names]
    return []


def _make_table_parsers(
    lines: list[tuple[int, str]], header: Header | None
) -> Iterator[_RuleParser]:
    # Synonym tables come from spreadsheets, which also quote tab-separated cells.
    if header:
        dialect = header.dialect._replace(is_quoted=True)
        rows, column_indexes = read_body(lines, header, dialect), _find_columns(header.cells)
    else:
        dialect = Dialect("\t", lines[0][1].count("\t") + 1 if lines else 0)
        rows, column_indexes = read_rows(lines, dialect), []
    cell_rows = [(line_number, cells) for line_number, cells in rows if isinstance(cells, list)]
    has_scores = any(
        len(cells) > 2 and _SCORE.fullmatch(cells[2].strip()) for _, cells in cell_rows
    )
    for line_number, cells in cell_rows:
        parse_rule = partial(
            _parse_table_rule, cells, column_indexes, dialect.delimiter, has_scores
        )
        yield line_number, parse_rule


def _parse_table_rule(
    cells: list[str], column_indexes: list[int], delimiter: str, has_scores: bool
) -> _Rule:
    if len(cells) == 1:
        name = DELIMITER_NAMES[delimiter]
        raise InputError(f"This line has no {name}, though others do. Put one between its phrases.")
    if any(" => " in cell for cell in cells):
        raise InputError("This line of a table has =>. Give rules and tables in separate files.")
    cells = [cell.strip() for cell in cells]
    names = set(normalize_names(cells))
    if not column_indexes and "score" in names and any(map(names.intersection, _COLUMN_NAME_PAIRS)):
        raise InputError("This header lacks a column. Name both phrase and paraphrase.")
    if column_indexes:
        cells = [cells[index] for index in column_indexes if index < len(cells)]
        # The header names the score column, so its cell is never a phrase.
        if any(cells[2:]):
            return _Rule(cells[:1], cells[1:2]) if all(cells) else _Rule([], [])
    cells = list(filter(None, cells))
    # A row with a score, as `export` writes it, maps in one direction.
    if len(cells) == 3:
        is_missing = _MISSING_SCORE.fullmatch(cells[2])
        if _SCORE.fullmatch(cells[2]) or (is_missing and has_scores):
            return _Rule(cells[:1], cells[1:2])
        if is_missing and "/" in cells[2]:
            raise InputError(
                f"{cells[2]!r} may be a phrase or a missing score. Put it first if it is a phrase,"
                " or add a header with phrase, paraphrase and score."
            )
    return _Rule(cells, cells)


def _expand_rule(rule: _Rule, lang: str) -> Iterator[tuple[Pair, Pair]]:
    """Yield the keys and the texts of each pair of distinct phrases."""
    sources, targets = (
        {make_override_key(term, lang): validate_phrase(term, lang) for term in side}
        for side in rule
    )
    for source_key, phrase in sources.items():
        for target_key, paraphrase in targets.items():
            if source_key != target_key:
                yield (source_key, target_key), (phrase, paraphrase)
