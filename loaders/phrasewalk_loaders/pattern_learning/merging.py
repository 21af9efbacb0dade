"""Merges templates that differ in one word, or in the type of one variable."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from phrasewalk.lang.grammar import LearningRules
from phrasewalk_loaders.pattern_learning.templates import Template

_WILDCARD = ("",)


class Instance(NamedTuple):
    """The words of two clauses, and their unmerged template. `is_exact` is false if the clauses
    also differed in synonyms or modifiers."""

    source_key: str
    target_key: str
    template: Template
    is_exact: bool


class Cluster(NamedTuple):
    template: Template
    instances: list[Instance]


def list_slots(template: Template, rules: LearningRules) -> list[int]:
    """Return the indexes of the open-class words that may be pooled.

    A template without a function word has none, since tags alone do not identify a construction.
    """
    if not any(item.is_function_word(rules) for item in template.source):
        return []
    return [
        index
        for index, item in enumerate(template.source)
        if item.words and not item.is_function_word(rules) and template.is_copied(index)
    ]


def merge_templates(
    instances: Iterable[Instance], rules: LearningRules, is_negation: Callable[[str], bool]
) -> list[Cluster]:
    """Cluster `instances`, whose order does not affect the result.

    Open-class words are pooled first. Then each template, from the most frequent, joins the first
    cluster that covers all its items but one. A negation is never merged.
    """

    def mask_items(template: Template, indexes: Iterable[int]) -> Template:
        for index in indexes:
            item = template.source[index]
            if item.alternatives and not any(map(is_negation, item.words)):
                template = template.replace_alternatives(index, _WILDCARD)
        return template

    instances_by_key: dict[Template, list[Instance]] = defaultdict(list)
    for instance in instances:
        key = mask_items(instance.template, list_slots(instance.template, rules))
        instances_by_key[key].append(instance)
    clusters_by_shape: dict[Template, list[Cluster]] = defaultdict(list)
    for key in sorted(instances_by_key, key=lambda k: (-len(instances_by_key[k]), repr(k))):
        shape = mask_items(key, _list_mergeable_items(key, rules))
        clusters = clusters_by_shape[shape]
        for index, (template, members) in enumerate(clusters):
            if _count_uncovered_items(key, template) <= 1:
                members.extend(instances_by_key[key])
                clusters[index] = Cluster(_unite_templates([template, key]), members)
                break
        else:
            clusters.append(Cluster(key, instances_by_key[key]))
    return [
        Cluster(_unite_templates([member.template for member in members]), members)
        for clusters in clusters_by_shape.values()
        for _, members in clusters
    ]


def _list_mergeable_items(template: Template, rules: LearningRules) -> list[int]:
    """Return the indexes of the copied items, except for one-word variables that move: a pronoun
    cannot move as a noun phrase does in "turn the light off"."""
    moved = set().union(*template.find_crossing_pairs())
    return [
        index
        for index, item in enumerate(template.source)
        if template.is_copied(index)
        and (index not in moved or all(name in rules.span_types for name in item.types))
    ]


def _count_uncovered_items(template: Template, merged: Template) -> int:
    return sum(
        not set(item.alternatives).issubset(other.alternatives)
        for item, other in zip(template.source, merged.source, strict=True)
    )


def _unite_templates(templates: Sequence[Template]) -> Template:
    united = templates[0]
    for index in range(len(united.source)):
        values = (value for template in templates for value in template.source[index].alternatives)
        united = united.replace_alternatives(index, values)
    return united
