"""What every method returns for one query."""

from dataclasses import dataclass

from phrasewalk.results import Backoff, Paraphrase


@dataclass(frozen=True, slots=True)
class Ranking:
    paraphrases: list[Paraphrase]
    backoff: Backoff | None = None
