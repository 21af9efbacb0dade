"""The division of a load's memory budget among its processes and DuckDB."""

from dataclasses import dataclass

from phrasewalk.capacity import count_cores
from phrasewalk_loaders.limits import DEFAULT_MEMORY_GB

# The peak memory of each process, excluding DuckDB.
_MAIN_PROCESS_MEMORY_GB = 0.7
_WORKER_MEMORY_GB = 1.0
# DuckDB's limit while the workers are running.
ALIGNMENT_WORKSPACE_MEMORY_GB = _MAIN_PROCESS_MEMORY_GB / 2


@dataclass(frozen=True)
class Resources:
    """The memory budget and the Dask scheduler of a load. The graph depends on neither."""

    memory_gb: float = DEFAULT_MEMORY_GB
    scheduler: str | None = None

    @property
    def core_count(self) -> int:
        return count_cores()

    @property
    def max_processes(self) -> int:
        available_gb = self.memory_gb - _MAIN_PROCESS_MEMORY_GB
        return max(1, min(self.core_count, int(available_gb / _WORKER_MEMORY_GB)))

    @property
    def counting_memory_gb(self) -> float:
        return 0.7 * (self.memory_gb - _MAIN_PROCESS_MEMORY_GB)
