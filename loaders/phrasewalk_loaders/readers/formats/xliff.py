"""XLIFF localization files."""

from collections.abc import Iterator

from phrasewalk_loaders.readers.detection.languages import (
    LanguageOption,
    detect_path_languages,
    parse_declared_language,
    split_language_suffix,
)
from phrasewalk_loaders.readers.errors import NO_LANGUAGE
from phrasewalk_loaders.readers.formats.icu_messages import pair_messages
from phrasewalk_loaders.readers.formats.inline_codes import extract_text
from phrasewalk_loaders.readers.formats.xml_stream import (
    CONTROL_CHARACTER,
    XML_LANG,
    Element,
    has_control_character,
    iterate_elements,
)
from phrasewalk_loaders.readers.records import Record, RecordLocation, Skip
from phrasewalk_loaders.readers.streams import File

_UNTRANSLATED_STATES = frozenset(
    {"new", "needs-translation", "needs-l10n", "needs-adaptation", "initial"}
)
_APPROVED_STATES = frozenset({"final", "signed-off"})
_SUGGESTION_QUALIFIERS = frozenset({"fuzzy-match", "mt-suggestion", "tm-suggestion"})
_NOT_TRANSLATED = "marked as not yet translated"
_REJECTED = "marked as rejected"
# Trados stores the state of each sentence in the `conf` attribute of an `sdl:seg`.
_TRADOS_SKIP_REASONS = {
    "Draft": _NOT_TRANSLATED,
    "RejectedTranslation": _REJECTED,
    "RejectedSignOff": _REJECTED,
}
_SEGMENT_MARKER_PATH = ".//{*}mrk[@mtype='seg']"


def read_xliff(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read XLIFF 1.2 and 2.0."""
    for unit in iterate_elements(file, "trans-unit", "unit"):
        is_version_1 = unit.tag.endswith("trans-unit")
        original_data = {
            data.get("id"): data.text for data in unit.iterfind("{*}originalData/{*}data")
        }
        for segment in [unit] if is_version_1 else unit.iterchildren("{*}segment"):
            yield from _read_segment(file, segment, original_data, langs)


def _read_segment(
    file: File, segment: Element, original_data: dict[str, str], langs: LanguageOption
) -> Iterator[Record]:
    location = RecordLocation(file.name, segment.sourceline)
    source, target = segment.find("{*}source"), segment.find("{*}target")
    if _get_inherited_attribute(segment, "translate") == "no":
        yield Skip("marked as not to be translated", location)
    elif source is None or not extract_text(target).strip():
        yield Skip("no translation", location)
    elif skip_reason := _get_skip_reason(segment, target):
        yield Skip(skip_reason, location)
    elif not (lang_pair := _resolve_languages(file, source, target, langs)):
        yield Skip(NO_LANGUAGE, location)
    else:
        marker_pairs = _pair_segment_markers(segment.find("{*}seg-source"), target)
        trados_states = {
            definition.get("id"): definition.get("conf")
            for definition in segment.iterfind("{*}seg-defs/{*}seg")
        }
        for elements in marker_pairs or [(source, target)]:
            a, b = (extract_text(element, original_data) for element in elements)
            if skip_reason := _TRADOS_SKIP_REASONS.get(
                trados_states.get(elements[0].get("mid"), "")
            ):
                yield Skip(skip_reason, location)
            elif has_control_character(a + b):
                yield Skip(CONTROL_CHARACTER, location)
            else:
                yield from pair_messages([(lang_pair[0], a), (lang_pair[1], b)], langs, location)


def _get_skip_reason(segment: Element, target: Element) -> str | None:
    """Return the reason why the attributes of `segment` and `target` exclude the translation."""
    state = target.get("state") or segment.get("state", "")
    qualifier = target.get("state-qualifier", "")
    if segment.get("restype") == "x-gettext-domain-header":
        return "gettext header"
    if state in _UNTRANSLATED_STATES:
        return _NOT_TRANSLATED
    if "rejected" in state or qualifier.startswith("rejected"):
        return _REJECTED
    if target.get("equiv-trans") == "no":
        return "marked as not equivalent"
    if segment.get("approved") == "yes" or state in _APPROVED_STATES:
        return None
    # Converters from PO write a fuzzy entry with these two attributes.
    is_fuzzy = segment.get("approved") == "no" and state.startswith("needs-review")
    return "unapproved match" if is_fuzzy or qualifier in _SUGGESTION_QUALIFIERS else None


def _pair_segment_markers(
    source: Element | None, target: Element
) -> list[tuple[Element, Element | None]]:
    """Pair the sentences that XLIFF 1.2 marks within a unit, by their `mid` attribute."""
    target_markers = {marker.get("mid"): marker for marker in target.iterfind(_SEGMENT_MARKER_PATH)}
    if source is None or not target_markers:
        return []
    source_markers = source.iterfind(_SEGMENT_MARKER_PATH)
    return [(marker, target_markers.get(marker.get("mid"))) for marker in source_markers]


def _get_inherited_attribute(element: Element, *names: str) -> str | None:
    """Return the value of one of `names` on `element` or on its nearest ancestor with one."""
    nodes = (element, *element.iterancestors())
    return next((value for node in nodes for name in names if (value := node.get(name))), None)


def _resolve_languages(
    file: File, source: Element, target: Element, langs: LanguageOption
) -> tuple[str, str] | None:
    source_lang = parse_declared_language(
        source.get(XML_LANG) or _get_inherited_attribute(source, "source-language", "srcLang")
    )
    target_lang = parse_declared_language(
        target.get(XML_LANG) or _get_inherited_attribute(target, "target-language", "trgLang")
    )
    if not (source_lang and target_lang):
        # Angular declares only the source language. The target is in the name: messages.fr.xlf.
        fallback_langs = (
            langs.codes
            or detect_path_languages(file.path)
            or [split_language_suffix(file.path.with_suffix(""))[1]]
        )
        unassigned = [lang for lang in fallback_langs if lang not in (source_lang, target_lang)]
        source_lang = source_lang or (unassigned.pop(0) if unassigned else None)
        target_lang = target_lang or (unassigned[0] if len(unassigned) == 1 else None)
    return (source_lang, target_lang) if source_lang and target_lang else None
