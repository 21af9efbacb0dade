"""The metadata of the live graph, from the (:Phrasewalk) node."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from phrasewalk.errors import GraphError, InputError
from phrasewalk.graph.layout import FORMAT_VERSION
from phrasewalk.lang.codes import match_language


def check_format(properties: Mapping[str, Any]) -> None:
    """Raise `GraphError` if the format version is newer than FORMAT_VERSION."""
    if (version := properties.get("format", FORMAT_VERSION)) > FORMAT_VERSION:
        raise GraphError(
            f"The graph has format version {version}, and this Phrasewalk reads version"
            f" {FORMAT_VERSION}. Upgrade Phrasewalk."
        )


@dataclass(frozen=True)
class GraphState:
    """docs/graph.md describes the properties. The counts are in the order of `languages`."""

    uuid: str
    generation: int
    revision: int
    fingerprint: str
    languages: tuple[str, ...]
    phrase_counts: tuple[int, ...]
    word_counts: tuple[int, ...]
    pairs: int
    features: int
    traditional: bool
    demo: bool
    overrides: int = 0

    @classmethod
    def from_properties(cls, properties: Mapping[str, Any]) -> Self:
        check_format(properties)
        if properties.get("generation") is None or not properties.get("languages"):
            raise GraphError(
                "The database holds no graph yet. Run `phrasewalk load PATH` on your translations,"
                " or `phrasewalk demo`."
            )
        return cls(
            uuid=properties.get("uuid", ""),
            generation=properties["generation"],
            revision=properties.get("revision", 0),
            fingerprint=properties["fingerprint"],
            languages=tuple(properties["languages"]),
            phrase_counts=tuple(properties["phrase_counts"]),
            word_counts=tuple(properties["word_counts"]),
            pairs=properties["pairs"],
            features=properties["features"],
            traditional=properties["traditional"],
            demo=properties["demo"],
            overrides=properties.get("overrides", 0),
        )

    def resolve_language(self, lang: str) -> str:
        """Return the code under which `lang` is stored. Raise `InputError` if it is not loaded."""
        if (stored_code := match_language(lang, self.languages)) is None:
            raise InputError(
                f"The language {lang!r} is not loaded. The graph has {', '.join(self.languages)}."
            )
        return stored_code

    def get_language_index(self, lang: str) -> int:
        """Return the index of `lang` in packed edges. Raise `InputError` if it is not loaded."""
        return self.languages.index(self.resolve_language(lang))
