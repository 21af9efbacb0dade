"""Progress messages for slow steps, such as a download or a server start."""

import sys


def print_progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
