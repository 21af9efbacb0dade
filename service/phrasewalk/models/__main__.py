"""The child of `background.FetchProcess`. It takes language codes, and prints each error."""

import os
import signal
import sys
import threading
import time

from phrasewalk.models.fetching import fetch_models

_CLEANUP_TIMEOUT_SECONDS = 5


def _exit_when_input_closes() -> None:
    """The parent closes the pipe to cancel the fetch, and the system does if the parent dies."""
    os.read(sys.stdin.fileno(), 1)
    # KeyboardInterrupt deletes the partial files, but it cannot interrupt native code.
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    time.sleep(_CLEANUP_TIMEOUT_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_exit_when_input_closes, daemon=True).start()
    print(*fetch_models(sys.argv[1:]), sep="\n")
