"""Count the phrase pairs of all shards, and prune the rare ones."""

from collections.abc import Sequence

import pyarrow as pa

from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import compute_phrase_id, fold_case
from phrasewalk_loaders.extraction.phrases import COUNT_SCALE
from phrasewalk_loaders.limits import Pruning
from phrasewalk_loaders.workspace import Workspace

# Aligners link unmatched words to "the" or "to". Such a pair is dropped if its count is below these
# fractions of the function word's count and of the other phrase's count.
NOISE_THRESHOLDS = 0.01, 0.3


def count_pairs(workspace: Workspace, paths: Sequence[str]) -> None:
    """Create `pair_counts`: each pair once, with the smaller id as `a`."""
    workspace.execute(
        f"""
        CREATE TABLE pair_counts AS
        SELECT least(a, b) AS a, greatest(a, b) AS b, sum(weight)::BIGINT AS weight,
               bool_or(whole OR if(a < b, span_a, span_b) % {MAX_PHRASE_WORDS} = 0) AS term_a,
               bool_or(whole OR if(a < b, span_b, span_a) % {MAX_PHRASE_WORDS} = 0) AS term_b,
               bool_or(whole) AS whole, min(source_size) AS source_size
        FROM read_parquet(?) GROUP BY 1, 2
        """,
        [paths],
    )


def prune_pairs(workspace: Workspace, pruning: Pruning, langs: set[str]) -> None:
    """Convert `pair_counts` into `edges(a, b, weight)` and `totals(id, weight)`.

    A term, which is a single word or a whole entry, needs one occurrence less than other phrases.
    """
    workspace.execute(
        """
        CREATE TABLE all_totals AS
        SELECT id, sum(weight)::BIGINT AS weight
        FROM (SELECT a AS id, weight FROM pair_counts UNION ALL SELECT b, weight FROM pair_counts)
        GROUP BY id
        """
    )
    function_words = [
        compute_phrase_id(fold_case(word, lang), lang)
        for lang in langs
        for word in get_language(lang).word_classes
    ]
    workspace.register("function_words", pa.table({"id": pa.array(function_words, pa.int64())}))
    # Most phrases occur once. Excluding them from the joins is much faster.
    workspace.execute(
        f"""
        CREATE TABLE edges AS
        WITH repeated AS (
            SELECT *, id IN (FROM function_words) AS is_function_word
            FROM all_totals WHERE weight != {COUNT_SCALE}
        ),
        with_totals AS (
            SELECT pair_counts.*, coalesce(x.weight, {COUNT_SCALE}) AS total_a,
                   coalesce(y.weight, {COUNT_SCALE}) AS total_b,
                   coalesce(x.is_function_word, false) AS function_a,
                   coalesce(y.is_function_word, false) AS function_b
            FROM pair_counts LEFT JOIN repeated x ON x.id = a LEFT JOIN repeated y ON y.id = b
        )
        SELECT a, b, weight FROM with_totals
        WHERE source_size <= $keep_rare OR (
            total_a + {COUNT_SCALE} * term_a::INT >= $min_weight
            AND total_b + {COUNT_SCALE} * term_b::INT >= $min_weight
            AND (whole OR greatest(total_a, total_b) >= $min_weight)
            AND NOT (
                function_a != function_b
                AND weight < {NOISE_THRESHOLDS[0]} * if(function_a, total_a, total_b)
                AND weight < {NOISE_THRESHOLDS[1]} * if(function_a, total_b, total_a)
            )
        )
        """,
        {
            "keep_rare": pruning.keep_rare,
            "min_weight": pruning.min_count * COUNT_SCALE * (pruning.min_count > 1),
        },
    )
    workspace.execute(
        """
        CREATE TABLE totals AS
        SELECT * FROM all_totals WHERE id IN (SELECT a FROM edges UNION ALL SELECT b FROM edges);
        DROP TABLE pair_counts;
        DROP TABLE all_totals
        """
    )
