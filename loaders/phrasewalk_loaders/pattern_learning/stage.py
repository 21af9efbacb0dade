"""Learns patterns from the loaded sentences that share a translation."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from phrasewalk.patterns.store import list_built_in_nodes
from phrasewalk_loaders.pattern_learning.learn import learn_patterns
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.workspace import Workspace

MAX_GROUPS = 60_000
MAX_GROUP_SIZE = 8


def learn_graph_patterns(
    workspace: Workspace, langs: Sequence[str], progress: Progress
) -> list[dict[str, Any]]:
    """Return the properties of the Pattern nodes for `langs`, built-in and learned."""
    patterns = [node for node in list_built_in_nodes() if node["lang"] in langs]
    pattern_langs = sorted({node["lang"] for node in patterns})
    with progress.track_stage("Learning patterns", len(pattern_langs), "languages") as advance:
        for lang in pattern_langs:
            patterns += learn_patterns(_find_paraphrase_groups(workspace, lang), lang)
            advance(1)
    return patterns


def _find_paraphrase_groups(workspace: Workspace, lang: str) -> list[list[str]]:
    """Return the groups of a language's sentences that share a translation."""
    # DuckDB cannot spill an aggregate of texts to disk, so select the groups by hash first.
    rows = workspace.execute(
        """
        WITH texts AS NOT MATERIALIZED (
            SELECT md5_number_upper(other_lang || translation) AS shared, text
            FROM sentences WHERE lang = $lang AND text NOT NULL
        ), selected AS (
            SELECT shared FROM texts GROUP BY shared HAVING min(hash(text)) < max(hash(text))
            ORDER BY shared LIMIT $groups
        )
        SELECT shared, text FROM (SELECT DISTINCT * FROM texts SEMI JOIN selected USING (shared))
        QUALIFY row_number() OVER (PARTITION BY shared ORDER BY text) <= $size
        ORDER BY shared, text
        """,
        {"lang": lang, "size": MAX_GROUP_SIZE, "groups": MAX_GROUPS},
    ).fetchall()
    groups = (tuple(text for _, text in group) for _, group in groupby(rows, itemgetter(0)))
    return [list(group) for group in dict.fromkeys(groups)]
