"""Finds a Java runtime that Neo4j supports, or downloads one from conda-forge."""

import asyncio
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from phrasewalk.errors import UnavailableError
from phrasewalk.local_neo4j.jars import is_lts
from phrasewalk.local_neo4j.messages import print_progress
from phrasewalk.settings import get_cache_directory

_SYSTEM_JAVA_HOME_GLOBS = ("usr/lib/jvm/*", "Library/Java/JavaVirtualMachines/*/Contents/Home")


class Java(NamedTuple):
    executable: Path
    major: int


def list_supported_java_versions(neo4j_version: str) -> tuple[int, ...]:
    """Return the Java versions that a Neo4j runs on, the one to fetch first."""
    return (21, 17) if is_lts(neo4j_version) else (25, 21)


def find_java(major_versions: tuple[int, ...]) -> Java:
    """Return a Java of one of these versions, after fetching the first if there is none."""
    for java_home in list_java_homes():
        if (java := _inspect_java_home(java_home)) and java.major in major_versions:
            return java
    prefix = get_cache_directory() / f"java-{major_versions[0]}"
    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix / "lock"):
        if not (prefix / "complete").exists():
            _install_java(major_versions[0], prefix)
            (prefix / "complete").touch()
    for java_home in (prefix / "lib/jvm", prefix / "Library/lib/jvm"):
        if java := _inspect_java_home(java_home):
            return java
    raise UnavailableError(f"The Java in {prefix} is damaged. Delete that directory and try again.")


def list_java_homes() -> Iterator[Path]:
    if java_home := os.environ.get("JAVA_HOME"):
        yield Path(java_home)
    if executable := shutil.which("java"):
        yield Path(executable).resolve().parent.parent
    for pattern in _SYSTEM_JAVA_HOME_GLOBS:
        yield from sorted(Path("/").glob(pattern), reverse=True)


def _inspect_java_home(java_home: Path) -> Java | None:
    """Read a Java's version from its `release` file, which is quicker than running it."""
    try:
        release = (java_home / "release").read_text("utf-8", errors="replace")
    except OSError:
        return None
    version = re.search(r'^JAVA_VERSION="(\d+)', release, re.MULTILINE)
    executable = shutil.which("java", path=java_home / "bin")
    return Java(Path(executable), int(version[1])) if version and executable else None


def _install_java(major: int, prefix: Path) -> None:
    from concurrent.futures import ThreadPoolExecutor

    import rattler

    async def install_packages() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"openjdk {major}.*"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, show_progress=False)

    print_progress(f"Fetching Java {major} (about 200 MB, once) into {prefix}")
    try:
        # Use a new thread, since the caller's may already run an event loop, as in a notebook.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, install_packages()).result()
    except Exception as error:  # rattler's errors have no common base.
        raise UnavailableError(
            f"Cannot fetch Java {major}: {' '.join(str(error).split())}."
            f" Check the network, or install Java {major} and set JAVA_HOME."
        ) from error
