"""Run tasks in this process, in a process pool or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from phrasewalk.errors import InputError, UnavailableError
from phrasewalk.workers import open_process_pool

# Up to these sizes, starting a process pool takes longer than reading or aligning.
_MAX_IN_PROCESS_BYTES = 2_000_000
_MAX_IN_PROCESS_PAIRS = 2_000
# While tasks are pending, the number of workers is read again at this interval.
_RESIZE_POLL_SECONDS = 1.0


@dataclass(frozen=True)
class Workers:
    """Runs tasks on `executor` or, if that is None, in this process.

    `count_workers` is called repeatedly, because a Dask cluster can grow or shrink during a load.
    """

    executor: Executor | None = None
    count_workers: Callable[[], int] = lambda: 1

    def run_tasks[K, T](self, tasks: Iterable[tuple[K, Callable[[], T]]]) -> Iterator[tuple[K, T]]:
        """Yield each task's key and result in order of completion. `tasks` is read lazily."""
        if self.executor is None:
            yield from ((key, task()) for key, task in tasks)
            return
        pending: dict[Future[T], K] = {}

        def collect_results(get_max_pending: Callable[[], int]) -> Iterator[tuple[K, T]]:
            while len(pending) > get_max_pending():
                for future in wait(pending, _RESIZE_POLL_SECONDS, FIRST_COMPLETED).done:
                    yield pending.pop(future), future.result()

        for key, task in tasks:
            pending[self.executor.submit(task)] = key
            yield from collect_results(self.count_workers)
        yield from collect_results(lambda: 0)


@contextmanager
def open_workers(
    max_processes: int, *, byte_count: int = 0, pair_count: int = 0, scheduler: str | None = None
) -> Iterator[Workers]:
    """Yield workers for reading `byte_count` bytes or aligning `pair_count` sentence pairs."""
    is_small = byte_count <= _MAX_IN_PROCESS_BYTES and pair_count <= _MAX_IN_PROCESS_PAIRS
    if scheduler:
        with _connect_to_dask(scheduler) as client:
            yield Workers(
                client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values()))
            )
    elif is_small or max_processes <= 1:
        yield Workers()
    else:
        advice = "The graph is unchanged. Load again with a smaller --memory."
        with open_process_pool(max_processes, advice) as pool:
            yield Workers(pool, lambda: max_processes)


def _connect_to_dask(scheduler: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask. Install phrasewalk[dask].") from None
    client_class: Any = distributed.Client
    try:
        return client_class(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"Cannot reach a Dask scheduler at {scheduler!r}. Check the address, which looks like"
            " tcp://HOST:8786."
        ) from error
