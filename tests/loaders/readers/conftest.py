import zipfile
from collections import Counter

import pytest

from phrasewalk_loaders.readers.discovery import find_inputs
from phrasewalk_loaders.readers.records import Skip


class ReadResult:
    """The inputs, records and skips that reading `paths` yields."""

    def __init__(self, *paths, langs=None, **options):
        self.inputs = find_inputs(paths, langs=langs and langs.split(","), **options)
        records = [record for input_file in self.inputs for record in input_file.read()]
        self.skipped = [record for record in records if isinstance(record, Skip)]
        self.records = [record for record in records if not isinstance(record, Skip)]
        self.skips = dict(Counter(skip.reason for skip in self.skipped))
        self.pairs = [record[:4] for record in self.records]
        self.texts = [record[2:4] for record in self.records]


@pytest.fixture(scope="session")
def read_paths():
    return ReadResult


@pytest.fixture
def write_file(tmp_path):
    """Return a function that writes text, bytes, or a dict as a zip, and returns the path."""

    def write_content(name, content):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, data in content.items():
                    archive.writestr(member, data)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_content
