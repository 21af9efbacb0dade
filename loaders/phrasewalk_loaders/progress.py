"""Progress bars on a terminal, and the time that each stage of a load took."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


class Progress:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def track_stage(self, name: str, total: int, unit: str) -> Iterator[Callable[[int], object]]:
        """Show a progress bar, yield the function that advances it, and record the duration."""
        start_time = time.perf_counter()
        with tqdm(
            desc=name,
            total=total,
            unit=f" {unit}",
            unit_scale=total > 9999,
            disable=None if total else True,
            leave=False,
        ) as bar:
            yield bar.update
        self.seconds[name] += time.perf_counter() - start_time
