"""The stages of a load: read, align, extract, count, learn, publish."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from phrasewalk_loaders.alignment.stage import align_shards
from phrasewalk_loaders.counting.stage import count_graph
from phrasewalk_loaders.executors import open_workers
from phrasewalk_loaders.extraction.stage import (
    check_shard_disk_space,
    extract_shards,
    find_unextracted_shards,
)
from phrasewalk_loaders.pattern_learning.stage import learn_graph_patterns
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.publishing.generations import activate_generation, write_generation
from phrasewalk_loaders.publishing.plan import plan_graph
from phrasewalk_loaders.publishing.session import open_load_session
from phrasewalk_loaders.readers.discovery import find_inputs
from phrasewalk_loaders.readers.records import Input
from phrasewalk_loaders.resources import Resources
from phrasewalk_loaders.sources.changes import LoadRequest, group_inputs_by_source
from phrasewalk_loaders.sources.stage import read_sources
from phrasewalk_loaders.summary import LoadSummary
from phrasewalk_loaders.vocabulary.stage import learn_vocabularies
from phrasewalk_loaders.workspace import open_workspace

type LanguageCallback = Callable[[Collection[str]], None]


def run_pipeline(
    request: LoadRequest, resources: Resources, on_languages: LanguageCallback | None = None
) -> LoadSummary:
    """Apply `request` to the graph's sources, and publish the graph of the resulting sources.
    `on_languages` is called with that graph's languages before alignment starts."""
    progress = Progress()
    with open_load_session(request.share_database, progress) as (store, lease, live_sources):
        sources = read_sources(request, live_sources, store, resources, progress)
        plan = plan_graph(sources, request, lease.state, store)
        if on_languages:
            on_languages({lang for shard in plan.shards for lang in shard.langs})

        generation = None
        if plan.fingerprint != lease.state.get("fingerprint"):
            # The store keeps the word links and phrase pairs of the other shards.
            new_shards = find_unextracted_shards(plan.shards, store)
            check_shard_disk_space(new_shards, store)
            with open_workers(
                resources.max_processes,
                pair_count=sum(shard.row_count for shard in new_shards),
                scheduler=resources.scheduler,
            ) as workers:
                align_shards(new_shards, store, workers, progress)
                extract_shards(new_shards, store, workers, progress)

            with open_workspace(
                store.temporary_directory, resources.counting_memory_gb, resources.core_count
            ) as workspace:
                vocabularies = learn_vocabularies(plan.shards, store, workspace, progress)
                statistics = count_graph(
                    plan.shards, vocabularies, store, workspace, plan.pruning, progress
                )
                patterns = learn_graph_patterns(workspace, statistics.languages, progress)
                generation = write_generation(
                    lease,
                    workspace,
                    statistics,
                    vocabularies,
                    patterns,
                    store.temporary_directory,
                    progress,
                )

        graph_state = activate_generation(lease, generation, plan, store, progress)
    return LoadSummary(
        source_count=len(sources.added),
        pair_count=sum(content.pair_count for content in sources.added.values()),
        skips=sources.skips,
        removed_names=sources.removed_names,
        changed=generation is not None,
        graph=graph_state,
        stage_seconds=progress.seconds,
    )


def load_paths(
    paths: Sequence[str | Path],
    *,
    langs: Sequence[str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> LoadSummary:
    """Add files and directories to the graph. `options` are passed to `load_inputs`."""
    return load_inputs(find_inputs(paths, langs=langs, format=format, encoding=encoding), **options)


def load_inputs(
    inputs: list[Input],
    *,
    name: str | None = None,
    resources: Resources | None = None,
    on_languages: LanguageCallback | None = None,
    **options: Any,
) -> LoadSummary:
    """Add each input as a source, or all as the source `name`. See `LoadRequest` for `options`."""
    request = LoadRequest(group_inputs_by_source(inputs, name), **options)
    return run_pipeline(request, resources or Resources(), on_languages)


def remove_sources(names: Sequence[str], resources: Resources | None = None) -> LoadSummary:
    """Remove sources, each given by its name, its path or the path of a parent directory."""
    return run_pipeline(LoadRequest(names_to_remove=names), resources or Resources())
