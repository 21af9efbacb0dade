"""Draw the terms of one language from a domain corpus, by keyness against a reference corpus.

Prints term, count and log-likelihood, in keyness order. The files are gzipped TSV: English, TAB,
translation. Some names and fragments remain in the output, and are dropped during labeling.
"""

import argparse
import gzip
import math
import random
import re
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import is_word, normalize_text, tokenize

_MIN_COUNT = 8
_MAX_REFERENCE_SENTENCES = 20_000  # For each file.
_ENGLISH_BIGRAM_SHARE = 0.15
# The minimum share of its rarer token's occurrences that a bigram accounts for.
_MIN_COHESION = 0.2
_MAX_CHINESE_LENGTH = 4
_CODE = re.compile(r"(?::[\w:]+:)?`+[^`]*`+|\*\w+\*|<[^>]*>|\{[^}]*\}|%\(\w+\)\w|(?<!\w)--?[\w-]+")
_WORD = {"en": re.compile(r"[a-z]{3,}"), "zh": re.compile(r"[\u4e00-\u9fff]+")}


def read_sentences(path: Path, lang: str) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        return sorted({line.rstrip("\n").split("\t")[lang != "en"] for line in lines})


def count_ngrams(sentences: list[str], lang: str) -> Counter[tuple[str, ...]]:
    """Count the content words, and the bigrams of content words, outside code."""
    function_words = get_language(lang).word_classes
    counts = Counter()
    for sentence in sentences:
        tokens = tokenize(normalize_text(_CODE.sub(" ; ", sentence), lang), lang)
        words = [
            word if _WORD[lang].fullmatch(word) and word not in function_words else None
            for word in map(str.lower, tokens)
        ]
        counts.update((word,) for word in words if word)
        counts.update(bigram for bigram in pairwise(words) if all(bigram))
        counts[()] += sum(map(is_word, tokens))
    return counts


def compute_keyness(count: int, total: int, reference_count: int, reference_total: int) -> float:
    """Return the log-likelihood ratio, or 0 if the term is more frequent in the reference."""
    if count / total <= reference_count / reference_total:
        return 0.0
    rate = (count + reference_count) / (total + reference_total)
    cells = ((count, total), (reference_count, reference_total))
    return 2 * sum(n * math.log(n / (size * rate)) for n, size in cells if n)


def is_term(ngram: tuple[str, ...], counts: Counter[tuple[str, ...]], lang: str) -> bool:
    if not ngram or counts[ngram] < _MIN_COUNT:
        return False
    if lang == "zh" and not 2 <= len("".join(ngram)) <= _MAX_CHINESE_LENGTH:
        return False
    # A Chinese bigram with a one-character token may be a word that the segmenter has split.
    if lang == "zh" and len(ngram) == 2 and min(map(len, ngram)) > 1:
        return False
    return counts[ngram] >= _MIN_COHESION * min(counts[(word,)] for word in ngram)


def draw_terms(
    sentences: list[str], reference_sentences: list[str], lang: str, term_count: int
) -> list[tuple[str, int, float]]:
    language = get_language(lang)
    counts, reference = count_ngrams(sentences, lang), count_ngrams(reference_sentences, lang)
    forms_by_lemma = defaultdict(list)
    for ngram in counts:
        if is_term(ngram, counts, lang):
            term = language.word_separator.join(ngram)
            keyness = compute_keyness(counts[ngram], counts[()], reference[ngram], reference[()])
            lemma = language.lemmatize(term) if lang == "en" else term
            forms_by_lemma[lemma].append((term, counts[ngram], keyness))
    terms = [max(forms, key=lambda form: form[2]) for forms in forms_by_lemma.values()]
    terms = [term for term in terms if term[2]]
    terms.sort(key=lambda term: -term[2])
    bigram_count = round(term_count * _ENGLISH_BIGRAM_SHARE)
    bigrams = [term for term in terms if " " in term[0]][:bigram_count]
    words = [term for term in terms if " " not in term[0]][: term_count - len(bigrams)]
    return sorted(words + bigrams, key=lambda term: -term[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang", choices=sorted(_WORD))
    parser.add_argument("corpus", type=Path, help="the domain's en-zh.tsv.gz")
    parser.add_argument("reference", type=Path, nargs="+", help="files of general text")
    parser.add_argument("--count", type=int, default=250, help="the number of terms to draw")
    args = parser.parse_args()

    reference_sentences = []
    for path in args.reference:
        sentences = read_sentences(path, args.lang)
        random.Random(0).shuffle(sentences)
        reference_sentences += sentences[:_MAX_REFERENCE_SENTENCES]
    sentences = read_sentences(args.corpus, args.lang)
    for term, count, keyness in draw_terms(sentences, reference_sentences, args.lang, args.count):
        print(f"{term}\t{count}\t{keyness:.0f}")


if __name__ == "__main__":
    main()
