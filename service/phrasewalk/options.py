"""Request options and limits. The Python API, the CLI, HTTP parsing and OpenAPI derive from them.

An option is a dataclass field whose `Meta` holds its limits and description.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from operator import index
from typing import Annotated, Any, Literal, NamedTuple, Self, TypedDict

from msgspec import Meta

from phrasewalk.errors import InputError
from phrasewalk.fields import OptionField
from phrasewalk.lang.codes import parse_language_code

# Lengths are in code points.
MAX_PHRASE_LENGTH = 200
MAX_CONTEXT_LENGTH = 2_000
MAX_TEXT_LENGTH = 2_000
MAX_PROTECTED_STRINGS = 100
MAX_BATCH_SIZE = 100

Method = Literal["best", "htp", "pivot"]
RewriteSource = Literal["patterns", "phrases"]
Register = Literal["keep", "any"]
MinScore = Annotated[float, Meta(ge=0, le=1, description="The minimum score to return.")]


class Query(NamedTuple):
    """A phrase and, optionally, the sentence that contains it."""

    phrase: str
    context: str | None = None

    def validate(self) -> Query:
        """Return the query with a blank context removed, or raise InputError."""
        _validate_text("phrase", self.phrase, MAX_PHRASE_LENGTH)
        if self.context is None or (isinstance(self.context, str) and not self.context.strip()):
            return Query(self.phrase)
        _validate_text("context", self.context, MAX_CONTEXT_LENGTH)
        return self


class Sentence(NamedTuple):
    """A text to rewrite, and the (start, end) spans in it that may move but never change."""

    text: str
    spans: tuple[tuple[int, int], ...] = ()

    def validate(self) -> Sentence:
        """Return the sentence in hashable form, or raise InputError."""
        _validate_text("sentence", self.text, MAX_TEXT_LENGTH)
        try:
            return Sentence(self.text, tuple((index(a), index(b)) for a, b in self.spans))
        except TypeError, ValueError:
            raise InputError(
                "Each span must be two integers, a start and an end, as in [(6, 10)]."
            ) from None


@dataclass(frozen=True)
class WalkSettings:
    """The parameters of the walks, with the defaults of `htp`."""

    depth: int = 5
    width: int = 125
    max_nodes: int = 50_000
    threshold: float = 1e-4
    edges: int = 20
    walks: int = 4_000
    steps: int = 10
    candidates: int = 40
    f_phrase: float = 0.1
    f_ngram: float = 0.1
    f_syntax: float = 0.4
    f_substring: float = 0.4

    @property
    def max_edge_count(self) -> int:
        """An upper bound on the edges that one query fetches. Level 1 expands only the query."""
        node_count = min(self.max_nodes, (self.depth - 1) * self.width)
        return node_count * max(self.edges, 20)


PAPER_SETTINGS = WalkSettings(
    depth=6, width=50_000, threshold=0.0, walks=1_000_000, candidates=50_000
)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Hashable options, validated on construction. None selects an option's default."""

    lang: Annotated[str, Meta(description="Give the language of the text, such as en or zh.")]

    def __post_init__(self) -> None:
        for name, option in self.get_fields().items():
            if (value := getattr(self, name)) is not option.default or option.required:
                object.__setattr__(self, name, option.validate(value))
        object.__setattr__(self, "lang", parse_language_code(self.lang))

    @property
    def max_batch_size(self) -> int:
        """The number of items that are processed together, and the limit of an HTTP batch."""
        return MAX_BATCH_SIZE

    @classmethod
    @cache
    def get_fields(cls) -> Mapping[str, OptionField]:
        return {field.name: OptionField.from_dataclass_field(field) for field in fields(cls)}

    @classmethod
    def from_mapping(cls, values: Mapping[str, Any]) -> Self:
        """Construct options from `values`. An unknown or missing name raises InputError."""
        names = cls.get_fields()
        for name in values:
            if name not in names:
                raise InputError(f"{name!r:.60} is not an option. Use {', '.join(names)}.")
        arguments: dict[str, Any] = {"lang": None, **values}
        return cls(**arguments)


def _constrain_range(minimum: float, maximum: float, description: str) -> Meta:
    return Meta(ge=minimum, le=maximum, description=description)


