"""Converts the text of CC-CEDICT and of jieba's dictionary to the arrays of `Cedict`."""

import re
from collections import Counter, defaultdict
from itertools import chain

import numpy as np
import regex

from phrasewalk.arrays import normalize_rows
from phrasewalk.lang import get_language
from phrasewalk.lang.arrays import Arrays, compute_starts, flatten_groups
from phrasewalk.lang.en.inflection import lemmatize_word
from phrasewalk.lang.en.lexicon.vectors import Vectors
from phrasewalk.lang.tokenizer import compute_phrase_id
from phrasewalk.lang.zh.lexicon.cedict_entries import ENTRY, split_definition

_REFERENCE = regex.compile(
    r"(?:see|see also|same as|also called|abbr\. (?:for|of|to)) (?:\p{Han}+\|)?(\p{Han}+)"
)
_is_han = regex.compile(r"\p{Han}+").fullmatch
# A word is never proposed below this frequency.
_MIN_FREQUENCY = 3
_VECTOR_DIMENSIONS = 128


def read_cedict(cedict_text: str, frequency_text: str) -> Arrays:
    """`frequency_text` has a line "WORD FREQUENCY TAG" for each word."""
    rows = [line.split() for line in frequency_text.splitlines()]
    frequencies = {word: int(frequency) for word, frequency, _ in rows}
    parts = {word: ord(tag[0]) for word, _, tag in rows}
    glosses = _read_glosses(cedict_text)
    names = sorted(glosses, key=lambda name: (-frequencies.get(name, 0), name))
    entry_by_name = {name: entry for entry, name in enumerate(names)}
    entry_frequencies = np.array([frequencies.get(name, 0) for name in names], np.float32)

    words = list(frequencies | entry_by_name)
    ids = np.array([compute_phrase_id(word, "zh") for word in words], np.int64)
    order = np.argsort(ids)
    encoded_names = [name.encode() for name in names]
    shares = [glosses[name] for name in names]
    return {
        "ids": ids[order],
        "id_entries": np.array([entry_by_name.get(word, -1) for word in words], np.int32)[order],
        "id_frequencies": np.array([frequencies.get(word, 0) for word in words], np.int32)[order],
        "id_parts": np.array([parts.get(word, 0) for word in words], np.uint8)[order],
        "names": np.frombuffer(b"".join(encoded_names), np.uint8),
        "name_starts": compute_starts(encoded_names),
        "frequencies": entry_frequencies,
        **_build_gloss_arrays(shares, int((entry_frequencies >= _MIN_FREQUENCY).sum())),
        **_build_word_arrays(shares),
    }


def _read_glosses(text: str) -> dict[str, dict[str, float]]:
    """Return each common word's glosses with their shares. Earlier glosses get more."""
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for word, pinyin, definitions in ENTRY.findall(text):
        # The pinyin of a proper name is capitalized.
        if not _is_han(word) or pinyin[:1].isupper():
            continue
        for rank, definition in enumerate(definitions.split("/")):
            for gloss in map(str.lower, split_definition(definition)):
                weights[word].setdefault(gloss, (1 + rank) ** -0.5)
            # A cross-reference is a gloss that only the two words have.
            if reference := _REFERENCE.match(definition):
                link = " ".join(sorted((word, reference[1])))
                weights[word][link] = weights[reference[1]][link] = 0.5
    return {
        word: {gloss: weight / total for gloss, weight in glosses.items()}
        for word, glosses in weights.items()
        if (total := sum(glosses.values()))
    }


def _build_gloss_arrays(shares: list[dict[str, float]], proposable_count: int) -> Arrays:
    members: dict[str, dict[int, float]] = {gloss: {} for gloss in chain.from_iterable(shares)}
    for entry, glosses in enumerate(shares[:proposable_count]):
        for gloss, share in glosses.items():
            members[gloss][entry] = share
    gloss_indexes = {gloss: index for index, gloss in enumerate(members)}
    verb_shares = [sum(s for g, s in glosses.items() if g.startswith("to ")) for glosses in shares]
    return {
        "verb_shares": np.array(verb_shares, np.float32),
        "glosses": flatten_groups(map(gloss_indexes.__getitem__, glosses) for glosses in shares),
        "gloss_shares": flatten_groups((glosses.values() for glosses in shares), np.float32),
        "gloss_starts": compute_starts(shares),
        "members": flatten_groups(members.values()),
        "member_shares": flatten_groups((m.values() for m in members.values()), np.float32),
        "member_starts": compute_starts(members.values()),
    }


def _build_word_arrays(shares: list[dict[str, float]]) -> Arrays:
    """Weight the content words of each entry's glosses by inverse document frequency."""
    function_words = get_language("en").word_classes
    bags: list[dict[str, float]] = []
    for glosses in shares:
        bag: dict[str, float] = defaultdict(float)
        bags.append(bag)
        for gloss, share in glosses.items():
            words = re.findall("[a-z']+", gloss)
            words = [word for word in words if word not in function_words] or words
            for word in words:
                bag[lemmatize_word(word)] += share / len(words)
    counts = Counter(chain.from_iterable(bags))
    word_indexes = {word: index for index, word in enumerate(counts)}
    rarities = {word: float(np.log(len(bags) / count)) for word, count in counts.items()}
    weights = [np.array([s**0.5 * rarities[word] for word, s in bag.items()]) for bag in bags]
    return {
        "words": flatten_groups(map(word_indexes.__getitem__, bag) for bag in bags),
        "word_weights": flatten_groups(map(normalize_rows, weights), np.float32),
        "word_starts": compute_starts(bags),
        "word_names": np.frombuffer("\n".join(counts).encode(), np.uint8),
    }


def build_gloss_vector_arrays(cedict_arrays: Arrays, vectors: Vectors) -> Arrays:
    """Give each entry the weighted mean of the vectors of its glosses' words."""
    table = vectors.embed_phrases(cedict_arrays["word_names"].tobytes().decode().split("\n"))
    axes = np.linalg.eigh(table.T @ table)[1][:, -_VECTOR_DIMENSIONS:]
    weighted = (table @ axes)[cedict_arrays["words"]] * cedict_arrays["word_weights"][:, None]
    starts = cedict_arrays["word_starts"]
    has_words = np.diff(starts) > 0
    sums = np.zeros((len(has_words), _VECTOR_DIMENSIONS), np.float32)
    sums[has_words] = np.add.reduceat(weighted, starts[:-1][has_words])
    return {"gloss_vectors": np.rint(127 * normalize_rows(sums)).astype(np.int8)}
