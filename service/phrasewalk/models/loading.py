"""Opens the cached resources of a language. Nothing here downloads."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from phrasewalk.models.inventory import ModelSelection, select_models
from phrasewalk.models.resources import describe_resources, list_resources
from phrasewalk.models.store import build_directory, build_resource, locate_resource

if TYPE_CHECKING:
    from phrasewalk.encoder.runtime import Encoder
    from phrasewalk.lang.arrays import Arrays
    from phrasewalk.lang.en.lexicon.vectors import Vectors
    from phrasewalk.lang.en.lexicon.wordnet import WordNet
    from phrasewalk.lang.zh.lexicon.cedict import Cedict

logger = logging.getLogger("phrasewalk.models")
_encoder_lock = threading.Lock()
_reported_directories: set[Path] = set()


@dataclass(frozen=True)
class Models:
    """The resources of one language. Each is None if it is missing, off or not the language's."""

    wordnet: WordNet | None = None
    vectors: Vectors | None = None
    cedict: Cedict | None = None
    # The directory's name is a hash of the checkpoint that it was converted from.
    encoder_directory: Path | None = None
    cedict_name: str = "cedict"

    @property
    def encoder(self) -> Encoder | None:
        """The masked language model. The first use in a process imports ONNX Runtime."""
        if self.encoder_directory is None:
            return None
        with _encoder_lock:
            return _open_encoder(self.encoder_directory, os.getpid())

    @property
    def name(self) -> str:
        """Identifies the resources in use, or is "graph" if there are none."""
        names = (
            self.wordnet and "wordnet",
            self.vectors and "vectors",
            self.cedict and self.cedict_name,
            self.encoder_directory and f"encoder-{self.encoder_directory.name}",
        )
        return "+".join(name for name in names if name) or "graph"


def load_models(lang: str) -> Models:
    """Return the language's resources that are cached or in a directory that the user names.
    A missing one is logged once."""
    return _load_selection(select_models(lang))


@contextmanager
def suppress_warnings() -> Iterator[None]:
    """Do not log missing resources in this block, because the caller reports them."""
    logger.disabled = True
    try:
        yield
    finally:
        logger.disabled = False


def warm_up_models(models: Models) -> None:
    """Compile or load the kernels of the lexical resources, so that no query waits for them."""
    import numpy as np

    from phrasewalk.lang.en.lexicon import relations

    if vectors := models.vectors:
        vectors.find_nearest(vectors.embed_phrases(["word"])[0], 1)
    if wordnet := models.wordnet:
        entries, weights = np.zeros((2, 1), np.int32), np.ones((2, 1))
        senses = wordnet.compute_senses(entries[0], weights[0])
        relations.propose_entries(wordnet.tables, senses)
        relations.compare_meanings(wordnet.tables, senses, entries, weights)
    if cedict := models.cedict:
        cedict.propose_synonyms(0, 1)
        cedict.compare_entries(0, cedict.look_up_words(np.zeros(1, np.int64))[0])


@cache
def _open_encoder(directory: Path, process_id: int) -> Encoder:
    """`process_id` gives a forked child its own session, as it inherits none of the threads."""
    from phrasewalk.encoder.runtime import Encoder

    return Encoder(directory)


@cache
def _load_selection(selection: ModelSelection) -> Models:
    directories = _find_directories(selection)
    encoder_directory = directories.get(f"encoder-{selection.lang}")
    wordnet, cedict = directories.get("wordnet"), directories.get("cedict")
    try:
        return _open_resources(wordnet, directories.get("vectors"), cedict, encoder_directory)
    except OSError as error:
        # The arrays that are derived from the vectors cannot be written to a read-only cache.
        logger.warning("Ranking without word vectors: %s. Make the cache writable.", error)
        return _open_resources(wordnet, None, cedict, encoder_directory)


def _find_directories(selection: ModelSelection) -> dict[str, Path]:
    """Return the cache directory of each available resource, by the resource's name."""
    directories, missing = {}, []
    for resource, setting in zip(list_resources(selection.lang), selection.settings, strict=True):
        if isinstance(setting, Path):
            try:
                directories[resource.name] = build_resource(resource, setting)
            except OSError as error:
                logger.warning(
                    "Ranking without %s: %s. Make the cache writable.", resource.title, error
                )
        elif setting is None:
            directory = locate_resource(resource, None)
            if directory in selection.inventory:
                directories[resource.name] = directory
            elif directory not in _reported_directories:
                _reported_directories.add(directory)
                missing.append(resource)
    if missing:
        logger.warning(
            "Ranking without %s, which lowers quality. Run `phrasewalk models fetch --lang %s`.",
            describe_resources(missing),
            selection.lang,
        )
    return directories


def _open_resources(
    wordnet_directory: Path | None,
    vectors_directory: Path | None,
    cedict_directory: Path | None,
    encoder_directory: Path | None,
) -> Models:
    return Models(
        _open_wordnet(wordnet_directory, vectors_directory) if wordnet_directory else None,
        _open_vectors(vectors_directory) if vectors_directory else None,
        _open_cedict(cedict_directory, vectors_directory) if cedict_directory else None,
        encoder_directory,
        cedict_directory.name if cedict_directory else Models.cedict_name,
    )


@cache
def _open_vectors(directory: Path) -> Vectors:
    from phrasewalk.lang.arrays import map_arrays
    from phrasewalk.lang.en.lexicon.vectors import Vectors

    return Vectors(map_arrays(directory))


@cache
def _open_wordnet(directory: Path, vectors_directory: Path | None) -> WordNet:
    from phrasewalk.lang.arrays import map_arrays
    from phrasewalk.lang.en.lexicon.wordnet import WordNet

    def build_senses(vectors: Vectors) -> Arrays:
        from phrasewalk.lang.en.lexicon.sources import build_sense_arrays

        return build_sense_arrays(WordNet(arrays), vectors)

    arrays = map_arrays(directory)
    senses_directory = directory.with_name("senses")
    return WordNet(arrays | _map_derived_arrays(senses_directory, vectors_directory, build_senses))


@cache
def _open_cedict(directory: Path, vectors_directory: Path | None) -> Cedict:
    from phrasewalk.lang.arrays import map_arrays
    from phrasewalk.lang.zh.lexicon.cedict import Cedict

    def build_glosses(vectors: Vectors) -> Arrays:
        from phrasewalk.lang.zh.lexicon.cedict_files import build_gloss_vector_arrays

        return build_gloss_vector_arrays(arrays, vectors)

    arrays = map_arrays(directory)
    glosses_directory = directory.with_name(f"{directory.name}-glosses")
    return Cedict(arrays | _map_derived_arrays(glosses_directory, vectors_directory, build_glosses))


def _map_derived_arrays(
    directory: Path, vectors_directory: Path | None, build_arrays: Callable[[Vectors], Arrays]
) -> Arrays:
    """Map arrays that are computed from the word vectors, building them on first use."""
    from phrasewalk.lang.arrays import map_arrays, save_arrays

    if vectors_directory is None:
        return {}
    vectors = _open_vectors(vectors_directory)
    build_directory(directory, lambda output: save_arrays(build_arrays(vectors), output))
    return map_arrays(directory)
