"""Detection of a file's format from its content."""

import json
import re
from collections.abc import Callable, Sequence

from phrasewalk_loaders.readers.errors import UnusableFileError
from phrasewalk_loaders.readers.formats.registry import FORMAT_NAMES, FORMATS
from phrasewalk_loaders.readers.streams import HEAD_BYTES, File, open_zip

# Results of `detect_format` for files whose reader depends on other files.
ZIP, LINKS, TEXT = "zip", "links", "text"

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
is_link_list = re.compile(r"\s*(?:\d{1,6}[-p?]\d{1,6}(?:\s+|$))+").fullmatch
_is_number = re.compile(_NUMBER).fullmatch
_is_number_list = re.compile(rf"\s*(?:{_NUMBER}(?:\s+|$))+").fullmatch
_is_nonterminal = re.compile(r"\s*\[\S+\]\s*").fullmatch
_starts_json_document = re.compile(r'\[\s*(?:\{\s*(?:"|$)|$)|\{$').match
_XML_ROOT = re.compile(r"(?s)\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+<(?:!DOCTYPE\s+)?(?:\w+:)?(\w+)")


def detect_format(file: File) -> str:
    """Return a key of `FORMATS`, or ZIP, LINKS or TEXT. Raise `UnusableFileError` otherwise."""
    head = file.read_head(HEAD_BYTES)
    if format_name := _detect_binary_format(file, head):
        return format_name
    text = _decode_head(file, head)
    if format_name := _detect_xml_format(file, text):
        return format_name
    for format_name, file_format in FORMATS.items():
        if file_format.text_pattern and file_format.text_pattern.search(text):
            return format_name
    lines = text.split("\n")
    complete_lines = lines[:-1] if len(head) == HEAD_BYTES and len(lines) > 1 else lines
    # In a short file, the lines of a Markdown code fence would outvote the data.
    data_lines = (line.strip() for line in complete_lines if not line.startswith("```"))
    return _detect_line_format(file, list(filter(None, data_lines)))


def build_unknown_format_error(file: File) -> UnusableFileError:
    hint = f"Phrasewalk reads {', '.join(FORMAT_NAMES)}. If it is one, name it with --format."
    return UnusableFileError(file.name, "not in a known format", hint)


def _detect_binary_format(file: File, head: bytes) -> str | None:
    if head[:4] in (b"PK\3\4", b"PK\5\6"):
        return _detect_zip_format(file)
    for format_name, file_format in FORMATS.items():
        if head.startswith(file_format.magic_numbers):
            return format_name
    if head[257:262] == b"ustar":
        raise UnusableFileError(file.name, "a tar archive", "Extract it, and load the directory.")
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        reason = "an old or encrypted Office file"
        raise UnusableFileError(file.name, reason, "Save it as xlsx or CSV.")
    return None


def _detect_zip_format(file: File) -> str:
    with open_zip(file) as archive:
        member_names = set(archive.namelist())
    if "xl/workbook.xml" in member_names:
        return "xlsx"
    if member_names & {"[Content_Types].xml", "mimetype"}:
        reason = "an office document, but not xlsx"
        raise UnusableFileError(file.name, reason, "Save it as xlsx or CSV.")
    return ZIP


def _decode_head(file: File, head: bytes) -> str:
    """Decode `head`. Raise `UnusableFileError` if the file is empty or binary."""
    encoding = file.resolve_encoding() or json.detect_encoding(head)
    text = head.decode(encoding, "replace").lstrip("\ufeff")
    # The reader reports CR line endings, which is more useful than "not in a known format".
    text = text if "\n" in text else text.replace("\r", "\n")
    if not text.strip() and len(head) < HEAD_BYTES:
        raise UnusableFileError(file.name, "empty", "It contains no text.")
    if text.count("\0") > 1 + len(text) // 1000:
        raise build_unknown_format_error(file)
    return text


def _detect_xml_format(file: File, text: str) -> str | None:
    if not (root := _XML_ROOT.match(text)):
        return None
    for format_name, file_format in FORMATS.items():
        if root[1] in file_format.xml_roots:
            return format_name
    if text.lstrip().startswith(("<?xml", "<!")):
        xml_formats = " or ".join(name.upper() for name in FORMATS if FORMATS[name].xml_roots)
        raise UnusableFileError(file.name, f"XML that is not {xml_formats}", "Export it as TMX.")
    return None


def _detect_line_format(file: File, lines: list[str]) -> str:
    if lines and lines[0].startswith("#!"):
        raise build_unknown_format_error(file)
    if lines and _starts_json_document(lines[0]):
        reason = "JSON, but not JSON Lines"
        raise UnusableFileError(file.name, reason, "Put one object on each line.")
    for format_name, file_format in FORMATS.items():
        if file_format.line_pattern and _matches_majority(file_format.line_pattern.match, lines):
            return format_name
    if any(line.startswith("NULL ({") for line in lines[:6]):
        return "giza"
    if _matches_majority(is_link_list, lines):
        return LINKS
    if _matches_majority(lambda line: "|||" in line, lines):
        line_formats = [_detect_triple_pipe_format(line.split("|||")) for line in lines]
        if majority_format := max(line_formats, key=line_formats.count):
            return majority_format
        raise build_unknown_format_error(file)
    return "meteor" if _is_meteor_table(lines) else TEXT


def _detect_triple_pipe_format(fields: list[str]) -> str | None:
    """Distinguish the formats that separate `fields` with |||."""
    if len(fields) == 2 or (len(fields) == 3 and is_link_list(fields[2])):
        return "fast_align"
    if len(fields) > 3 and _is_nonterminal(fields[0]):
        return "ppdb"
    if len(fields) > 2 and _is_number_list(fields[2]):
        return "moses"
    return None


def _is_meteor_table(lines: list[str]) -> bool:
    """Return whether every third line is a probability that precedes a phrase."""
    return (
        len(lines) > 2
        and _matches_majority(_is_number, lines[::3])
        and not _matches_majority(_is_number, lines[1::3])
        and _matches_majority(lambda line: "." in line, lines[::3])
    )


def _matches_majority(predicate: Callable[[str], object], lines: Sequence[str]) -> bool:
    return 2 * sum(bool(predicate(line)) for line in lines) > len(lines)
