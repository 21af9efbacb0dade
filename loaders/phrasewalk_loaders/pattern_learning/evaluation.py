"""Runs merged templates on the corpus, to choose their alternatives and count their matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from phrasewalk.errors import InputError
from phrasewalk.lang import get_language
from phrasewalk.lang.grammar import Grammar, LearningRules, Token
from phrasewalk.patterns.engine import PatternIndex
from phrasewalk.patterns.expressions import IndexedSentence
from phrasewalk.patterns.matcher import Matcher
from phrasewalk_loaders.pattern_learning.abstraction import TemplateExtractor
from phrasewalk_loaders.pattern_learning.merging import Cluster, list_slots
from phrasewalk_loaders.pattern_learning.templates import Template, build_pattern, name_variable

MAX_SLOT_WORDS = 200
# A slot takes words from the corpus only if its instances have this many different ones.
_MIN_PRODUCTIVE_SLOT_WORDS = 3
# An alternative is removed if it has more matches than these allow for its instances.
_MAX_MATCHES_PER_INSTANCE = 25
_MAX_MATCHES_WITH_ONE_INSTANCE = 8

# The word or type of each source item in one match, or "" for an item without alternatives.
type Fillers = tuple[str, ...]


class _Evidence(NamedTuple):
    """Counts of the clauses that have the form of a cluster's inputs, and of its outputs."""

    cluster: Cluster
    productive_slots: list[int]
    inputs: Counter[Fillers]
    outputs: Counter[Fillers]


def evaluate_clusters(
    clusters: Sequence[Cluster],
    sentences: Iterable[Sequence[Token]],
    grammar: Grammar,
    extractor: TemplateExtractor,
) -> Iterator[tuple[Cluster, int]]:
    """Yield each cluster with its final alternatives, and its number of matches in `sentences`."""
    for evidence in _collect_evidence(clusters, sentences, grammar, extractor):
        template = _prune_alternatives(_extend_slots(evidence, grammar), evidence, grammar.learning)
        instances = [
            instance
            for instance in evidence.cluster.instances
            if _covers(template, _get_fillers(instance.template))
        ]
        if instances:
            counts = (n for fillers, n in evidence.inputs.items() if _covers(template, fillers))
            yield Cluster(template, instances), sum(counts)


def _collect_evidence(
    clusters: Sequence[Cluster],
    sentences: Iterable[Sequence[Token]],
    grammar: Grammar,
    extractor: TemplateExtractor,
) -> list[_Evidence]:
    """Match both sides of each template in one pass, with any word in its productive slots."""
    probes: dict[Matcher, tuple[Template, Counter[Fillers]]] = {}
    collected = []
    for cluster in clusters:
        probe = template = cluster.template
        slots = [
            index
            for index in list_slots(template, grammar.learning)
            if len(template.source[index].words) >= _MIN_PRODUCTIVE_SLOT_WORDS
        ]
        for index in slots:
            probe = probe.replace_alternatives(index, ())
        evidence = _Evidence(cluster, slots, Counter(), Counter())
        # A word of invisible characters, for one, does not compile.
        with suppress(InputError):
            Matcher(build_pattern(template, grammar))
            probes[Matcher(build_pattern(probe, grammar))] = template, evidence.inputs
            if slots:
                output_matcher = Matcher(build_pattern(probe, grammar, match_target=True))
                probes[output_matcher] = template, evidence.outputs
            collected.append(evidence)
    pattern_index = PatternIndex(list(probes))
    for sentence in map(IndexedSentence, sentences if probes else ()):
        for matcher in pattern_index.iterate_matchers(pattern_index.find_candidates(sentence)):
            template, counts = probes[matcher]
            for bindings in matcher.find_bindings(sentence):
                spans = (
                    bindings.get(name_variable(template, index, grammar.learning))
                    for index in range(len(template.source))
                )
                fillers = tuple(
                    extractor.find_filler(item, sentence, *span)
                    if span and item.alternatives
                    else ""
                    for item, span in zip(template.source, spans, strict=True)
                )
                counts[fillers] += 1
    return collected


def _extend_slots(evidence: _Evidence, grammar: Grammar) -> Template:
    """Add the words that the corpus has in the output's form: a verb that occurs in 怎么 V NP can
    take an object, and so can be rewritten to that form."""
    template, is_negation = evidence.cluster.template, get_language(grammar.lang).is_negation
    for index in evidence.productive_slots:
        counts = _count_fillers(evidence.outputs.items(), index)
        counts.update(template.source[index].words)
        ranked = sorted(counts, key=lambda word: (-counts[word], word))
        words = [word for word in ranked if not is_negation(word)]
        template = template.replace_alternatives(index, words[:MAX_SLOT_WORDS])
    return template


def _prune_alternatives(template: Template, evidence: _Evidence, rules: LearningRules) -> Template:
    """Remove the alternatives that match often but are rarely paraphrased this way. A function
    word with one instance is removed too, since that may be a coincidence."""
    for index, item in enumerate(template.source):
        covered = (entry for entry in evidence.inputs.items() if _covers(template, entry[0]))
        match_counts = _count_fillers(covered, index)
        support = Counter(_get_fillers(i.template)[index] for i in evidence.cluster.instances)
        base_limit = 1 if item.is_function_word(rules) else _MAX_MATCHES_WITH_ONE_INSTANCE
        kept = [
            value
            for value in item.alternatives
            if match_counts[value]
            <= base_limit + _MAX_MATCHES_PER_INSTANCE * max(support[value] - 1, 0)
        ]
        template = template.replace_alternatives(index, kept or item.alternatives)
    return template


def _count_fillers(counts: Iterable[tuple[Fillers, int]], index: int) -> Counter[str]:
    totals = Counter[str]()
    for fillers, count in counts:
        totals[fillers[index]] += count
    return totals


def _get_fillers(unmerged: Template) -> Fillers:
    return tuple("".join(item.alternatives) for item in unmerged.source)


def _covers(template: Template, fillers: Fillers) -> bool:
    return all(
        not filler or filler in item.alternatives
        for item, filler in zip(template.source, fillers, strict=True)
    )
