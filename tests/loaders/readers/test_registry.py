import re
import sys
from types import SimpleNamespace

import pytest

from phrasewalk_loaders.readers.formats.registry import FORMATS, FileFormat
from phrasewalk_loaders.readers.records import SentencePair


def read_example(file, langs):
    return file.parse_lines(lambda line, location: SentencePair("en", "de", line, "x", location))


@pytest.mark.parametrize(
    "signature",
    [
        {"magic_numbers": (b"<exa",)},
        {"xml_roots": ("example",)},
        {"text_pattern": re.compile("ample")},
        {"line_pattern": re.compile("<example")},
    ],
)
def test_registered_format_is_detected_and_read(read_paths, write_file, monkeypatch, signature):
    module = SimpleNamespace(read_example=read_example)
    monkeypatch.setitem(sys.modules, "phrasewalk_loaders.readers.formats.example", module)
    monkeypatch.setitem(FORMATS, "example", FileFormat("example:read_example", **signature))
    assert read_paths(write_file("data", "<example/>")).pairs == [("en", "de", "<example/>", "x")]
