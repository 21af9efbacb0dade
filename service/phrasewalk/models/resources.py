"""Describes each resource that a language can use, and reads its setting from the environment."""

import hashlib
import os
import pkgutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from phrasewalk.encoder import FORMAT_VERSION
from phrasewalk.lang import get_language

LEXICON_DIRECTORY = "lexicon-1"

type Setting = Path | Literal["off"] | None


@dataclass(frozen=True)
class Resource:
    """Something that is downloaded or read once, and cached in a converted form."""

    name: str
    title: str
    download_mb: int
    # Pairs of a source file's name and its SHA-256. They identify the cached copy.
    files: tuple[tuple[str, str], ...] = ()

    @property
    def variable(self) -> str:
        return f"PHRASEWALK_{self.name.upper().replace('-', '_')}"

    def read_setting(self) -> Setting:
        """Return the source directory that the user names, "off", or None for the pinned files."""
        value = os.environ.get(self.variable)
        if not value:
            return None
        return "off" if value.lower() == "off" else Path(value).expanduser()

    def get_cache_path(self, hashes: Iterable[str]) -> Path:
        """Return the relative directory of the copy made from files with these SHA-256 hashes."""
        suffix = f"-{combine_hashes(hashes)}" if self.files else ""
        return Path(LEXICON_DIRECTORY, self.name + suffix)

    def convert(self, source_directory: Path | None, output_directory: Path) -> None:
        """Convert the files in `source_directory`, or the pinned files if that is None."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class LexicalResource(Resource):
    # The import path of the function from a source directory, or None, to arrays.
    builder: str

    def convert(self, source_directory: Path | None, output_directory: Path) -> None:
        from phrasewalk.lang.arrays import save_arrays

        save_arrays(pkgutil.resolve_name(self.builder)(source_directory), output_directory)


@dataclass(frozen=True, kw_only=True)
class EncoderResource(Resource):
    revision: str

    def read_setting(self) -> Setting:
        is_off_by_default = os.environ.get("PHRASEWALK_ENCODER", "").lower() == "off"
        return super().read_setting() or ("off" if is_off_by_default else None)

    def get_cache_path(self, hashes: Iterable[str]) -> Path:
        return Path(f"encoder-{FORMAT_VERSION}", combine_hashes(hashes))

    def convert(self, source_directory: Path | None, output_directory: Path) -> None:
        from phrasewalk.encoder.conversion import CheckpointError, convert_checkpoint
        from phrasewalk.errors import InputError

        if source_directory is None:
            from phrasewalk.io.downloads import open_model_files

            with open_model_files(
                self.title, self.revision, dict(self.files), output_directory
            ) as checkpoint_directory:
                convert_checkpoint(checkpoint_directory, output_directory)
            return
        try:
            convert_checkpoint(source_directory, output_directory)
        except CheckpointError as error:
            raise InputError(
                f"Cannot convert the model in {source_directory}: {error}. Set {self.variable} to"
                " the directory of a BERT or DistilBERT masked language model, or to off."
            ) from error


_LEXICAL_RESOURCES = (
    LexicalResource(
        "wordnet", "WordNet", 32, builder="phrasewalk.lang.en.lexicon.sources:build_wordnet_arrays"
    ),
    LexicalResource(
        "vectors",
        "word vectors",
        94,
        builder="phrasewalk.lang.en.lexicon.sources:build_vector_arrays",
    ),
    LexicalResource(
        "cedict",
        "CC-CEDICT",
        23,
        (
            (
                "cedict_1_0_ts_utf-8_mdbg.txt.gz",
                "fd1aea3837780b002741a3210ebd29cfccb77a1c145debdd41c4f5d9a569380f",
            ),
            ("dict.txt", "7197c3211ddd98962b036cdf40324d1ea2bfaa12bd028e68faa70111a88e12a8"),
        ),
        builder="phrasewalk.lang.zh.lexicon.sources:build_cedict_arrays",
    ),
)


@cache
def list_resources(lang: str) -> tuple[Resource, ...]:
    """Return the resources that the language's language.toml names."""
    language = get_language(lang)
    resources: list[Resource] = [
        resource for resource in _LEXICAL_RESOURCES if resource.name in language.lexical_resources
    ]
    if encoder := language.encoder:
        resources.append(
            EncoderResource(
                f"encoder-{lang}",
                encoder["repository"],
                encoder["download_mb"],
                tuple(encoder["files"].items()),
                revision=encoder["revision"],
            )
        )
    return tuple(resources)


def collect_resources(langs: Iterable[str]) -> list[Resource]:
    """Return the resources of several languages, each once, with the lexical ones first."""
    resources = dict.fromkeys(resource for lang in langs for resource in list_resources(lang))
    return sorted(resources, key=lambda resource: isinstance(resource, EncoderResource))


def describe_resources(resources: Iterable[Resource]) -> str:
    return ", ".join(f"{resource.title} ({resource.download_mb} MB)" for resource in resources)


def combine_hashes(hashes: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(hashes).encode()).hexdigest()[:12]
