"""The errors that Phrasewalk raises. A message is one line: the location, the cause and the fix."""


class PhrasewalkError(Exception):
    """The base class of every error that a user can fix."""


class InputError(PhrasewalkError, ValueError):
    """A request, an option or a file is invalid."""


class GraphError(PhrasewalkError):
    """The database holds no graph that this version can use, or is not writable."""


class UnavailableError(PhrasewalkError):
    """Neo4j cannot be started or reached, or timed out."""
