"""A view of the loaded sentences, and the detection of their script."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from phrasewalk.lang import get_language
from phrasewalk_loaders.sources.tables import SCHEMA, Table
from phrasewalk_loaders.workspace import Workspace

SCRIPT_SAMPLE_SIZE = 2_000


def create_sentences_view(workspace: Workspace, tables: Sequence[Table], directory: Path) -> None:
    """Create the view `sentences(lang, tokens, text, other_lang, translation)`."""
    workspace.register("no_rows", pa.Table.from_pylist([], SCHEMA))
    selects = ["SELECT '', a, text_a, '', b FROM no_rows"]
    paths_by_langs: dict[tuple[str, str], list[str]] = {}
    for table in tables:
        if table.kind != "phrases":
            paths_by_langs.setdefault((table.lang_a, table.lang_b), []).append(
                str(directory / table.file_name)
            )
    # Language codes are plain letters, and as constants they let a query skip other files.
    for index, ((lang_a, lang_b), paths) in enumerate(paths_by_langs.items()):
        workspace.read_parquet(paths).create_view(f"table_{index}")
        selects.append(f"SELECT '{lang_a}', a, text_a, '{lang_b}', b FROM table_{index}")
        selects.append(f"SELECT '{lang_b}', b, text_b, '{lang_a}', a FROM table_{index}")
    columns = "lang, tokens, text, other_lang, translation"
    workspace.execute(f"CREATE VIEW sentences({columns}) AS {' UNION ALL '.join(selects)}")


def is_mostly_traditional(workspace: Workspace, lang: str) -> bool:
    """Return whether `lang` has a traditional script, and most of its sentences use that."""
    language = get_language(lang)
    to_traditional = language.choose_script(prefers_traditional=True)
    if to_traditional is None:
        return False
    sample = workspace.execute(
        "SELECT text FROM sentences WHERE lang = ? AND text NOT NULL ORDER BY md5(text) LIMIT ?",
        [lang, SCRIPT_SAMPLE_SIZE],
    ).fetchall()
    traditional_count = sum(language.normalize_script(text) != text for (text,) in sample)
    return traditional_count > sum(to_traditional(text) != text for (text,) in sample)
