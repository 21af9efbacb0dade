"""The result of a load, and its report for the command line."""

from dataclasses import dataclass
from typing import Any

from phrasewalk_loaders.sources.ingestion import SkipCounts


@dataclass(frozen=True)
class LoadSummary:
    source_count: int  # Sources that were read.
    pair_count: int  # Pairs in those sources.
    skips: SkipCounts
    removed_names: list[str]
    changed: bool  # Whether a new generation was published.
    graph: dict[str, Any]  # The properties of the Phrasewalk node after the load.
    stage_seconds: dict[str, float]  # The duration of each stage.

    def format_report(self) -> str:
        """Describe what was removed, read and skipped, and the size of the graph."""
        lines = [f"Removed {name}" for name in self.removed_names]
        if self.source_count:
            lines.append(
                f"Read {self.pair_count:,} pairs from {self.source_count:,}"
                f" source{'s' * (self.source_count != 1)}, and skipped"
                f" {self.skips.counts.total():,}."
            )
            lines += [f"  {line}" for line in self.skips.format_lines()]
        if self.graph["languages"]:
            lines.append(
                f"The graph {'now has' if self.changed else 'is unchanged, with'}"
                f" {sum(self.graph['phrase_counts']):,} phrases and {self.graph['pairs']:,}"
                f" alignments in {', '.join(self.graph['languages'])}."
            )
        else:
            lines.append("The graph is empty.")
        return "\n".join(lines)
