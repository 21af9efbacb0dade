"""Number the phrases, and convert the counts of their edges to probabilities."""

from collections.abc import Sequence

from phrasewalk.graph.layout import HEAD_EDGES, MAX_EDGES
from phrasewalk_loaders.extraction.phrases import COUNT_SCALE
from phrasewalk_loaders.workspace import Workspace

# A phrase's probability mass is divided among the languages of its translations in proportion to
# their counts raised to this exponent. At 1 the largest corpus dominates, and at 0 a single
# occurrence weighs as much as a corpus.
LANGUAGE_WEIGHT_EXPONENT = 0.5


def number_phrases(workspace: Workspace, paths: Sequence[str]) -> None:
    """Create `phrases(n, id, lang, lang_index, spelling, count)`, where `n` starts at 0."""
    workspace.execute(
        f"""
        CREATE TABLE phrases AS
        WITH spellings AS (
            SELECT id, lang, spelling, sum(seen)::BIGINT AS seen
            FROM read_parquet(?) SEMI JOIN totals USING (id) GROUP BY ALL
        ), top_spellings AS (
            SELECT * FROM spellings
            QUALIFY row_number() OVER (PARTITION BY id ORDER BY seen DESC, spelling DESC) = 1
        )
        SELECT (row_number() OVER by_id - 1)::INT AS n, id, lang, lang_index, spelling,
               greatest(1, round(weight / {COUNT_SCALE}))::BIGINT AS count
        FROM top_spellings JOIN totals USING (id) JOIN (
            SELECT lang, (row_number() OVER (ORDER BY lang) - 1)::SMALLINT AS lang_index
            FROM (SELECT DISTINCT lang FROM spellings)
        ) USING (lang)
        WINDOW by_id AS (ORDER BY lang_index, id) ORDER BY n
        """,
        [paths],
    )
    workspace.execute("DROP TABLE totals")


def compute_edge_probabilities(workspace: Workspace) -> None:
    """Convert `edges` to `aligns`, a row per relationship, and to `packed_edges`."""
    workspace.execute(
        f"""
        CREATE OR REPLACE TABLE edges AS
        SELECT x.n AS a, y.n AS b, x.lang_index AS lang_a, y.lang_index AS lang_b, weight
        FROM edges JOIN phrases x ON x.id = a JOIN phrases y ON y.id = b;

        CREATE TABLE scales AS
        WITH by_language AS (
            SELECT n, lang, sum(weight)::DOUBLE AS weight FROM (
                SELECT a AS n, lang_b AS lang, weight FROM edges
                UNION ALL SELECT b, lang_a, weight FROM edges
            ) GROUP BY ALL
        ), shares AS (
            SELECT *, (pow(weight, {LANGUAGE_WEIGHT_EXPONENT}) * 1e6)::BIGINT AS share
            FROM by_language
        )
        SELECT n, lang, share / total / weight AS scale
        FROM shares JOIN (SELECT n, sum(share) AS total FROM shares GROUP BY n) USING (n);

        CREATE TABLE aligns AS
        SELECT a, b, lang_a, lang_b, greatest(1, round(weight / {COUNT_SCALE}))::BIGINT AS count,
               weight * x.scale AS forward, weight * y.scale AS backward
        FROM edges JOIN scales x ON x.n = a AND x.lang = lang_b
                   JOIN scales y ON y.n = b AND y.lang = lang_a;
        DROP TABLE edges;
        DROP TABLE scales;

        -- After its top edges, a hub retains the best of each language, round-robin.
        CREATE TABLE packed_edges AS
        WITH directed AS NOT MATERIALIZED (
            SELECT a AS n, b AS other, lang_b AS lang, count, forward, backward FROM aligns
            UNION ALL SELECT b, a, lang_a, count, backward, forward FROM aligns
        ), hubs AS MATERIALIZED (
            SELECT n FROM directed GROUP BY n HAVING count(*) > {MAX_EDGES}
        ), ranked AS (
            SELECT *,
                row_number() OVER (PARTITION BY n ORDER BY forward DESC, backward DESC, other)
                    AS rank,
                row_number() OVER (PARTITION BY n, lang ORDER BY forward DESC, backward DESC, other)
                    AS rank_in_language
            FROM directed SEMI JOIN hubs USING (n)
        ), retained AS (
            SELECT * FROM directed ANTI JOIN hubs USING (n)
            UNION ALL
            SELECT * EXCLUDE (rank, rank_in_language) FROM ranked QUALIFY row_number() OVER (
                PARTITION BY n ORDER BY rank > {HEAD_EDGES}, rank_in_language, rank
            ) <= {MAX_EDGES}
        )
        SELECT retained.n, id, forward::FLOAT AS forward, backward::FLOAT AS backward,
               least(retained.count, 65535)::USMALLINT AS count, retained.lang
        FROM retained JOIN phrases ON phrases.n = other
        ORDER BY 1, 3 DESC, 4 DESC, other
        """
    )
