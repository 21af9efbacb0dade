"""The signature of an answer: the same signature and query always give the same answer."""

import hashlib
from functools import cache, lru_cache
from importlib import metadata

from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.options import Options


def compute_signature(snapshot: Snapshot, options: Options | None = None, ranker: str = "") -> str:
    """Return the package version, the graph fingerprint and a hash of all other inputs."""
    return _format_signature(
        snapshot.state.fingerprint, snapshot.get_derived(_hash_corrections), options, ranker
    )


@lru_cache(maxsize=256)
def _format_signature(
    fingerprint: str, corrections: str, options: Options | None, ranker: str
) -> str:
    digest = _compute_digest((fingerprint, corrections, options, ranker))
    return f"{_get_version()}-{fingerprint[:8]}-{digest}"


def _hash_corrections(snapshot: Snapshot) -> str:
    """Hash the overrides and users' patterns. The revision is only a change counter, so two
    databases can have the same revision and different content."""
    records = snapshot.read("read/list_user_patterns") if snapshot.state.revision else []
    patterns = sorted(repr(sorted(record["pattern"].items())) for record in records)
    return _compute_digest((snapshot.state.overrides, patterns))


def _compute_digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


@cache
def _get_version() -> str:
    return metadata.version("phrasewalk")
