"""Chinese-English dictionaries in the format of CC-CEDICT."""

import re
from collections.abc import Iterator

from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk.lang.zh.lexicon.cedict_entries import ENTRY, split_definition
from phrasewalk_loaders.readers.detection.languages import LanguageOption
from phrasewalk_loaders.readers.records import Record, RecordLocation, SentencePair, Skip
from phrasewalk_loaders.readers.streams import File

_LANG_PAIR = "zh", "en"
# The literal reading of an idiom does not translate it.
_LITERAL_READING = re.compile(r"(?:^|(?<=[/;]))\s*(?:lit\.|\(lit\.\))(?! and fig)[^/;]*")
# Before these words, "to" is a preposition, as in "to the end" and "to and fro".
_INFINITIVE_MARKER = re.compile(r"^to (?!(?:a|an|and|the|this|that|some|no|one's) )")


def read_cedict(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Pair the simplified headword of each entry with each of its glosses."""
    if not all(map(langs.accepts_language, _LANG_PAIR)):
        raise langs.build_mismatch_error(file.name, _LANG_PAIR)
    for result in file.parse_lines(_parse_entry):
        yield from [result] if isinstance(result, Skip) else result


def _parse_entry(line: str, location: RecordLocation) -> Skip | list[SentencePair]:
    line = " ".join(line.split())
    if line.startswith("#"):
        return []
    if not (entry := ENTRY.fullmatch(line)):
        return Skip("not a dictionary entry", location)
    glosses = dict.fromkeys(
        _INFINITIVE_MARKER.sub("", gloss)
        for definition in _LITERAL_READING.sub("", entry[3]).split("/")
        for gloss in split_definition(definition)
    )
    pairs = [
        SentencePair(*_LANG_PAIR, entry[1], gloss, location)
        for gloss in glosses
        if gloss.count(" ") < MAX_PHRASE_WORDS
    ]
    return pairs or Skip("entry with only notes, explanations or cross-references", location)
