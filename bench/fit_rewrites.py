"""Fit the two models that check rewrites, from model-labelled outputs.

    uv run --group fit python bench/fit_rewrites.py HOME:LANG:SENTENCES... --cache FILE

labels/rewrites.tsv identifies an output by a hash of its sentence and its text, so the labels hold
no corpus text. --export writes the outputs that have no label yet, for judging.
"""

import argparse
import hashlib
import json
import pickle
import random
import zlib
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np
from fit_ranker import PARAMETERS, export_trees
from gold import LABELS

from phrasewalk import Paraphraser
from phrasewalk.io.text_files import read_lines
from phrasewalk.models import load_models
from phrasewalk.paraphrasing.trees import MISSING
from phrasewalk.rewriting import model, pattern_check, substitution
from phrasewalk.rewriting.protected_spans import find_protected_spans
from phrasewalk.rewriting.request import RewriteRequest
from phrasewalk.rewriting.rewriter import match_patterns
from phrasewalk.rewriting.segmentation import split_sentences

# Each model's features: those that may only raise the probability, only lower it, or do either.
FEATURES = {
    "substitution": (
        """ranker_log_odds ranker_margin score_alone translation_overlap translation_intersection
        translation_coverage language_overlap_mean language_overlap_worst pivot_share
        wordnet_same_reach wordnet_same_joint sense_cosine sense_cosine_in_context vector_cosine
        cedict_joint_share cedict_cosine shared_characters same_tag same_in_english left_words
        right_words near_words left_coverage right_coverage left_share_to_query right_share_to_query
        left_count right_count frame_left_count frame_right_count frame_both_count frame_left_fit
        frame_right_fit frame_both_fit frame_worst_fit article_similarity encoder_masked_to_query
        encoder_mixed_to_query encoder_unmasked encoder_mixed encoder_state encoder_early_state
        encoder_embedding_cosine frame_overlap frame_worst_overlap is_listed english_overlap""",
        "encoder_query_masked query_keyness seen_together query_top_neighbor_share",
        "is_tagged is_unspaced is_noun is_verb length_ratio added_words count_ratio article_share",
    ),
    "pattern": (
        """confidence encoder_worst_change encoder_mean_change encoder_worst_inserted
        encoder_mean_inserted encoder_worst_cosine encoder_mean_cosine""",
        "rule_count word_count junction_count is_reordered",
        "is_unspaced",
    ),
}
TREE_PARAMETERS = {"learning_rate": 0.04, "num_leaves": 7, "min_data_in_leaf": 30, "lambda_l2": 8}
TREE_COUNTS = {"substitution": 450, "pattern": 300}
# The share of the rows that are also fitted without their encoder features.
SHARE_WITHOUT_ENCODER = 0.5
FOLD_COUNT = 5
# The built-in patterns rarely break the grammar, so this share of the sentences also gives a
# corrupted output. It is labelled 0, and only the encoder can tell it from a correct one.
CORRUPTED_SHARE = 0.25
CORRUPTED = "corrupted"


class Output(NamedTuple):
    kind: str
    source: str
    sentence: str
    text: str
    # The output with its change marked, for a judge.
    display: str
    features: dict[str, float]

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.sentence}\t{self.text}".encode()).hexdigest()[:12]


def collect_outputs(snapshot, source, texts, lang):
    requests = [RewriteRequest(text, lang) for text in texts]
    sentences = [s for r in requests for s in split_sentences(r, find_protected_spans(r))]
    models, outputs = load_models(lang), []
    for swap in substitution.find_swaps(snapshot, sentences, lang, models):
        if swap.features and (built := substitution.build_substitution(swap)):
            text, edit = swap.sentence.text, built.edit
            before, old, after = text[: edit.start], text[edit.start : edit.end], text[edit.end :]
            texts = before + edit.replacement + after, f"{before}[{old}→{edit.replacement}]{after}"
            outputs.append(Output("substitution", source, text, *texts, swap.features))
    for sentence in sentences:
        matches = match_patterns(snapshot, sentence, keeps_register=False)
        matches = pattern_check.select_checked_outputs(matches)
        rows = pattern_check.compute_pattern_features(sentence, matches, models)
        outputs += [
            Output("pattern", source, sentence.text, m.text, f"{sentence.text} ⇒ {m.text}", row)
            for m, row in zip(matches, rows, strict=True)
        ]
        outputs += collect_corrupted_outputs(sentence, matches, models)
    return outputs


