"""Wall-clock timing for the benchmarks."""

import time


def time_call(function, *arguments) -> float:
    """Return the seconds that `function(*arguments)` takes."""
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start
