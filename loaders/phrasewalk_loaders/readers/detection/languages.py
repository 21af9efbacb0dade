"""Detection of a file's languages from --langs, its path, or a column heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import PurePath
from typing import Any

from phrasewalk.errors import InputError
from phrasewalk.lang.codes import match_language, parse_language_code, resolve_alias
from phrasewalk_loaders.readers.errors import (
    OTHER_LANGUAGES,
    UnusableFileError,
    build_no_language_error,
)

# The --langs value for a column that is not loaded.
IGNORED = "-"

_MAX_HEADING_CHARACTERS = 60
# Most three-letter strings are ISO 639-3 codes, including "txt" and "dev". So a guessed language
# must have a two-letter code, or be one of these.
_THREE_LETTER_CODES = frozenset(
    "ast ber ceb ckb dsb fil gsw haw hsb kab nds sco tok wuu yue".split()
)
_FALSE_POSITIVE_TAGS = frozenset("src ref run sh ts tm mo to".split())
_TAG = (
    r"(?:(?i:zh[-_](?:yue|wuu|cmn))|[A-Za-z]{2,3})(?:[-_](?:[A-Za-z]{4}|[A-Za-z]{2}|\d{2,3})){0,2}"
)
# In a file name, only case distinguishes the region of fr-CA from the second language of fr-ca.
_FILE_NAME_TOKEN = re.compile(
    r"[a-z]{2,3}(?:_[A-Z]{2})?@[A-Za-z]+"
    r"|[a-z]{2,3}(?:[-_](?:[A-Z]{2}|Han[st]|Latn|Cyrl|Arab))+(?![A-Za-z])|[^\W\d_]+|\d+"
)
_COMMON_LOCALE = re.compile(
    r"(?i)(?<![a-z])(zh[-_](?:cn|tw|hk|han[st])|pt[-_]br|en[-_](?:us|gb))\b"
)
# OPUS prefixes "ze_" to each side of subtitles that show Chinese and English together.
_OPUS_BILINGUAL_PREFIX = re.compile(r"(?<![a-z])ze_(?=(?:zh|en)(?![a-z]))")
# Locales that a program generates from English: respellings, quote styles and test text.
_PSEUDO_LOCALE = re.compile(
    r"(?<![A-Za-z])(?:en(?:[-_][A-Z]{2})?@(?!euro)[a-z]+|en[-_](?:Shaw|Dsrt)"
    r"|[a-z]{2}[-_]r?X[ABC]|(?i:(?:en|ar)[-_]x[abc]|qps[-_]ploc[am]?))(?![A-Za-z])"
)
# Language pairs written as en2ja and as zhen.
_DIGIT_SEPARATED_PAIR = re.compile(r"(?i)(?<![a-z])([a-z]{2})2([a-z]{2})(?![a-z])")
_COMMON_CODES = "ar|cs|de|es|fr|ja|ko|nl|pl|pt|ro|ru|zh"
_CONCATENATED_PAIR = re.compile(
    rf"(?<![a-z])(?:(en)({_COMMON_CODES})|({_COMMON_CODES})(en))(?![a-z])"
)
_HEADING_QUALIFIER = re.compile(
    r"(?i)[(（\[].*?[)）\]]|简体|繁體|繁体|(?<![a-z])(?:source|target|src|tgt|trg|text|sentence"
    r"|segment|term|translation|original|simplified|traditional)s?(?![a-z])"
)


@dataclass(frozen=True)
class LanguageOption:
    """The parsed --langs option.

    It supplies the languages of a file that specifies none, and filters those of any other file.
    `overrides_file` is set for the only input of a command, whose name `values` then overrides.
    """

    values: tuple[str, ...] = ()
    overrides_file: bool = False

    @property
    def codes(self) -> tuple[str, ...]:
        """The language codes in `values`, without `IGNORED`."""
        return tuple(lang for lang in self.values if lang != IGNORED)

    def accepts_language(self, lang: str) -> bool:
        """Return whether text in `lang` passes the filter."""
        return len(self.codes) < 2 or match_language(lang, self.codes) is not None

    def resolve_languages(self, file_name: str, path_langs: Sequence[str]) -> tuple[str, ...]:
        """Return a file's languages in order, given the `path_langs` detected in its path."""
        if self.values and (self.overrides_file or not path_langs):
            return self.values
        if sum(map(self.accepts_language, path_langs)) < min(2, len(path_langs)):
            raise self.build_mismatch_error(file_name, path_langs)
        return self.values if IGNORED in self.values else tuple(path_langs)

    def resolve_pair(self, file_name: str, path_langs: Sequence[str]) -> tuple[str, str]:
        """Return the two languages of a bilingual file."""
        langs = self.resolve_languages(file_name, path_langs)
        if len(langs) != 2 or IGNORED in langs:
            raise build_no_language_error(
                file_name, "Name its two languages in order, as in --langs en,de."
            )
        return langs[0], langs[1]

    def build_mismatch_error(self, file_name: str, file_langs: Sequence[str]) -> UnusableFileError:
        """Return the error for a file whose `file_langs` do not pass the filter."""
        hint = f"It is in {', '.join(file_langs)}, and --langs asks for {', '.join(self.codes)}."
        return UnusableFileError(file_name, OTHER_LANGUAGES, hint)


