from phrasewalk.graph.row_cache import RowCache


def test_cache_is_bounded_and_retains_recently_used_rows():
    cache = RowCache(20)
    cache.add({0: "hot row"})
    for i in range(1, 200):
        cache.add({i: None})
        assert cache.get([0, -1]) == {0: "hot row"}
    assert 199 in cache.get(range(200))
    assert len(cache.get(range(200))) <= 20
