"""Learn the words of each unspaced language from all of a graph's shards."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow.parquet as pq

from phrasewalk.lang import get_language
from phrasewalk.lang.vocabulary import Vocabulary
from phrasewalk_loaders.alignment.shards import Shard
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.sources.store import SourceStore
from phrasewalk_loaders.vocabulary import evidence
from phrasewalk_loaders.vocabulary.learning import WordSelector, find_unknown_tokens
from phrasewalk_loaders.vocabulary.merging import drop_fragments
from phrasewalk_loaders.workspace import Workspace


def learn_vocabularies(
    shards: Sequence[Shard], store: SourceStore, workspace: Workspace, progress: Progress
) -> dict[str, Vocabulary]:
    """Return the vocabulary of each unspaced language of `shards`."""
    langs = sorted({lang for s in shards for lang in s.langs if get_language(lang).is_unspaced})
    vocabularies = {}
    if langs:
        with progress.track_stage("Learning words", len(langs), "languages") as advance:
            for lang in langs:
                language_shards = [shard for shard in shards if lang in shard.langs]
                vocabularies[lang] = _learn_vocabulary(lang, language_shards, store, workspace)
                advance(1)
    return vocabularies


def _learn_vocabulary(
    lang: str, shards: Sequence[Shard], store: SourceStore, workspace: Workspace
) -> Vocabulary:
    language = get_language(lang)
    tables = {table for shard in shards for table in shard.tables}
    evidence.create_token_lists_view(workspace, lang, tables, store.table_directory)
    translations = evidence.count_translations(workspace, lang, shards, store.shard_directory)
    run_counts = evidence.count_short_runs(workspace)
    unknown_tokens = find_unknown_tokens(run_counts, language)
    candidates = {*unknown_tokens, *map("".join, translations)}
    selector = WordSelector(language, run_counts, evidence.count_split_words(workspace, candidates))
    return selector.build_vocabulary(translations, unknown_tokens)


def write_whole_word_pairs(
    shard: Shard, vocabularies: Mapping[str, Vocabulary], store: SourceStore
) -> Path:
    """Return the path of the shard's phrase pairs without those that split a learned word.

    If a vocabulary applies, the file is temporary, since another set of sources has other words.
    """
    path = shard.get_output_path(store.shard_directory, "pairs")
    sides = [
        (side, lang)
        for side, lang in zip("ab", shard.langs, strict=True)
        if lang in vocabularies and vocabularies[lang].words
    ]
    if not sides:
        return path
    pairs, rows = pq.read_table(path), shard.read_rows(store.table_directory)
    for side, lang in sides:
        pairs = drop_fragments(pairs, side, rows[side].combine_chunks(), lang, vocabularies[lang])
    filtered_path = shard.get_output_path(store.temporary_directory, "whole_word_pairs")
    store.write_table(filtered_path, pairs)
    return filtered_path
