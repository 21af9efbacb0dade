"""Zhang and Yamamoto's protocol, for learned patterns alone.

Learns from GROUPS as `load` does, and rewrites every sentence of GROUPS and of the other files. A
pattern never applies to a sentence that it came from.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

from phrasewalk.io.text_files import read_lines
from phrasewalk.lang.tokenizer import make_phrase_key
from phrasewalk.patterns.engine import Engine
from phrasewalk.patterns.pattern import MIN_SAFE_CONFIDENCE
from phrasewalk_loaders.pattern_learning.learn import Learner

PAPER_GROUPS = ("delete-negation", "insert-ba", "delete-ba", "reorder")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", type=Path, help="one group per line, TAB-separated")
    parser.add_argument("sentences", type=Path, nargs="*", help="in lines or TAB-separated")
    parser.add_argument("--lang", default="zh")
    parser.add_argument("--given", action="store_true", help="learn as `patterns learn` does")
    parser.add_argument("--held-out", action="store_true", help="skip the sentences of GROUPS")
    parser.add_argument("--min-confidence", type=float, default=MIN_SAFE_CONFIDENCE)
    parser.add_argument(
        "--outputs", type=Path, help="write each sentence, rewrite, confidence and pattern ids"
    )
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    groups = [line.split("\t") for line in read_lines(args.groups)]
    start = time.process_time()
    learner = Learner(args.lang, is_curated=args.given)
    for group in groups:
        learner.add_group(group)
    learned = learner.build_patterns()
    seconds = time.process_time() - start
    print(f"{len(learned):,} patterns learned from {len(groups):,} groups in {seconds:.1f} s")

    # Keyed by normal form, so that a source also matches in another script or punctuation.
    ids_by_source: dict[str, set[str]] = defaultdict(set)
    for pattern, sources in learned:
        for sentence in sources:
            ids_by_source[make_phrase_key(sentence, args.lang)].add(pattern.id)
    others = {
        cell for path in args.sentences for row in read_lines(path) for cell in row.split("\t")
    }
    sentences = sorted(others.difference(*groups) if args.held_out else others.union(*groups))
    keys = [make_phrase_key(sentence, args.lang) for sentence in sentences]

    active = [pattern for pattern, _ in learned if pattern.confidence >= args.min_confidence]
    paper_patterns = [pattern for pattern in active if pattern.group in PAPER_GROUPS]
    for name, patterns in ("order, negation and 把", paper_patterns), ("all groups", active):
        engine = Engine(patterns, args.lang)
        rows = [
            (sentence, rewrite.text, f"{rewrite.score:.3f}", "+".join(rewrite.rules))
            for sentence, key in zip(sentences, keys, strict=True)
            for rewrite in engine.rewrite(sentence, excluded_ids=ids_by_source.get(key, ()))
        ]
        rewritten_count = len({row[0] for row in rows})
        print(
            f"{name}: {len(patterns):,} patterns rewrite {rewritten_count:,} of"
            f" {len(sentences):,} sentences ({rewritten_count / len(sentences):.2%}),"
            f" with {len(rows):,} outputs"
        )
    if args.outputs:
        args.outputs.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    main()
