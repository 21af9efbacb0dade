"""Parses Princeton's WordNet files, as wndb(5) and senseidx(5) specify them, into arrays."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import chain

import numpy as np

from phrasewalk.lang.arrays import Arrays, compute_starts, flatten_groups
from phrasewalk.lang.en.inflection import get_usual_tag, lemmatize_word, list_forms
from phrasewalk.lang.en.lexicon.wordnet import PARTS, Relation
from phrasewalk.lang.tokenizer import compute_phrase_id

_DATA_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")
# A part of speech is its file's index in _DATA_FILES. Adjective satellites count as adjectives.
_PART_BY_LETTER = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
_PART_BY_DIGIT = {"1": 0, "2": 1, "3": 2, "5": 2, "4": 3}
_RELATION_BY_POINTER = {
    "@": Relation.HYPERNYM, "@i": Relation.HYPERNYM, "~": Relation.HYPONYM, "&": Relation.SIMILAR,
    "$": Relation.SIMILAR, "^": Relation.RELATED, "*": Relation.RELATED, ">": Relation.RELATED,
    "%p": Relation.RELATED, "#p": Relation.RELATED, "#m": Relation.RELATED, "%m": Relation.RELATED,
    "+": Relation.DERIVED, "\\": Relation.DERIVED, "=": Relation.DERIVED, "!": Relation.ANTONYM,
}  # fmt: skip


def read_wordnet(files: Mapping[str, str]) -> Arrays:
    """Build the arrays of `WordNet` from the text of index.sense and the four data files."""
    lines = [
        (part, line)
        for part, name in enumerate(_DATA_FILES)
        for line in files[name].splitlines()
        if not line.startswith(" ")
    ]
    synset_by_offset = {(part, line[:8]): synset for synset, (part, line) in enumerate(lines)}
    senses = _read_senses(files["index.sense"], synset_by_offset)
    entry_by_name = {name: entry for entry, name in enumerate(senses)}
    return (
        _build_entry_arrays(senses, entry_by_name)
        | _build_synset_arrays([line for _, line in lines], synset_by_offset, entry_by_name)
        | {"parts": np.array([part for part, _ in lines], np.uint8)}
    )


def _read_senses(
    index: str, synset_by_offset: Mapping[tuple[int, str], int]
) -> dict[str, list[tuple[float, int]]]:
    """Return each word's (weight, synset) pairs, by descending weight."""
    senses = defaultdict(list)
    for line in index.splitlines():
        key, offset, number, tag_count = line.split()
        word, _, kind = key.partition("%")
        # Most senses were never tagged, and then only their order indicates frequency.
        weight = int(tag_count) + 1 / int(number)
        senses[word.replace("_", " ")].append(
            (weight, synset_by_offset[_PART_BY_DIGIT[kind[0]], offset])
        )
    return {word: sorted(group, reverse=True) for word, group in senses.items()}


def _build_entry_arrays(
    senses: dict[str, list[tuple[float, int]]], entry_by_name: dict[str, int]
) -> Arrays:
    # An inflected form maps to its lemma, unless it is an entry itself.
    spellings = {
        form: entry
        for word, entry in entry_by_name.items()
        if " " not in word
        for form in list_forms(word)[1:]
        if lemmatize_word(form) == word
    } | entry_by_name
    ids = np.array([compute_phrase_id(text, "en") for text in spellings], np.int64)
    order = np.argsort(ids)
    names = [word.encode() for word in senses]
    weights = [[weight for weight, _ in group] for group in senses.values()]
    damped = [[weight**0.75 for weight in group] for group in weights]
    shares = ([weight / total for weight in group] for group in damped for total in [sum(group)])
    return {
        "ids": ids[order],
        "id_entries": np.array(list(spellings.values()), np.int32)[order],
        "names": np.frombuffer(b"".join(names), np.uint8),
        "name_starts": compute_starts(names),
        "frequencies": np.array([sum(group) for group in weights], np.float32),
        "senses": flatten_groups([synset for _, synset in group] for group in senses.values()),
        "sense_shares": np.fromiter(chain.from_iterable(shares), np.float32),
        "sense_starts": compute_starts(weights),
    }


def _build_synset_arrays(
    lines: list[str], synset_by_offset: Mapping[tuple[int, str], int], entry_by_name: dict[str, int]
) -> Arrays:
    @cache
    def find_content_entry(word: str) -> int | None:
        if len(word) < 3 or not (get_usual_tag(word) or "NN").startswith(PARTS):
            return None
        return entry_by_name.get(lemmatize_word(word), entry_by_name.get(word))

    members, links, kinds, glosses = [], [], [], []
    for line in lines:
        head, _, gloss = line.partition(" | ")
        fields = head.split()
        end = 4 + 2 * int(fields[3], 16)
        words = (word.partition("(")[0].lower().replace("_", " ") for word in fields[4:end:2])
        members.append([entry_by_name[word] for word in words])
        pointers = [
            i
            for i in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            if fields[i] in _RELATION_BY_POINTER
        ]
        links.append(
            [synset_by_offset[_PART_BY_LETTER[fields[i + 2]], fields[i + 1]] for i in pointers]
        )
        kinds.append([_RELATION_BY_POINTER[fields[i]] for i in pointers])
        # Examples follow the definition, in quotes.
        entries = map(find_content_entry, re.findall("[a-z]+", gloss.partition('"')[0].lower()))
        glosses.append([entry for entry in dict.fromkeys(entries) if entry is not None])
    return {
        "topics": np.array([int(line[9:11]) for line in lines], np.uint8),
        "members": flatten_groups(members),
        "member_starts": compute_starts(members),
        "links": flatten_groups(links),
        "link_kinds": flatten_groups(kinds),
        "link_starts": compute_starts(links),
        "gloss": flatten_groups(glosses),
        "gloss_starts": compute_starts(glosses),
    }
