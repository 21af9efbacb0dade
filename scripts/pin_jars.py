"""Write the pinned list of jars for one version of Neo4j Community. Needs Maven.

Usage: python scripts/pin_jars.py 2026.08.1
"""

import argparse
import hashlib
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

PINS_DIRECTORY = Path(__file__).parent.parent / "service/phrasewalk/local_neo4j/pins"
# The last Neo4j Browser that was published as a jar. It works with later servers.
BROWSER_VERSION = "5.24.0"
POM_TEMPLATE = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>phrasewalk</groupId><artifactId>pins</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId>
      <version>{browser}</version>
    </dependency>
  </dependencies>
</project>
"""
# group:artifact:jar[:classifier]:version:scope:path
DEPENDENCY_PATTERN = re.compile(
    r"([\w.-]+):([\w.-]+):jar(:[\w.-]+)?:([\w.-]+):(?:compile|runtime):(.+?\.jar)"
)


def list_dependencies(version: str) -> str:
    with tempfile.TemporaryDirectory() as temporary_directory:
        Path(temporary_directory, "pom.xml").write_text(
            POM_TEMPLATE.format(version=version, browser=BROWSER_VERSION)
        )
        options = ["includeScope=runtime", "outputAbsoluteArtifactFilename=true", "outputFile=list"]
        command = ["mvn", "-B", "-q", "dependency:list", *(f"-D{option}" for option in options)]
        subprocess.run(command, cwd=temporary_directory, check=True)
        return Path(temporary_directory, "list").read_text()


def format_pins(listing: str) -> Iterator[str]:
    for group, artifact, classifier, version, path in DEPENDENCY_PATTERN.findall(listing):
        jar = Path(path).read_bytes()
        digest = hashlib.sha256(jar).hexdigest()
        yield f"{group}:{artifact}:{version}{classifier} {len(jar)} {digest}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    version = parser.parse_args().version
    header = "# Coordinates, bytes and SHA-256, written by scripts/pin_jars.py.\n"
    lines = format_pins(list_dependencies(version))
    (PINS_DIRECTORY / f"{version}.txt").write_text(header + "".join(lines))


if __name__ == "__main__":
    main()
