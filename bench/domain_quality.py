"""Score `best` on the model-labelled terms of one domain.

It reads the graph of PHRASEWALK_HOME or NEO4J_URI. Pass --weights that were fitted without the
domain (fit_ranker.py --exclude-domain), or --answers from `phrasewalk paraphrase --input`.
"""

import argparse
import json
from pathlib import Path

from gold import get_base_form, read_domain_terms

from phrasewalk import Paraphraser
from phrasewalk.lang.tokenizer import make_phrase_key
from phrasewalk.paraphrasing import model

CONFIDENT_SCORE = 0.5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--weights", type=Path, default=model.WEIGHTS_DIRECTORY)
    parser.add_argument("--answers", type=Path, help="JSON Lines, from any version")
    parser.add_argument("--show", action="store_true", help="print each error and unjudged answer")
    args = parser.parse_args()
    model.WEIGHTS_DIRECTORY = args.weights
    terms = [t for t in read_domain_terms(args.domain, args.lang) if t.has_paraphrase is not None]
    if args.answers:
        answers = list(map(json.loads, args.answers.read_text("utf-8").splitlines()))
    else:
        with Paraphraser(timeout=300) as paraphraser:
            results = paraphraser.paraphrase_many([term.text for term in terms], args.lang)
        answers = [result.to_json() for result in results]
    top_answers = {answer["phrase"]: next(iter(answer["paraphrases"]), None) for answer in answers}

    outcomes, unjudged_count, graph_count = {True: [], False: []}, 0, 0
    for term in terms:
        top = top_answers[term.text] or {"text": "", "score": 0}
        forms = get_base_form(top["text"], args.lang), make_phrase_key(top["text"], args.lang)
        ratings = [term.ratings[form] for form in forms if form in term.ratings]
        is_correct = any(ratings) if term.has_paraphrase else top["score"] < CONFIDENT_SCORE
        outcomes[term.has_paraphrase].append(is_correct)
        is_unjudged = bool(term.has_paraphrase and top["text"] and not ratings)
        unjudged_count += is_unjudged
        graph_count += term.has_paraphrase and top.get("origin") == "graph"
        if args.show and not is_correct:
            note = "unjudged" if is_unjudged else "wrong" if term.has_paraphrase else "has none"
            print(note, term.text, top["text"], top["score"], sep="\t")
    with_paraphrase, without_paraphrase = outcomes[True], outcomes[False]
    print(
        f"{args.domain} {args.lang}: first answer holds for {sum(with_paraphrase)} of"
        f" {len(with_paraphrase)} ({sum(with_paraphrase) / len(with_paraphrase):.2f};"
        f" {unjudged_count} unjudged, {graph_count} from the graph); no answer scores"
        f" {CONFIDENT_SCORE} for {sum(without_paraphrase)} of {len(without_paraphrase)}"
        f" ({sum(without_paraphrase) / len(without_paraphrase):.2f})"
    )


if __name__ == "__main__":
    main()
