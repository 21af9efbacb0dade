"""Streaming XML parsing, shared by TMX, XLIFF and TBX."""

import codecs
import json
import re
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace
from typing import IO, Any

from lxml import etree

from phrasewalk.errors import InputError
from phrasewalk_loaders.readers.streams import File, is_text_encoding

type Element = Any

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
CONTROL_CHARACTER = "control character"

_CHUNK_BYTES = 1 << 15
# XML 1.0 forbids most control characters, even as references, but translation tools export them.
# They are replaced with a reference to a noncharacter, which is valid in every encoding.
_MARKER, _MARKER_REFERENCE = "\ufdd0", "&#xFDD0;"
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_CHARACTER_REFERENCE = re.compile(rb"&#(?:x([0-9a-fA-F]{1,8})|([0-9]{1,8}));")
_PARTIAL_REFERENCE = re.compile(rb"&(?:#\w{0,9})?\Z")
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*?encoding\s*=\s*[\"']([\w.:-]+)")


def iterate_elements(file: File, *tag_names: str) -> Iterator[Element]:
    """Stream the elements in `tag_names`, without loading any DTD or external entity."""
    encoding = _resolve_encoding(file)
    with file.open() as stream:
        chunks = _mark_control_characters(_transcode_chunks(stream, encoding))
        parser = etree.iterparse(
            SimpleNamespace(read=lambda _size: next(chunks, b"")),
            tag=[f"{{*}}{name}" for name in tag_names],
            encoding="UTF-8",
            resolve_entities="internal",
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
        )
        try:
            for _, element in parser:
                yield element
                _free_parsed_elements(element)
        except etree.XMLSyntaxError as error:
            cause = " ".join(str(error.msg).partition(", line ")[0].split())
            raise InputError(
                f"{file.name}:{error.lineno}: the XML cannot be read ({cause}). "
                "Fix that line, or export the file again."
            ) from error
        except UnicodeError as error:
            raise InputError(
                f"{file.name}: the text is not {encoding}. Declare its actual encoding."
            ) from error


def _resolve_encoding(file: File) -> str:
    """Return the encoding that the first bytes, the XML declaration or --encoding specifies."""
    head = file.read_head(200)
    if (unicode_encoding := json.detect_encoding(head)) != "utf-8":
        return unicode_encoding
    if not (declaration := _DECLARED_ENCODING.search(head)):
        return file.encoding or "utf-8"
    encoding = declaration[1].decode()
    if is_text_encoding(encoding):
        # A declaration that is readable as ASCII is outdated if it says UTF-16.
        return "utf-8" if encoding.lower().startswith("utf") else encoding
    if file.encoding:
        return file.encoding
    raise InputError(
        f"{file.name}: its encoding, {encoding}, is unknown. Name one with --encoding."
    )


def _transcode_chunks(stream: IO[bytes], encoding: str) -> Iterator[bytes]:
    """Return the content as UTF-8. The parser validates UTF-8 input, and reports the line."""
    chunks = iter(partial(stream.read, _CHUNK_BYTES), b"")
    return chunks if encoding == "utf-8" else map(str.encode, codecs.iterdecode(chunks, encoding))


def _mark_control_characters(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Yield non-empty chunks in which `_MARKER_REFERENCE` replaces each forbidden character."""
    remainder = b""
    for chunk in chunks:
        data = remainder + chunk
        partial_reference = _PARTIAL_REFERENCE.search(data, max(len(data) - 12, 0))
        remainder = partial_reference[0] if partial_reference else b""
        if data := data.removesuffix(remainder):
            data = _CHARACTER_REFERENCE.sub(_mark_forbidden_reference, data)
            yield _CONTROL_BYTE.sub(_MARKER_REFERENCE.encode(), data)
    if remainder:
        yield remainder


def _mark_forbidden_reference(reference: re.Match[bytes]) -> bytes:
    code_point = int(reference[1], 16) if reference[1] else int(reference[2])
    is_control = code_point < 0x20 and chr(code_point) not in "\t\n\r"
    is_forbidden = is_control or 0xD800 <= code_point <= 0xDFFF or code_point in (0xFFFE, 0xFFFF)
    return _MARKER_REFERENCE.encode() if is_forbidden else reference[0]


def has_control_character(text: str) -> bool:
    """Return whether `text`, from `iterate_elements`, had a character that XML forbids."""
    # The parser does not resolve the reference in a CDATA section.
    return _MARKER in text or _MARKER_REFERENCE in text


def get_local_name(element: Element) -> str:
    """Return the tag of `element` without its namespace."""
    return str(element.tag).rpartition("}")[2]


def _free_parsed_elements(element: Element) -> None:
    """Clear `element` and delete all that precedes it, so that memory use stays constant."""
    element.clear()
    for node in (element, *element.iterancestors()):
        while node.getprevious() is not None:
            del node.getparent()[0]
