"""Read the new sources, and combine them with the stored ones that the graph retains."""

from functools import partial

from phrasewalk.errors import GraphError, InputError
from phrasewalk_loaders.disk import check_disk_space
from phrasewalk_loaders.executors import open_workers
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.readers.records import Input, RecordLocation
from phrasewalk_loaders.resources import Resources
from phrasewalk_loaders.sources.changes import (
    LiveSources,
    LoadRequest,
    UpdatedSources,
    resolve_source_names,
)
from phrasewalk_loaders.sources.ingestion import SkipCounts, ingest_source
from phrasewalk_loaders.sources.store import SourceStore
from phrasewalk_loaders.sources.tables import SourceContent


def read_sources(
    request: LoadRequest,
    live: LiveSources,
    store: SourceStore,
    resources: Resources,
    progress: Progress,
) -> UpdatedSources:
    """Return the sources that result from applying `request` to `live`."""
    if request.names_to_remove:
        return _remove_sources(request, live, store)
    if request.demo and live.fingerprints and not live.is_demo:
        raise GraphError(
            "This database holds a graph that you loaded, which the demo does not replace. Query"
            " it, or set PHRASEWALK_HOME to another directory for the demo."
        )
    old_names = set() if request.fresh or live.is_demo else set(live.fingerprints)
    replaced_names = old_names & set(request.inputs_by_source)
    # A missing stored source is reported before the slow ingestion starts.
    retained = _read_stored_sources(old_names - replaced_names, live, store)
    added, skips = _ingest_sources(request.inputs_by_source, store, resources, progress)
    # A source whose file no longer has usable records keeps its stored content.
    retained |= _read_stored_sources(replaced_names - set(added), live, store)
    return UpdatedSources(retained, added, [], skips, request.demo)


def _remove_sources(request: LoadRequest, live: LiveSources, store: SourceStore) -> UpdatedSources:
    removed_names: set[str] = set()
    for name_or_path in request.names_to_remove:
        removed_names |= resolve_source_names(name_or_path, live.fingerprints)
    retained = _read_stored_sources(set(live.fingerprints) - removed_names, live, store)
    is_demo = bool(retained) and live.is_demo
    return UpdatedSources(retained, {}, sorted(removed_names), SkipCounts(), is_demo)


def _read_stored_sources(
    names: set[str], live: LiveSources, store: SourceStore
) -> dict[str, SourceContent]:
    contents = {}
    for name in sorted(names):
        if (content := store.read_content(live.fingerprints[name])) is None:
            raise GraphError(
                f"The source {name!r} is missing from {store.root.parent}, so the graph is"
                " unchanged. Use the PHRASEWALK_HOME that loaded it, or give all the files to"
                " `phrasewalk load --fresh`."
            )
        contents[name] = content
    return contents


def _ingest_sources(
    inputs_by_source: dict[str, list[Input]],
    store: SourceStore,
    resources: Resources,
    progress: Progress,
) -> tuple[dict[str, SourceContent], SkipCounts]:
    byte_counts = {
        name: sum(path.stat().st_size for source_input in inputs for path in source_input.paths)
        for name, inputs in inputs_by_source.items()
    }
    total_bytes = sum(byte_counts.values())
    check_disk_space(store.root, 2 * total_bytes, "Reading the files")
    # Only this process can read standard input.
    reads_stdin = any(
        not source_input.paths for inputs in inputs_by_source.values() for source_input in inputs
    )
    max_processes = 1 if reads_stdin else min(len(inputs_by_source), resources.max_processes)
    tasks = [
        (
            name,
            partial(
                ingest_source,
                inputs_by_source[name],
                store.table_directory,
                store.temporary_directory,
            ),
        )
        for name in sorted(inputs_by_source, key=lambda name: -byte_counts[name])
    ]
    results = {}
    with (
        open_workers(max_processes, byte_count=total_bytes) as workers,
        progress.track_stage("Reading", total_bytes, "bytes") as advance,
    ):
        for name, result in workers.run_tasks(tasks):
            results[name] = result
            advance(byte_counts[name])

    contents, skips = {}, SkipCounts()
    for name in inputs_by_source:
        content, source_skips = results[name]
        skips.update(source_skips)
        if content.pair_count:
            contents[name] = content
        elif not source_skips.counts:
            skips.add("file without translations", [RecordLocation(name, 0)])
    if not contents:
        raise InputError(
            f"Nothing was loaded. Skipped: {'; '.join(skips.format_lines()) or 'no files'}."
        )
    return contents, skips
