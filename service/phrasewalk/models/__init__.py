"""The lexical resources and masked language models that the ranker uses, and their cache."""

from phrasewalk.models.loading import Models, load_models, warm_up_models

__all__ = ["Models", "load_models", "warm_up_models"]
