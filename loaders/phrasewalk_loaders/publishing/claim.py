"""Check that Phrasewalk may write to a database."""

from typing import Any

from phrasewalk.errors import GraphError
from phrasewalk.graph.database import Database
from phrasewalk.graph.layout import FORMAT_VERSION
from phrasewalk.graph.state import check_format


def read_stored_state(database: Database) -> dict[str, Any] | None:
    """Return the properties of the Phrasewalk node, if there is one that this version can use."""
    rows = database.write("read/read_state")
    if not rows:
        return None
    state: dict[str, Any] = rows[0]["state"]
    if len(rows) > 1 or state.get("key") != "phrasewalk":
        raise _make_label_conflict_error(database, "Phrasewalk")
    check_format(state)
    return state


def check_label_conflicts(database: Database) -> None:
    """Raise `GraphError` if a node that Phrasewalk did not write has one of its labels."""
    if conflicts := database.write("publish/find_conflicting_labels"):
        raise _make_label_conflict_error(database, conflicts[0]["label"])


def _make_label_conflict_error(database: Database, label: str) -> GraphError:
    return GraphError(
        f"The database at {database.address.uri} has {label} nodes that Phrasewalk did not write,"
        " so it is unchanged. Point NEO4J_URI or NEO4J_DATABASE at another one."
    )


def claim_database(database: Database, share_database: bool = False) -> None:
    """Call this before any write. The first time, it creates the Phrasewalk node."""
    # A concurrent loader claims before it writes, so inspect first and read the claim second.
    [inspection] = database.write("publish/inspect_database")
    if read_stored_state(database):
        return
    if inspection["label"]:
        raise _make_label_conflict_error(database, inspection["label"])
    if inspection["has_nodes"] and not share_database:
        raise GraphError(
            f"The database at {database.address.uri} holds other data. Add --share-database to"
            " write beside it, or unset NEO4J_URI to use Phrasewalk's own server."
        )
    database.write("publish/create_key_constraint")
    database.write("publish/claim_database", format=FORMAT_VERSION)
