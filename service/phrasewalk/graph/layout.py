"""The stored form of the graph, shared by the publisher and the readers.

docs/graph.md describes the nodes and relationships. The byte arrays here are packed copies of a
phrase's relationships, so that one row from Neo4j contains a phrase and all its edges.
"""

from enum import IntEnum

import numpy as np

FORMAT_VERSION = 1
MAX_PHRASE_WORDS = 4
MAX_PHRASE_BYTES = 200

# Nodes that persist across loads, such as overrides, have this generation.
PERMANENT_GENERATION = 0

# `edges` holds a phrase's most probable ALIGNS edges, best first, and `more_edges` the next ones.
HEAD_EDGES = 20
MAX_EDGES = 256
EDGE = np.dtype(
    [
        ("id", "<i8"),  # The other phrase.
        ("forward", "<f4"),  # P(other | this).
        ("backward", "<f4"),  # P(this | other).
        ("count", "<u2"),  # Capped at 65,535.
        ("lang", "<u2"),  # The other phrase's language, as an index into the graph's languages.
    ]
)


class FeatureKind(IntEnum):
    """A Feature node's `kind` is the member's name in lower case."""

    NGRAM = 0
    STARTS_WITH = 1
    ENDS_WITH = 2


# `features` holds a phrase's HAS_FEATURE edges.
FEATURE = np.dtype([("id", "<i8"), ("kind", "u1")])


class ContextSlot(IntEnum):
    """The position of a context word, relative to the word that stores it."""

    SELF = 0  # One entry: how often the word itself occurs.
    LEFT = 1
    RIGHT = 2
    NEAR = 3  # Within five words on either side, except the most frequent words.


# `contexts`, on one-word phrases, holds the most frequent context words in the loaded sentences,
# sorted by slot and then by descending count. `word` is the low 32 bits of that word's phrase id.
# BOUNDARY represents punctuation and the start or end of the sentence.
CONTEXT = np.dtype([("word", "<u4"), ("count", "<u4"), ("slot", "u1")])
BOUNDARY = 0
