"""Derive from a set of sources the shards and the fingerprint of their graph."""

from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any

from phrasewalk_loaders.alignment.shards import Shard, plan_shards
from phrasewalk_loaders.limits import Pruning
from phrasewalk_loaders.sources.changes import LoadRequest, UpdatedSources
from phrasewalk_loaders.sources.store import SourceStore
from phrasewalk_loaders.sources.tables import SourceContent, compute_digest


@dataclass(frozen=True)
class GraphPlan:
    """Everything that determines a graph. Equal fingerprints imply equal graphs."""

    sources: dict[str, SourceContent]
    shards: list[Shard]
    pruning: Pruning
    is_demo: bool

    @property
    def fingerprint(self) -> str:
        shard_fingerprints = sorted({shard.fingerprint for shard in self.shards})
        return compute_digest(shard_fingerprints, asdict(self.pruning), version("phrasewalk"))

    @property
    def file_fingerprints(self) -> set[str]:
        """The fingerprints of the store's files that this graph references."""
        fingerprints = {shard.fingerprint for shard in self.shards}
        for content in self.sources.values():
            fingerprints |= {content.fingerprint, *(table.fingerprint for table in content.tables)}
        return fingerprints


def plan_graph(
    sources: UpdatedSources, request: LoadRequest, live_state: dict[str, Any], store: SourceStore
) -> GraphPlan:
    """Return the plan for `sources`, and protect its files in `store` from deletion."""
    contents = sources.retained | sources.added
    shards = plan_shards(table for content in contents.values() for table in content.tables)
    plan = GraphPlan(contents, shards, _resolve_pruning(request, live_state), sources.is_demo)
    for content in contents.values():
        store.save_content(content)
    # Until activation is confirmed, either graph may be the live one, so both keep their files.
    uuid = live_state["uuid"]
    store.write_references(uuid, plan.file_fingerprints | store.read_references(uuid))
    return plan


def _resolve_pruning(request: LoadRequest, live_state: dict[str, Any]) -> Pruning:
    """Take each setting from `request`, or else from the live graph, or else its default."""
    settings = {}
    for name, default in asdict(Pruning()).items():
        requested = getattr(request, name)
        settings[name] = live_state.get(name, default) if requested is None else requested
    return Pruning(**settings)
