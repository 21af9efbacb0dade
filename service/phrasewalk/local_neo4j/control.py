"""Starting and stopping a home's server. A lock lets one command at a time do either."""

import os
import random
import shutil
import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from phrasewalk.errors import UnavailableError
from phrasewalk.io.cypher import read_statement
from phrasewalk.local_neo4j import configuration, jars
from phrasewalk.local_neo4j.instance import HOST, Instance, StartRecord
from phrasewalk.local_neo4j.messages import print_progress

# Long enough to recover a large store after a crash, or to write its last checkpoint.
_START_TIMEOUT_SECONDS = 600
_STOP_TIMEOUT_SECONDS = 120
_CONNECT_TIMEOUT_SECONDS = 20
_POLL_INTERVAL_SECONDS = 0.05
# Below the ports that systems give to outgoing connections, and distinct from Neo4j's usual ones.
_PORT_RANGE = range(20_000, 32_000)
_MAX_LOG_LINES = 12


def start_server(instance: Instance) -> None:
    """Start the server and wait until it answers, unless another command has done so."""
    try:
        instance.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(instance.directory / "control.lock"):
            if not instance.get_status().running:
                # A start that was killed midway may have left a process that holds the store.
                _terminate_processes(instance)
                print_progress("Starting the local Neo4j. It runs until `phrasewalk db stop`.")
                _launch_server(instance)
    except OSError as error:
        raise UnavailableError(
            f"Cannot start the local Neo4j: {error}. Fix that, or set PHRASEWALK_HOME to another"
            " directory."
        ) from error


def stop_server(instance: Instance) -> bool:
    if not instance.directory.is_dir():
        return False
    with FileLock(instance.directory / "control.lock"):
        # After a write has failed on a full disk, a graceful shutdown repeats it and corrupts the
        # log. Killing the server only truncates the log, which recovery handles.
        record = instance.read_record() if instance.get_status().running else None
        return _terminate_processes(
            instance, force=bool(record and _probe_database(instance, record))
        )


def replace_store(instance: Instance, data_directory: Path) -> None:
    """Restart the server on the store in `data_directory`, which is moved."""
    with FileLock(instance.directory / "control.lock"):
        # The old graph is discarded, and a graceful shutdown would wait for open transactions.
        _terminate_processes(instance, force=True)
        data_directory.rename(instance.incoming_directory)
        print_progress("Restarting the local Neo4j on the new graph.")
        _launch_server(instance)


def _install_incoming_store(instance: Instance) -> None:
    """Move an imported store into the data directory. The next start resumes if interrupted."""
    for part in ("databases/neo4j", "transactions/neo4j"):
        if (instance.incoming_directory / part).exists():
            shutil.rmtree(instance.directory / "data" / part, ignore_errors=True)
            (instance.incoming_directory / part).rename(instance.directory / "data" / part)
    shutil.rmtree(instance.incoming_directory, ignore_errors=True)


def _terminate_processes(instance: Instance, force: bool = False) -> bool:
    """Stop the server, identified by its arguments in case the start record is missing."""
    pids = [pid for pid in psutil.pids() if instance.owns_process(pid)]
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            (process.kill if force else process.terminate)()
            process.resume()
            if not _wait_for_exit(process, _STOP_TIMEOUT_SECONDS):
                process.kill()
                _wait_for_exit(process, _STOP_TIMEOUT_SECONDS)
    if last_record := instance.read_record():
        # A server that was just killed has lost its arguments, but still holds its ports.
        with suppress(psutil.Error, ValueError, TypeError):
            process = psutil.Process(last_record.pid)
            if process.name() == "java" and not process.as_dict(["cmdline"])["cmdline"]:
                _wait_for_exit(process, _STOP_TIMEOUT_SECONDS)
    return bool(pids)


def _wait_for_exit(process: psutil.Process, timeout_seconds: float) -> bool:
    """Wait for a process to release its files. It stays a zombie until it is reaped."""
    deadline = time.monotonic() + timeout_seconds
    with suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
            if time.monotonic() > deadline:
                return False
            time.sleep(_POLL_INTERVAL_SECONDS)
    return True


