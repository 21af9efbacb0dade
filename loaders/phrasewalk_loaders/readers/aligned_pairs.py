"""Construction of word-aligned sentence pairs from tokenized text and links."""

import re
from collections.abc import Sequence

from phrasewalk_loaders.readers.moses_text import join_tokens
from phrasewalk_loaders.readers.records import AlignedPair, RecordLocation, Skip

type Links = Sequence[tuple[int, int]]

_LINK = re.compile(r"(\d+)[-p?](\d+)")
# Aligners split at ASCII spaces only, so a no-break space must not shift the token indexes.
split_tokens = re.compile(r"[^ \t]+").findall


def parse_links(text: str, index_base: int = 0) -> Links:
    """Parse Pharaoh links whose indexes start at `index_base`, including possible links (3p4)."""
    return [(int(i) - index_base, int(j) - index_base) for i, j in _LINK.findall(text)]


def are_links_in_range(links: Links, length_a: int, length_b: int) -> bool:
    """Return whether every link is valid for sentences of `length_a` and `length_b` tokens."""
    return all(0 <= i < length_a and 0 <= j < length_b for i, j in links)


def build_aligned_pair(
    lang_pair: tuple[str, str], texts: Sequence[str], links: Links, location: RecordLocation
) -> AlignedPair | Skip:
    """Convert `texts` to Phrasewalk's tokenization, and map `links` to the resulting words."""
    words_a, word_indexes_a = join_tokens(split_tokens(texts[0]), lang_pair[0])
    words_b, word_indexes_b = join_tokens(split_tokens(texts[1]), lang_pair[1])
    if not (words_a and words_b):
        return Skip("no translation" if words_a or words_b else "empty line", location)
    if not links:
        return Skip("no word links", location)
    if not are_links_in_range(links, len(word_indexes_a), len(word_indexes_b)):
        return Skip("word link beyond the sentence", location)
    word_links = sorted({(word_indexes_a[i], word_indexes_b[j]) for i, j in links})
    return AlignedPair(*lang_pair, words_a, words_b, word_links, location)
