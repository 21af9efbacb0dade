"""Aggregate the shards' phrase pairs into the graph's tables in the workspace."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk_loaders.alignment.shards import Shard
from phrasewalk_loaders.counting.bridges import link_foreign_phrases
from phrasewalk_loaders.counting.contexts import count_contexts
from phrasewalk_loaders.counting.features import create_features
from phrasewalk_loaders.counting.pairs import count_pairs, prune_pairs
from phrasewalk_loaders.counting.probabilities import compute_edge_probabilities, number_phrases
from phrasewalk_loaders.counting.texts import create_sentences_view, is_mostly_traditional
from phrasewalk_loaders.limits import Pruning
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.sources.store import SourceStore
from phrasewalk_loaders.vocabulary.merging import merge_spellings
from phrasewalk_loaders.vocabulary.stage import write_whole_word_pairs
from phrasewalk_loaders.workspace import Workspace


@dataclass(frozen=True)
class GraphStatistics:
    """The size of a graph. The fields are stored as properties of the Phrasewalk node."""

    languages: Sequence[str] = ()
    phrase_counts: Sequence[int] = ()
    word_counts: Sequence[int] = ()
    pairs: int = 0
    features: int = 0
    feature_links: int = 0
    traditional: bool = False

    @property
    def node_count(self) -> int:
        return sum(self.phrase_counts) + self.features

    @property
    def edge_count(self) -> int:
        return self.pairs + self.feature_links


def count_graph(
    shards: Sequence[Shard],
    vocabularies: Mapping[str, Vocabulary],
    store: SourceStore,
    workspace: Workspace,
    pruning: Pruning,
    progress: Progress,
) -> GraphStatistics:
    def count_rows(table: str) -> Any:
        return workspace.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0]

    tables = sorted({table for shard in shards for table in shard.tables})
    create_sentences_view(workspace, tables, store.table_directory)
    if not shards:
        return GraphStatistics()
    parallel_shards = [
        shard for shard in shards if shard.kind != "phrases" and shard.langs[0] != shard.langs[1]
    ]
    with progress.track_stage("Counting", 6, "steps") as advance:
        pair_paths = {
            shard: str(write_whole_word_pairs(shard, vocabularies, store)) for shard in shards
        }
        count_pairs(workspace, list(pair_paths.values()))
        advance(1)
        prune_pairs(workspace, pruning, {lang for shard in shards for lang in shard.langs})
        advance(1)
        if len({shard.langs for shard in parallel_shards}) > 1:
            link_foreign_phrases(workspace, [pair_paths[s] for s in parallel_shards], pruning)
        advance(1)
        number_phrases(
            workspace, [str(s.get_output_path(store.shard_directory, "phrases")) for s in shards]
        )
        for lang, vocabulary in vocabularies.items():
            merge_spellings(workspace, lang, vocabulary)
        advance(1)
        compute_edge_probabilities(workspace)
        advance(1)
        phrase_counts = dict(
            workspace.execute("SELECT lang, count(*) FROM phrases GROUP BY 1 ORDER BY 1").fetchall()
        )
        create_features(workspace, list(phrase_counts))

    word_counts = []
    workspace.execute("CREATE TABLE contexts (n INT, contexts BLOB)")
    with progress.track_stage("Counting contexts", len(phrase_counts), "languages") as advance:
        for lang in phrase_counts:
            contexts, word_count = count_contexts(workspace, lang, vocabularies.get(lang))
            workspace.register("language_contexts", contexts)
            workspace.execute(
                "INSERT INTO contexts"
                " SELECT n, contexts FROM language_contexts JOIN phrases USING (id)"
                " ORDER BY n"
            )
            workspace.unregister("language_contexts")
            word_counts.append(word_count)
            advance(1)
    return GraphStatistics(
        list(phrase_counts),
        list(phrase_counts.values()),
        word_counts,
        count_rows("aligns"),
        count_rows("features"),
        count_rows("has_feature"),
        any(is_mostly_traditional(workspace, lang) for lang in phrase_counts),
    )
