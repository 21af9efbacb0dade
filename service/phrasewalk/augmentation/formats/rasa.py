"""Rasa NLU training data in YAML. A row is one example of an intent.

The file is composed one block at a time, and copied values stay YAML nodes. Rasa reads YAML 1.2, in
which the intent `yes` is a string, so PyYAML's conversion to Python values must not be written out.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent
from typing import Any

import yaml

from phrasewalk.augmentation.rows import (
    DatasetOptions,
    Example,
    LineReader,
    Row,
    Section,
    Span,
    StaleFieldError,
    make_row_field_error,
    parse_row,
)
from phrasewalk.augmentation.staleness import describe_stale_content
from phrasewalk.errors import InputError
from phrasewalk.io.text_files import BadLine
from phrasewalk.options import Sentence
from phrasewalk.results import Rewrite

# [text](entity), [text](entity:value), [text]{"entity": ...} and [text][{...}, {...}].
_ANNOTATED_ENTITY = re.compile(r"\[([^\]]+)\](\([^:)]+(?::[^)]+)?\)|\{[^}]+\}|\[[^\]\n]*\])")
_TAG_PREFIX = "tag:yaml.org,2002:"
_STRIPPED_CHARACTERS = " \r\n"


@dataclass(frozen=True, kw_only=True)
class RasaExample(Example):
    # The markup that follows the closing bracket of each span.
    annotations: tuple[str, ...]
    # The YAML of the example's metadata, or None if the example is a line of a block string.
    metadata: str | None
    row_field: str

    def format_rewrite(self, rewrite: Rewrite, row_number: int) -> str | None:
        entities = sorted(zip(rewrite.spans, self.annotations, strict=True))
        markup = rewrite.text
        for (start, end), annotation in reversed(entities):
            markup = f"{markup[:start]}[{markup[start:end]}]{annotation}{markup[end:]}"
        # A literal bracket that has moved before an entity would become part of it.
        if _parse_markup(markup) != (rewrite.text, entities):
            return None
        if self.metadata is None:
            is_one_line = len(markup.splitlines()) == 1
            is_printable = not yaml.reader.Reader.NON_PRINTABLE.search(markup)
            return f"    - {markup}\n" if is_one_line and is_printable else None
        text = _serialize([_make_mapping({"text": _make_string(f"{markup}\n", "|")})])
        row_field = yaml.safe_dump({self.row_field: row_number}, allow_unicode=True)
        return _indent(f"{text}  metadata:\n{_indent(self.metadata + row_field, 4)}", 2)


@dataclass(frozen=True)
class RasaReader:
    file_name: str
    read_lines: LineReader
    options: DatasetOptions

    def format_header(self) -> str:
        """Return the version, and the synonyms, regular expressions and lookup tables."""
        version, blocks = "", []
        for key, node in self._compose_nodes():
            if key == "version":
                version = _serialize(_make_mapping({key: node}))
            elif "intent" not in _get_members(node):
                blocks.append(_serialize([node]))
        return f"{version}nlu:\n{''.join(blocks)}"

    def read_rows(self) -> Iterator[Row]:
        for key, node in self._compose_nodes():
            if key == "nlu" and "intent" in (members := _get_members(node)):
                yield from self._read_intent(members, node.start_mark.line + 1)

    def _compose_nodes(self) -> Iterator[tuple[str, Any]]:
        """Yield the node of `version` and of each item of `nlu`, with that key."""
        has_nlu_key = False
        try:
            loader = yaml.SafeLoader(_LineStream(self.file_name, self.read_lines))
            while not loader.check_event(yaml.StreamEndEvent):
                if not isinstance(loader.get_event(), yaml.MappingStartEvent):
                    continue
                while not loader.check_event(yaml.MappingEndEvent):
                    key = loader.compose_node(None, None).value
                    has_nlu_key |= key == "nlu"
                    if key == "nlu" and loader.check_event(yaml.SequenceStartEvent):
                        loader.get_event()
                        while not loader.check_event(yaml.SequenceEndEvent):
                            yield key, loader.compose_node(None, None)
                        loader.get_event()
                    elif (node := loader.compose_node(None, None)) and key == "version":
                        yield key, node
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            location = f"{self.file_name}:{mark.line + 1}" if mark else self.file_name
            cause = getattr(error, "problem", None) or str(error).splitlines()[0]
            raise InputError(f"{location}: invalid YAML: {cause}. Correct the syntax.") from None
        if not has_nlu_key:
            raise InputError(f"{self.file_name}: it has no key 'nlu'. Give Rasa NLU training data.")

    def _read_intent(self, members: dict[str, Any], line_number: int) -> Iterator[Row]:
        examples, intent = members.pop("examples", None), members["intent"].value
        if examples is None or not (intent and isinstance(intent, str)):
            error = InputError("an intent needs a name and the key 'examples'. Add them.")
            yield Row(line_number, error)
            return
        is_block = isinstance(examples, yaml.ScalarNode)
        writes_list = self.options.forces_row_field or not is_block
        header = _serialize([_make_mapping(members)])
        section = Section(line_number, f"{header}  examples:{'' if writes_list else ' |'}\n")
        if not is_block:
            for item in examples.value if isinstance(examples, yaml.SequenceNode) else [examples]:
                yield parse_row(item.start_mark.line + 1, self._parse_item, item, intent, section)
            return
        first_line_number = examples.start_mark.line + (2 if examples.style in ("|", ">") else 1)
        for number, line in enumerate(examples.value.splitlines(), first_line_number):
            if line.startswith("-"):
                metadata = "" if writes_list else None
                yield Row(number, self._make_example(line[1:], intent, section, metadata))
            elif line.strip() and not line.lstrip().startswith("#"):
                error = InputError(f"{line[:60]!r} is not an example. Start the line with '- '.")
                yield Row(number, error)

    def _parse_item(self, item: Any, intent: str, section: Section) -> RasaExample:
        members = _get_members(item)
        if not isinstance(text_node := members.get("text"), yaml.ScalarNode):
            raise InputError(
                "the example has no key 'text'. Add it, or write 'examples: |' above plain lines."
            )
        metadata = _get_members(node := members.get("metadata"))
        if node is not None and node.value and not metadata and node.tag != f"{_TAG_PREFIX}null":
            metadata = {"value": node}
        metadata = {k: v for k, v in metadata.items() if k not in self.options.dropped_fields}
        if self.options.row_field in metadata:
            raise make_row_field_error(self.options)
        metadata_yaml = _serialize(_make_mapping(metadata)) if metadata else ""
        example = self._make_example(text_node.value, intent, section, metadata_yaml)
        # The base loader constructs only strings, lists and dictionaries.
        for name, value in (yaml.load(metadata_yaml, yaml.BaseLoader) or {}).items():
            content = describe_stale_content(name, value, example.sentence.text)
            if content and name not in self.options.copied_fields:
                raise StaleFieldError.for_field(name, content)
        return example

    def _make_example(
        self, markup: str, intent: str, section: Section, metadata: str | None
    ) -> RasaExample:
        text, entities = _parse_markup(markup.strip(_STRIPPED_CHARACTERS))
        return RasaExample(
            sentence=Sentence(text, tuple(span for span, _ in entities)),
            label=intent,
            section=section,
            annotations=tuple(annotation for _, annotation in entities),
            metadata=metadata,
            row_field=self.options.row_field,
        )


class _LineStream:
    """Adapts decoded lines to the `read` method that PyYAML calls."""

    def __init__(self, file_name: str, read_lines: LineReader) -> None:
        self.name, self._lines = file_name, read_lines()

    def read(self, _size: int) -> str:
        line_number, line = next(self._lines, (0, ""))
        if isinstance(line, BadLine):
            raise line.to_error(self.name, line_number)
        return line


def _parse_markup(markup: str) -> tuple[str, list[tuple[Span, str]]]:
    """Return the plain text, and the span and the annotation of each entity."""
    entities, removed_length = [], 0
    for match in _ANNOTATED_ENTITY.finditer(markup):
        start = match.start() - removed_length
        entities.append(((start, start + len(match[1])), match[2]))
        removed_length += len(match[0]) - len(match[1])
    return _ANNOTATED_ENTITY.sub(r"\1", markup), entities


def _get_members(node: Any) -> dict[str, Any]:
    """Return the value nodes of a mapping by key. Any other node has none."""
    if not isinstance(node, yaml.MappingNode):
        return {}
    members: dict[str, Any] = {}
    for key, value in node.value:
        if key.tag == f"{_TAG_PREFIX}merge":
            for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                members = _get_members(base) | members
        else:
            members[str(key.value)] = value
    return members


def _make_string(text: str, style: str | None = None) -> Any:
    return yaml.ScalarNode(f"{_TAG_PREFIX}str", text, style=style)


def _make_mapping(members: dict[str, Any]) -> Any:
    pairs = [(_make_string(key), node) for key, node in members.items()]
    return yaml.MappingNode(f"{_TAG_PREFIX}map", pairs, flow_style=False)


def _serialize(node: Any) -> str:
    """Return the YAML of a node, or of a list of nodes, as a fragment of a document."""
    if isinstance(node, list):
        node = yaml.SequenceNode(f"{_TAG_PREFIX}seq", node, flow_style=False)
    return str(yaml.serialize(node, allow_unicode=True, width=2**31)).removesuffix("...\n")


def _indent(text: str, width: int) -> str:
    return indent(text, " " * width)
