"""Process tuning, and worker pools that answer a long stream with one Paraphraser each."""

import atexit
import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import batched, chain, islice
from typing import TYPE_CHECKING

from phrasewalk.capacity import choose_worker_count
from phrasewalk.client import Paraphraser
from phrasewalk.errors import PhrasewalkError
from phrasewalk.models.inventory import Inventory
from phrasewalk.models.loading import suppress_warnings

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

type BatchFunction[T, R] = Callable[[Paraphraser, list[T]], Sequence[R]]

# Commands use a long timeout, since waiting for a busy server is better than failing.
CLI_TIMEOUT_SECONDS = 20.0
# Up to this many batches finish in process faster than workers can start.
_MAX_IN_PROCESS_BATCHES = 4
_MAX_WORKERS = 16


def tune_process() -> None:
    """Tune a process that Phrasewalk owns, before NumPy, Numba and the driver are imported."""
    # Those imports allocate many objects and no garbage. Collections during import and at exit
    # would take a fifth of a command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # A query's matrices are tiny, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def map_batches[T, R](
    function: BatchFunction[T, R],
    items: Iterable[T],
    paraphraser: Paraphraser,
    *,
    batch_size: int = 100,
    workers: int | None = None,
) -> Iterator[R]:
    """Yield the results of `function(paraphraser, batch)` in order, with bounded read-ahead.

    `function` must be picklable: a module-level function, or a `partial` of one. A short stream
    runs on `paraphraser`. Workers read the database address from the environment, and use
    the same models as `paraphraser`.
    """
    batches: Iterator[list[T]] = map(list, batched(items, batch_size, strict=False))
    workers = workers or choose_worker_count(_MAX_WORKERS)
    if workers > 1:
        first_batches = list(islice(batches, _MAX_IN_PROCESS_BATCHES + 1))
        batches = chain(first_batches, batches)
        if len(first_batches) > _MAX_IN_PROCESS_BATCHES:
            # Start the local server, or fail, once here instead of in every worker.
            paraphraser.stats()
            yield from _map_in_workers(function, batches, workers, paraphraser.model_inventory)
            return
    for batch in batches:
        yield from function(paraphraser, batch)


@contextmanager
def open_process_pool(worker_count: int, recovery_hint: str) -> Iterator[ProcessPoolExecutor]:
    """Yield a pool whose workers exit with the block, or when this process dies.

    `recovery_hint` is appended to the error if the operating system kills a worker.
    """
    # Every command imports this module, but few start a pool.
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    existing_children = set(multiprocessing.active_children())
    # A forked child would inherit the driver's sockets and none of its threads.
    pool = ProcessPoolExecutor(
        worker_count, multiprocessing.get_context("spawn"), _initialize_worker
    )
    try:
        yield pool
    except BrokenExecutor as error:
        raise PhrasewalkError(
            f"A worker process was killed, possibly because memory ran out. {recovery_hint}"
        ) from error
    finally:
        for process in set(multiprocessing.active_children()) - existing_children:
            process.kill()
        pool.shutdown(cancel_futures=True)


def _map_in_workers[T, R](
    function: BatchFunction[T, R], batches: Iterator[list[T]], workers: int, inventory: Inventory
) -> Iterator[R]:
    pending: deque[Future[Sequence[R]]] = deque()
    with open_process_pool(workers, "Run the rest of the input again.") as pool:
        for index, batch in enumerate(batches):
            pending.append(pool.submit(_run_batch, function, batch, inventory, index == 0))
            if len(pending) > 3 * workers:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def _initialize_worker() -> None:
    # Each worker uses one core, and the parent handles SIGINT.
    os.environ["OMP_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


@cache
def _get_worker_paraphraser() -> Paraphraser:
    tune_process()
    return Paraphraser(start_server=False, timeout=CLI_TIMEOUT_SECONDS)


def _run_batch[T, R](
    function: BatchFunction[T, R], batch: list[T], inventory: Inventory, is_first_batch: bool
) -> Sequence[R]:
    paraphraser = _get_worker_paraphraser()
    paraphraser.model_inventory = inventory
    # Only one worker reports the missing models.
    with nullcontext() if is_first_batch else suppress_warnings():
        return function(paraphraser, batch)
