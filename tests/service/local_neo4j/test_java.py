import pytest

from phrasewalk.local_neo4j import java


def create_java_home(directory, version):
    (directory / "bin").mkdir(parents=True)
    (directory / "bin/java").touch(0o755)
    (directory / "release").write_text(f'IMPLEMENTOR="Anyone"\nJAVA_VERSION="{version}"\n')
    return directory


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(java, "get_cache_directory", lambda: tmp_path / "cache")


def test_an_unsupported_java_is_skipped(tmp_path, monkeypatch):
    versions = ("1.8.0_402", "17.0.15", "26", "21.0.2", "25")
    java_homes = [
        tmp_path / "missing",
        *(create_java_home(tmp_path / name, name) for name in versions),
    ]
    monkeypatch.setattr(java, "list_java_homes", lambda: java_homes)
    assert java.find_java(java.list_supported_java_versions("2026.08.1")) == (
        tmp_path / "21.0.2/bin/java",
        21,
    )
    assert java.find_java(java.list_supported_java_versions("5.26.30")).major == 17


def test_java_home_takes_precedence(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(create_java_home(tmp_path / "custom", "21.0.2")))
    assert java.find_java((25, 21)).executable == tmp_path / "custom/bin/java"


def test_without_java_one_is_fetched_once_and_an_interrupted_fetch_is_repeated(monkeypatch):
    calls = []

    def install(major, prefix):
        calls.append(major)
        if len(calls) == 1:
            create_java_home(prefix / "lib/jvm", major)
            raise KeyboardInterrupt

    monkeypatch.setattr(java, "list_java_homes", list)
    monkeypatch.setattr(java, "_install_java", install)
    with pytest.raises(KeyboardInterrupt):
        java.find_java((25, 21))
    assert [java.find_java((25, 21)).major for _ in range(2)] == [25, 25]
    assert calls == [25, 25]
