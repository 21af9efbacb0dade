"""TMX translation memories."""

from collections.abc import Iterator

from phrasewalk_loaders.readers.detection.languages import LanguageOption, parse_declared_language
from phrasewalk_loaders.readers.formats.icu_messages import pair_messages
from phrasewalk_loaders.readers.formats.inline_codes import extract_text
from phrasewalk_loaders.readers.formats.xml_stream import (
    CONTROL_CHARACTER,
    XML_LANG,
    has_control_character,
    iterate_elements,
)
from phrasewalk_loaders.readers.records import Record, RecordLocation
from phrasewalk_loaders.readers.streams import File


def read_tmx(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read TMX 1.1 to 1.4."""
    for unit in iterate_elements(file, "tu"):
        texts = []
        for variant in unit.iterchildren("{*}tuv"):
            if lang := parse_declared_language(variant.get(XML_LANG) or variant.get("lang")):
                texts.append((lang, extract_text(variant.find("{*}seg"))))
            else:
                yield file.build_skip("text without a language tag", variant.sourceline)
        if any(has_control_character(text) for _, text in texts):
            yield file.build_skip(CONTROL_CHARACTER, unit.sourceline)
        else:
            yield from pair_messages(texts, langs, RecordLocation(file.name, unit.sourceline))
