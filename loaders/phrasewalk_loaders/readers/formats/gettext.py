"""What PO and MO catalogs share: the header, the languages and the plural forms."""

import gettext
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import chain, islice
from statistics import fmean

from phrasewalk.errors import InputError
from phrasewalk_loaders.readers.detection.languages import (
    LanguageOption,
    detect_heading_language,
    guess_tag_language,
    parse_declared_language,
    split_language_suffix,
)
from phrasewalk_loaders.readers.errors import UnusableFileError, build_no_language_error
from phrasewalk_loaders.readers.formats.icu_messages import pair_messages
from phrasewalk_loaders.readers.records import Record, RecordLocation
from phrasewalk_loaders.readers.streams import File, is_text_encoding

OBSOLETE_ENTRY = "obsolete entry"

# In a PO file, the field may be wrapped into several strings.
_CHARSET = re.compile(rb'(?i)Content-Type:(?:[^\n]|\n"){0,200}?charset=[\s"]*([\w.:-]+)')
_HEADER_FIELD = re.compile(r"(?m)^([\w-]+):(.*)")
_DEFAULT_SOURCE_LANG = "en"
# GNOME and KDE reserve these msgids for the translators' names and addresses.
_CREDITS_MSGIDS = frozenset(
    {"translator-credits", "translator_credits", "Your names", "Your emails"}
)
_SAMPLE_ENTRIES = 200
_SAMPLE_CHARACTERS = 100
# Regional variants of a message share nearly all characters, and translations about a third.
_MIN_SAME_LANGUAGE_SIMILARITY = 0.6
# A short catalog for a region may hold only the words that differ there, such as "Trash".
_MIN_REGIONAL_SAMPLE_ENTRIES = 20
_REGIONAL_LOCALE = re.compile(r"(?i)\ben[-_](?!US)[a-z]{2}\b")


@dataclass
class Entry:
    """A catalog message. `sources` holds the singular, followed by the plural if there is one."""

    line_number: int = 0
    sources: list[str] = field(default_factory=list)
    translations: list[str] = field(default_factory=list)
    skip_reason: str | None = None

    @property
    def is_header(self) -> bool:
        """Whether this is the entry with the empty msgid, which holds the metadata."""
        return self.sources == [""] and self.skip_reason != OBSOLETE_ENTRY

    @property
    def is_translated(self) -> bool:
        """Whether the entry has a msgid and a usable msgstr."""
        return not self.skip_reason and any(self.sources) and any(self.translations)


def parse_charset(file: File, header: bytes) -> str:
    """Return the encoding that `header` declares. Templates declare CHARSET, old files ASCII."""
    match = _CHARSET.search(header)
    charset = match[1].decode() if match else "charset"
    if charset.lower() in ("charset", "ascii", "us-ascii") or charset.lower().startswith("utf"):
        return file.encoding or "UTF-8"
    if is_text_encoding(charset):
        return charset
    if file.encoding:
        return file.encoding
    raise InputError(f"{file.name}: its charset, {charset}, is unknown. Name one with --encoding.")


def pair_entries(file: File, entries: Iterator[Entry], langs: LanguageOption) -> Iterator[Record]:
    """Convert a catalog's `entries` to records."""
    sample = list(islice(entries, _SAMPLE_ENTRIES))
    # The header need not be the first entry, and each `domain` of a PO file has its own.
    header = next((_parse_header(entry) for entry in sample if entry.is_header), {})
    lang_pair, singular_index = None, 0
    for entry in chain(sample, entries):
        if entry.is_header:
            header, lang_pair = header | _parse_header(entry), None
        elif not entry.is_translated:
            yield file.build_skip(entry.skip_reason or "no translation", entry.line_number)
        elif entry.sources[0] in _CREDITS_MSGIDS:
            yield file.build_skip("translator credits", entry.line_number)
        else:
            # Resolved lazily, so that a template's error is "no translations", not "no language".
            if lang_pair is None:
                lang_pair = _resolve_languages(file, header, langs)
                singular_index = _compute_singular_index(header.get("plural-forms", ""))
                if set(lang_pair) == {_DEFAULT_SOURCE_LANG} and langs.codes != lang_pair:
                    _check_source_language(file, header, sample)
            location = RecordLocation(file.name, entry.line_number)
            for source, translation in _pair_plural_forms(entry, singular_index):
                texts = [(lang_pair[0], source), (lang_pair[1], translation)]
                yield from pair_messages(texts, langs, location)


