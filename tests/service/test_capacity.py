import pytest

from phrasewalk import capacity


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": "1000"}),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "1000"}),
        ("5:cpu:/\n4:memory:/docker/unmounted", {"memory/memory.limit_in_bytes": "1000"}),
    ],
)
def test_memory_limit_is_the_least_of_the_cgroups(tmp_path, membership, files):
    assert capacity.read_memory_limit(tmp_path) > 2**28
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert capacity.read_memory_limit(tmp_path) == 1000


@pytest.mark.parametrize(
    ("core_count", "memory_gb", "uri", "expected"),
    [(16, 64, "", 8), (2, 64, "", 2), (16, 4, "", 2), (16, 4, "bolt://db", 4), (16, 0.5, "", 1)],
)
def test_worker_count_fits_cores_and_memory(monkeypatch, core_count, memory_gb, uri, expected):
    monkeypatch.setattr(capacity, "count_cores", lambda: core_count)
    monkeypatch.setattr(capacity, "read_memory_limit", lambda: memory_gb * 2**30)
    monkeypatch.setenv("NEO4J_URI", uri)
    assert capacity.choose_worker_count(8) == expected
