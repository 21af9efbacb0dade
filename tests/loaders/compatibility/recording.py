"""Record a home as a given `phrasewalk` command writes it, and restore such a recording.

A recording is the home's loader/ directory and a dump of its graph. To make one, run:

    python -m tests.loaders.compatibility.recording COMMAND OUTPUT_DIRECTORY
"""

import argparse
import base64
import gzip
import json
import os
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from phrasewalk.graph.database import Database
from phrasewalk.local_neo4j import get_local_address
from tests.corpus import write_corpus

DUMP_NAME = "graph.json.gz"
# The built-in patterns are published only for Neo4j Browser, and would be most of the dump, so it
# keeps a sample of them.
BUILT_IN_PATTERN_STRIDE = 100
USER_PATTERN = """
language en

pattern bargain
  match     very cheap
  generate  a bargain
"""


def record_home(command, output_directory):
    with tempfile.TemporaryDirectory() as directory:
        home = Path(directory, "home")
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")
        } | {"PHRASEWALK_HOME": str(home)}

        def run_command(*args, input=""):
            subprocess.run([command, *args], input=input, text=True, env=environment, check=True)

        try:
            run_command("load", *write_corpus(Path(directory), 60, ["de", "zh"]), "--name", "shop")
            run_command("overrides", "allow", "lamp", "lantern", "--lang", "en")
            run_command("overrides", "block", "car", "automobile", "--lang", "en", "--one-way")
            run_command("patterns", "add", "-", input=USER_PATTERN)
            with Database(get_local_address(home)) as database:
                dump = dump_graph(database.driver)
        finally:
            run_command("db", "stop")
        shutil.rmtree(output_directory / "loader", ignore_errors=True)
        shutil.copytree(home / "loader", output_directory / "loader")
    text = json.dumps(dump, default=encode_bytes, ensure_ascii=False, sort_keys=True)
    (output_directory / DUMP_NAME).write_bytes(gzip.compress(text.encode(), mtime=0))


def restore_home(recording_directory, home, driver):
    """Copy a recording into `home`, and into the database of `driver`, which has no nodes."""
    shutil.copytree(recording_directory / "loader", home / "loader")
    text = gzip.decompress((recording_directory / DUMP_NAME).read_bytes())
    restore_graph(driver, json.loads(text, object_hook=decode_bytes))


def dump_graph(driver):
    def fetch_rows(query):
        return driver.execute_query(query).records

    columns = "RETURN elementId(n), labels(n), properties(n) ORDER BY n.lang, n.name"
    nodes = fetch_rows(f"MATCH (n) WHERE coalesce(n.origin, '') <> 'built-in' {columns}")
    built_in_patterns = fetch_rows(f"MATCH (n:Pattern {{origin: 'built-in'}}) {columns}")
    nodes += built_in_patterns[::BUILT_IN_PATTERN_STRIDE]
    node_indexes = {element_id: index for index, (element_id, _, _) in enumerate(nodes)}
    relationships = defaultdict(list)
    for kind, start, end, properties in fetch_rows(
        "MATCH (a)-[r]->(b) RETURN type(r), elementId(a), elementId(b), properties(r)"
    ):
        relationships[kind].append([node_indexes[start], node_indexes[end], properties])
    schema = fetch_rows("SHOW CONSTRAINTS YIELD createStatement") + fetch_rows(
        "SHOW RANGE INDEXES YIELD createStatement, owningConstraint"
        " WHERE owningConstraint IS NULL RETURN createStatement"
    )
    return {
        "nodes": [[labels, properties] for _, labels, properties in nodes],
        "relationships": relationships,
        "schema": [statement for (statement,) in schema],
    }


def restore_graph(driver, dump):
    # The schema that earlier tests left could hide an index that the recording lacks.
    for kind, listing in ("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "RANGE INDEXES"):
        for (name,) in driver.execute_query(f"SHOW {listing} YIELD name").records:
            driver.execute_query(f"DROP {kind} `{name}`")
    for statement in dump["schema"]:
        driver.execute_query(statement)
    driver.execute_query("CALL db.awaitIndexes()")
    [(element_ids,)] = driver.execute_query(
        "UNWIND $nodes AS row CREATE (n:$(row[0])) SET n = row[1] RETURN collect(elementId(n))",
        nodes=dump["nodes"],
    ).records
    for kind, rows in dump["relationships"].items():
        driver.execute_query(
            f"""
            UNWIND $rows AS row
            MATCH (a) WHERE elementId(a) = row[0]
            MATCH (b) WHERE elementId(b) = row[1]
            CREATE (a)-[r:{kind}]->(b) SET r = row[2]
            """,
            rows=[[element_ids[a], element_ids[b], properties] for a, b, properties in rows],
        )


def encode_bytes(value):
    return {"base64": base64.b64encode(value).decode()}


def decode_bytes(value):
    return base64.b64decode(value["base64"]) if value.keys() == {"base64"} else value


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the path of a `phrasewalk` executable")
    parser.add_argument("output_directory", type=Path)
    arguments = parser.parse_args()
    record_home(arguments.command, arguments.output_directory)
