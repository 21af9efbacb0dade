"""The configuration of a local server: its settings, its Java options and its password."""

import hashlib
import os
import re
import secrets
import shutil
from pathlib import Path

from phrasewalk.errors import InputError
from phrasewalk.io.atomic import replace_atomically
from phrasewalk.local_neo4j.browser import CONTENT_SECURITY_POLICY, build_login_commands
from phrasewalk.local_neo4j.instance import HOST, USERNAME, Instance
from phrasewalk.local_neo4j.jars import ensure_class_path, is_lts
from phrasewalk.local_neo4j.java import find_java, list_supported_java_versions

_MIN_MEMORY_MEGABYTES = 512

# Neo4j's defaults broadcast on the local network and report usage.
PRIVACY_SETTINGS = {
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
}
PRIVACY_SETTINGS_SINCE_2025 = {
    "server.fleet_discovery.enabled": "false",
    "dbms.fleet_manager.enabled": "false",
}

_TUNING_SETTINGS = {
    # A load logs twice the size of its store, and only a checkpoint prunes the logs. Frequent
    # ones also keep recovery after a crash short. An idle server makes none.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.tx_log.rotation.size": "64m",
    "db.checkpoint.interval.time": "30s",
}
# A full disk can leave a corrupt transaction at the end of the log, which prevents the store from
# opening. That transaction was never committed. Neo4j archives the truncated part in a zip.
RECOVERY_SETTINGS = {"internal.dbms.tx_log.fail_on_corrupted_log_files": "false"}
# By default, a shutdown idles for 10 s.
_SHUTDOWN_SETTINGS = {"internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s"}
_SHUTDOWN_SETTINGS_LTS = {"internal.dbms.bolt.netty_server_shutdown_quiet_period": "0"}


def get_memory_limit_megabytes() -> int | None:
    """Return PHRASEWALK_NEO4J_MEMORY in megabytes, or None if it is not set."""
    if not (value := os.environ.get("PHRASEWALK_NEO4J_MEMORY")):
        return None
    if match := re.fullmatch(r"(\d+(?:\.\d+)?) *([mg])(?:i?b)?", value.strip().lower()):
        megabytes = int(float(match[1]) * (1024 if match[2] == "g" else 1))
        if megabytes >= _MIN_MEMORY_MEGABYTES:
            return megabytes
    raise InputError(
        f"PHRASEWALK_NEO4J_MEMORY is {value!r}."
        f" Give a size of at least {_MIN_MEMORY_MEGABYTES}m, like 4g."
    )


def write_settings(instance: Instance, version: str, bolt_port: int, http_port: int) -> None:
    settings = {
        "server.default_listen_address": HOST,
        "server.default_advertised_address": HOST,
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": f"{HOST}:{bolt_port}",
        "server.bolt.advertised_address": f"{HOST}:{bolt_port}",
        "server.http.enabled": "true",
        "server.http.listen_address": f"{HOST}:{http_port}",
        "server.http.advertised_address": f"{HOST}:{http_port}",
        "server.https.enabled": "false",
        "dbms.security.auth_enabled": "true",
        "browser.post_connect_cmd": build_login_commands(),
        "dbms.security.http_static_content_security_policy_header": CONTENT_SECURITY_POLICY,
        **PRIVACY_SETTINGS,
        **(
            _SHUTDOWN_SETTINGS_LTS
            if is_lts(version)
            else _SHUTDOWN_SETTINGS | PRIVACY_SETTINGS_SINCE_2025
        ),
        **_TUNING_SETTINGS,
        **RECOVERY_SETTINGS,
    }
    # By default, Neo4j sizes its page cache to the machine, and fills it only as it reads.
    if megabytes := get_memory_limit_megabytes():
        settings["server.memory.pagecache.size"] = f"{megabytes // 2}m"
    lines = ["# Phrasewalk overwrites this file at every start."]
    lines += [f"{name}={value}" for name, value in settings.items()]
    instance.config_directory.mkdir(exist_ok=True)
    (instance.config_directory / "neo4j.conf").write_text("\n".join(lines) + "\n")


def build_server_command(instance: Instance, version: str) -> list[str]:
    """Return the command line that runs the server."""
    main_class = "org.neo4j.server." + (
        "CommunityEntryPoint" if is_lts(version) else "Neo4jCommunity"
    )
    return [
        *build_java_command(version, main_class),
        instance.home_argument,
        f"--config-dir={instance.config_directory}",
    ]


def build_java_command(version: str, main_class: str) -> list[str]:
    """Return the command that runs `main_class`, after fetching Java and the jars if needed."""
    megabytes = get_memory_limit_megabytes()
    java = find_java(list_supported_java_versions(version))
    opened_packages = ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
    return [
        str(java.executable),
        # The heap starts small and grows to a quarter of the machine or container, 3 GB at most.
        "-Xms192m",
        f"-Xmx{megabytes // 2}m" if megabytes else "-XX:MaxRAMPercentage=25",
        "-XX:ErgoHeapSizeLimit=3g",
        # The default collector's background threads take cores from loads and queries.
        "-XX:+UseParallelGC",
        # A load's open transactions are copied at each collection, so collect rarely.
        "-XX:NewRatio=1",
        "-XX:+ExitOnOutOfMemoryError",
        "-Dfile.encoding=UTF-8",
        "-Djava.awt.headless=true",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened_packages),
        "--enable-native-access=ALL-UNNAMED",
        *(["--sun-misc-unsafe-memory-access=allow"] if java.major >= 24 else []),
        "-cp",
        os.pathsep.join(map(str, ensure_class_path(version))),
        main_class,
    ]


def ensure_password(instance: Instance) -> None:
    """Generate the password, unless there is one. The server must not be running."""
    if instance.password_file.exists():
        return
    # Neo4j accepts an initial password only for a new system database. That holds no graph data.
    for part in ("databases", "transactions"):
        shutil.rmtree(instance.directory / "data" / part / "system", ignore_errors=True)
    password = secrets.token_hex(16)
    auth_file = instance.directory / "data/dbms/auth.ini"
    auth_file.parent.mkdir(parents=True, exist_ok=True)
    _write_private_file(auth_file, f"{USERNAME}:{_hash_password(password)}:\n")
    _write_private_file(instance.password_file, f"{password}\n")


def _hash_password(password: str) -> str:
    """Hash a password as `neo4j-admin dbms set-initial-password` does.

    That tool takes the password as an argument, which other users of the machine can read.
    """
    salt, rounds = secrets.token_bytes(32), 1024
    digest = salt + password.encode()
    for _ in range(rounds):
        digest = hashlib.sha256(digest).digest()
    return f"SHA-256,{digest.hex().upper()},{salt.hex().upper()},{rounds}"


def _write_private_file(path: Path, text: str) -> None:
    with replace_atomically(path) as temporary_path:
        temporary_path.touch(mode=0o600)
        temporary_path.write_text(text)
