import pytest

from phrasewalk.errors import InputError
from phrasewalk.local_neo4j.configuration import get_memory_limit_megabytes


@pytest.mark.parametrize(
    ("value", "megabytes"), [("", None), ("512m", 512), ("4G", 4096), (" 1.5 GiB", 1536)]
)
def test_memory_limit_is_parsed(monkeypatch, value, megabytes):
    monkeypatch.setenv("PHRASEWALK_NEO4J_MEMORY", value)
    assert get_memory_limit_megabytes() == megabytes


@pytest.mark.parametrize("value", ["4", "100m", "-2g", "lots"])
def test_invalid_memory_limit_is_rejected(monkeypatch, value):
    monkeypatch.setenv("PHRASEWALK_NEO4J_MEMORY", value)
    with pytest.raises(InputError, match=f"is '{value}'. Give a size of at least 512m"):
        get_memory_limit_megabytes()
