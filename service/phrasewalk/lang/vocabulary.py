"""The words of a corpus that the segmenter's dictionary lacks."""

from collections.abc import Iterable, Sequence


class Vocabulary:
    """Joins adjacent tokens into `words`, which are given in descending order of priority.

    Instances are hashed by identity, so that they are cheap cache keys.
    """

    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(words)
        self._ranks = {word: rank for rank, word in enumerate(self.words)}
        self._prefixes = {word[:end] for word in self.words for end in range(1, len(word))}

    def __contains__(self, word: object) -> bool:
        return word in self._ranks

    def find_words(self, tokens: Sequence[str]) -> list[tuple[int, int]]:
        """Return the start and end index of each run of `tokens` that spells a word, in order.

        Of two overlapping runs, the longer word is selected, and then the higher priority.
        """
        matches = []
        for start, text in enumerate(tokens):
            end = start + 1
            while text in self._prefixes and end < len(tokens):
                text += tokens[end]
                end += 1
                if text in self._ranks:
                    matches.append((-len(text), self._ranks[text], start, end))
        spans = []
        covered_indexes: set[int] = set()
        for _, _, start, end in sorted(matches):
            if covered_indexes.isdisjoint(range(start, end)):
                covered_indexes.update(range(start, end))
                spans.append((start, end))
        return sorted(spans)

    def merge_tokens(self, tokens: Sequence[str]) -> list[str]:
        """Return `tokens`, with each run that spells a word replaced by that word."""
        merged = list(tokens)
        for start, end in reversed(self.find_words(tokens)):
            merged[start:end] = ["".join(tokens[start:end])]
        return merged
