from collections import Counter

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.phrase_based import phrase_extraction

from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk.lang.tokenizer import compute_phrase_id
from phrasewalk_loaders.extraction.phrases import COUNT_SCALE, extract_phrase_pairs
from phrasewalk_loaders.sources.tables import SCHEMA


def extract_counts(*sentences, langs=("de", "en")):
    """Return the spellings by id and the pair counts, for sentences given as (a, b, links)."""
    rows = [
        {"a": a, "b": b, "links": [i for link in links for i in link], "weight": 1}
        for a, b, links in sentences
    ]
    table = pa.Table.from_pylist(rows, SCHEMA).append_column("source_size", [[9] * len(rows)])
    pairs, phrases = extract_phrase_pairs(table, langs)
    spellings = {row["id"]: row["spelling"] for row in phrases.to_pylist()}
    counts = Counter()
    for row in pairs.to_pylist():
        counts[spellings[row["a"]], spellings[row["b"]]] += row["weight"] // COUNT_SCALE
    return spellings, counts


@st.composite
def aligned_sentences(draw):
    # Longer than a phrase on one side, so that the whole pair is not extracted.
    a = draw(st.lists(st.sampled_from("abcde"), min_size=MAX_PHRASE_WORDS + 1, max_size=9))
    b = draw(st.lists(st.sampled_from("vwxyz"), min_size=1, max_size=9))
    link = st.tuples(st.integers(0, len(a) - 1), st.integers(0, len(b) - 1))
    return " ".join(a), " ".join(b), sorted(draw(st.sets(link, max_size=10)))


@given(st.lists(aligned_sentences(), min_size=1, max_size=4))
def test_extraction_agrees_with_nltk(sentences):
    expected = Counter()
    for a, b, links in sentences:
        linked_a, linked_b = {i for i, _ in links}, {j for _, j in links}
        for (a0, a1), (b0, b1), text_a, text_b in phrase_extraction(a, b, links):
            is_short = max(a1 - a0, b1 - b0) <= MAX_PHRASE_WORDS
            if is_short and {a0, a1 - 1} <= linked_a and {b0, b1 - 1} <= linked_b:
                expected[text_a, text_b] += 1
    assert extract_counts(*sentences)[1] == expected


def make_diagonal_links(size):
    return [(i, i) for i in range(size)]


def test_phrases_contain_no_punctuation_markup_or_bare_numbers():
    _, pairs = extract_counts(
        ("noch 3 , {name} hier", "still 3 , {name} here", make_diagonal_links(5))
    )
    assert set(pairs) == {("noch", "still"), ("noch 3", "still 3"), ("hier", "here")}


def test_a_short_entry_is_extracted_whole_regardless_of_its_links():
    _, pairs = extract_counts(("eckbank !", "corner bench seat", [(0, 1)]))
    assert pairs == {("eckbank", "corner bench seat"): 1, ("eckbank", "bench"): 1}


def test_sentence_initial_words_are_truecased():
    spellings, _ = extract_counts(
        ("Hier wohnt Ute", "Here lives Ute", make_diagonal_links(3)),
        ("Ute wohnt hier", "Ute lives here", make_diagonal_links(3)),
    )
    assert spellings[compute_phrase_id("here lives ute", "en")] == "here lives Ute"
    assert spellings[compute_phrase_id("ute wohnt", "de")] == "Ute wohnt"


def test_chinese_phrase_id_is_independent_of_segmentation():
    spellings, pairs = extract_counts(
        ("library", "图书 馆", []), ("library", "图书馆", []), langs=("en", "zh")
    )
    assert set(spellings) == {compute_phrase_id("library", "en"), compute_phrase_id("图书馆", "zh")}
    assert list(pairs.values()) == [2]


def test_an_overlong_phrase_is_skipped():
    _, pairs = extract_counts((f"ein {'x' * 199}", "one more", make_diagonal_links(2)))
    assert set(pairs) == {("ein", "one"), ("x" * 199, "more")}
