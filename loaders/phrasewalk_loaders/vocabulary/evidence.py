"""Count the evidence that a run of tokens is one word: its translations and its frequency."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk.lang.tokenizer import compute_phrase_id
from phrasewalk_loaders.alignment.shards import Shard
from phrasewalk_loaders.extraction.phrases import COUNT_SCALE
from phrasewalk_loaders.sources.tables import Table
from phrasewalk_loaders.workspace import Workspace

# Each query returns at most this many rows, the most frequent first, which bounds the memory.
MAX_ROWS = 200_000
MAX_WORD_CHARACTERS = 6
# A prefilter for unspaced text: no punctuation, and no script below Thai's code points.
_RUN_PATTERN = r"[^\x00-\x1f!-\x{dff}\pP\pS]+"

type Tokens = tuple[str, ...]


class TranslationCounts(NamedTuple):
    """How often a run of tokens is aligned to one foreign word."""

    run_count: float
    # The highest count among the run's parts, for the same foreign word.
    part_count: float
    is_entry: bool  # Whether the two are a whole row of a source, as in a glossary.


def create_token_lists_view(
    workspace: Workspace, lang: str, tables: Collection[Table], directory: Path
) -> None:
    """Create `token_lists(words)`, with a row for each of the tables' texts in `lang`."""
    selects = []
    for side in "ab":
        paths = [str(directory / t.file_name) for t in tables if getattr(t, f"lang_{side}") == lang]
        if paths:
            workspace.read_parquet(paths).create_view(f"tables_{side}")
            selects.append(f"SELECT split({side}, ' ') AS words FROM tables_{side}")
    workspace.execute(f"CREATE OR REPLACE VIEW token_lists AS {' UNION ALL '.join(selects)}")


def _list_parts(tokens: Tokens) -> list[str]:
    """Return the text of each shorter run within `tokens`."""
    return [
        "".join(tokens[start : start + length])
        for length in range(1, len(tokens))
        for start in range(len(tokens) - length + 1)
    ]


def count_translations(
    workspace: Workspace, lang: str, shards: Sequence[Shard], directory: Path
) -> dict[Tokens, list[TranslationCounts]]:
    """Return the counts of the runs that align to one foreign word repeatedly, or in an entry."""

    def list_paths(output_name: str, selected_shards: Iterable[Shard] = shards) -> list[str]:
        return [str(shard.get_output_path(directory, output_name)) for shard in selected_shards]

    workspace.execute(
        f"""
        CREATE TABLE word_links AS
        WITH pairs AS NOT MATERIALIZED (
            SELECT *, whole OR filename IN $table_paths::VARCHAR[] AS is_entry
            FROM read_parquet($paths, filename = true)
        )
        SELECT id, word, sum(weight) / {COUNT_SCALE} AS count, bool_or(is_entry) AS is_entry FROM (
            SELECT a AS id, b AS word, weight, is_entry FROM pairs
            WHERE lang_a = $lang AND lang_b != $lang AND span_b % {MAX_PHRASE_WORDS} = 0
            UNION ALL
            SELECT b, a, weight, is_entry FROM pairs
            WHERE lang_b = $lang AND lang_a != $lang AND span_a % {MAX_PHRASE_WORDS} = 0
        ) GROUP BY ALL
        """,
        {
            "paths": list_paths("pairs"),
            "table_paths": list_paths("pairs", (s for s in shards if s.kind == "phrases")),
            "lang": lang,
        },
    )
    spellings = workspace.execute(
        f"""
        SELECT id, max(spelling) FROM read_parquet($paths)
        SEMI JOIN (FROM word_links WHERE count > 1 OR is_entry) USING (id)
        WHERE ' ' IN spelling AND regexp_full_match(spelling, $pattern)
          AND length(replace(spelling, ' ', '')) <= {MAX_WORD_CHARACTERS}
        GROUP BY id ORDER BY sum(seen) DESC, id LIMIT {MAX_ROWS}
        """,
        {"paths": list_paths("phrases"), "pattern": _RUN_PATTERN},
    ).fetchall()
    runs = {phrase_id: tuple(spelling.split(" ")) for phrase_id, spelling in spellings}
    parts = [
        {"id": phrase_id, "part": compute_phrase_id(part, lang)}
        for phrase_id, tokens in runs.items()
        for part in _list_parts(tokens)
    ]
    schema = pa.schema([("id", pa.int64()), ("part", pa.int64())])
    workspace.register("parts", pa.Table.from_pylist(parts, schema))
    rows = workspace.execute(
        """
        SELECT run.id, run.count, coalesce(max(other.count), 0), run.is_entry
        FROM word_links run JOIN parts USING (id)
        LEFT JOIN word_links other ON other.id = part AND other.word = run.word
        GROUP BY run.id, run.word, run.count, run.is_entry
        """
    ).fetchall()
    workspace.unregister("parts")
    workspace.execute("DROP TABLE word_links")
    translations = defaultdict(list)
    for phrase_id, *counts in rows:
        translations[runs[phrase_id]].append(TranslationCounts(*counts))
    return translations


def count_short_runs(workspace: Workspace) -> Counter[Tokens]:
    """Count the tokens of `token_lists`, and its token bigrams of up to 3 characters."""
    rows = workspace.execute(
        f"""
        WITH positions AS NOT MATERIALIZED (
            SELECT unnest(words) AS word, unnest(words[2:]) AS next_word FROM token_lists
        )
        SELECT run, count(*) FROM (
            SELECT word AS run FROM positions
            UNION ALL SELECT word || ' ' || next_word FROM positions
            WHERE length(word) + length(next_word) <= 3
        )
        GROUP BY run HAVING regexp_full_match(run, $pattern)
        ORDER BY 2 DESC, run LIMIT {MAX_ROWS}
        """,
        {"pattern": _RUN_PATTERN},
    ).fetchall()
    return Counter({tuple(run.split(" ")): count for run, count in rows})


def count_split_words(workspace: Workspace, words: Iterable[str]) -> Counter[str]:
    """Count how often each of `words` is spelled by several adjacent tokens of `token_lists`."""
    workspace.register("candidates", pa.table({"word": pa.array(list(words), pa.string())}))
    indexes = range(1, MAX_PHRASE_WORDS + 1)
    columns = ", ".join(f"unnest(words[{index}:]) AS token_{index}" for index in indexes)
    runs = ", ".join(
        " || ".join(f"token_{index}" for index in indexes[:length]) for length in indexes[1:]
    )
    rows = workspace.execute(
        f"""
        SELECT word, count(*) FROM (
            SELECT unnest([{runs}]) AS word FROM (SELECT {columns} FROM token_lists)
        ) SEMI JOIN candidates USING (word) GROUP BY word
        """
    ).fetchall()
    workspace.unregister("candidates")
    return Counter(dict(rows))
