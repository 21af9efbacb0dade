"""Result types. Their JSON and their OpenAPI schemas derive from the fields and docstrings."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, TypedDict

from msgspec import Meta, Struct

from phrasewalk.serialization import OMIT_DEFAULT, JsonSerializable
from phrasewalk.serialization import Json as Json

NonNegativeInt = Annotated[int, Meta(ge=0)]
Signature = Annotated[str, Meta(description="The same signature and query give the same answer.")]


class Span(Struct, forbid_unknown_fields=True):
    """The code points from `start` up to `end`."""

    start: NonNegativeInt
    end: NonNegativeInt


def _encode_spans(spans: tuple[tuple[int, int], ...]) -> list[Json]:
    return [{"start": start, "end": end} for start, end in spans]


Origin = Annotated[
    Literal["graph", "lexicon", "parts", "override"],
    Meta(
        description="graph: the walks found it through the loaded translations. lexicon: a lexical"
        " resource proposed it. parts: one part of the phrase was replaced. override: a user"
        " allowed it."
    ),
]


class PivotPath(TypedDict):
    """A translation that joins a query to a paraphrase, with P(pivot | query) and
    P(paraphrase | pivot)."""

    pivot: str
    lang: str
    to_pivot: float
    from_pivot: float


class FeatureEffect(TypedDict):
    """A ranking feature, and its contribution to the log-odds."""

    name: str
    value: float
    effect: float


class Explanation(TypedDict):
    paths: list[PivotPath]
    signals: list[FeatureEffect]


class Backoff(TypedDict):
    """What was looked up instead of a phrase that the graph lacks."""

    kind: Literal["lemma", "wordnet", "cedict", "parts"]
    phrases: list[str]


@dataclass(frozen=True, slots=True)
class Paraphrase(JsonSerializable):
    """`hitting_time` has no value if no walk was sampled. `lemma` is set if `text` was inflected
    to fit a context."""

    text: str
    score: float
    hitting_time: float | None = None
    lemma: str | None = field(default=None, metadata=OMIT_DEFAULT)
    explanation: Explanation | None = field(default=None, metadata=OMIT_DEFAULT)
    origin: Origin = "graph"


@dataclass(frozen=True, slots=True)
class ParaphraseAnswer(JsonSerializable):
    phrase: str
    lang: str
    method: str
    signature: Signature
    paraphrases: tuple[Paraphrase, ...]
    context: str | None = field(default=None, metadata=OMIT_DEFAULT)
    backoff: Backoff | None = field(default=None, metadata=OMIT_DEFAULT)


@dataclass(frozen=True, slots=True)
class Edit(JsonSerializable):
    """Replaces the code points from `start` up to `end` of the input. `origin` is set if the edit
    contains a substitution."""

    start: NonNegativeInt
    end: NonNegativeInt
    replacement: str
    rules: tuple[str, ...] = ()
    origin: Origin | None = field(default=None, metadata=OMIT_DEFAULT)


@dataclass(frozen=True, slots=True)
class Rewrite(JsonSerializable):
    """`spans` gives the offsets in `text` of the request's protected spans, in request order."""

    text: str
    score: float
    edits: tuple[Edit, ...]
    spans: tuple[tuple[int, int], ...] = field(
        default=(), metadata=OMIT_DEFAULT | {"json_type": list[Span], "encode": _encode_spans}
    )


@dataclass(frozen=True, slots=True)
class RewriteAnswer(JsonSerializable):
    sentence: str
    lang: str
    signature: Signature
    rewrites: tuple[Rewrite, ...]


@dataclass(frozen=True, slots=True)
class Node(JsonSerializable):
    text: str
    lang: str
    count: NonNegativeInt
    distance: NonNegativeInt


@dataclass(frozen=True, slots=True)
class Edge(JsonSerializable):
    """An edge between two indexes into `nodes`. `probability` is P(target | source)."""

    source: NonNegativeInt
    target: NonNegativeInt
    probability: float


@dataclass(frozen=True, slots=True)
class NeighborhoodAnswer(JsonSerializable):
    """The first node is the phrase itself. An unknown phrase has no nodes."""

    phrase: str
    lang: str
    signature: Signature
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


@dataclass(frozen=True, slots=True)
class Stats(JsonSerializable):
    """`languages` gives each language's number of phrases."""

    languages: dict[str, NonNegativeInt]
    phrases: NonNegativeInt
    pairs: NonNegativeInt
    features: NonNegativeInt
    demo: bool
    signature: Signature