def _parse_header(entry: Entry) -> dict[str, str]:
    fields = _HEADER_FIELD.findall("".join(entry.translations))
    return {name.lower(): value.strip() for name, value in fields}


def _check_source_language(file: File, header: dict[str, str], sample: list[Entry]) -> None:
    """Raise `UnusableFileError` if the msgids of an English catalog do not resemble its msgstrs."""
    pairs = [
        (entry.sources[0][:_SAMPLE_CHARACTERS], entry.translations[0][:_SAMPLE_CHARACTERS])
        for entry in sample
        if entry.is_translated and entry.sources[0] not in _CREDITS_MSGIDS
    ]
    is_regional = _REGIONAL_LOCALE.search(
        " ".join([*file.path.parts[-3:], header.get("language", "")])
    )
    min_pair_count = _MIN_REGIONAL_SAMPLE_ENTRIES if is_regional else 1
    if "x-source-language" in header or len(pairs) < min_pair_count:
        return
    similarities = [SequenceMatcher(None, a.lower(), b.lower()).ratio() for a, b in pairs]
    if fmean(similarities) < _MIN_SAME_LANGUAGE_SIMILARITY:
        _, (source, _) = min(zip(similarities, pairs, strict=True))
        raise UnusableFileError(
            file.name,
            "an English catalog whose msgids do not look English",
            f"One is {source!r}. Set X-Source-Language in the header of each catalog, or load "
            "this file alone with the languages of msgid and msgstr, as in --langs de,en.",
        )


def _compute_singular_index(plural_forms: str) -> int:
    """Return the index of the plural form for n = 1. In Arabic it is not 0."""
    expression = re.search(r"plural\s*=([^;]*)", plural_forms)
    try:
        return gettext.c2py(expression[1])(1) if expression else 0
    except ValueError, ArithmeticError, SyntaxError:
        return 0


def _pair_plural_forms(entry: Entry, singular_index: int) -> list[tuple[str, str]]:
    if len(entry.translations) == 1:
        return [(source, entry.translations[0]) for source in entry.sources[:2]]
    pairs = (
        (entry.sources[0 if index == singular_index else -1], translation)
        for index, translation in enumerate(entry.translations)
    )
    return list(dict.fromkeys(pairs))


def _resolve_languages(
    file: File, header: dict[str, str], langs: LanguageOption
) -> tuple[str, str]:
    """Return the languages of msgid and msgstr."""
    source = parse_declared_language(header.get("x-source-language")) or _DEFAULT_SOURCE_LANG
    target = _detect_target_language(file, header)
    if len(langs.codes) in (1, 2) and (langs.overrides_file or target is None):
        # Two codes are those of msgid and msgstr, unless the file implies the reverse order.
        first, second = (source, *langs.codes)[-2:]
        is_reversed = first == target or (target is None and second == source)
        return (second, first) if is_reversed else (first, second)
    if target is None:
        hint = "Fill in its Language header, or name the languages, as in --langs en,fr."
        raise build_no_language_error(file.name, hint)
    if not (langs.accepts_language(source) and langs.accepts_language(target)):
        raise langs.build_mismatch_error(file.name, [source, target])
    return source, target


def _detect_target_language(file: File, header: dict[str, str]) -> str | None:
    path = file.path
    # gettext selects a catalog by this directory, so it is more reliable than a copied header.
    locale_directory = path.parent.parent.name if path.parent.name == "LC_MESSAGES" else None
    return (
        parse_declared_language(locale_directory)
        or parse_declared_language(header.get("language"))
        or detect_heading_language(header.get("language", ""))
        or split_language_suffix(path.with_suffix(""))[1]
        or detect_heading_language(header.get("x-poedit-language", ""))
        or detect_heading_language(header.get("language-team", "").partition("<")[0])
        or guess_tag_language(path.parent.name)
    )