@dataclass(frozen=True, kw_only=True)
class ParaphraseOptions(Options):
    k: Annotated[int, _constrain_range(1, 100, "The maximum number of paraphrases to return.")] = 10
    method: Annotated[
        Method,
        Meta(
            description="best is the learned ranker, htp is hitting times as published,"
            " pivot is the baseline."
        ),
    ] = "best"
    explain: Annotated[bool, Meta(description="Give the evidence for each paraphrase.")] = False
    min_score: MinScore = 0.0

    # These override WalkSettings, whose defaults depend on the method.
    depth: Annotated[int, _constrain_range(2, 8, "The neighborhood's radius in edges.")] | None = (
        None
    )
    width: Annotated[int, _constrain_range(1, 50_000, "Phrases to expand per level.")] | None = None
    max_nodes: (
        Annotated[int, _constrain_range(3, 50_000, "The neighborhood's size limit.")] | None
    ) = None
    threshold: (
        Annotated[float, _constrain_range(0, 0.1, "The minimum walk probability of a neighbor.")]
        | None
    ) = None
    edges: Annotated[int, _constrain_range(1, 256, "Top edges to follow per phrase.")] | None = None
    walks: Annotated[int, _constrain_range(100, 1_000_000, "Walks to sample per pass.")] | None = (
        None
    )
    steps: Annotated[int, _constrain_range(3, 20, "Steps per walk.")] | None = None
    candidates: (
        Annotated[
            int, _constrain_range(1, 50_000, "Nearest phrases that get feature nodes (at least k).")
        ]
        | None
    ) = None
    f_phrase: (
        Annotated[float, _constrain_range(0.001, 1, "The weight of translation edges.")] | None
    ) = None
    f_ngram: Annotated[float, _constrain_range(0, 1, "The weight of n-gram features.")] | None = (
        None
    )
    f_syntax: (
        Annotated[float, _constrain_range(0, 1, "The weight of word-class features.")] | None
    ) = None
    f_substring: (
        Annotated[
            float,
            _constrain_range(0, 1, "The weight of the not-a-substring-or-superstring feature."),
        ]
        | None
    ) = None

    def get_walk_settings(self, defaults: WalkSettings | None = None) -> WalkSettings:
        """Return a method's `defaults`, overridden by the walk options that are set."""
        overrides = {f.name: getattr(self, f.name) for f in fields(WalkSettings)}
        settings = replace(
            defaults or WalkSettings(),
            **{name: value for name, value in overrides.items() if value is not None},
        )
        return replace(settings, candidates=max(settings.candidates, self.k))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.edges and self.get_walk_settings().max_edge_count > PAPER_SETTINGS.max_edge_count:
            raise InputError(
                f"These settings may fetch more than {PAPER_SETTINGS.max_edge_count:,} edges."
                " Lower edges, width or max_nodes."
            )

    @cached_property
    def max_batch_size(self) -> int:
        """The largest batch that costs no more than one query with PAPER_SETTINGS."""
        walk, paper = self.get_walk_settings(), PAPER_SETTINGS
        sampling_limit = paper.walks * paper.steps // (walk.walks * walk.steps)
        return max(
            1, min(MAX_BATCH_SIZE, sampling_limit, paper.max_edge_count // walk.max_edge_count)
        )


class ParaphraseKeywords(TypedDict, total=False):
    """`ParaphraseOptions` as keyword arguments, for type checkers."""

    k: int
    method: Method
    explain: bool
    min_score: float
    depth: int
    width: int
    max_nodes: int
    threshold: float
    edges: int
    walks: int
    steps: int
    candidates: int
    f_phrase: float
    f_ngram: float
    f_syntax: float
    f_substring: float


@dataclass(frozen=True, kw_only=True)
class RewriteOptions(Options):
    k: Annotated[int, _constrain_range(1, 50, "The maximum number of rewrites to return.")] = 5
    only: (
        Annotated[
            RewriteSource, Meta(description="Use only patterns, or only phrase substitution.")
        ]
        | None
    ) = None
    min_score: MinScore = 0.0
    protect: Annotated[
        tuple[Annotated[str, Meta(min_length=1, max_length=MAX_PHRASE_LENGTH)], ...],
        Meta(max_length=MAX_PROTECTED_STRINGS, description="A string that must not change."),
    ] = ()
    register: Annotated[
        Register, Meta(description="Keep the politeness and formality of the text, or allow any.")
    ] = "keep"


class RewriteKeywords(TypedDict, total=False):
    """`RewriteOptions` as keyword arguments, for type checkers."""

    k: int
    only: RewriteSource | None
    min_score: float
    protect: list[str] | tuple[str, ...]
    register: Register


@dataclass(frozen=True, kw_only=True)
class NeighborhoodOptions(Options):
    depth: Annotated[int, _constrain_range(1, 4, "The neighborhood's radius in edges.")] = 2


def _validate_text(name: str, text: object, max_length: int) -> None:
    """Require a non-blank string of at most `max_length` that is encodable as UTF-8."""
    if not isinstance(text, str):
        raise InputError(f"The {name} must be a text, not {text!r:.60}.")
    if len(text) > max_length:
        raise InputError(f"The {name} has {len(text):,} characters. The limit is {max_length:,}.")
    if not text.strip():
        raise InputError(f"The {name} is empty. Give at least one word.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"The {name} is not valid Unicode. Send it as UTF-8.") from None
