"""The A3 alignment files of GIZA++ and Thot."""

import re
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from phrasewalk.errors import InputError
from phrasewalk.io.text_files import BadLine
from phrasewalk_loaders.readers.aligned_pairs import Links, build_aligned_pair
from phrasewalk_loaders.readers.detection.languages import LanguageOption, detect_path_languages
from phrasewalk_loaders.readers.records import AlignedPair, Record, RecordLocation, Skip
from phrasewalk_loaders.readers.streams import File, Line
from phrasewalk_loaders.symmetrization import UNLINKED, symmetrize_links

_MALFORMED_ENTRY = "not an A3 entry"
_ALIGNED_WORD = re.compile(r"(?<![^ ])([^ ]+) \(\{((?: \d{1,6})*) \}\)")


def read_giza(file: File, langs: LanguageOption) -> Iterator[Record]:
    """Read entries of three lines: a comment, a sentence, and its translation with 1-based links.

    The first language is that of the sentence without links, as in the file names of Moses.
    """
    lang_pair = langs.resolve_pair(file.name, detect_path_languages(file.path))
    pending_lines: list[Line] = []
    for line_number, line in file.read_lines():
        if isinstance(line, str) and line.startswith("NULL ({"):
            yield from _skip_lines(file, pending_lines[:-2])
            sentence = pending_lines[-1][1] if pending_lines else ""
            yield _parse_entry(lang_pair, sentence, line, RecordLocation(file.name, line_number))
            pending_lines.clear()
        else:
            if len(pending_lines) == 3:
                yield file.build_skip(_MALFORMED_ENTRY, pending_lines[0][0])
                del pending_lines[0]
            pending_lines.append((line_number, line))
    yield from _skip_lines(file, pending_lines[:1])


def _skip_lines(file: File, lines: list[Line]) -> list[Skip]:
    return [file.build_skip(_MALFORMED_ENTRY, line_number) for line_number, text in lines if text]


def _parse_entry(
    lang_pair: tuple[str, str],
    sentence: str | BadLine,
    alignment_line: str,
    location: RecordLocation,
) -> Record:
    if isinstance(sentence, BadLine):
        return Skip(sentence.value, location)
    words = _ALIGNED_WORD.findall(alignment_line)[1:]
    if len(words) + 1 != alignment_line.count(" ({ "):
        return Skip(_MALFORMED_ENTRY, location)
    links = [(int(i) - 1, j) for j, (_, indexes) in enumerate(words) for i in indexes.split()]
    translation = " ".join(word for word, _ in words)
    return build_aligned_pair(lang_pair, [sentence, translation], links, location)


def read_bidirectional_giza(
    forward_file: File, backward_file: File, langs: LanguageOption
) -> Iterator[Record]:
    """Read both directions of one run, and symmetrize their links like the built-in aligner's."""
    lang_pair = langs.resolve_pair(forward_file.name, detect_path_languages(forward_file.path))
    for forward, backward in zip_longest(
        read_giza(forward_file, LanguageOption(lang_pair, overrides_file=True)),
        read_giza(backward_file, LanguageOption(lang_pair[::-1], overrides_file=True)),
    ):
        if forward is None or backward is None:
            raise InputError(
                f"{forward_file.name} and {backward_file.name} contain different numbers of "
                "sentences. Load only one of them."
            )
        if not isinstance(forward, AlignedPair) or not isinstance(backward, AlignedPair):
            yield backward if isinstance(forward, Skip) else forward
        elif _can_symmetrize(forward, backward):
            yield forward._replace(links=_symmetrize_pair(forward, backward))
        else:
            yield forward


def _can_symmetrize(forward: AlignedPair, backward: AlignedPair) -> bool:
    has_same_words = (forward.a, forward.b) == (backward.b, backward.a)
    return has_same_words and max(len(forward.a), len(forward.b)) < UNLINKED


def _symmetrize_pair(forward: AlignedPair, backward: AlignedPair) -> Links:
    a_of_b, b_of_a = (np.full(len(words), UNLINKED, np.uint8) for words in (forward.b, forward.a))
    for pair, target_indexes in ((forward, b_of_a), (backward, a_of_b)):
        for i, j in pair.links:
            target_indexes[i] = j
    links, _ = symmetrize_links(
        a_of_b, b_of_a, np.array([0, len(forward.a)]), np.array([0, len(forward.b)])
    )
    return sorted((i, j) for i, j in links.reshape(-1, 2).tolist())
