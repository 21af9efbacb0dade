"""Copy a corpus without some random Tatoeba sentences, for judging rewrites on unseen text.

Writes OUT/corpus, and OUT/{test,dev}.{en,zh}.txt. A held-out sentence is removed from the corpus
with every sentence that shares a translation with it.
"""

import argparse
import gzip
import random
from collections import defaultdict
from pathlib import Path


def read_pairs(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a directory with tatoeba/en-XX.tsv.gz")
    parser.add_argument("output_directory", type=Path, metavar="OUT")
    parser.add_argument("--size", type=int, default=2000)
    parser.add_argument("--seed", default="")
    parser.add_argument(
        "--seen",
        type=Path,
        nargs="*",
        default=[],
        help="files of sentences to exclude from the sample",
    )
    args = parser.parse_args()

    pairs_by_path = {path: read_pairs(path) for path in sorted(args.corpus.rglob("*.tsv.gz"))}
    tatoeba = [
        pair
        for path in pairs_by_path
        if path.parent.name == "tatoeba"
        for pair in pairs_by_path[path]
    ]
    pools = {
        "en": {english for english, _ in tatoeba},
        "zh": {chinese for _, chinese in pairs_by_path[args.corpus / "tatoeba/en-zh.tsv.gz"]},
    }
    args.output_directory.mkdir(parents=True, exist_ok=True)
    excluded = {line for path in args.seen for line in path.read_text("utf-8").split("\n")}
    held_out = set()
    for lang, pool in pools.items():
        sampled = random.Random(lang + args.seed).sample(sorted(pool - excluded), 2 * args.size)
        held_out.update(sampled)
        for split, sentences in ("test", sampled[: args.size]), ("dev", sampled[args.size :]):
            (args.output_directory / f"{split}.{lang}.txt").write_text(
                "\n".join(sentences) + "\n", "utf-8"
            )

    translations = defaultdict(set)
    for english, foreign in tatoeba:
        translations[english].add(foreign)
        translations[foreign].add(english)
    removed = held_out | {
        paraphrase
        for sentence in held_out
        for translation in translations[sentence]
        for paraphrase in translations[translation]
    }
    for path, pairs in pairs_by_path.items():
        output_path = args.output_directory / "corpus" / path.relative_to(args.corpus)
        output_path.parent.mkdir(parents=True, exist_ok=True)
        content = "".join("\t".join(pair) + "\n" for pair in pairs if removed.isdisjoint(pair))
        output_path.write_bytes(gzip.compress(content.encode(), 1, mtime=0))


if __name__ == "__main__":
    main()
