import base64
import hashlib
import re

import pytest

from phrasewalk.errors import InputError, UnavailableError
from phrasewalk.local_neo4j import jars
from tests.mock_server import run_mock_server

CONTENT = b"the jar's bytes"
PIN = jars.JarPin("org.example:part:1.0:linux", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())
JAR_PATH = "/org/example/part/1.0/part-1.0-linux.jar"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A Maven mirror on loopback that serves the one pinned jar."""
    with run_mock_server() as server:
        server.files[JAR_PATH] = CONTENT
        monkeypatch.setenv("PHRASEWALK_MAVEN_MIRROR", f"{server.url}/")
        monkeypatch.setattr(jars, "get_cache_directory", lambda: tmp_path / "cache")
        monkeypatch.setattr(jars, "read_pins", lambda version: [PIN])
        yield server


def test_a_jar_is_fetched_once(mirror):
    [path] = jars.ensure_class_path("1")
    mirror.files.clear()
    assert jars.ensure_class_path("1") == [path]
    assert path.read_bytes() == CONTENT


def test_a_truncated_jar_is_fetched_again(mirror):
    [path] = jars.ensure_class_path("1")
    path.write_bytes(CONTENT[:4])
    assert jars.ensure_class_path("1")[0].read_bytes() == CONTENT


def test_a_jar_with_the_wrong_hash_is_rejected_and_not_cached(mirror, tmp_path):
    mirror.files[JAR_PATH] = CONTENT.upper()
    with pytest.raises(UnavailableError, match=r"part-1\.0-linux\.jar: its SHA-256"):
        jars.ensure_class_path("1")
    assert not list((tmp_path / "cache").rglob("*.jar"))


def test_a_failed_download_names_the_status_and_the_fix(mirror):
    mirror.files.clear()
    with pytest.raises(UnavailableError, match=r"HTTP 404 .* or set NEO4J_URI"):
        jars.ensure_class_path("1")


def test_mirror_password_is_sent_and_a_401_is_reported_without_it(mirror, monkeypatch, capsys):
    mirror.authorization = "Basic " + base64.b64encode(b"user:c@rrect").decode()
    monkeypatch.setenv("PHRASEWALK_MAVEN_MIRROR", mirror.format_url("user:s3cret"))
    with pytest.raises(UnavailableError, match=r"//\*\*\*@127.*HTTP 401 Unauthorized") as raised:
        jars.ensure_class_path("1")
    assert "s3cret" not in str(raised.value) + capsys.readouterr().err
    monkeypatch.setenv("PHRASEWALK_MAVEN_MIRROR", mirror.format_url("user:c%40rrect"))
    assert jars.ensure_class_path("1")[0].read_bytes() == CONTENT


def test_without_a_mirror_the_repository_is_reached_over_https():
    assert jars._get_repository_url().startswith("https://")


@pytest.mark.parametrize("version", [jars.DEFAULT_VERSION, "5.26.30"])
def test_every_jar_is_pinned(version):
    pins = jars.read_pins(version)
    assert f"org.neo4j:neo4j:{version}" in {pin.coordinates for pin in pins}
    assert all(re.fullmatch("[0-9a-f]{64}", pin.sha256) for pin in pins)
    assert len({pin.filename for pin in pins}) == len(pins)


def test_an_unknown_version_lists_the_supported_versions(monkeypatch):
    monkeypatch.setenv("PHRASEWALK_NEO4J_VERSION", "4.4")
    with pytest.raises(InputError, match=r"'4\.4'\. Use 2026\.08\.1 or 5\.26\.30"):
        jars.get_configured_version()
