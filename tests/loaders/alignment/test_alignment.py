import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from phrasewalk_loaders.alignment.aligner import align_words
from phrasewalk_loaders.alignment.shards import plan_shards
from phrasewalk_loaders.limits import MAX_SHARD_PAIRS, MIN_STANDALONE_PAIRS
from phrasewalk_loaders.sources.tables import Table, compute_digest
from phrasewalk_loaders.symmetrization import UNLINKED, symmetrize_links


def symmetrize_sentence(a_of_b, b_of_a):
    links, _ = symmetrize_links(
        np.array(a_of_b, np.uint8),
        np.array(b_of_a, np.uint8),
        np.array([0, len(b_of_a)]),
        np.array([0, len(a_of_b)]),
    )
    return set(map(tuple, links.reshape(-1, 2).tolist()))


def test_symmetrization_applies_grow_diag_final_and():
    # 0-0 is the intersection, 1-1 is adjacent to it, 4-3 links unaligned words, 4-0 is neither.
    assert symmetrize_sentence([0, 1, UNLINKED, 4], [0, UNLINKED, UNLINKED, UNLINKED, 0]) == {
        (0, 0),
        (1, 1),
        (4, 3),
    }


@given(st.data(), st.integers(1, 8), st.integers(1, 8))
def test_symmetrized_links_lie_between_intersection_and_union(data, size_a, size_b):
    def draw_direction(size, other_size):
        choices = st.sampled_from([*range(other_size), UNLINKED])
        return data.draw(st.lists(choices, min_size=size, max_size=size))

    a_of_b, b_of_a = draw_direction(size_b, size_a), draw_direction(size_a, size_b)
    forward_links = {(i, j) for j, i in enumerate(a_of_b) if i != UNLINKED}
    backward_links = {(i, j) for i, j in enumerate(b_of_a) if j != UNLINKED}
    assert (
        forward_links & backward_links
        <= symmetrize_sentence(a_of_b, b_of_a)
        <= forward_links | backward_links
    )


def test_aligner_learns_a_reordering_deterministically():
    nouns, colors = ["cat", "dog", "cup", "hat"], ["red", "blue", "pink"]
    rows = [
        (f"{color} {noun}", f"{noun[::-1]} {color[::-1]}") for noun in nouns for color in colors
    ] * 5
    table = pa.table(list(zip(*rows, strict=True)), ["a", "b"])
    links = align_words(table, ("en", "fr"), 12)
    assert links["link"].to_pylist() == [1, 0] * 12
    assert align_words(table, ("en", "fr"), 12) == links


def make_tables(sizes):
    return [Table(compute_digest(i), "sentences", "de", "en", size) for i, size in enumerate(sizes)]


@given(
    st.lists(
        st.integers(1, MIN_STANDALONE_PAIRS) | st.integers(1, 4 * MAX_SHARD_PAIRS), max_size=30
    )
)
def test_shards_are_bounded_cover_all_tables_and_ignore_order(sizes):
    shards = plan_shards(make_tables(sizes))
    assert all(shard.row_count <= MAX_SHARD_PAIRS for shard in shards)
    assert sorted(
        table for shard in shards if shard.part_index == 0 for table in shard.tables
    ) == sorted(make_tables(sizes))
    assert shards == plan_shards(make_tables(sizes)[::-1])


def test_a_new_large_source_realigns_only_the_small_ones():
    large, small, new = make_tables([120_000, 200, 20_000])
    before, after = plan_shards([large, small]), plan_shards([large, small, new])
    invalidated = {shard.fingerprint for shard in before} - {shard.fingerprint for shard in after}
    assert [shard.tables for shard in before if shard.fingerprint in invalidated] == [(small,)]
