from types import SimpleNamespace

from phrasewalk import Rewrite, Sentence
from phrasewalk.augmentation.label_cues import LabelCues

ROWS = [
    ("cancel my order", "cancel"),
    ("show my order", "status"),
    ("stop the music", "pause"),
    ("show the weather", "weather"),
    ("my order is late", "delay"),
    ("where is my order", "tracking"),
]
EXAMPLES = [SimpleNamespace(sentence=Sentence(text), label=label) for text, label in ROWS]


def select_texts(texts, k, example=EXAMPLES[0]):
    rewrites = [Rewrite(text, 0.9, ()) for text in texts]
    return [r.text for r in LabelCues(EXAMPLES, "en").select_rewrites(example, rewrites, k)]


def test_a_rewrite_with_another_labels_cue_is_dropped():
    assert select_texts(["stop my order", "revoke my order"], 3) == ["revoke my order"]


def test_a_new_word_for_a_cue_is_preferred():
    texts = ["kindly cancel my order", "my order cancel", "revoke my order"]
    assert select_texts(texts, 3) == ["revoke my order", "my order cancel"]
    assert select_texts(texts[:1], 3) == texts[:1]


def test_a_row_without_a_label_keeps_its_first_rewrites():
    example = SimpleNamespace(sentence=Sentence("cancel my order"), label=None)
    assert select_texts(["stop my order", "revoke my order"], 1, example) == ["stop my order"]
