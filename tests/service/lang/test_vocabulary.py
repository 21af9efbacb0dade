import random

import pytest

from phrasewalk.lang.phrases import analyze_phrase
from phrasewalk.lang.tokenizer import find_token_spans, split_words, tokenize
from phrasewalk.lang.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("words", "tokens", "expected"),
    [
        (["ab"], "x a b a b", "x ab ab"),
        (["ab", "abc"], "a b c", "abc"),
        (["bc", "ab"], "a b c", "a bc"),
        (["ab", "bc"], "a b c", "ab c"),
        (["ab"], "a bc", "a bc"),
    ],
)
def test_merge_prefers_longer_words_and_then_priority(words, tokens, expected):
    assert Vocabulary(words).merge_tokens(tokens.split()) == expected.split()


def test_merge_preserves_the_text():
    generator = random.Random(1)
    for _ in range(200):
        words = ["".join(generator.choices("abc", k=generator.randint(2, 4))) for _ in range(5)]
        tokens = generator.choices("abc", k=12)
        merged = Vocabulary(words).merge_tokens(tokens)
        assert "".join(merged) == "".join(tokens)
        assert set(merged) <= {*words, *tokens}


def test_vocabulary_replaces_the_guesses_of_the_segmenter():
    vocabulary = Vocabulary(["形参", "装饰器"])
    text = "包中装饰器的形参"
    assert "包中" in tokenize(text, "zh")
    assert split_words(text, "zh", vocabulary) == ["包", "中", "装饰器", "的", "形参"]
    assert find_token_spans(text, "zh", vocabulary)[2] == (2, 5)
    assert analyze_phrase("装饰器", "zh", vocabulary=vocabulary).words == ("装饰器",)
    assert analyze_phrase("装饰器", "zh").words == ("装饰", "器")
