"""gettext PO files.

polib is not used: it loads the whole file, and splits lines at characters other than LF.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from phrasewalk.errors import InputError
from phrasewalk.io.text_files import MAX_LINE_LENGTH, BadLine
from phrasewalk_loaders.readers.detection.languages import (
    LanguageOption,
)
from phrasewalk_loaders.readers.formats.gettext import (
    OBSOLETE_ENTRY,
    Entry,
    pair_entries,
    parse_charset,
)
from phrasewalk_loaders.readers.records import (
    Record,
)
from phrasewalk_loaders.readers.streams import (
    HEAD_BYTES,
    File,
    Line,
)

# The groups are the content of a string, a keyword, a comment, and an invalid character.
_TOKEN = re.compile(
    r'"([^"\\]*+(?:\\.[^"\\]*+)*+)"|(msgctxt|msgid_plural|msgid|msgstr|domain)\b'
    r"|(#~(?!\|)|#.*)|[\[\]0-9]+|(\S)"
)
_FUZZY_FLAG = re.compile(r"#[,!](?:.*[\s,])?fuzzy(?![^\s,])")
# The strings after one keyword are joined with LF, which no line contains. An escape ends with its
# string, but the bytes of one character may span two strings. A NUL truncates its string.
_BYTE_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+))")
_NUL_ESCAPE = r"\\(?:000|0{1,2}(?![0-7])|x0+(?![0-9a-fA-F]))"
_ESCAPE = re.compile(
    rf"{_NUL_ESCAPE}.*|(?P<bytes>(?:(?!{_NUL_ESCAPE}){_BYTE_ESCAPE.pattern}\n*)+)|\\(?P<letter>.)|\n"
)
_CONTROL_ESCAPES = dict(zip("ntrabfv", "\n\t\r    ", strict=True))


def read_po(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read a PO file."""
    return pair_entries(file, _parse_entries(file), langs)


def _parse_entries(file: File) -> Iterator[Entry]:
    # An editor that converts to Unicode keeps the old charset. `resolve_encoding` detects that.
    file = replace(file, encoding=parse_charset(file, file.read_head(HEAD_BYTES)))
    encoding = file.resolve_encoding() or "utf-8"
    for entry in _parse_raw_entries(file):
        entry.sources = [_unescape_string(text, encoding) for text in entry.sources]
        entry.translations = [_unescape_string(text, encoding) for text in entry.translations]
        yield entry


def _parse_raw_entries(file: File) -> Iterator[Entry]:
    """Yield entries with escaped strings. As in msgfmt, a line break is only whitespace."""
    entry, strings, entry_length = Entry(), [""], 0
    for line_number, line in _join_continued_lines(file.read_lines()):
        if isinstance(line, BadLine):
            entry.skip_reason = line.value
            entry.line_number = entry.line_number or line_number
            # The line may be the msgstr. Without one, the next entry would merge into this one.
            entry.translations = entry.translations or ([""] if entry.sources else [])
            continue
        is_obsolete = False
        for string, keyword, comment, invalid_character in _tokenize_line(line):
            if string:
                entry_length += len(string)
                if entry_length > MAX_LINE_LENGTH:
                    entry.skip_reason = BadLine.LENGTH.value
                else:
                    strings[-1] += string + "\n"
            elif invalid_character:
                raise InputError(
                    f"{file.name}:{line_number}: this is not PO syntax. Check its quotes."
                )
            elif comment == "#~":
                is_obsolete = True
            elif keyword or comment:
                if entry.translations and keyword != "msgstr":
                    yield entry
                    entry, strings, entry_length = Entry(), [""], 0
                if keyword == "domain":
                    entry, strings = Entry(), [""]
                elif keyword:
                    entry.line_number = entry.line_number or line_number
                    entry.skip_reason = OBSOLETE_ENTRY if is_obsolete else entry.skip_reason
                    strings = _get_string_list(entry, keyword)
                    strings.append("")
                elif _FUZZY_FLAG.match(comment):
                    entry.skip_reason = "fuzzy entry"
    if entry.line_number:
        yield entry


def _tokenize_line(line: str) -> list[tuple[str, str, str, str]]:
    """Return the groups of `_TOKEN` for each token. Most lines are one string without escapes."""
    if not line:
        return []
    if line[0] == '"' == line[-1] and line.count('"') == 2 and "\\" not in line:
        return [(line[1:-1], "", "", "")]
    return _TOKEN.findall(line)


def _join_continued_lines(lines: Iterator[Line]) -> Iterator[Line]:
    """Join each line that ends in a backslash with the next, as msgfmt does even in a comment."""
    prefix = ""
    for line_number, line in lines:
        if isinstance(line, BadLine):
            yield line_number, line
            prefix = ""
        elif line.endswith("\\") and len(prefix) < MAX_LINE_LENGTH:
            prefix += line[:-1]
        else:
            yield line_number, prefix + line if len(prefix) < MAX_LINE_LENGTH else BadLine.LENGTH
            prefix = ""
    if prefix:
        yield line_number, prefix


def _get_string_list(entry: Entry, keyword: str) -> list[str]:
    """Return the list that receives the string after `keyword`. A msgctxt is discarded."""
    if keyword == "msgctxt":
        return []
    return entry.translations if keyword == "msgstr" else entry.sources


def _unescape_string(text: str, encoding: str) -> str:
    if "\\" not in text:
        return text.replace("\n", "")

    def decode_escape(match: re.Match[str]) -> str:
        if letter := match["letter"]:
            return _CONTROL_ESCAPES.get(letter, letter)
        escapes = _BYTE_ESCAPE.findall(match["bytes"] or "")
        values = (int(octal, 8) if octal else int(digits, 16) for octal, digits in escapes)
        return bytes(value & 0xFF for value in values).decode(encoding, "replace")

    return _ESCAPE.sub(decode_escape, text)
