"""Reports which resources the cache lacks, and downloads and converts them."""

import os
from collections.abc import Collection
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from phrasewalk.errors import InputError, PhrasewalkError
from phrasewalk.models.inventory import pin_inventory, scan_cache
from phrasewalk.models.loading import load_models, warm_up_models
from phrasewalk.models.resources import Resource, collect_resources, describe_resources
from phrasewalk.models.store import build_resource, locate_resource
from phrasewalk.settings import get_cache_directory

if TYPE_CHECKING:
    from filelock import BaseFileLock


class ResourceStatus(NamedTuple):
    """`directory` is in the cache, and `source_directory` is the one that the user names."""

    resource: Resource
    state: Literal["ready", "missing", "off", "invalid"]
    directory: Path | None = None
    source_directory: Path | None = None
    error: str | None = None

    @property
    def needs_download(self) -> bool:
        return self.state == "missing" and not self.source_directory


def get_statuses(langs: Collection[str]) -> list[ResourceStatus]:
    """Return the status of each resource of `langs`, as it is in the cache now."""
    return [_get_status(resource) for resource in collect_resources(langs)]


def _get_status(resource: Resource) -> ResourceStatus:
    setting = resource.read_setting()
    if setting == "off":
        return ResourceStatus(resource, "off")
    try:
        directory = locate_resource(resource, setting)
    except InputError as error:
        return ResourceStatus(resource, "invalid", None, setting, str(error))
    return ResourceStatus(
        resource, "ready" if directory.is_dir() else "missing", directory, setting
    )


def is_download_allowed() -> bool:
    return os.environ.get("PHRASEWALK_NO_DOWNLOAD", "").lower() in ("", "0", "false", "no")


def list_fetchable(langs: Collection[str]) -> list[ResourceStatus]:
    """Return the missing resources, except downloads if PHRASEWALK_NO_DOWNLOAD is set."""
    return [
        status
        for status in get_statuses(langs)
        if status.state == "missing" and (status.source_directory or is_download_allowed())
    ]


def describe_fetch(statuses: Collection[ResourceStatus]) -> str:
    """Return the message that announces a fetch, with the size of each download."""
    downloads = [status.resource for status in statuses if status.needs_download]
    sentences = [f"Converting {s.source_directory}." for s in statuses if s.source_directory]
    if downloads:
        sentences.append(
            f"Fetching {sum(resource.download_mb for resource in downloads)} MB of models, once:"
            f" {describe_resources(downloads)}. PHRASEWALK_NO_DOWNLOAD=1 skips this."
        )
    return " ".join(sentences)


def fetch_models(langs: Collection[str]) -> list[str]:
    """Cache the missing resources of `langs`, with their derived arrays and compiled kernels.
    Return an error message for each resource that failed."""
    errors = []
    try:
        fetchable = list_fetchable(langs)
        with _create_fetch_lock() if fetchable else nullcontext():
            for status in fetchable:
                try:
                    build_resource(status.resource, status.source_directory)
                except PhrasewalkError as error:
                    errors.append(str(error))
            prepare_models(langs)
    except InputError as error:
        errors.append(str(error))
    except OSError as error:
        errors.append(
            f"Cannot write to {get_cache_directory()}: {error.strerror}. Free some disk space, or"
            " set XDG_CACHE_HOME to a writable directory."
        )
    return list(dict.fromkeys(errors))


def prepare_models(langs: Collection[str]) -> None:
    """Open what the cache holds now, so that no query waits for derived arrays or kernels."""
    with pin_inventory(scan_cache()):
        for lang in langs:
            warm_up_models(load_models(lang))


def is_fetch_running() -> bool:
    """Return whether any process is in `fetch_models` for this cache."""
    lock = _create_fetch_lock()
    try:
        with lock.acquire(blocking=False):
            return False
    except OSError as error:
        # Any other error means that the cache is read-only.
        return isinstance(error, TimeoutError)


def _create_fetch_lock() -> BaseFileLock:
    from filelock import FileLock

    return FileLock(get_cache_directory() / "models.lock")