def _launch_server(instance: Instance) -> None:
    version = jars.get_configured_version()
    command = configuration.build_server_command(instance, version)
    _install_incoming_store(instance)
    configuration.ensure_password(instance)
    bolt_port, http_port = _choose_ports(instance.read_record())
    configuration.write_settings(instance, version, bolt_port, http_port)
    process = _spawn_process(instance, command)
    record = StartRecord(process.pid, bolt_port, http_port)
    try:
        _wait_until_ready(instance, process, record)
    except BaseException:
        _terminate_processes(instance)
        raise
    instance.write_record(record)


def _choose_ports(last_record: StartRecord | None) -> list[int]:
    """Reuse the previous ports if they are free, so that a running service can reconnect."""
    previous_ports = (last_record.bolt_port, last_record.http_port) if last_record else (None, None)
    random_ports = random.SystemRandom().sample(_PORT_RANGE, 200)
    free_ports = (
        port for port in random_ports if port not in previous_ports and _is_port_free(port)
    )
    return [port if port and _is_port_free(port) else next(free_ports) for port in previous_ports]


def _is_port_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def _spawn_process(instance: Instance, command: list[str]) -> subprocess.Popen[bytes]:
    instance.log_directory.mkdir(exist_ok=True)
    (instance.log_directory / "neo4j.log").unlink(missing_ok=True)
    with (instance.log_directory / "console.log").open("wb") as console:
        process = subprocess.Popen(
            command,
            cwd=instance.directory,
            env={name: value for name, value in os.environ.items() if "NEO4J_" not in name},
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=console,
            start_new_session=True,
        )
    # The server outlives this program. If it exits first, this thread reaps it.
    threading.Thread(target=process.wait, daemon=True).start()
    return process


def _wait_until_ready(
    instance: Instance, process: subprocess.Popen[bytes], record: StartRecord
) -> None:
    deadline = time.monotonic() + _START_TIMEOUT_SECONDS
    # The HTTP connector is the last component to start.
    while not _is_port_listening(record.http_port):
        if process.poll() is not None:
            raise _build_start_error(instance, f"it exited with status {process.returncode}")
        if time.monotonic() > deadline:
            raise _build_start_error(
                instance, f"it did not answer within {_START_TIMEOUT_SECONDS} s"
            )
        time.sleep(_POLL_INTERVAL_SECONDS)
    if cause := _probe_database(instance, record):
        raise _build_start_error(instance, cause)


def _is_port_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((HOST, port)) == 0


def _probe_database(instance: Instance, record: StartRecord) -> str | None:
    """Return why a query fails, or None. The server can be up while its database is not."""
    import neo4j
    from neo4j.exceptions import AuthError, DriverError, Neo4jError

    try:
        address = instance.build_address(record)
        with (
            neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password or ""),
                connection_acquisition_timeout=_CONNECT_TIMEOUT_SECONDS,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
            ) as driver,
            driver.session(database=address.database) as session,
        ):
            session.run(read_statement("read/read_state")).consume()
    except AuthError:
        return f"it refused the password. To get a new one, delete {instance.password_file}"
    except Neo4jError as error:
        return str(error.message).rstrip(".")
    except (DriverError, UnavailableError) as error:
        return " ".join(str(error).split())
    return None


def _build_start_error(instance: Instance, cause: str) -> UnavailableError:
    lines = []
    for name in ("neo4j.log", "console.log"):
        with suppress(OSError):
            lines += (
                (instance.log_directory / name).read_text("utf-8", errors="replace").splitlines()
            )
    # Stack frames are indented, and would displace the error messages.
    tail = [line for line in lines if line[:1].strip()][-_MAX_LOG_LINES:]
    summary = (
        f"The local Neo4j did not start: {cause}."
        f" The end of its log, from {instance.log_directory}:"
    )
    return UnavailableError("\n  ".join([summary, *tail]))
