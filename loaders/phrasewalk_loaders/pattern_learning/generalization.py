"""Generalizes marked-up sentences into patterns."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

from phrasewalk.errors import InputError
from phrasewalk.lang.grammar import Grammar, LearningRules, Token
from phrasewalk.patterns.expressions import CLAUSE_MARKS
from phrasewalk.patterns.matcher import Matcher
from phrasewalk.patterns.pattern import LEARNED, Pattern
from phrasewalk_loaders.pattern_learning.markup import Mark, Unit, read_markup
from phrasewalk_loaders.pattern_learning.templates import (
    QUESTION_END,
    STATEMENT_END,
    format_words,
    name_pattern,
)


def _get_unit_key(unit: Unit) -> Hashable:
    if unit.mark is Mark.SPAN or len(unit.label) > 1:
        return unit.mark, frozenset(unit.label)
    return unit.tokens[0].word if unit.mark is not Mark.LITERAL else None


def _assign_variables(
    source: Sequence[Unit], target: Sequence[Unit], rules: LearningRules
) -> dict[Hashable, str]:
    """Return variable names by unit key. An unmarked word becomes a variable only if both
    sentences contain it."""
    target_keys = {_get_unit_key(unit) for unit in target}
    marked_keys = {_get_unit_key(unit) for unit in (*source, *target) if unit.mark is Mark.VARIABLE}
    names: dict[Hashable, str] = {}
    for unit in source:
        key = _get_unit_key(unit)
        is_shared = key in target_keys and (
            rules.can_be_variable(unit.tokens[0]) or unit.mark is Mark.LITERAL
        )
        if key and key not in names and (unit.mark is Mark.SPAN or key in marked_keys or is_shared):
            letter = "Y" if unit.mark is Mark.SPAN else "X"
            names[key] = f"{letter}{1 + sum(name[0] == letter for name in names.values())}"
    return names


def _format_match_item(unit: Unit, name: str | None) -> str:
    last = unit.tokens[-1]
    if len(unit.label) > 1:
        return (f"{name}:" if name else "") + format_words(unit.label)
    if name:
        return f"{name}/{last.tag}" if last.tag else name
    return " ".join(format_words([token.word], token.tag) for token in unit.tokens)


def _format_generate_item(unit: Unit, name: str | None, rules: LearningRules) -> str:
    if name:
        return name
    if unit.mark is Mark.SPAN:
        raise InputError(f"span {unit.label[0]} is not in the first sentence. Mark it in both.")
    if len(unit.label) > 1:
        return format_words(unit.label)
    return " ".join(
        format_words([rules.get_output_text(token)], token.tag) for token in unit.tokens
    )


def _split_final_punctuation(units: Sequence[Unit]) -> tuple[Sequence[Unit], Sequence[Unit]]:
    end = len(units)
    while (
        end and units[end - 1].mark is Mark.NONE and _get_unit_key(units[end - 1]) in CLAUSE_MARKS
    ):
        end -= 1
    return units[:end], units[end:]


def _generalize_pair(
    source: Sequence[Unit], target: Sequence[Unit], rules: LearningRules
) -> tuple[str, str]:
    """Return the `match` and `generate` lines, for any clause in the mood of `source`. Unmarked
    nouns, pronouns and numerals become variables, and other unmarked words are literals."""
    source, source_ending = _split_final_punctuation(source)
    target, target_ending = _split_final_punctuation(target)
    if not source or not target:
        raise InputError("a sentence has no words. Delete it.")
    names = _assign_variables(source, target, rules)
    match = [_format_match_item(unit, names.get(_get_unit_key(unit))) for unit in source]
    generate = [
        _format_generate_item(unit, names.get(_get_unit_key(unit)), rules) for unit in target
    ]
    is_source_question, is_target_question = (
        "?" in map(_get_unit_key, ending) for ending in (source_ending, target_ending)
    )
    if source_ending and target_ending and is_source_question != is_target_question:
        match.append(_format_match_item(source_ending[0], None))
        generate.append(_format_generate_item(target_ending[0], None, rules))
    elif is_source_question or is_target_question:
        match.append(QUESTION_END)
    else:
        match.append(STATEMENT_END if source_ending else "$")
    return " ".join(["^", *match]), " ".join(generate)


def _list_tokens(units: Iterable[Unit]) -> list[Token]:
    return [token for unit in units for token in unit.tokens]


def _get_span_labels(units: Iterable[Unit]) -> set[tuple[str, ...]]:
    return {unit.label for unit in units if unit.mark is Mark.SPAN}


def _build_marked_pattern(source: list[Unit], target: list[Unit], grammar: Grammar) -> Pattern:
    rules = grammar.learning
    match, generate = _generalize_pair(source, target, rules)
    source_tokens, target_tokens = _list_tokens(source), _list_tokens(target)
    has_same_mood = rules.is_question(source_tokens) == rules.is_question(target_tokens)
    group = rules.classify_pair(source_tokens, target_tokens, has_same_mood=has_same_mood)
    group = group or rules.classify_marked_pair(source_tokens, target_tokens)
    name = name_pattern(match, generate)
    # Compiling raises InputError now, while the caller knows the line number.
    return Matcher(Pattern(name, grammar.lang, match, generate, group, origin=LEARNED)).pattern


def generalize_marked_group(
    sentences: Sequence[str], grammar: Grammar
) -> Iterator[tuple[Pattern, tuple[str, str]]]:
    """Yield the patterns that rewrite the first sentence to each other one, with their pairs."""
    source, *targets = (read_markup(sentence, grammar) for sentence in sentences)
    for target, target_text in zip(targets, sentences[1:], strict=True):
        pattern = _build_marked_pattern(source, target, grammar)
        yield pattern, (sentences[0], target_text)
        has_same_spans = _get_span_labels(source) == _get_span_labels(target)
        if pattern.group in grammar.learning.reversible_groups and has_same_spans:
            yield _build_marked_pattern(target, source, grammar), (target_text, sentences[0])
