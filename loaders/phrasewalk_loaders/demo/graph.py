"""Prepares the demo's database and input, and refuses to overwrite a user's graph."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from phrasewalk.errors import GraphError
from phrasewalk.graph.database import Database, find_address
from phrasewalk.settings import get_configured_address, get_home_directory
from phrasewalk_loaders.demo.catalogs import fetch_catalogs

SOURCE_NAME = "demo"


def prepare_demo() -> Path:
    """Start the database and fetch the catalogs. Return the path of the catalogs' archive."""
    if get_configured_address() or any(get_home_directory().glob("*")):
        _check_no_user_graph()
        return fetch_catalogs()
    # A new home holds no graph to protect, so Neo4j and the wheels download in parallel.
    with ThreadPoolExecutor(1) as pool:
        catalogs = pool.submit(fetch_catalogs)
        find_address()
        return catalogs.result()


def _check_no_user_graph() -> None:
    """Raise GraphError before any download. The loader checks again, under its lease."""
    with Database(find_address()) as database:
        states = [record[0] for record in database.read("read/read_state")]
    if any(state.get("languages") and not state.get("demo") for state in states):
        unset_uri = "NEO4J_URI= " if get_configured_address() else ""
        raise GraphError(
            "The database holds your own translations, which the demo does not replace. Serve"
            " them with `phrasewalk serve`, or give the demo its own home:"
            f" {unset_uri}PHRASEWALK_HOME=~/phrasewalk-demo phrasewalk demo"
        )
