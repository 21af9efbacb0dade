"""Classifies the Neo4j driver's errors, and words the message of each."""

import ssl
from urllib.parse import urlsplit

from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    ConnectionAcquisitionTimeoutError,
    DatabaseUnavailable,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from phrasewalk.local_neo4j import get_server_status
from phrasewalk.settings import get_home_directory

# Neo4j returns error codes with this prefix when it cannot write its transaction log.
_LOG_WRITE_ERROR_PREFIX = "Neo.DatabaseError.Transaction."
_DATABASE_NOT_FOUND_CODE = "Neo.ClientError.Database.DatabaseNotFound"
_FULL_DISK_HINT = (
    " If its disk is full, free some space and restart it (the local one with `phrasewalk db stop`"
    " and `db start`)."
)


def _list_root_causes(error: BaseException) -> list[BaseException]:
    """A routing failure has an ExceptionGroup as its cause, with one error for each router."""
    if isinstance(error, BaseExceptionGroup):
        return [cause for member in error.exceptions for cause in _list_root_causes(member)]
    if error.__cause__ is None or isinstance(error, Neo4jError):
        return [error]
    return _list_root_causes(error.__cause__)


def is_transient(error: BaseException, has_connected: bool) -> bool:
    """Return whether a retry can succeed. A connection error is permanent if no server listens,
    or if the address has never worked."""
    if isinstance(error, Neo4jError | SessionExpired):
        return error.is_retryable()
    if not isinstance(error, ServiceUnavailable | ConnectionAcquisitionTimeoutError):
        return False
    causes = _list_root_causes(error)
    if has_connected:
        return not all(isinstance(cause, ConnectionRefusedError) for cause in causes)
    return any(isinstance(cause, Neo4jError) and cause.is_retryable() for cause in causes)


def describe_error(error: BaseException, uri: str) -> str:
    """Return a one-line message that gives the cause and the fix."""
    if isinstance(error, ConfigurationError):
        return f"{uri!r} is not a Neo4j address. Set NEO4J_URI to one like bolt://localhost:7687."
    for cause in _list_root_causes(error):
        match cause:
            case AuthError():
                return f"Neo4j at {uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            case Neo4jError():
                message = " ".join(str(cause.message).split())
                return f"Neo4j at {uri} failed: {message}{_choose_hint(cause, uri)}"
            case ssl.SSLCertVerificationError():
                scheme = urlsplit(uri).scheme.partition("+")[0]
                return (
                    f"The certificate of Neo4j at {uri} is not trusted:"
                    f" {cause.verify_message.rstrip('.')}. Set SSL_CERT_FILE to its issuer's"
                    f" certificate, or start NEO4J_URI with {scheme}+ssc:// to accept any"
                    " certificate."
                )
    return (
        f"Cannot reach Neo4j at {uri}. Check that it is running and that NEO4J_URI is right, or"
        " run `phrasewalk db start` for the local one."
    )


def _choose_hint(error: Neo4jError, uri: str) -> str:
    if error.code == _DATABASE_NOT_FOUND_CODE:
        return " Check NEO4J_DATABASE, or unset it to use the account's home database."
    if isinstance(error, DatabaseUnavailable):
        # A cluster's database is unavailable during routine events, such as a member's restart.
        is_local = get_server_status(get_home_directory()).uri == uri
        return _FULL_DISK_HINT if is_local else " Check that the database is online, and try again."
    return _FULL_DISK_HINT if str(error.code).startswith(_LOG_WRITE_ERROR_PREFIX) else ""
