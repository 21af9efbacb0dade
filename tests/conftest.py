"""Real Neo4j servers for the tests: one with a sample graph, and one for tests that write."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import mock

import pytest
from click.testing import CliRunner
from hypothesis import settings

from phrasewalk.cli.main import main
from phrasewalk.graph.database import Database
from phrasewalk.lang import TAGGED_LANGUAGES
from phrasewalk.local_neo4j import ensure_running, stop_server
from phrasewalk.models.background import FetchProcess
from phrasewalk.models.fetching import list_fetchable
from phrasewalk.settings import get_home_directory
from phrasewalk_loaders.pipeline import load_inputs, load_paths
from phrasewalk_loaders.readers.records import Input, PhrasePair, RecordLocation, SentencePair
from tests.corpus import write_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def fetch_missing_models():
    """Return the errors of the fetch. A query never downloads, and the tests use real models."""
    if not list_fetchable(TAGGED_LANGUAGES):
        return []
    with closing(FetchProcess(TAGGED_LANGUAGES)) as process:
        return process.collect_errors()


@pytest.fixture(scope="session", autouse=True)
def _isolated_environment(tmp_path_factory):
    """Isolate the tests from the user's PHRASEWALK_HOME and Neo4j servers."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "PHRASEWALK_")) and name != "PHRASEWALK_NEO4J_VERSION":
                patch.delenv(name)
        home = tmp_path_factory.mktemp("unused")
        patch.setenv("PHRASEWALK_HOME", str(home))
        patch.setenv("PHRASEWALK_NEO4J_MEMORY", "1g")
        assert fetch_missing_models() == []
        yield
        stop_server(home)


@pytest.fixture(scope="session")
def _homes(tmp_path_factory, _isolated_environment):
    homes = [tmp_path_factory.mktemp("sample"), tmp_path_factory.mktemp("writable")]
    yield homes
    with ThreadPoolExecutor() as pool:
        list(pool.map(stop_server, homes))


@pytest.fixture(scope="session")
def loaded_sample(_homes, tmp_path_factory):
    """The sample home, for fixtures that outlive a test. It does not set PHRASEWALK_HOME."""
    with mock.patch.dict(os.environ, PHRASEWALK_HOME=str(_homes[0])):
        load_paths(write_corpus(tmp_path_factory.mktemp("corpus"), 600))
    return _homes[0]


@pytest.fixture
def sample_home(loaded_sample, monkeypatch):
    """A graph of tests/corpus.py in English, German, French and Chinese. Do not write to it."""
    monkeypatch.setenv("PHRASEWALK_HOME", str(loaded_sample))
    return loaded_sample


@pytest.fixture
def scratch_home(_homes, monkeypatch):
    """A home whose server is running and empty."""
    home = _homes[1]
    monkeypatch.setenv("PHRASEWALK_HOME", str(home))
    with Database(ensure_running(home)) as database:
        database.driver.execute_query("MATCH (node) DETACH DELETE node")
    shutil.rmtree(home / "loader", ignore_errors=True)
    return home


@pytest.fixture
def cypher():
    """Run a statement on the current home's server, and return its rows as dicts."""

    def run_statement(text, **parameters):
        with Database(ensure_running(get_home_directory())) as database:
            return [row.data() for row in database.driver.execute_query(text, parameters).records]

    return run_statement


def _load_records(record_type, rows, name, **options):
    records = [
        record_type(row[0], row[2], row[1], row[3], *row[4:], RecordLocation(name, line))
        for line, row in enumerate(rows, 1)
    ]
    return load_inputs([Input(name, (), lambda: iter(records))], name=name, **options)


@pytest.fixture
def load_table(scratch_home):
    """Load rows of (lang_a, a, lang_b, b, count) as one source."""
    return lambda rows, name="table", **options: _load_records(PhrasePair, rows, name, **options)


@pytest.fixture
def load_pairs(scratch_home):
    """Load rows of (lang_a, sentence, lang_b, translation) as one source."""
    return lambda rows, name="pairs", **options: _load_records(SentencePair, rows, name, **options)


@pytest.fixture
def run():
    """Run the command line in this process."""

    def invoke_cli(*args, input=None):
        return CliRunner().invoke(main, list(map(str, args)), input=input, catch_exceptions=False)

    return invoke_cli
