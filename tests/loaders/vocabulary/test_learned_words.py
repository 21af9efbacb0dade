"""The words that a load learns, in the graph and in the tokenizer of its queries."""

import numpy as np

from phrasewalk.graph.database import find_address
from phrasewalk.graph.layout import CONTEXT, ContextSlot
from phrasewalk.graph.reader import GraphReader
from phrasewalk.graph.vocabulary import read_vocabulary
from phrasewalk.lang.tokenizer import tokenize
from phrasewalk_loaders.pipeline import load_paths, remove_sources
from tests.loaders.graphs import read_graph_content

# The first two link both characters to "parameter", and the third only one.
ALIGNED_ROWS = [
    ("check parameter", "检查 形 参", "0-0 1-1 1-2"),
    ("delete parameter", "删除 形 参", "0-0 1-1 1-2"),
    ("add parameter", "添加 形 参", "0-0 1-1"),
]


def fetch_vocabulary(lang):
    reader = GraphReader(find_address)
    try:
        return reader.run_on_snapshot(lambda snapshot: read_vocabulary(snapshot, lang))
    finally:
        reader.close()


def fetch_chinese_phrases(cypher):
    return {row["p"]["name"]: row["p"] for row in cypher("MATCH (p:Phrase {lang: 'zh'}) RETURN p")}


def write_aligned_sources(directory):
    """Write each row as a source of its own, and return their directories."""
    directories = []
    for index, row in enumerate(ALIGNED_ROWS):
        directories.append(directory / f"source{index}")
        directories[-1].mkdir()
        for extension, line in zip(("en", "zh", "align"), row, strict=True):
            (directories[-1] / f"corpus.{extension}").write_text(f"{line}\n", "utf-8")
    return directories


def test_words_are_learned_across_sources_in_any_order(scratch_home, cypher, tmp_path):
    directories = write_aligned_sources(tmp_path)
    load_paths(directories)
    phrases = fetch_chinese_phrases(cypher)
    assert set(phrases) == {"形参", "检查", "删除", "添加", "检查形参", "删除形参", "添加形参"}
    contexts = np.frombuffer(phrases["形参"]["contexts"], CONTEXT)
    assert contexts["count"][contexts["slot"] == ContextSlot.SELF].tolist() == [3]
    assert cypher("MATCH (f:Feature {lang: 'zh', name: '形'}) RETURN f") == []
    assert tokenize("包中形参", "zh", fetch_vocabulary("zh")) == ["包", "中", "形参"]
    assert fetch_vocabulary("en") is None
    expected_content = read_graph_content(cypher)

    # One aligned occurrence is too little evidence.
    remove_sources([str(directories[0])])
    assert "形" in fetch_chinese_phrases(cypher)
    assert cypher("MATCH (w:LearnedWords) RETURN w.words AS words") == [{"words": []}]
    load_paths(directories[:1])
    assert read_graph_content(cypher) == expected_content


def test_glossary_terms_become_words_and_long_entries_stay(load_table, load_pairs, cypher):
    load_table([("en", "coroutine", "zh", "协程", 1)])
    load_pairs([("en", "metaclass", "zh", "元类"), ("en", "Kowalczyk", "zh", "科瓦尔奇克")])
    assert {"协程", "元类", "科瓦尔奇克"} <= set(fetch_chinese_phrases(cypher))
    assert {"协程", "元类"} <= set(fetch_vocabulary("zh").words)


def test_a_graph_without_learned_words_has_no_vocabulary(load_table, cypher):
    load_table([("en", "coroutine", "zh", "协程", 1)])
    cypher("MATCH (w:LearnedWords) DELETE w")
    assert fetch_vocabulary("zh") is None
