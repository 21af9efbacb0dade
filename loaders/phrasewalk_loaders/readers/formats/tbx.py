"""TBX termbases."""

import re
from collections.abc import Iterator

from phrasewalk_loaders.readers.detection.languages import LanguageOption, parse_declared_language
from phrasewalk_loaders.readers.formats.inline_codes import extract_text
from phrasewalk_loaders.readers.formats.xml_stream import (
    CONTROL_CHARACTER,
    XML_LANG,
    Element,
    get_local_name,
    has_control_character,
    iterate_elements,
)
from phrasewalk_loaders.readers.records import Record, RecordLocation
from phrasewalk_loaders.readers.streams import File
from phrasewalk_loaders.readers.units import pair_unit_texts

_LANGUAGE_SECTIONS = ("{*}langSet", "{*}langSec")
# A status within one of these elements does not apply to its siblings.
_NESTED_SECTIONS = frozenset({"langSet", "langSec", "tig", "ntig", "termSec", "termCompList"})
_STATUS_CATEGORY = re.compile(r"(?i).*status|normativeAuthorization|usage")
_EXCLUDED_STATUS = re.compile(
    r"(?i)deprecated|superseded|obsolete|forbidden|prohibited|rejected|not.?recommended|do.?not.?use"
)


def read_tbx(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read TBX 2 and 3. The terms of one concept are translations or synonyms of each other."""
    for concept in iterate_elements(file, "termEntry", "conceptEntry"):
        texts = []
        is_concept_excluded = _has_excluded_status(concept)
        for section in concept.iter(*_LANGUAGE_SECTIONS):
            lang = parse_declared_language(section.get(XML_LANG) or section.get("lang"))
            is_section_excluded = is_concept_excluded or _has_excluded_status(section)
            for term in section.iter("{*}term"):
                text = " ".join(extract_text(term).split())
                term_section = next(term.iterancestors("{*}ntig"), term.getparent())
                if is_section_excluded or _has_excluded_status(term_section):
                    yield file.build_skip("forbidden or deprecated term", term.sourceline)
                elif not lang:
                    yield file.build_skip("text without a language tag", term.sourceline)
                elif has_control_character(text):
                    yield file.build_skip(CONTROL_CHARACTER, term.sourceline)
                else:
                    texts.append((lang, text))
        if not is_concept_excluded:
            yield from pair_unit_texts(texts, langs, RecordLocation(file.name, concept.sourceline))


def _has_excluded_status(section: Element) -> bool:
    """Return whether a data category of `section` itself marks it as forbidden or deprecated."""
    for child in section:
        tag_name = get_local_name(child)
        if tag_name in _NESTED_SECTIONS:
            continue
        # The DCA style names the data category in `type`, and the DCT style in the tag.
        category, value = child.get("type") or tag_name, (child.text or "").strip()
        if _STATUS_CATEGORY.fullmatch(category) and _EXCLUDED_STATUS.match(value):
            return True
        # Some tools write a boolean: <termNote type="forbidden">true</termNote>.
        if _EXCLUDED_STATUS.match(category) and value.lower() in ("true", "yes", "1"):
            return True
        if tag_name.endswith("Grp") and _has_excluded_status(child):
            return True
    return False
