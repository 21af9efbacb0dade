"""Reads Cypher statements, each of which has its own file under cypher/."""

from functools import cache
from importlib import resources


@cache
def read_statement(name: str) -> str:
    """Return the text of ``cypher/NAME.cypher``, where NAME is like ``read/read_state``."""
    return resources.files("phrasewalk_cypher").joinpath(f"{name}.cypher").read_text("utf-8")
