from collections import Counter

import pytest

from phrasewalk.lang import get_language
from phrasewalk_loaders.vocabulary.evidence import TranslationCounts
from phrasewalk_loaders.vocabulary.learning import WordSelector, find_unknown_tokens

CHINESE = get_language("zh")


def select_words(counts, translations=(), corpus_size=100_000):
    """`counts` maps spellings to counts, and `translations` maps them to `TranslationCounts`."""
    run_counts = Counter({tuple(text.split()): count for text, count in counts.items()})
    run_counts["的",] = corpus_size
    split_counts = Counter({"".join(run): n for run, n in run_counts.items() if len(run) > 1})
    runs = {tuple(text.split()): [TranslationCounts(*row)] for text, row in translations}
    selector = WordSelector(CHINESE, run_counts, split_counts)
    return set(selector.build_vocabulary(runs, find_unknown_tokens(run_counts, CHINESE)).words)


@pytest.mark.parametrize(
    ("spelling", "translation_counts", "is_word"),
    [
        ("形 参", (30, 2, False), True),
        ("装饰 器", (30, 2, False), True),
        ("形 参", (5, 2, False), False),  # Most occurrences align otherwise.
        ("包 名", (30, 90, False), False),  # A part has the translation.
        ("虚拟 环境", (30, 2, False), False),
        ("新 的", (30, 2, False), False),
        ("更 快", (30, 2, False), False),
        ("包 中", (30, 2, False), False),
    ],
)
def test_alignment_selects_words(spelling, translation_counts, is_word):
    counts = dict.fromkeys(spelling.split(), 1000) | {spelling: 40}
    expected = {spelling.replace(" ", "")} if is_word else set()
    assert select_words(counts, [(spelling, translation_counts)]) == expected


def test_one_occurrence_suffices_only_in_an_entry():
    counts = {"协": 1, "程": 1, "协 程": 1}
    assert select_words(counts, [("协 程", (1, 1, True))]) == {"协程"}
    assert select_words(counts, [("协 程", (1, 0, False))]) == set()


def test_cohesion_selects_words_except_in_a_small_corpus():
    counts = {"泛": 12, "型": 50, "泛 型": 10, "构造": 40, "器": 200, "构造 器": 30}
    assert select_words(counts) == {"泛型", "构造器"}
    assert select_words(counts, corpus_size=200) == set()


def test_a_run_that_splits_a_frequent_word_is_joined():
    counts = {"主线": 3, "程": 3, "主线 程": 3}
    assert select_words(counts | {"线程": 50}) == {"主线程"}
    assert select_words(counts) == set()


def test_stored_tokens_remain_words_unless_they_include_a_function_word():
    assert select_words({"穆里尔": 1, "包中": 9, "我要": 9, "文件": 9}) == {"穆里尔"}
