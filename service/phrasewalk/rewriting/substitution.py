"""Replaces phrases of a sentence with the answers that `best` gives in that context."""

from collections.abc import Iterator, Sequence

from phrasewalk.graph.overrides import read_overrides
from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.graph.vocabulary import read_vocabulary
from phrasewalk.lang import get_language
from phrasewalk.lang.tokenizer import make_phrase_key
from phrasewalk.models import Models
from phrasewalk.paraphrasing.best import rank_span_jobs
from phrasewalk.paraphrasing.job import RankingJob
from phrasewalk.results import Edit
from phrasewalk.rewriting.edits import Substitution
from phrasewalk.rewriting.segmentation import TaggedSentence
from phrasewalk.rewriting.spans import (
    Word,
    WordRange,
    compute_run_ids,
    extract_words,
    find_overridden_spans,
    select_spans,
)
from phrasewalk.rewriting.swap_check import Swap, check_swaps
from phrasewalk.rewriting.synonym_table import is_listed

# Of the ranked candidates of a span, the first few are checked, and those in the synonym table.
_RANKED_CANDIDATES = 8
_CHECKED_CANDIDATES = 2
# The spans that start within this many words share a pass of the encoder, which reads this many
# further words on each side. So the time is linear in the length of the sentence.
_GROUP_WORDS = 30
_CONTEXT_WORDS = 14
_MAX_SPANS_PER_GROUP = 10


def find_substitutions(
    snapshot: Snapshot, sentences: Sequence[TaggedSentence], lang: str, models: Models
) -> list[list[Substitution]]:
    """Return the checked substitutions of each sentence."""
    results: list[list[Substitution]] = [[] for _ in sentences]
    for swap in find_swaps(snapshot, sentences, lang, models):
        if substitution := build_substitution(swap):
            results[swap.sentence_index].append(substitution)
    return results


def find_swaps(
    snapshot: Snapshot, sentences: Sequence[TaggedSentence], lang: str, models: Models
) -> list[Swap]:
    """Select spans, rank each in its context, and check the top answers."""
    vocabulary, overrides = read_vocabulary(snapshot, lang), read_overrides(snapshot)
    word_lists = [extract_words(sentence, vocabulary) for sentence in sentences]
    run_ids = [compute_run_ids(words, lang) for words in word_lists]
    rows = snapshot.fetch_phrases(i for ids in run_ids for i in ids.values())

    targets = []
    for index, (sentence, words, ids) in enumerate(
        zip(sentences, word_lists, run_ids, strict=True)
    ):
        counts = {run: rows[i].frequency if i in rows else 0 for run, i in ids.items()}
        overridden = set(find_overridden_spans(sentence, words, list(ids), overrides))
        spans = select_spans(words, counts, lang, models)
        for span, (start, end) in _group_spans(words, spans, overridden):
            offset, last = words[start].start, words[end - 1].end
            bounds = words[span[0]].start - offset, words[span[1] - 1].end - offset
            job = RankingJob.from_span(sentence.text[offset:last], *bounds, lang, vocabulary)
            job.encoder_group = index, start
            targets.append((index, span, counts, span in overridden, job))

    rank_span_jobs(snapshot, [job for *_, job in targets], lang, _RANKED_CANDIDATES, models)
    swaps = [
        Swap(index, sentences[index], word_lists[index], span, counts, job, candidate)
        for index, span, counts, is_overridden, job in targets
        for rank, candidate in enumerate(job.candidates)
        if (
            is_overridden
            if candidate.origin == "override"
            else rank < _CHECKED_CANDIDATES or is_listed(job.query, candidate.phrase, lang)
        )
    ]
    return check_swaps(snapshot, swaps, lang)


def _group_spans(
    words: Sequence[Word], spans: Sequence[WordRange], overridden: set[WordRange]
) -> Iterator[tuple[WordRange, WordRange]]:
    """Yield each span with the words that serve as its context."""
    for first in range(0, len(words), _GROUP_WORDS):
        starts = range(first, first + _GROUP_WORDS)
        window = max(first - _CONTEXT_WORDS, 0), min(starts.stop + _CONTEXT_WORDS, len(words))
        group = [span for span in spans if span[0] in starts][:_MAX_SPANS_PER_GROUP]
        for span in sorted({*group, *(span for span in overridden if span[0] in starts)}):
            yield span, window


def build_substitution(swap: Swap) -> Substitution | None:
    """Write the candidate in the case of what it replaces, and make the article agree."""
    text, lang, words = swap.sentence.text, swap.sentence.lang, swap.words
    start, end = words[swap.span[0]].start, words[swap.span[1] - 1].end
    new = _match_case(swap.candidate.phrase.text, text[start:end])
    rule = f"phrase:{make_phrase_key(text[start:end], lang)}>{make_phrase_key(new, lang)}"
    before, after = words[max(swap.span[0] - 1, 0)], words[min(swap.span[1], len(words) - 1)]
    old_prefix = text[before.start : start]
    prefix = get_language(lang).agree_article(old_prefix.lower(), swap.candidate.phrase.text)
    if prefix != old_prefix.lower():
        if not before.is_editable:
            return None
        new, start = _match_case(prefix, text[before.start : end]) + new, before.start
    edit = Edit(start, end, new, (rule,), swap.candidate.origin)
    return Substitution(edit, swap.score, (before.start, after.end))


def _match_case(text: str, model: str) -> str:
    if len(model) > 1 and model.isupper():
        return text.upper()
    return text[0].upper() + text[1:] if model[0].isupper() and text.islower() else text
