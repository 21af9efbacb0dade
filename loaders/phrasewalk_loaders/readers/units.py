"""Conversion of translation units, each one text in several languages, to sentence pairs."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product

from phrasewalk_loaders.readers.detection.languages import LanguageOption
from phrasewalk_loaders.readers.errors import OTHER_LANGUAGES
from phrasewalk_loaders.readers.records import Record, RecordLocation, SentencePair, Skip

MAX_UNIT_PAIRS = 500

_PREFERRED_HUB_LANG = "en"
_BRACKETED_ACCELERATOR = re.compile(r" ?[(（][&_~][A-Za-z0-9][)）]")
_ACCELERATOR_WORD = re.compile(r"(?<![^\s/'’-])([^\W_]*)[&_~]([^\W\d_]+)(?![\w;=]|[&~])")


def pair_unit_texts(
    texts: Sequence[tuple[str, str]], langs: LanguageOption, location: RecordLocation
) -> Iterator[Record]:
    """Pair the hub language's text with each other text. `texts` holds (language, text) tuples.

    The loader links the other languages with each other through the hub sentence.
    """
    texts = [(lang, text) for lang, text in texts if text and not text.isspace()]
    selected = list(dict.fromkeys(item for item in texts if langs.accepts_language(item[0])))
    if len(selected) < 2:
        is_filtered = any(not langs.accepts_language(lang) for lang, _ in texts) and len(texts) > 1
        yield Skip(OTHER_LANGUAGES if is_filtered else "no translation", location)
        return
    hub_lang = _choose_hub_language([lang for lang, _ in selected])
    hub_texts = [item for item in selected if item[0] == hub_lang]
    other_texts = [item for item in selected if item[0] != hub_lang]
    if other_texts:
        pairs = product(hub_texts, other_texts)
    else:
        pairs = product(hub_texts[:1], hub_texts[1:])
    for (_, a), (lang, b) in islice(pairs, MAX_UNIT_PAIRS):
        yield SentencePair(hub_lang, lang, a, b, location)
    if next(pairs, None):
        yield Skip(f"unit cut off at {MAX_UNIT_PAIRS} pairs", location)


def _choose_hub_language(lang_codes: Sequence[str]) -> str:
    """Choose by code and not by order, so that all units of a file get the same hub."""
    return _PREFERRED_HUB_LANG if _PREFERRED_HUB_LANG in lang_codes else min(lang_codes)


def pair_message_texts(
    texts: Sequence[tuple[str, str]], langs: LanguageOption, location: RecordLocation
) -> Iterator[Record]:
    """Pair the texts of a unit from a localization tool, normalizing them as UI messages."""
    texts = [(lang, " ".join(text.split())) for lang, text in texts]
    for record in pair_unit_texts(texts, langs, location):
        if not isinstance(record, SentencePair):
            yield record
            continue
        a, b = _strip_accelerator(record.a, record.b), _strip_accelerator(record.b, record.a)
        # Tools copy the source into an untranslated target. A single word can be a real match.
        if a == b and " " in a:
            yield Skip("translation is a copy of the source", location)
        else:
            yield record._replace(a=a, b=b)


def _strip_accelerator(text: str, translation: str) -> str:
    """Remove the marker of a menu accelerator key, as in E&xit, _Open and 文件(&F)."""
    if "&" not in text and "_" not in text and "~" not in text:
        return text
    text = _BRACKETED_ACCELERATOR.sub("", text)
    matches = list(_ACCELERATOR_WORD.finditer(text))
    if len(matches) != 1:
        return text
    word, prefix, suffix = matches[0].group(0, 1, 2)
    # R&D is a word. So is user_id, if the translation repeats it or has no accelerator.
    is_plausible = (
        "&" in word
        or _ACCELERATOR_WORD.search(translation)
        or _BRACKETED_ACCELERATOR.search(translation)
    )
    if prefix and (suffix[0].isupper() or word in translation or not is_plausible):
        return text
    return text[: matches[0].start()] + prefix + suffix + text[matches[0].end() :]
