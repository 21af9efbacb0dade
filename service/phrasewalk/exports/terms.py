"""The terms to export, and the vocabulary that restricts their paraphrases."""

from collections.abc import Iterator

import regex

from phrasewalk.errors import InputError
from phrasewalk.graph.overrides import make_override_key, read_overrides
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.io.tables import Dialect, find_header, normalize_names, read_body, read_rows
from phrasewalk.io.text_files import get_display_name, read_lines
from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import split_words
from phrasewalk.options import Query

# In a plain list, a delimiter ends the term, but the commas of "well, then" and "30,000" do not.
_TERM_END = regex.compile(r"\t|(?!(?<=\d),\d{3}\b)[,;](?! +\S)")
_TERM_COLUMN_NAMES = frozenset(
    {"term", "terms", "query", "queries", "phrase", "word", "keyword", "keywords"}
)


def read_terms(path: str, lang: str) -> list[str]:
    """Return the distinct terms of a plain list or a table, in order."""
    terms: dict[str, str] = {}
    for line_number, cell in _read_term_cells(path):
        if term := " ".join(cell.split()):
            try:
                Query(term).validate()
            except InputError as error:
                raise InputError(f"{get_display_name(path)}:{line_number}: {error}") from error
            terms.setdefault(make_override_key(term, lang) or term, term)
    return list(terms.values())


def _read_term_cells(path: str) -> Iterator[tuple[int, str]]:
    lines = [(number, line) for number, line in enumerate(read_lines(path), 1) if line.strip()]
    if header := find_header(lines, _is_header, is_optional=True):
        index = next(index for index, name in enumerate(header.names) if name in _TERM_COLUMN_NAMES)
        # Term tables come from spreadsheets, which also quote tab-separated cells.
        for line_number, cells in read_body(lines, header, header.dialect._replace(is_quoted=True)):
            if isinstance(cells, list) and index < len(cells):
                yield line_number, cells[index]
        return
    is_table = path.lower().endswith((".csv", ".tsv"))
    if is_table and lines and lines[0][1].strip(' ",;\t').lower() in _TERM_COLUMN_NAMES:
        del lines[0]
    for line_number, line in lines:
        yield line_number, _parse_list_entry(line)


def _is_header(cells: list[str]) -> bool:
    """Return whether a row names the term column. Next to a count, "query" is itself a term."""
    names = normalize_names(cells)
    return not _TERM_COLUMN_NAMES.isdisjoint(names) and not any(map(str.isdigit, names))


def _parse_list_entry(line: str) -> str:
    """Return the term in a line of a plain list, which may be quoted or followed by a count."""
    if line.lstrip().startswith('"'):
        line = line.strip()
        for delimiter in "\t,;":
            [(_, cells)] = read_rows([(1, line)], Dialect(delimiter))
            if isinstance(cells, list) and cells != line.split(delimiter):
                return cells[0]
    return str(_TERM_END.split(line, 1)[0])


def fetch_allowed_terms(snapshot: Snapshot, lang: str) -> list[str]:
    """Return the phrases that have an allow override. The graph may not contain them."""
    return sorted(read_overrides(snapshot).list_phrases(lang))


def fetch_graph_terms(snapshot: Snapshot, lang: str, min_count: int) -> list[str]:
    """Return the graph's phrases by descending count, in the script of the loaded text."""
    [record] = snapshot.read("exports/list_phrases", lang=lang, min_count=min_count)
    names: list[str] = record["names"]
    if snapshot.state.traditional and (
        convert_script := get_language(lang).choose_script(prefers_traditional=True)
    ):
        return list(map(convert_script, names))
    return names


class Vocabulary:
    """The words of a search index, compared in normal form."""

    def __init__(self, path: str, lang: str) -> None:
        self._lang = lang
        entries = map(_parse_list_entry, read_lines(path))
        self._words = {word for entry in entries for word in split_words(entry, lang)}
        if not self._words:
            raise InputError(f"{get_display_name(path)} has no words. Give one word per line.")

    def __contains__(self, text: str) -> bool:
        words = split_words(text, self._lang)
        return bool(words) and self._words.issuperset(words)
