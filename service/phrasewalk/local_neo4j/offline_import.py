"""Build a store with Neo4j's offline importer, to replace that of the local server."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from phrasewalk.errors import UnavailableError
from phrasewalk.local_neo4j import configuration, jars


def import_store(working_directory: Path, arguments: Sequence[str]) -> Path:
    """Run `database import full` in `working_directory`, and return the new data directory."""
    (working_directory / "neo4j.conf").write_text("db.tx_log.preallocate=false\n")
    command = configuration.build_java_command(
        jars.get_configured_version(), "org.neo4j.cli.AdminTool"
    )
    environment = {name: value for name, value in os.environ.items() if "NEO4J_" not in name}
    result = subprocess.run(
        [*command, "database", "import", "full", *arguments, "--", "neo4j"],
        cwd=working_directory,
        env=environment | dict.fromkeys(["NEO4J_HOME", "NEO4J_CONF"], str(working_directory)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    if result.returncode:
        causes = [line for line in result.stdout.splitlines() if line[:1].strip()][-4:]
        raise UnavailableError(
            f"Neo4j's importer failed, and the graph is unchanged: {' '.join(causes)}"
        )
    return working_directory / "data"
