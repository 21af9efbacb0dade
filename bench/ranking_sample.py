"""Draw random multi-word phrases from sentences, and print each first answer for blind judging.

As in the paper, a phrase is a random run of words that the graph holds, and is judged in its
sentence. Use sentences that were not loaded. The sentence is not given to the ranker.
"""

import argparse
import random
import sys
from pathlib import Path

from phrasewalk import Paraphraser
from phrasewalk.graph.layout import MAX_PHRASE_WORDS
from phrasewalk.io.text_files import read_lines
from phrasewalk.lang.tokenizer import compute_phrase_id, find_token_spans, is_word, make_phrase_key


def iterate_spans(sentence, lang):
    """Yield the start and end of each run of two or more words."""
    spans = find_token_spans(sentence, lang)
    for size in range(2, MAX_PHRASE_WORDS + 1):
        for first in range(len(spans) - size + 1):
            if all(is_word(sentence[start:end]) for start, end in spans[first : first + size]):
                yield spans[first][0], spans[first + size - 1][1]


def draw_phrases(paraphraser, sentences, lang, seed):
    """Return (before, phrase, after) for each different phrase that the graph holds, shuffled."""
    rng = random.Random(seed)
    contexts = {}
    for sentence in rng.sample(sentences, min(len(sentences), 1_000)):
        for start, end in iterate_spans(sentence, lang):
            parts = sentence[:start], sentence[start:end], sentence[end:]
            contexts.setdefault(compute_phrase_id(make_phrase_key(parts[1], lang), lang), parts)
    known = sorted(paraphraser.run_on_snapshot(lambda snapshot: snapshot.fetch_phrases(contexts)))
    return [contexts[i] for i in rng.sample(known, len(known))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="one sentence a line")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--count", type=int, default=100, help="how many answers to print")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    asked = answered = 0
    with Paraphraser(timeout=60) as paraphraser:
        sentences = list(read_lines(args.sentences))
        for before, phrase, after in draw_phrases(paraphraser, sentences, args.lang, args.seed):
            asked += 1
            for paraphrase in paraphraser.paraphrase(phrase, args.lang, k=1).paraphrases:
                answered += 1
                print(f"{answered}\t{before}[[{phrase} => {paraphrase.text}]]{after}")
            if answered == args.count:
                break
    print(f"{answered} of {asked} phrases had an answer.", file=sys.stderr)


if __name__ == "__main__":
    main()
