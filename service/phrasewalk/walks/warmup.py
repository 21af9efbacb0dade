"""Plans the read statements and loads the kernels at startup, before the first request."""

from collections.abc import Iterable

import numpy as np

from phrasewalk.graph.layout import EDGE
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.options import WalkSettings
from phrasewalk.walks.hitting_times import run_both_passes


class _TwoPhraseSnapshot(Snapshot):
    """A graph of two phrases linked to each other, which is enough to run every kernel."""

    def fetch_rows(self, name: str, ids: Iterable[int]) -> dict[int, object]:
        if name == "read/fetch_phrases":
            return {i: (str(i), 1, b"") for i in ids}
        return {i: np.array([(1 - i, 1, 1, 1, 0)], EDGE).tobytes() for i in ids}


def warm_up_walks(snapshot: Snapshot) -> None:
    for fetch in (
        snapshot.fetch_edges,
        snapshot.fetch_all_edges,
        snapshot.fetch_phrases,
        snapshot.fetch_contexts,
    ):
        fetch([0])
    small_snapshot = _TwoPhraseSnapshot(
        snapshot.state, snapshot.read, use_cache=False, previous=None
    )
    run_both_passes(small_snapshot, [0], snapshot.state.languages[0], WalkSettings())
