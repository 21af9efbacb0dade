"""A fixed view of the cache, so that a download by another process never changes the models in
the middle of a command or a batch."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import NamedTuple

from phrasewalk.models.resources import Setting, list_resources
from phrasewalk.settings import get_cache_directory

# The cache directory, and the directories of the resources that it held at one moment.
type Inventory = frozenset[Path]


class ModelSelection(NamedTuple):
    """Everything that determines a language's models. `settings` has one for each resource."""

    lang: str
    settings: tuple[Setting, ...]
    inventory: Inventory


_pinned_inventory: ContextVar[Inventory | None] = ContextVar("pinned_inventory", default=None)


def scan_cache() -> Inventory:
    cache_directory = get_cache_directory()
    paths = (p for name in ("lexicon", "encoder") for p in cache_directory.glob(f"{name}-*/*/"))
    return frozenset([cache_directory, *(path for path in paths if not path.suffix)])


@contextmanager
def pin_inventory(inventory: Inventory) -> Iterator[None]:
    """Make `load_models` in this thread see only `inventory` until the block ends."""
    token = _pinned_inventory.set(inventory)
    try:
        yield
    finally:
        _pinned_inventory.reset(token)


def select_models(lang: str) -> ModelSelection:
    """Outside `pin_inventory`, a process keeps the inventory of its first call."""
    inventory = _pinned_inventory.get()
    if inventory is None:
        inventory = _scan_cache_once(get_cache_directory())
    settings = tuple(resource.read_setting() for resource in list_resources(lang))
    return ModelSelection(lang, settings, inventory)


@cache
def _scan_cache_once(cache_directory: Path) -> Inventory:
    return scan_cache()
