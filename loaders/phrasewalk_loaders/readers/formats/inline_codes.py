"""The text of a TMX, XLIFF or TBX element, with its inline codes removed or replaced."""

import re
from collections.abc import Iterator

import regex

from phrasewalk_loaders.readers.formats.icu_messages import PLACEHOLDER
from phrasewalk_loaders.readers.formats.xml_stream import Element, get_local_name

# XML text cannot contain these characters, so they can mark the positions of codes.
_PHRASE_BOUNDARY, _OPAQUE_CODE = "\1", "\2"

# Inline elements that contain text. The others are empty or contain the source format's markup.
_TEXT_ELEMENTS = frozenset({"hi", "g", "mrk", "pc", "foreign"})
_STANDALONE_ELEMENTS = frozenset({"ph", "x"})
_CODE_ATTRIBUTES = ("equiv-text", "equiv", "disp", "equivStart", "dispStart")
_TYPE_ATTRIBUTES = ("ctype", "subType", "type")


def _compile_code_pattern(names: str, other_codes: str) -> re.Pattern[str]:
    """Match an HTML tag in `names`, a type such as "x-html-li" in them, or `other_codes`."""
    return re.compile(
        rf"(?i)(?:<|&lt;)/?(?:{names})(?![\w:-])|(?:^|x-|html-|xlf:)(?:{names})$|{other_codes}"
    )


_BLOCK_CODE = _compile_code_pattern(
    "li|listitem|ul|ol|dl|dt|dd|p|div|h[1-6]|hr|table|tr|td|th|cell|option|button|blockquote|img",
    r"\\(?:par|cell)\b|^(?:\{\w+\}|%(?:\d+\$)?[sd@])$",
)
_WHITESPACE_CODE = _compile_code_pattern(
    "br|lb|pb|tab", r"\\(?:n|r|t|line|tab)\b|^&(?:nbsp|#160|#xa0);$|^\s+$"
)
_FORMATTING_CODE = _compile_code_pattern(
    "a|b|i|u|em|strong|span|font|sub|sup|bold|italic|underlined?|link", r"^\{\\"
)
_BOUNDARY_RUN = re.compile(rf"{_PHRASE_BOUNDARY}[\s{_PHRASE_BOUNDARY}]*")
# Word processors also split one word across codes, so only a change of case implies two words.
_OPAQUE_WORD_BREAK = regex.compile(rf"(?<=\p{{Ll}}){_OPAQUE_CODE}{{2,}}(?=\p{{Lu}})")


def extract_text(element: Element | None, original_data: dict[str, str] | None = None) -> str:
    """Return the text of a segment. `original_data` holds the native codes of XLIFF 2, by id.

    A placeholder or a block-level tag within the text becomes `PLACEHOLDER`, a line break becomes
    a space, and formatting is removed.
    """
    if element is None:
        return ""
    if not len(element):
        return element.text or ""
    text = "".join(_iterate_parts(element, original_data or {}))
    text = _OPAQUE_WORD_BREAK.sub(" ", text).replace(_OPAQUE_CODE, "")
    spans = (span.strip() for span in _BOUNDARY_RUN.split(text))
    return f" {PLACEHOLDER} ".join(filter(None, spans))


def _iterate_parts(element: Element, original_data: dict[str, str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        tag_name = get_local_name(child)
        replacement = _choose_replacement(child, tag_name, original_data)
        yield replacement
        if tag_name in _TEXT_ELEMENTS and child.get("mtype") != "x-sdl-deleted":
            yield from _iterate_parts(child, original_data)
            yield replacement
        yield child.tail or ""


def _choose_replacement(code: Element, tag_name: str, original_data: dict[str, str]) -> str:
    """Return the string that replaces the inline element `code`."""
    if tag_name in ("mrk", "sm", "em"):
        return ""
    descriptions = [
        description
        for description in (
            None if tag_name in _TEXT_ELEMENTS else code.text,
            original_data.get(code.get("dataRef") or code.get("dataRefStart")),
            *map(code.get, _CODE_ATTRIBUTES + _TYPE_ATTRIBUTES),
        )
        if description
    ]
    if any(map(_BLOCK_CODE.search, descriptions)):
        return _PHRASE_BOUNDARY
    if tag_name == "cp" or any(map(_WHITESPACE_CODE.search, descriptions)):
        return " "
    is_formatting = any(map(_FORMATTING_CODE.search, descriptions))
    if tag_name in _STANDALONE_ELEMENTS:
        return " " if is_formatting else _PHRASE_BOUNDARY
    return "" if is_formatting else _OPAQUE_CODE
