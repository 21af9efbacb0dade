"""Learns patterns from groups of paraphrases: aligns, abstracts, merges and evaluates them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations, product
from typing import Any, NamedTuple

from phrasewalk.lang import TAGGED_LANGUAGES, get_language
from phrasewalk.lang.grammar import Token, list_words
from phrasewalk.patterns.files import ARROW
from phrasewalk.patterns.pattern import Pattern
from phrasewalk_loaders.pattern_learning.abstraction import TemplateExtractor
from phrasewalk_loaders.pattern_learning.alignment import (
    Clause,
    remove_lexical_differences,
    split_clauses,
)
from phrasewalk_loaders.pattern_learning.confidence import estimate_confidence
from phrasewalk_loaders.pattern_learning.evaluation import evaluate_clusters
from phrasewalk_loaders.pattern_learning.generalization import generalize_marked_group
from phrasewalk_loaders.pattern_learning.merging import Instance, merge_templates
from phrasewalk_loaders.pattern_learning.templates import build_pattern

MAX_SENTENCE_LENGTH = 200
MAX_CLAUSE_WORDS = 30
MAX_PATTERNS = 2000
_MAX_DIFFERENT_WORDS = 6

type SentencePair = tuple[str, str]


class LearnedPattern(NamedTuple):
    pattern: Pattern
    source_sentences: set[str]


class Learner:
    """Collects the paraphrase groups of one language.

    `is_curated` means that a user chose them as examples, so one pair may yield a pattern.
    Otherwise they only share a translation.
    """

    def __init__(self, lang: str, *, is_curated: bool) -> None:
        self._language = get_language(lang)
        self._grammar = self._language.grammar
        self._rules = self._grammar.learning
        self._extractor = TemplateExtractor(self._grammar)
        self._is_curated = is_curated
        self._tokens_by_sentence: dict[str, list[Token]] = {}
        self._pairs_by_instance: dict[Instance, set[SentencePair]] = defaultdict(set)
        self._pairs_by_marked_pattern: dict[Pattern, set[SentencePair]] = defaultdict(set)

    def add_group(self, sentences: Iterable[str]) -> None:
        """Add a group, and extract a template from each pair of clauses that is an instance."""
        clauses_by_sentence = {
            text: [
                clause
                for clause in split_clauses(self._tag_sentence(text), self._rules)
                if len(clause.tokens) <= MAX_CLAUSE_WORDS
            ]
            for text in sentences
            if len(text) <= MAX_SENTENCE_LENGTH
        }
        for source_text, target_text in permutations(clauses_by_sentence, 2):
            for source, target in product(
                clauses_by_sentence[source_text], clauses_by_sentence[target_text]
            ):
                if instance := self._extract_instance(source, target):
                    self._pairs_by_instance[instance].add((source_text, target_text))

    def add_marked_group(self, sentences: Sequence[str]) -> None:
        """Add a marked-up group, whose first sentence is rewritten to each of the others."""
        for pattern, pair in generalize_marked_group(sentences, self._grammar):
            self._pairs_by_marked_pattern[pattern].add(pair)

    def build_patterns(self) -> list[LearnedPattern]:
        """Return the patterns by name. They do not depend on the order of the groups."""
        marked = (
            _attach_examples(replace(pattern, support=len(pairs)), pairs)
            for pattern, pairs in self._pairs_by_marked_pattern.items()
        )
        learned = sorted([*self._build_unmarked_patterns(), *marked], key=_get_sort_key)
        return list({entry.pattern.name: entry for entry in learned}.values())

    def _build_unmarked_patterns(self) -> Iterator[LearnedPattern]:
        clusters = [
            cluster
            for cluster in merge_templates(
                self._pairs_by_instance, self._rules, self._language.is_negation
            )
            if len(cluster.instances) > 1 or (self._is_curated and cluster.instances[0].is_exact)
        ]
        clusters.sort(key=lambda cluster: (-len(cluster.instances), repr(cluster.template)))
        sentences = self._tokens_by_sentence.values()
        for (template, instances), match_count in evaluate_clusters(
            clusters[:MAX_PATTERNS], sentences, self._grammar, self._extractor
        ):
            pairs = set().union(*(self._pairs_by_instance[instance] for instance in instances))
            confidence = estimate_confidence(
                template,
                support=len(instances),
                other_match_count=max(0, match_count - len({source for source, _ in pairs})),
                is_curated=self._is_curated,
            )
            pattern = build_pattern(template, self._grammar)
            yield _attach_examples(
                replace(pattern, support=len(instances), confidence=confidence), pairs
            )

    def _extract_instance(self, source: Clause, target: Clause) -> Instance | None:
        if len(source.words ^ target.words) > _MAX_DIFFERENT_WORDS:
            return None
        group = self._classify_pair(source, target)
        if not (is_exact := group is not None):
            source, target = remove_lexical_differences(
                source, target, self._rules, self._language.is_negation
            )
            group = self._classify_pair(source, target)
        if not group or not (template := self._extractor.extract_template(source, target, group)):
            return None
        source_key, target_key = (" ".join(list_words(c.tokens)) for c in (source, target))
        return Instance(source_key, target_key, template, is_exact)

    def _classify_pair(self, source: Clause, target: Clause) -> str | None:
        has_same_mood = source.is_question == target.is_question
        return self._rules.classify_pair(source.tokens, target.tokens, has_same_mood=has_same_mood)

    def _tag_sentence(self, sentence: str) -> list[Token]:
        if sentence not in self._tokens_by_sentence:
            self._tokens_by_sentence[sentence] = self._grammar.tag(sentence)
        return self._tokens_by_sentence[sentence]


def _attach_examples(pattern: Pattern, pairs: set[SentencePair]) -> LearnedPattern:
    example = min(map(ARROW.join, pairs), key=lambda text: (len(text), text))
    return LearnedPattern(replace(pattern, examples=(example,)), set().union(*pairs))


def _get_sort_key(entry: LearnedPattern) -> tuple[str, float, tuple[str, ...]]:
    return entry.pattern.name, entry.pattern.confidence, entry.pattern.examples


def learn_patterns(groups: list[list[str]], lang: str) -> list[dict[str, Any]]:
    """Return Pattern nodes for the groups of sentences that share a translation."""
    if lang not in TAGGED_LANGUAGES:
        return []
    learner = Learner(lang, is_curated=False)
    for group in groups:
        learner.add_group(group)
    return [pattern.to_properties() for pattern, _ in learner.build_patterns()]
