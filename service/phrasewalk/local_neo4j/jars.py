"""Neo4j's jars: a pinned list for each version, downloaded once into the cache directory."""

import os
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from phrasewalk.errors import InputError, UnavailableError
from phrasewalk.local_neo4j.messages import print_progress
from phrasewalk.settings import get_cache_directory

DEFAULT_VERSION = "2026.08.1"
_PINS_DIRECTORY = resources.files("phrasewalk.local_neo4j") / "pins"
_MAX_PARALLEL_DOWNLOADS = 16


class JarPin(NamedTuple):
    """One jar. `coordinates` is group:artifact:version, with :classifier if it has one."""

    coordinates: str
    size_bytes: int
    sha256: str

    @property
    def filename(self) -> str:
        return self.coordinates.replace(":", "-") + ".jar"

    @property
    def repository_path(self) -> str:
        """The jar's path relative to the root of a Maven repository."""
        group, artifact, version, *classifier = self.coordinates.split(":")
        stem = "-".join([artifact, version, *classifier])
        return f"{group.replace('.', '/')}/{artifact}/{version}/{stem}.jar"


def get_configured_version() -> str:
    """Return the version of Neo4j to run."""
    version = os.environ.get("PHRASEWALK_NEO4J_VERSION") or DEFAULT_VERSION
    supported = sorted(file.name.removesuffix(".txt") for file in _PINS_DIRECTORY.iterdir())
    if version not in supported:
        raise InputError(f"PHRASEWALK_NEO4J_VERSION is {version!r}. Use {' or '.join(supported)}.")
    return version


def is_lts(version: str) -> bool:
    """Return whether `version` is 5.26, which needs its own Java, settings and main class."""
    return version.startswith("5.")


def read_pins(version: str) -> list[JarPin]:
    lines = (_PINS_DIRECTORY / f"{version}.txt").read_text("utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return [JarPin(coordinates, int(size), sha256) for coordinates, size, sha256 in rows]


def ensure_class_path(version: str) -> list[Path]:
    """Return the jars of `version` in class path order, after downloading any that are missing."""
    directory = get_cache_directory() / f"neo4j-{version}"
    pins = read_pins(version)
    if _find_missing_jars(pins, directory):
        directory.mkdir(parents=True, exist_ok=True)
        with FileLock(directory / "lock"):
            # Another process may have downloaded them while this one waited for the lock.
            if missing_pins := _find_missing_jars(pins, directory):
                _download_jars(missing_pins, directory)
    return [directory / pin.filename for pin in pins]


def _find_missing_jars(pins: list[JarPin], directory: Path) -> list[JarPin]:
    # A jar is renamed into the directory only after its hash is verified, so the size suffices.
    sizes = {path.name: path.stat().st_size for path in directory.glob("*.jar")}
    return [pin for pin in pins if sizes.get(pin.filename) != pin.size_bytes]


def _get_repository_url() -> str:
    if mirror_url := os.environ.get("PHRASEWALK_MAVEN_MIRROR"):
        return mirror_url.rstrip("/")
    from jgo.maven import MavenContext

    return str(MavenContext().remote_repos["central"])


def _download_jars(pins: list[JarPin], output_directory: Path) -> None:
    """Download jars in parallel. Completed downloads are retained even if another one fails."""
    from tqdm import tqdm

    from phrasewalk.io.downloads import DownloadError, create_client, download_file

    repository_url = _get_repository_url()
    total_bytes = sum(pin.size_bytes for pin in pins)
    print_progress(
        f"Fetching Neo4j Community ({total_bytes / 1e6:.0f} MB, once) into {output_directory}"
    )

    def download_jar(pin: JarPin) -> int:
        url = f"{repository_url}/{pin.repository_path}"
        download_file(client, url, pin.sha256, output_directory / pin.filename)
        return pin.size_bytes

    largest_first = sorted(pins, key=lambda pin: -pin.size_bytes)
    try:
        with (
            create_client() as client,
            ThreadPoolExecutor(_MAX_PARALLEL_DOWNLOADS) as pool,
            tqdm(total=total_bytes, unit="B", unit_scale=True, disable=None, leave=False) as bar,
        ):
            # On an error, map() cancels the downloads that have not started.
            for size_bytes in pool.map(download_jar, largest_first):
                bar.update(size_bytes)
    except DownloadError as error:
        raise UnavailableError(
            f"{error} Check the network and PHRASEWALK_MAVEN_MIRROR, or set NEO4J_URI to use an"
            " external server."
        ) from error
