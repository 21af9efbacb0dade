from pathlib import PurePath

import pytest

from phrasewalk_loaders.readers.detection.languages import (
    detect_path_languages,
    split_language_suffix,
)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("en-de.tsv", "en de"),
        ("EN-DE.TSV", "en de"),
        ("shop_de_en.csv", "de en"),
        ("corpus.en.fr.tsv", "en fr"),
        ("en-US_fr-CA.tsv", "en fr"),
        ("en_GB-zh_Hans.tsv", "en zh"),
        ("en-zh_cn.tsv", "en zh"),
        ("eng-deu.txt", "en de"),
        ("cmn-en.txt", "zh en"),
        ("en2ja.tsv", "en ja"),
        ("zhen.src-tgt", "zh en"),
        ("English to Spanish.csv", "en es"),
        ("en-de-fr.tsv", "en de fr"),
        ("en-de/train.tsv", "en de"),
        ("pt-BR.tsv", ""),
        ("test.data.txt", ""),
        ("new-dev-set.tsv", ""),
        ("corpus.src-tgt", ""),
    ],
)
def test_detect_path_languages(name, expected):
    assert detect_path_languages(PurePath(name)) == tuple(expected.split())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("corpus.de", "de"),
        ("corpus.de.txt", "de"),
        ("corpus_pt_BR.txt", "pt"),
        ("Tatoeba.cmn-en.cmn", "zh"),
        ("Tatoeba.en-lad.lad", "lad"),
        ("Books.en-zh_CN.zh_CN", "zh"),
        ("Books.de-en.ids", None),
        ("corpus.de-en", None),
        ("corpus.txt", None),
    ],
)
def test_split_language_suffix(name, expected):
    assert split_language_suffix(PurePath(name))[1] == expected
