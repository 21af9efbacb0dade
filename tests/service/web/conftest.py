import socket

import pytest

from phrasewalk import Paraphraser
from phrasewalk.settings import Address
from phrasewalk.web.app import create_app
from phrasewalk.web.settings import ServiceSettings


@pytest.fixture(scope="package")
def paraphraser(loaded_sample):
    with Paraphraser(home=loaded_sample, timeout=30) as paraphraser:
        yield paraphraser


@pytest.fixture(scope="package")
def make_app(paraphraser):
    return lambda **settings: create_app(paraphraser, ServiceSettings(**settings))


@pytest.fixture(scope="package")
def app(make_app):
    return make_app()


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture(scope="package")
def make_disconnected_app():
    """Make an application whose Neo4j address refuses connections."""
    with socket.socket() as bound_socket:
        bound_socket.bind(("127.0.0.1", 0))
        address = Address(
            f"bolt://127.0.0.1:{bound_socket.getsockname()[1]}", password="hunter2-secret"
        )
        with Paraphraser(address) as paraphraser:
            yield lambda **settings: create_app(paraphraser, ServiceSettings(**settings))
