"""Recognizes the tags of tokens, in IO, IOB1, IOB2, BIOES, BILOU and BMES, or as integer ids."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from phrasewalk.augmentation.rows import StaleFieldError

OUTSIDE_TAG = "O"
_PREFIXED_TAG = re.compile(r"([BIESLUM])(?:[-_](\S+))?")
_PHRASE_TYPES = frozenset("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP".split())
_MIN_OUTSIDE_SHARE = 1 / 3


def is_tag(value: Any) -> bool:
    return isinstance(value, str) and (value == OUTSIDE_TAG or bool(_PREFIXED_TAG.fullmatch(value)))


def is_phrase_chunking(tags: Iterable[Any]) -> bool:
    """Return whether `tags` mark syntactic chunks, which cover nearly every token."""
    types = {str(tag)[2:] for tag in tags if tag != OUTSIDE_TAG}
    return bool(types) and types <= _PHRASE_TYPES


def has_merged_entities(
    tags: Sequence[Any], source_indexes: Sequence[int | None], outside: Any
) -> bool:
    """Return whether reordering made an entity read as the continuation of the preceding one.

    `tags` are in the new order. An IOB1 or IO tag, or an id, does not mark an entity's start.
    """
    for index in range(1, len(tags)):
        previous_tag, tag = tags[index - 1], tags[index]
        was_adjacent = (source_indexes[index] or 0) - 1 == source_indexes[index - 1]
        if was_adjacent or outside in (previous_tag, tag):
            continue
        if not (is_tag(tag) and is_tag(previous_tag)):
            return True
        if tag[0] not in "BSU" and tag[2:] == previous_tag[2:]:
            return True
    return False


def check_outside_id(file_name: str, name: str, id_counts: Counter[int]) -> None:
    """Refuse integer tags whose frequencies show that 0 is not the tag outside entities."""
    commonest_id, count = max(id_counts.items(), key=lambda item: item[1], default=(0, 0))
    if id_counts[0] < min(count, _MIN_OUTSIDE_SHARE * id_counts.total()):
        raise StaleFieldError(
            f"{file_name}: the commonest tag in {name!r} is {commonest_id}, not 0."
            " Give the id of the tag O with --outside-id."
        )
