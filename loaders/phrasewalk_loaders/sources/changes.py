"""The changes that a load makes to a graph's set of sources."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from phrasewalk.errors import InputError
from phrasewalk_loaders.readers.records import Input
from phrasewalk_loaders.sources.ingestion import SkipCounts
from phrasewalk_loaders.sources.tables import SourceContent


@dataclass(frozen=True)
class LoadRequest:
    """Sources to add or to remove. An added source replaces the source of the same name."""

    inputs_by_source: dict[str, list[Input]] = field(default_factory=dict)
    names_to_remove: Sequence[str] = ()
    min_count: int | None = None  # None keeps the pruning setting of the live graph.
    keep_rare: int | None = None
    fresh: bool = False  # Whether to discard all existing sources.
    demo: bool = False
    share_database: bool = False


@dataclass(frozen=True)
class LiveSources:
    """The sources of the live generation."""

    fingerprints: dict[str, str]  # By source name.
    is_demo: bool


@dataclass(frozen=True)
class UpdatedSources:
    """The sources after a `LoadRequest` is applied, by name."""

    retained: dict[str, SourceContent]
    added: dict[str, SourceContent]
    removed_names: list[str]
    skips: SkipCounts
    is_demo: bool


def group_inputs_by_source(inputs: list[Input], name: str | None) -> dict[str, list[Input]]:
    """Return all inputs under `name` or, if that is None, each under its own path."""
    if name is not None:
        if not name.strip():
            raise InputError("--name is empty. Give the source a name, or leave the option out.")
        return {name: inputs}
    if not all(source_input.paths for source_input in inputs):
        raise InputError("A source read from standard input needs a name. Add --name NAME.")
    return {source_input.name: [source_input] for source_input in inputs}


def resolve_source_names(name_or_path: str, source_names: Collection[str]) -> set[str]:
    """Return the source with this name, or else the sources at or under this path."""
    if name_or_path in source_names:
        return {name_or_path}
    path = Path(name_or_path).expanduser().resolve()
    matches = {name for name in source_names if Path(name).is_relative_to(path)}
    # An empty string resolves to the working directory.
    if not matches or not name_or_path.strip():
        raise InputError(f"There is no source {name_or_path!r}. See `phrasewalk sources list`.")
    return matches
