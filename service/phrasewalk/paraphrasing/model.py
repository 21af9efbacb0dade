"""The fitted parts of the ranker, which bench/fit_ranker.py writes as JSON."""

import hashlib
import json
from functools import cache
from pathlib import Path

from phrasewalk.options import WalkSettings
from phrasewalk.paraphrasing.trees import BoostedTrees, load_trees

WEIGHTS_DIRECTORY = Path(__file__).with_name("weights")
# A ranker for each value of `Language.ranker`, and its correction for a context.
MODEL_NAMES = tuple(
    f"{n}{stage}" for stage in ("", "_context") for n in ("english", "chinese", "other")
)


def load_model(name: str) -> BoostedTrees:
    return load_trees(WEIGHTS_DIRECTORY, name)


@cache
def load_default_settings() -> WalkSettings:
    """Return the walk settings of `best`, with the fitted weights of the feature families."""
    families = json.loads((WEIGHTS_DIRECTORY / "families.json").read_bytes())
    return WalkSettings(depth=2, threshold=0, edges=28, walks=1_000, candidates=30, **families)


@cache
def compute_weights_digest(directory: Path) -> str:
    paths = sorted(directory.glob("*.json"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]
