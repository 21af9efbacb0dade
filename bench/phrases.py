"""Phrases for the query benchmarks, drawn from gold files."""

import random
from collections import defaultdict

from gold import read_gold

from phrasewalk.lang.tokenizer import compute_phrase_id, make_phrase_key


def collect_paraphrases(path, splits=("train", "dev", "test")):
    """Return each phrase's paraphrases in `splits` of a gold file, across all its contexts."""
    paraphrases = defaultdict(set)
    for split in splits:
        for query, scores in read_gold(
            path.parent, path.name.removesuffix(".tsv.gz"), split
        ).items():
            paraphrases[query.phrase].update(scores)
    return paraphrases


def compute_english_id(text):
    return compute_phrase_id(make_phrase_key(text, "en"), "en")


def sample_stored_phrases(paraphraser, gold_paths):
    """Return the gold phrases that are in the graph, shuffled, alternating words and multi-word
    phrases until either runs out. Queries for other phrases return too quickly to be comparable."""
    text_by_id = {}
    for path in gold_paths:
        for phrase, paraphrases in sorted(collect_paraphrases(path).items()):
            text_by_id |= {
                compute_english_id(text): text for text in (phrase, *sorted(paraphrases))
            }
    stored_ids = paraphraser.run_on_snapshot(lambda snapshot: snapshot.fetch_phrases(text_by_id))
    texts = sorted(text_by_id[phrase_id] for phrase_id in stored_ids)
    random.Random(0).shuffle(texts)
    words = [text for text in texts if " " not in text]
    multiword = [text for text in texts if " " in text]
    interleaved = [text for pair in zip(words, multiword, strict=False) for text in pair]
    return interleaved + words[len(multiword) :] + multiword[len(words) :]
