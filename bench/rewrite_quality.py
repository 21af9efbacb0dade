"""Measure the share of sentences that get a rewrite, and draw random outputs for judging.

Prints the figures on standard error, and the sample as TSV (sentence, rewrite) on standard output.
The sample shows no scores or rules, so that it can be judged blind. An output whose only changes
are contractions or punctuation does not count, and is not drawn.
"""

import argparse
import random
import sys

from phrasewalk import Paraphraser
from phrasewalk.errors import InputError
from phrasewalk.io.text_files import read_lines
from phrasewalk.lang import get_language
from phrasewalk.lang.phrases import analyze_phrase, get_word_id
from phrasewalk.models import load_models
from phrasewalk.paraphrasing.lexicon import propose_candidates
from phrasewalk.paraphrasing.model import load_default_settings
from phrasewalk.rewriting.selection import extract_plain_words
from phrasewalk.rewriting.synonym_table import is_listed
from phrasewalk.rewriting.word_lists import load_word_lists


def extract_letters(text, lang):
    return "".join(extract_plain_words(text, lang))


def is_substantive(sentence, rewrite, lang):
    """Return whether a rewrite changes a content word, or the order of the content words."""
    ignored = {*get_language(lang).word_classes, *load_word_lists(lang).politeness_markers}
    old, new = (
        "".join(word for word in extract_plain_words(text, lang) if word not in ignored)
        for text in (sentence, rewrite.text)
    )
    return old != new


def list_graph_swaps(rewrite):
    """Return the old and new key of each substitution whose origin is the graph."""
    rules = [rule for edit in rewrite.edits if edit.origin == "graph" for rule in edit.rules]
    return [rule.removeprefix("phrase:").split(">") for rule in rules if rule.startswith("phrase:")]


def is_proposed(old_key, new_key, lang):
    """Return whether the lexical resources or the synonym table also propose a pair."""
    old, new = analyze_phrase(old_key, lang), analyze_phrase(new_key, lang)
    count = load_default_settings().candidates
    proposals = propose_candidates(old, lang, load_models(lang), count, is_stored=True)
    return is_listed(old, new, lang) or get_word_id(new.base, lang) in proposals


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", help="a file with one sentence per line")
    parser.add_argument("--lang", required=True)
    parser.add_argument("--only", choices=["patterns", "phrases"])
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rules", action="store_true", help="show scores and rules as well")
    args = parser.parse_args()

    lang, sentences = args.lang, [line for line in read_lines(args.sentences) if line.strip()]
    with Paraphraser(timeout=60) as paraphraser:
        results = paraphraser.rewrite_many(sentences, lang, only=args.only)
    pairs = [
        (result.sentence, rewrite)
        for result in results
        if not isinstance(result, InputError)
        for rewrite in result.rewrites
        if extract_letters(rewrite.text, lang) != extract_letters(result.sentence, lang)
    ]
    groups = {
        "rewritten": {s for s, _ in pairs},
        "substantive": {s for s, rewrite in pairs if is_substantive(s, rewrite, lang)},
        "graph swap": {s for s, rewrite in pairs if list_graph_swaps(rewrite)},
        "graph-only swap": {
            s for s, r in pairs if any(not is_proposed(*keys, lang) for keys in list_graph_swaps(r))
        },
    }
    shares = ", ".join(
        f"{name} {len(group) / len(sentences):.0%}" for name, group in groups.items()
    )
    print(f"{len(sentences):,} sentences, {len(pairs):,} outputs: {shares}", file=sys.stderr)
    for sentence, rewrite in random.Random(args.seed).sample(pairs, min(args.sample, len(pairs))):
        rules = " ".join(sorted({rule for edit in rewrite.edits for rule in edit.rules}))
        print(sentence, rewrite.text, *([rewrite.score, rules] if args.rules else []), sep="\t")


if __name__ == "__main__":
    main()
