"""Feature nodes: the n-grams that phrases share, and the classes of their first and last words."""

import pyarrow as pa

from phrasewalk.graph.layout import MAX_PHRASE_WORDS, FeatureKind
from phrasewalk.lang import get_language
from phrasewalk_loaders.workspace import Workspace

# An n-gram in more phrases than this, such as "the", does not indicate similar meaning.
MAX_NGRAM_PHRASES = 500

_WORD_CLASS_SCHEMA = pa.schema(
    [("lang", pa.string()), ("word", pa.string()), ("name", pa.string())]
)


def create_features(workspace: Workspace, langs: list[str]) -> None:
    """Create `features(n, id, kind, lang, name)`, numbered after the phrases, and `has_feature`."""
    classes = [
        {"lang": lang, "word": word, "name": name}
        for lang in langs
        for word, name in get_language(lang).word_classes.items()
    ]
    workspace.register("classes", pa.Table.from_pylist(classes, _WORD_CLASS_SCHEMA))
    ngram_selects = " UNION ALL ".join(
        f"""
        SELECT n, lang, {FeatureKind.NGRAM},
               {" || ' ' || ".join(f"words[{i + 1}]" for i in span)}
        FROM split WHERE len(words) >= {span.stop}
        """
        for first in range(MAX_PHRASE_WORDS)
        for span in (range(first, last + 1) for last in range(first, MAX_PHRASE_WORDS))
    )
    workspace.execute(
        f"""
        CREATE VIEW split AS SELECT n, lang, split(lower(spelling), ' ') AS words FROM phrases;

        CREATE TABLE mentions AS
        SELECT n, name, kind::UTINYINT AS kind,
               (md5_number_upper(kind || ' ' || lang || ' ' || name) >> 2)::BIGINT AS id, lang
        FROM (
            SELECT n, lang, {FeatureKind.STARTS_WITH} AS kind, name
            FROM split JOIN classes USING (lang) WHERE word = words[1]
            UNION ALL
            SELECT n, lang, {FeatureKind.ENDS_WITH}, name
            FROM split JOIN classes USING (lang) WHERE word = words[-1]
            UNION ALL {ngram_selects}
        );

        CREATE TABLE features AS
        WITH shared AS (
            SELECT id FROM mentions GROUP BY id, kind
            HAVING kind != {FeatureKind.NGRAM}
                OR (min(n) != max(n) AND count(*) <= {MAX_NGRAM_PHRASES})
        )
        SELECT (row_number() OVER (ORDER BY id) - 1 + (SELECT count(*) FROM phrases))::INT AS n, *
        FROM (SELECT DISTINCT id, kind, lang, name FROM mentions SEMI JOIN shared USING (id))
        ORDER BY n;

        CREATE TABLE has_feature AS
        SELECT DISTINCT m.n AS a, f.n AS b, f.id, f.kind
        FROM mentions m JOIN features f USING (id) ORDER BY a, b;

        DROP TABLE mentions
        """
    )
