"""The Numba decorator for inner loops, and the array types of their arguments."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numpy.typing import NDArray

IntArray = NDArray[np.int64]
FloatArray = NDArray[np.float64]
BoolArray = NDArray[np.bool_]
RecordArray = NDArray[np.void]


class _FastLoadingCache(FunctionCache):
    """Loads cached machine code without importing Numba's compiler, which takes longer than the
    rest of a command-line query. It uses Numba's internals, so pyproject.toml bounds the version.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]


def compile_kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function once for each installation. The compiled code releases the GIL."""
    compiled: Any = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    compiled._cache = _FastLoadingCache(function)  # type: ignore[no-untyped-call]
    return cast(F, compiled)
