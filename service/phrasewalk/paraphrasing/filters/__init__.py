"""Removes the candidates that must never be returned.

`filter_by_text` needs only the two phrases, so it runs before features are computed.
`filter_by_meaning` reads the features, which describe the whole list of candidates.
"""

from phrasewalk.paraphrasing.filters.meaning import filter_by_meaning
from phrasewalk.paraphrasing.filters.text import (
    changes_names,
    filter_by_text,
    is_rejected,
    is_suspect,
)

__all__ = ["changes_names", "filter_by_meaning", "filter_by_text", "is_rejected", "is_suspect"]