def collect_corrupted_outputs(sentence, matches, models):
    """Return a few outputs with a word moved or repeated, as examples of broken grammar."""
    generator = random.Random(sentence.text)
    if not matches or generator.random() > CORRUPTED_SHARE or len(matches[0].tokens) < 5:
        return []
    tokens = list(matches[0].tokens)
    source = generator.randrange(len(tokens) - 1)
    target = generator.choice([i for i in range(len(tokens) - 1) if abs(i - source) > 1])
    tokens.insert(target, tokens.pop(source) if generator.random() < 0.7 else tokens[source])
    output = matches[0]._replace(tokens=tuple(tokens))
    (row,) = pattern_check.compute_pattern_features(sentence, [output], models)
    text = " ".join(token.word for token in tokens)
    return [Output("pattern", CORRUPTED, sentence.text, text, text, row)]


def load_outputs(sources, cache):
    if not cache.exists():
        outputs = []
        for source in sources:
            home, lang, path = source.split(":")
            with Paraphraser(home=home, timeout=300) as paraphraser:
                for texts in batched(read_lines(path), 50, strict=False):
                    outputs += paraphraser.run_on_snapshot(
                        lambda snapshot, a=(Path(path).stem, texts, lang): collect_outputs(
                            snapshot, *a
                        )
                    )
        cache.write_bytes(pickle.dumps(list(map(tuple, outputs))))
    return [Output(*fields) for fields in pickle.loads(cache.read_bytes())]


def fit_model(kind, outputs, labels):
    """Return the weights, and print the cross-validated precision at several thresholds."""
    groups = [group.split() for group in FEATURES[kind]]
    names = [name for group in groups for name in group]
    directions = [d for group, d in zip(groups, (1, -1, 0), strict=True) for _ in group]
    table = model.build_table([output.features for output in outputs], names)
    targets = np.array([labels[output.digest] for output in outputs])
    blind_table = np.where(np.char.startswith(names, "encoder_"), MISSING, table)
    is_repeated = np.random.default_rng(0).random(len(table)) < SHARE_WITHOUT_ENCODER
    is_repeated &= (blind_table != table).any(axis=1)
    sources = np.array([output.source for output in outputs])
    is_repeated &= sources != CORRUPTED

    def train(rows):
        data = np.concatenate([table[rows], blind_table[rows & is_repeated]])
        parameters = PARAMETERS | TREE_PARAMETERS | {"monotone_constraints": directions}
        dataset = lightgbm.Dataset(
            data, np.concatenate([targets[rows], targets[rows & is_repeated]])
        )
        return lightgbm.train(parameters | {"boost_from_average": True}, dataset, TREE_COUNTS[kind])

    folds = np.array([zlib.crc32(output.sentence.encode()) % FOLD_COUNT for output in outputs])
    scores = np.zeros(len(table))
    for fold in range(FOLD_COUNT):
        scores[folds == fold] = train(folds != fold).predict(table[folds == fold])
    for source in ("all", *dict.fromkeys(sources)):
        is_selected = sources != CORRUPTED if source == "all" else sources == source
        cells = [
            f"{threshold}: {targets[rows].mean():.2f} of {rows.sum()}"
            for threshold in (0, 0.75, 0.8, 0.85, 0.88, 0.9)
            if (rows := is_selected & (scores >= threshold)).any()
        ]
        print(kind, source, *cells, sep=" | ")
    return {"features": names, "bias": 0.0} | export_trees(train(np.ones(len(table), bool)))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sources", nargs="+", metavar="HOME:LANG:SENTENCES")
    parser.add_argument("--cache", type=Path, required=True, help="where the outputs are cached")
    parser.add_argument("--export", type=Path, help="write the unlabelled outputs, and do not fit")
    args = parser.parse_args()
    outputs = load_outputs(args.sources, args.cache)
    rows = (line.split("\t") for line in read_lines(LABELS / "rewrites.tsv"))
    labels = {digest: int(label) for digest, label in rows}
    labels |= {output.digest: 0 for output in outputs if output.source == CORRUPTED}
    if args.export:
        unlabelled = [output for output in outputs if output.digest not in labels]
        random.Random(0).shuffle(unlabelled)
        lines = [f"{o.digest}\t{o.kind}\t{o.source}\t{o.display}\n" for o in unlabelled]
        args.export.write_text("".join(lines), "utf-8")
        return
    for kind in FEATURES:
        weights = fit_model(
            kind, [o for o in outputs if o.kind == kind and o.digest in labels], labels
        )
        text = json.dumps(weights, separators=(",", ":"))
        (model.WEIGHTS_DIRECTORY / f"{kind}.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
