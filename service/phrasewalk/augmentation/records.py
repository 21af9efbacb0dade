"""Assigns roles to the named fields of a JSON or CSV row, and updates them for a rewrite."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from phrasewalk.augmentation.json_values import NumberLiteral
from phrasewalk.augmentation.rows import DatasetOptions, Example, Row, Span, StaleFieldError
from phrasewalk.augmentation.spans import (
    find_offset_keys,
    has_offset_keys,
    is_aligned,
    move_span,
    parse_offset,
    parse_spans,
)
from phrasewalk.augmentation.staleness import describe_stale_content, list_strings, split_field_name
from phrasewalk.augmentation.tags import (
    OUTSIDE_TAG,
    check_outside_id,
    has_merged_entities,
    is_phrase_chunking,
    is_tag,
)
from phrasewalk.augmentation.tokens import TokenizedText, project_values
from phrasewalk.errors import InputError
from phrasewalk.options import Sentence
from phrasewalk.results import Rewrite

TOKEN_FIELDS = ("tokens", "words")
_ENTITY_TAG_WORDS = frozenset("ner bio iob slot slots entity".split())
_GENERIC_TAG_NAMES = frozenset("tag tags label labels tag_ids label_ids".split())
_MENTION_WORDS = frozenset("entity entities slot slots aspect aspects mention mentions".split())


@dataclass(frozen=True)
class Record:
    """A row's fields and their roles. The spans of `sentence` are the tagged runs, then the spans
    of each of `span_fields`, then the mentions that have no offsets."""

    values: dict[str, Any]
    sentence: Sentence
    text_field: str | None
    span_fields: tuple[str, ...]
    token_field: str | None
    tokenized_text: TokenizedText | None
    # Maps each field of tags to its tag for a token outside every entity.
    outside_tags: dict[str, Any]

    def get_label(self, label_field: str) -> str | None:
        """Return the class as a string. Several classes are sorted and joined by commas."""
        value = self.values.get(label_field)
        classes = value if isinstance(value, list | tuple) else [value]
        if label_field in self.outside_tags or not all(
            isinstance(item, str | int | float | NumberLiteral) for item in classes
        ):
            return None
        return ",".join(sorted(str(item).strip() for item in classes)) or None

    def compute_updates(self, rewrite: Rewrite) -> dict[str, Any] | None:
        """Return the fields that `rewrite` changes, or None if the tags cannot represent it."""
        updates: dict[str, Any] = {self.text_field: rewrite.text} if self.text_field else {}
        run_count = 0
        if self.token_field and self.tokenized_text:
            if (tokens := self.tokenized_text.tokenize_rewrite(rewrite)) is None:
                return None
            updates[self.token_field] = [token.text for token in tokens]
            source_indexes = [token.source_index for token in tokens]
            for name, outside_tag in self.outside_tags.items():
                updates[name] = project_values(self.values[name], tokens, outside_tag)
                if has_merged_entities(updates[name], source_indexes, outside_tag):
                    return None
            run_count = len(self.tokenized_text.tagged_runs)
        new_spans = iter(rewrite.spans[run_count:])
        for name in self.span_fields:
            updates[name] = [move_span(item, next(new_spans)) for item in self.values[name]]
        return updates


@dataclass(frozen=True, kw_only=True)
class RecordExample(Example):
    record: Record


def parse_record(values: dict[str, Any], options: DatasetOptions) -> Record:
    """Raise InputError for an invalid row, and StaleFieldError for a field that cannot follow."""
    values = {name: value for name, value in values.items() if name not in options.dropped_fields}
    fields = {name: value for name, value in values.items() if name not in options.copied_fields}
    token_names = (options.text_field, *TOKEN_FIELDS)
    token_field = next((name for name in token_names if _is_string_list(fields.get(name))), None)
    has_text = options.text_field in values and options.text_field != token_field
    if not (has_text or token_field):
        raise InputError(f"no field is named {options.text_field!r}. Set --text-field.")
    text: Any = Sentence(values[options.text_field]).validate().text if has_text else None
    fields.pop(options.text_field, None)

    tokenized_text, outside_tags, spans = None, {}, []
    if token_field:
        tokens = values[token_field]
        fields.pop(token_field, None)
        outside_tags = dict(_find_tag_fields(fields, len(tokens), options))
        is_tagged = [
            any(fields[name][index] != tag for name, tag in outside_tags.items())
            for index in range(len(tokens))
        ]
        tokenized_text = TokenizedText.from_tokens(tokens, is_tagged, options.lang, text)
        text, spans = tokenized_text.text, list(tokenized_text.protected_spans)

    span_fields: list[str] = []
    mention_spans: list[Span] = []
    for name, value in fields.items():
        if name in outside_tags:
            continue
        # Without a text field, offsets can only count tokens.
        if has_text and (field_spans := _parse_span_field(name, value, text, options)):
            span_fields.append(name)
            spans += field_spans
        elif content := describe_stale_content(name, value, text):
            raise StaleFieldError.for_field(name, content)
        elif split_field_name(name) & _MENTION_WORDS:
            mention_spans += _find_mentions(value, text)
    return Record(
        values,
        Sentence(text, (*spans, *mention_spans)),
        options.text_field if has_text else None,
        tuple(span_fields),
        token_field,
        tokenized_text,
        outside_tags,
    )


def check_integer_tags(
    rows: Iterable[Row], file_name: str, options: DatasetOptions
) -> Iterator[Row]:
    """Yield `rows`, then refuse the file if 0 is implausible as the id of the tag O."""
    id_counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for row in rows:
        if options.outside_id is None and isinstance(row.example, RecordExample):
            for name, outside_tag in row.example.record.outside_tags.items():
                if outside_tag != OUTSIDE_TAG:
                    ids = map(parse_offset, row.example.record.values[name])
                    id_counts[name].update(tag_id for tag_id in ids if tag_id is not None)
        yield row
    for name, counts in id_counts.items():
        check_outside_id(file_name, name, counts)


def _is_string_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, str) for v in value)


def _find_tag_fields(
    fields: dict[str, Any], token_count: int, options: DatasetOptions
) -> Iterator[tuple[str, Any]]:
    """Yield the name and the outside tag of each field that holds an entity tag for each token."""
    for name, tags in fields.items():
        if not isinstance(tags, list) or not tags or isinstance(tags[0], dict | list | tuple):
            continue
        has_entity_name = bool(split_field_name(name) & _ENTITY_TAG_WORDS)
        has_tag_name = (
            has_entity_name or name.lower() in _GENERIC_TAG_NAMES or name == options.spans_field
        )
        are_ids = all(type(tag) is int or parse_offset(tag) is not None for tag in tags)
        has_tag_syntax = OUTSIDE_TAG in tags or all(map(is_tag, tags))
        if len(tags) != token_count:
            # A list of another length under a name such as "labels" holds the row's classes.
            if has_tag_syntax or (are_ids and (has_entity_name or name.lower() == "tags")):
                raise InputError(
                    f"{name!r} has {len(tags)} tags for {token_count} tokens. Give one tag each."
                )
        elif are_ids and has_tag_name:
            # A new token's id is spelled like the others: 0, 0.0 or "0".
            outside_id = options.outside_id or 0
            yield name, next((tag for tag in tags if parse_offset(tag) == outside_id), outside_id)
        elif (has_tag_syntax and not is_phrase_chunking(tags)) or (
            has_tag_name and _is_string_list(tags)
        ):
            yield name, OUTSIDE_TAG
        else:
            raise StaleFieldError.for_field(name, "a value for each token")


def _parse_span_field(name: str, value: Any, text: str, options: DatasetOptions) -> list[Span]:
    """Return the offsets in a field of spans, or an empty list for any other field."""
    spans = parse_spans(value)
    is_declared = name == options.spans_field
    if spans is None:
        has_some_span = isinstance(value, list) and any(
            find_offset_keys(item) or has_offset_keys(item) for item in value
        )
        if has_some_span or (is_declared and value is not None):
            raise InputError(
                f"{name!r} contains {str(value)[:60]!r}. Write it in JSON, as"
                ' [{"start": 0, "end": 4, "label": "city"}] or [[0, 4, "city"]].'
            )
        return []
    if spans and name in TOKEN_FIELDS:
        raise StaleFieldError.for_field(name, "the text's tokens")
    for item, span in zip(value, spans, strict=True):
        if isinstance(item, dict):
            other_keys = item.keys() - set(find_offset_keys(item) or ())
            if describe_stale_content(name, {key: item[key] for key in other_keys}, text):
                raise StaleFieldError.for_field(name, "offsets besides each span's start and end")
        if not (is_declared or is_aligned(item, span, text)):
            raise InputError(
                f"the offsets {span} in {name!r} do not delimit words of the text. Correct them,"
                f" or add --spans-field {name} if they count characters, or --copy-field {name}."
            )
    return spans


def _find_mentions(value: Any, text: str) -> Iterator[Span]:
    """Yield the first occurrence in `text` of each string in a field like {"city": "Lima"}."""
    for mention in filter(str.strip, list_strings(value)):
        if (start := text.find(mention)) >= 0:
            yield start, start + len(mention)
