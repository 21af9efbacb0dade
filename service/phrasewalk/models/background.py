"""Fetches resources in a child process, which returns a conversion's memory when it exits and
never holds the caller's interpreter lock."""

import subprocess
import sys
from collections.abc import Collection


class FetchProcess:
    """Starts at once, and ends with the calling process at the latest."""

    def __init__(self, langs: Collection[str]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", "-m", "phrasewalk.models", *langs],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        )

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def collect_errors(self) -> list[str]:
        """Wait until the fetch ends, and return a message for each failure."""
        output = self._process.stdout.read() if self._process.stdout else ""
        errors = [line for line in output.splitlines() if line]
        if status := self._process.wait():
            errors.append(
                f"The process that fetches the models exited with status {status}."
                " Run `phrasewalk models fetch` for the cause."
            )
        return errors

    def close(self) -> None:
        """Cancel the fetch if it is still running."""
        if not (self._process.stdin and self._process.stdin.closed):
            self._process.communicate()
