"""Language-specific behavior behind one interface, and the tokenizer."""

import pkgutil
from functools import cache

from phrasewalk.lang.base import Language

__all__ = ["TAGGED_LANGUAGES", "Language", "get_language"]

# Languages with code of their own, imported on first use. The others have only data files.
_SUBCLASSES = {
    "en": "phrasewalk.lang.en.language:English",
    "zh": "phrasewalk.lang.zh.language:Chinese",
}
TAGGED_LANGUAGES = tuple(_SUBCLASSES)


@cache
def get_language(code: str) -> Language:
    """Return the language of a code from `parse_language_code`. Every code has one."""
    language_class = pkgutil.resolve_name(_SUBCLASSES[code]) if code in _SUBCLASSES else Language
    language: Language = language_class(code)
    return language
