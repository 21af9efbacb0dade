"""JSON Lines in the schema of Hugging Face's `translation` feature."""

import json
import re
from collections.abc import Iterator
from typing import Any

from phrasewalk_loaders.readers.detection.languages import (
    LanguageOption,
    guess_tag_language,
    parse_declared_language,
)
from phrasewalk_loaders.readers.records import Record, RecordLocation, Skip
from phrasewalk_loaders.readers.streams import File
from phrasewalk_loaders.readers.units import pair_unit_texts

_has_nul_or_surrogate = re.compile("[\0\ud800-\udfff]").search


def read_json_lines(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read lines such as {"translation": {"en": "Hello", "de": "Hallo"}}."""

    def parse_line(line: str, location: RecordLocation) -> Skip | Iterator[Record]:
        try:
            texts = _extract_texts(json.loads(line))
        except ValueError, RecursionError:
            return Skip("not JSON", location)
        if not texts:
            return Skip('no "translation" object with languages', location)
        if any(_has_nul_or_surrogate(text) for _, text in texts):
            return Skip("escapes that are not text", location)
        return pair_unit_texts(texts, langs, location)

    for result in file.parse_lines(parse_line):
        yield from [result] if isinstance(result, Skip) else result


def _extract_texts(row: Any) -> list[tuple[str, str]]:
    """Return the (language, text) tuples of a parsed line."""
    if not isinstance(row, dict):
        return []
    unit = row.get("translation")
    if not isinstance(unit, dict):
        # The language tags are top-level keys, among other keys.
        items = [(guess_tag_language(key), value) for key, value in row.items() if key != "id"]
    elif isinstance(unit.get("language"), list) and isinstance(unit.get("translation"), list):
        lang_codes = (parse_declared_language(str(tag)) for tag in unit["language"])
        items = list(zip(lang_codes, unit["translation"], strict=True))
    else:
        items = [(parse_declared_language(key), value) for key, value in unit.items()]
    return [
        (lang, text.strip())
        for lang, value in items
        for text in (value if isinstance(value, list) else [value])
        if lang and isinstance(text, str)
    ]