@lru_cache(maxsize=1024)
def parse_declared_language(tag: str | None) -> str | None:
    """Return the code for a file's language `tag`, or None if it is invalid or a pseudo-locale."""
    if not tag or _PSEUDO_LOCALE.match(tag):
        return None
    try:
        return resolve_alias(parse_language_code(_OPUS_BILINGUAL_PREFIX.sub("", tag)))
    except InputError:
        return None


def is_pseudo_locale_path(path: PurePath) -> bool:
    """Return whether a file or its locale directory is named for a locale such as en@shaw."""
    directory = path.parent.parent if path.parent.name == "LC_MESSAGES" else path.parent
    return bool(_PSEUDO_LOCALE.search(path.name) or _PSEUDO_LOCALE.fullmatch(directory.name))


def _is_script_subtag(subtag: str) -> bool:
    import langcodes

    return langcodes.tag_is_valid(f"und-{subtag}")


def guess_tag_language(text: str) -> str | None:
    """Return the code if `text`, part of a file name or heading, is probably a language tag."""
    if text.lower() in _FALSE_POSITIVE_TAGS or not re.fullmatch(rf"{_TAG}(?:@\w+)?", text):
        return None
    # A four-letter subtag is a script, as in sr_Latn, or else an ordinary word, as in de_note.
    if any(not _is_script_subtag(subtag) for subtag in re.findall(r"[-_]([A-Za-z]{4})", text)):
        return None
    lang = parse_declared_language(text)
    primary = (lang or "").partition("-")[0]
    return lang if len(primary) == 2 or primary in _THREE_LETTER_CODES else None


@cache
def _load_language_names() -> Any:
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(data_filename("trie/und/name_to_language.marisa"))


def _parse_language_name(name: str) -> str | None:
    """Return the code for a language name such as German, Deutsch or 德语."""
    from language_data.names import normalize_name

    name = name.replace("汉语", "中文").replace("漢語", "中文")
    if len(name) <= 3 and name.isascii():
        return None
    # langcodes.find would also match a sentence that only starts with a language name.
    tags = _load_language_names().get(normalize_name(name))
    return guess_tag_language(tags[0].decode()) if tags else None


def _parse_tag_or_name(text: str) -> str | None:
    return guess_tag_language(text) or _parse_language_name(text)


def detect_heading_language(heading: str) -> str | None:
    """Return the language of a column heading such as "de", "German (Austria)" or "text_de"."""
    if len(heading) > _MAX_HEADING_CHARACTERS:
        return None
    unqualified = _HEADING_QUALIFIER.sub("", heading).strip(" _-.:#")
    bracketed = re.search(r"[(\[](.*?)[)\]]", heading)
    if not unqualified and bracketed:
        unqualified = bracketed[1]
    return _parse_tag_or_name(unqualified)


def detect_path_languages(path: PurePath) -> tuple[str, ...]:
    """Return the two or more languages in a name such as en-de.tsv, or in its directory's name."""
    return _find_language_sequence(path.name) or _find_language_sequence(path.parent.name)


def _strip_common_regions(name: str) -> str:
    return _COMMON_LOCALE.sub(lambda match: match[0][:2], _OPUS_BILINGUAL_PREFIX.sub("", name))


def _find_language_sequence(name: str) -> tuple[str, ...]:
    name = _strip_common_regions(_DIGIT_SEPARATED_PAIR.sub(r"\1-\2", name))
    name = _CONCATENATED_PAIR.sub(lambda match: "-".join(filter(None, match.groups())), name)
    # A hyphen has precedence over a dot: both corpus.de-en.de and corpus.de.en give (de, en).
    for component in (*reversed(name.split(".")), name):
        sequence: list[str] = []
        for token in (*_FILE_NAME_TOKEN.findall(component), ""):
            if lang := _parse_tag_or_name(token):
                sequence.append(lang)
            elif token.lower() != "to":
                if len(sequence) > 1:
                    return tuple(sequence)
                sequence = []
    return ()


def split_language_suffix(path: PurePath) -> tuple[str, str | None]:
    """Split a name such as corpus.de or corpus_de.txt into its stem and its language, if any."""
    name = path.stem if path.suffix.lower() == ".txt" else path.name
    stem, _, suffix = name.rpartition(".")
    # OPUS repeats the suffix in the language pair, which confirms a rare code: Tatoeba.en-lad.lad.
    pair_tags = stem.rpartition(".")[2].split("-")
    if len(pair_tags) == 2 and suffix in pair_tags and (lang := parse_declared_language(suffix)):
        return stem, lang
    if suffix.lower() == "zh-yue" or len(_find_language_sequence(suffix)) < 2:
        if lang := _parse_tag_or_name(suffix):
            return stem, lang
        name = _strip_common_regions(name)
        *_, last_token = "", *_FILE_NAME_TOKEN.findall(name)
        if name.endswith(last_token) and (lang := _parse_tag_or_name(last_token)):
            return name.removesuffix(last_token), lang
    return name, None
