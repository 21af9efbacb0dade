"""Link foreign phrases with each other, through the sentences that their translations share."""

from collections.abc import Sequence

from phrasewalk_loaders.extraction.phrases import COUNT_SCALE
from phrasewalk_loaders.limits import MAX_TRANSLATIONS, MAX_TRANSLATIONS_PER_LANGUAGE, Pruning
from phrasewalk_loaders.workspace import Workspace


def _create_foreign_pairs(workspace: Workspace, paths: Sequence[str]) -> None:
    """Create `foreign_pairs`: phrases of two languages that align to one span of one sentence."""
    workspace.read_parquet(list(paths)).create_view("occurrences")
    workspace.execute(
        f"""
        CREATE VIEW sides AS
        SELECT sentence_a AS shared, span_a AS span, sentence_b AS translation, b AS id,
               lang_b AS lang, source_size FROM occurrences
        UNION ALL SELECT sentence_b, span_b, sentence_a, a, lang_a, source_size FROM occurrences;

        CREATE TABLE translations AS
        WITH ranked AS (
            SELECT *, row_number() OVER (PARTITION BY shared, lang ORDER BY translation)
                AS rank_in_language
            FROM (SELECT DISTINCT shared, translation, lang FROM sides)
            QUALIFY min(lang) OVER (PARTITION BY shared) != max(lang) OVER (PARTITION BY shared)
        )
        SELECT shared, translation, lang FROM ranked
        WHERE rank_in_language <= {MAX_TRANSLATIONS_PER_LANGUAGE}
        QUALIFY row_number() OVER (PARTITION BY shared ORDER BY rank_in_language, translation)
                <= {MAX_TRANSLATIONS};

        CREATE TABLE coverage AS
        SELECT lang, row_number() OVER (ORDER BY count(*) DESC, lang)::SMALLINT AS rank
        FROM translations GROUP BY lang;

        CREATE TABLE foreign_pairs AS
        WITH aligned AS MATERIALIZED (
            SELECT shared, span, id, rank, min(source_size) AS source_size
            FROM sides SEMI JOIN translations USING (shared, translation)
                 SEMI JOIN totals USING (id) JOIN coverage USING (lang)
            GROUP BY ALL
        )
        SELECT x.id AS a, y.id AS b, x.rank AS rank_a, y.rank AS rank_b,
               count(*) AS pair_count,
               min(greatest(x.source_size, y.source_size)) AS source_size
        FROM aligned x JOIN aligned y USING (shared, span) WHERE x.rank < y.rank GROUP BY ALL;

        DROP TABLE translations
        """
    )


def link_foreign_phrases(workspace: Workspace, paths: Sequence[str], pruning: Pruning) -> None:
    """Add to `edges` the foreign pairs that are frequent enough and pass the bridge filter.

    A pair's bridge is the best-covered other foreign language. The pair is dropped if both of its
    phrases align to phrases of the bridge, but never to the same one.
    """
    _create_foreign_pairs(workspace, paths)
    workspace.execute(
        f"""
        INSERT INTO edges
        WITH candidates AS MATERIALIZED (
            SELECT a, b, pair_count,
                   CASE WHEN rank_a > 1 THEN 1 WHEN rank_b > 2 THEN 2 ELSE 3 END AS rank
            FROM foreign_pairs WHERE pair_count >= $min_count OR source_size <= $keep_rare
        ), bridges AS MATERIALIZED (
            SELECT a AS id, b AS bridge, rank_b AS rank FROM foreign_pairs WHERE rank_b <= 3
            UNION ALL SELECT b, a, rank_a FROM foreign_pairs WHERE rank_a <= 3
        ), bridged AS MATERIALIZED (
            SELECT id, rank, list(bridge) AS phrases FROM bridges
            WHERE id IN (SELECT a FROM candidates UNION ALL SELECT b FROM candidates)
            GROUP BY ALL
        )
        SELECT least(a, b), greatest(a, b), pair_count * {COUNT_SCALE}
        FROM candidates c
        LEFT JOIN bridged x ON x.id = c.a AND x.rank = c.rank
        LEFT JOIN bridged y ON y.id = c.b AND y.rank = c.rank
        WHERE coalesce(list_has_any(x.phrases, y.phrases), true)
        """,
        {"min_count": pruning.min_count, "keep_rare": pruning.keep_rare},
    )
    # A pair that is also aligned directly keeps one edge.
    workspace.execute(
        """
        DROP TABLE foreign_pairs;
        CREATE OR REPLACE TABLE edges AS
        SELECT a, b, sum(weight)::BIGINT AS weight FROM edges GROUP BY a, b
        """
    )
