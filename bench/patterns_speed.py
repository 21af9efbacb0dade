"""Measure the sentences per second that patterns rewrite on one core, including tagging.

The built-in patterns are padded to --patterns. Paraphrase groups contain too few instances for
that many, so the rest are learned from sentences of FILLER paired with themselves, two neighboring
words swapped. Those have the shape of learned patterns, and match as often.
"""

import argparse
import random
import time
from pathlib import Path

from phrasewalk.io.text_files import read_lines
from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import PUNCTUATION
from phrasewalk.patterns.engine import Engine
from phrasewalk.patterns.files import read_built_in_patterns
from phrasewalk.patterns.pattern import Pattern
from phrasewalk.workers import tune_process
from phrasewalk_loaders.pattern_learning.abstraction import TemplateExtractor
from phrasewalk_loaders.pattern_learning.alignment import split_clauses
from phrasewalk_loaders.pattern_learning.templates import build_pattern


def build_filler_patterns(path: Path, lang: str, count: int) -> list[Pattern]:
    grammar = get_language(lang).grammar
    extractor = TemplateExtractor(grammar)
    rng = random.Random(0)
    sentences = [cell for line in read_lines(path) for cell in line.split("\t")]
    rng.shuffle(sentences)
    patterns: dict[str, Pattern] = {}
    for sentence in sentences:
        tokens = grammar.tag(sentence)
        if not 4 <= len(tokens) <= 30 or any(token.tag == PUNCTUATION for token in tokens[:-1]):
            continue
        [source, *_] = split_clauses(tokens, grammar.learning)
        words = list(source.tokens)
        i = rng.randrange(max(1, len(words) - 1))
        words[i : i + 2] = words[i : i + 2][::-1]
        if template := extractor.extract_template(source, source._replace(tokens=words), "reorder"):
            pattern = build_pattern(template, grammar)
            patterns.setdefault(pattern.match, pattern)
        if len(patterns) >= count:
            return list(patterns.values())
    raise SystemExit(f"{path} gives only {len(patterns)} patterns. Use a longer file.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="one sentence per line")
    parser.add_argument("filler", type=Path, help="other sentences, in lines or TAB-separated")
    parser.add_argument("--lang", default="zh")
    parser.add_argument("--patterns", type=int, default=3000)
    args = parser.parse_args()
    tune_process()

    patterns = list(read_built_in_patterns(args.lang))
    patterns += build_filler_patterns(args.filler, args.lang, args.patterns - len(patterns))
    start = time.process_time()
    engine = Engine(patterns, args.lang)
    print(f"{len(patterns):,} patterns indexed in {time.process_time() - start:.2f} s")

    sentences = list(read_lines(args.sentences))
    for name in ("first pass", "second pass"):
        start = time.process_time()
        rewrite_count = sum(len(engine.rewrite(sentence)) for sentence in sentences)
        rate = len(sentences) / (time.process_time() - start)
        print(f"{name}: {rate:,.0f} sentences/s, {rewrite_count:,} rewrites of {len(sentences):,}")


if __name__ == "__main__":
    main()
