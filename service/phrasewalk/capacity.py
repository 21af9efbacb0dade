"""How many query workers fit this machine's cores and memory."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from phrasewalk.settings import get_configured_address

# What a worker with every model adds to the pages that the workers share, with full caches.
_WORKER_MEMORY_BYTES = 700 * 2**20
# The rest is for the system and the shared pages, and for Neo4j if it runs on this machine.
_MEMORY_SHARE = 0.8
_MEMORY_SHARE_WITH_NEO4J = 0.5


def count_cores() -> int:
    """Return how many cores this process may use."""
    return os.process_cpu_count() or 1


def choose_worker_count(max_workers: int) -> int:
    """Return one worker for each core, or as many as fit in memory, but at least one."""
    share = _MEMORY_SHARE if get_configured_address() else _MEMORY_SHARE_WITH_NEO4J
    fitting_count = int(share * read_memory_limit() / _WORKER_MEMORY_BYTES)
    return max(1, min(count_cores(), fitting_count, max_workers))


def read_memory_limit(root: Path = Path("/")) -> int:
    """Return the least of the physical memory and the limits of this process's cgroups."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in _list_limit_files(root):
        # An unlimited cgroup holds "max".
        with suppress(OSError, ValueError):
            limits.append(int(path.read_text()))
    return min(limits)


def _list_limit_files(root: Path) -> Iterator[Path]:
    """Yield the limit file of each of the process's cgroups and their ancestors, in both cgroup
    versions. A container may see only its own cgroup, at the top of the hierarchy."""
    try:
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, name = line.split(":", 2)
        if controllers in ("", "memory"):
            file_name = "memory.limit_in_bytes" if controllers else "memory.max"
            cgroup = Path(name.lstrip("/"))
            for directory in cgroup, *cgroup.parents:
                yield root / "sys/fs/cgroup" / controllers / directory / file_name
