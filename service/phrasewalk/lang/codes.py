"""One code for each language, however it is tagged."""

import re
from collections.abc import Collection
from functools import lru_cache

from phrasewalk.errors import InputError

# Written Norwegian that is tagged "no" is Bokmål.
_ALIASES = {"no": "nb"}
# The scripts of transliterations, by the name that ends a POSIX locale's modifier.
_SCRIPTS = {
    "latin": "Latn",
    "iqtelif": "Latn",
    "cyrillic": "Cyrl",
    "arabic": "Arab",
    "devanagari": "Deva",
}
_EXTENDED_CHINESE_TAG = re.compile(r"zh-(?:min-)?(cdo|gan|hak|hsn|lzh|nan|wuu|yue)\b")


@lru_cache(maxsize=1024)
def parse_language_code(tag: str) -> str:
    """Reduce a tag such as ``en-US``, ``EN``, ``eng`` or ``en_GB`` to its language, ``en``.

    A script other than the language's default is kept: ``sr@latin`` is ``sr-Latn``. Otherwise a
    word and its transliteration would be paraphrases.
    """
    import langcodes

    locale, _, modifier = tag.strip().lower().replace("_", "-").partition("@")
    primary, *subtags = locale.split("-")
    if extended := _EXTENDED_CHINESE_TAG.match(locale):
        primary = extended[1]
    if primary.isascii() and len(primary) in (2, 3) and langcodes.tag_is_valid(primary):
        code = langcodes.Language.get(primary).prefer_macrolanguage().language
        if code:
            for name, script in _SCRIPTS.items():
                is_tagged = modifier.endswith(name) or script.lower() in subtags
                if is_tagged and script != get_script(code):
                    return f"{code}-{script}"
            return code
    raise InputError(f"{tag!r} is not a language tag. Use a code such as en, de or zh.")


def get_script(code: str) -> str | None:
    """Return the ISO 15924 code of the script in which the language `code` is usually written."""
    import langcodes

    return langcodes.Language.get(code).maximize().script


def resolve_alias(code: str) -> str:
    """Return the code under which text in the language `code` is loaded."""
    return _ALIASES.get(code, code)


def match_language(code: str, available_codes: Collection[str]) -> str | None:
    """Return `code` if it is available, else another code or script of its language, or None."""
    if code in available_codes:
        return code
    language = resolve_alias(code.partition("-")[0])
    matches = (c for c in available_codes if resolve_alias(c.partition("-")[0]) == language)
    return min(matches, default=None)
