"""Acquire exclusive access to a home's store and to its graph, for one load."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

from phrasewalk.graph.database import Database, find_address
from phrasewalk.settings import get_home_directory
from phrasewalk_loaders.disk import translate_resource_errors
from phrasewalk_loaders.progress import Progress
from phrasewalk_loaders.publishing.claim import check_label_conflicts, claim_database
from phrasewalk_loaders.publishing.generations import delete_stale_generations
from phrasewalk_loaders.publishing.lease import Lease, acquire_lease
from phrasewalk_loaders.sources.changes import LiveSources
from phrasewalk_loaders.sources.store import SourceStore
from phrasewalk_loaders.sources.tables import compute_digest


@contextmanager
def open_load_session(
    share_database: bool, progress: Progress
) -> Iterator[tuple[SourceStore, Lease, LiveSources]]:
    """Lock the store, acquire the lease, and delete what an interrupted load wrote to Neo4j."""
    store = SourceStore(get_home_directory())
    with translate_resource_errors(store.root), store.open(), Database(find_address()) as database:
        claim_database(database, share_database)
        check_label_conflicts(database)
        owner = compute_digest(socket.gethostname(), str(store.root))
        with acquire_lease(database, owner) as lease:
            state = lease.state
            if state.get("untidy"):
                delete_stale_generations(
                    lease, state.get("generation", 0), state["last_generation"], progress
                )
            rows = database.write("publish/list_sources")
            fingerprints = {row["name"]: row["fingerprint"] for row in rows}
            yield store, lease, LiveSources(fingerprints, state.get("demo", False))
