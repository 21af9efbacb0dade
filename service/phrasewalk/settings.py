"""Settings from the environment: the home and cache directories, and the Neo4j address."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Address:
    """The connection parameters of one database. By default, that is the account's home one."""

    uri: str
    username: str = "neo4j"
    password: str | None = field(default=None, repr=False)
    database: str | None = None


def get_home_directory() -> Path:
    """Return PHRASEWALK_HOME, which holds the local database and the loader's counts."""
    home = os.environ.get("PHRASEWALK_HOME") or platformdirs.user_data_dir("phrasewalk")
    return Path(home).expanduser().resolve()


def get_cache_directory() -> Path:
    """Return the directory for downloads, which all homes share."""
    return platformdirs.user_cache_path("phrasewalk")


def get_configured_address() -> Address | None:
    """Return the address of the external server, or None if NEO4J_URI is not set."""
    if not (uri := os.environ.get("NEO4J_URI")):
        return None
    return Address(
        uri,
        os.environ.get("NEO4J_USERNAME") or "neo4j",
        os.environ.get("NEO4J_PASSWORD"),
        os.environ.get("NEO4J_DATABASE") or None,
    )
