"""Paraphrases from the translations you already own."""

from importlib import import_module
from typing import TYPE_CHECKING

from phrasewalk.errors import GraphError, InputError, PhrasewalkError, UnavailableError

__all__ = [
    "Address",
    "Edit",
    "GraphError",
    "InputError",
    "Paraphrase",
    "ParaphraseAnswer",
    "Paraphraser",
    "PhrasewalkError",
    "Query",
    "Rewrite",
    "RewriteAnswer",
    "Sentence",
    "UnavailableError",
]

if TYPE_CHECKING:
    from phrasewalk.client import Paraphraser
    from phrasewalk.options import Query, Sentence
    from phrasewalk.results import Edit, Paraphrase, ParaphraseAnswer, Rewrite, RewriteAnswer
    from phrasewalk.settings import Address
else:
    # Importing any submodule runs this file, so the public names are imported on first access.
    def __getattr__(name: str) -> object:
        if name in __all__:
            for module_name in "settings", "options", "results", "client":
                module = import_module(f"{__name__}.{module_name}")
                if hasattr(module, name):
                    return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
