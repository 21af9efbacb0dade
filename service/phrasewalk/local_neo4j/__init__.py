"""The local Neo4j, which Phrasewalk downloads and runs when NEO4J_URI is not set.

Every command-line query imports this module, so the code that starts a server is imported lazily.
"""

from pathlib import Path

from phrasewalk.local_neo4j.instance import Instance, Status
from phrasewalk.settings import Address

__all__ = ["Status", "ensure_running", "get_local_address", "get_server_status", "stop_server"]


def ensure_running(home: Path) -> Address:
    """Return the address of this home's server, after starting it if it is not running."""
    instance = Instance(home)
    if not instance.get_status().running:
        from phrasewalk.local_neo4j.control import start_server

        start_server(instance)
    return instance.get_address()


def get_local_address(home: Path) -> Address:
    """Return the current or last address of this home's server, without starting it."""
    return Instance(home).get_address()


def get_server_status(home: Path) -> Status:
    """Return whether this home's server is running, and its connection details."""
    return Instance(home).get_status()


def stop_server(home: Path) -> bool:
    """Stop this home's server, and return whether it was running."""
    from phrasewalk.local_neo4j import control

    return control.stop_server(Instance(home))
