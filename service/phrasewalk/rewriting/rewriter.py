"""The stages of a rewrite, from texts to ranked rewrites."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import islice

from phrasewalk.graph.snapshot import Snapshot
from phrasewalk.lang import TAGGED_LANGUAGES, get_language
from phrasewalk.models import Models
from phrasewalk.options import RewriteOptions
from phrasewalk.paraphrasing.best import describe_ranker
from phrasewalk.paraphrasing.model import compute_weights_digest
from phrasewalk.patterns.engine import Engine, PatternRewrite
from phrasewalk.patterns.files import read_built_in_patterns
from phrasewalk.patterns.store import build_engine
from phrasewalk.results import Rewrite
from phrasewalk.rewriting.blocking import remove_blocked_rewrites
from phrasewalk.rewriting.edits import SentenceRewrite
from phrasewalk.rewriting.joining import join_sentences
from phrasewalk.rewriting.model import WEIGHTS_DIRECTORY
from phrasewalk.rewriting.pattern_check import check_pattern_outputs
from phrasewalk.rewriting.protected_spans import find_protected_spans
from phrasewalk.rewriting.request import RewriteRequest
from phrasewalk.rewriting.segmentation import TaggedSentence, split_sentences
from phrasewalk.rewriting.selection import combine_rewrites, select_rewrites
from phrasewalk.rewriting.substitution import find_substitutions


def rewrite_texts(
    snapshot: Snapshot, requests: Sequence[RewriteRequest], options: RewriteOptions, models: Models
) -> list[list[Rewrite]]:
    """Return each text's rewrites, best first. All `requests` must have the same language."""
    # Protection precedes segmentation, because a sentence never ends inside a protected span.
    texts = [split_sentences(request, find_protected_spans(request)) for request in requests]
    sentences = [sentence for text in texts for sentence in text]

    pattern_rewrites = [
        [] if options.only == "phrases" else _apply_patterns(snapshot, sentence, options, models)
        for sentence in sentences
    ]
    # Substitution takes the whole batch, so that the sentences share their fetches.
    substitutions = (
        [[] for _ in sentences]
        if options.only == "patterns"
        else find_substitutions(snapshot, sentences, options.lang, models)
    )

    selected = []
    for index, sentence in enumerate(sentences):
        rewrites = combine_rewrites(
            sentence.text, pattern_rewrites[index], substitutions[index], sentence.lang
        )
        rewrites = remove_blocked_rewrites(snapshot, sentence, rewrites)
        selected.append(
            select_rewrites(sentence.text, rewrites, sentence.lang, options.k, options.min_score)
        )

    results = []
    remaining = iter(selected)
    for request, text in zip(requests, texts, strict=True):
        alternatives = _convert_script(snapshot, request, list(islice(remaining, len(text))))
        results.append(join_sentences(request, text, alternatives))
    return results


def describe_rewriter(models: Models) -> str:
    """Identify the fitted weights and the other models in use, for the signature."""
    return f"{compute_weights_digest(WEIGHTS_DIRECTORY)}+{describe_ranker(models)}"


def warm_up_rewriter() -> None:
    """Load the taggers and the built-in patterns."""
    for lang in TAGGED_LANGUAGES:
        Engine(read_built_in_patterns(lang), lang).rewrite("好 good")


def match_patterns(
    snapshot: Snapshot, sentence: TaggedSentence, *, keeps_register: bool
) -> list[PatternRewrite]:
    engine = snapshot.get_derived(_get_engine_builder(sentence.lang))
    return engine.rewrite(
        sentence.text, sentence.tokens, sentence.protected_spans, keeps_register=keeps_register
    )


def _apply_patterns(
    snapshot: Snapshot, sentence: TaggedSentence, options: RewriteOptions, models: Models
) -> list[SentenceRewrite]:
    outputs = match_patterns(snapshot, sentence, keeps_register=options.register == "keep")
    return [
        SentenceRewrite(output.text, output.score, output.copies, output.rules)
        for output in check_pattern_outputs(sentence, outputs, models)
    ]


@cache
def _get_engine_builder(lang: str) -> Callable[[Snapshot], Engine]:
    """Return one function per language, because `Snapshot.get_derived` uses it as a cache key."""
    return partial(build_engine, lang=lang)


def _convert_script(
    snapshot: Snapshot, request: RewriteRequest, alternatives: list[list[SentenceRewrite]]
) -> list[list[SentenceRewrite]]:
    """Convert inserted text to the request's script, or to the corpus's if that is ambiguous."""
    language = get_language(request.lang)
    convert = language.choose_script(request.text, prefers_traditional=snapshot.state.traditional)
    output = "".join(rewrite.text for rewrites in alternatives for rewrite in rewrites)
    # Phrases are stored in the normalized script. Converting to it would only respell overrides.
    if convert is None or convert(output) == language.normalize_script(output):
        return alternatives
    return [[rewrite.convert_script(convert) for rewrite in rewrites] for rewrites in alternatives]
