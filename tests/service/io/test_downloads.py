import base64
import hashlib
import io
import os
import tarfile
import traceback

import pytest
from huggingface_hub import constants

from phrasewalk.io import downloads
from phrasewalk.io.downloads import DownloadError, PackagePin
from tests.mock_server import run_mock_hub, run_mock_server

CONTENT = b"0123456789"
SHA256 = hashlib.sha256(CONTENT).hexdigest()
PIN = PackagePin("words", "1.0", SHA256)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(downloads, "_RETRY_DELAYS_SECONDS", (0, 0, 0))
    with run_mock_server() as server:
        server.files["/file"] = CONTENT
        yield server


@pytest.fixture
def index(server, monkeypatch):
    """The only index in pip's configuration. It lists a wheel and an sdist of one version."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/simple")
    server.files["/simple/words/"] = (
        f'<a href="/words-1.0-py3-none-any.whl#sha256={0:064}"></a><a href="/words-1.0.tar.gz"></a>'
    ).encode()
    server.files["/words-1.0.tar.gz"] = CONTENT
    return server


@pytest.fixture
def hub(monkeypatch):
    with run_mock_hub(monkeypatch) as server:
        server.files["/owner/model/resolve/abc/weights"] = b"header" + CONTENT + b"trailer"
        yield server


def download(url, output_directory, sha256=SHA256):
    with downloads.create_client() as client:
        downloads.download_file(client, url, sha256, output_directory / "file")
    return (output_directory / "file").read_bytes()


def download_range():
    return downloads.download_model_range("owner/model", "abc", "weights", 6, 10, SHA256)


def test_transient_statuses_are_retried(server, tmp_path):
    server.error_statuses = [429, 503]
    assert download(f"{server.url}/file", tmp_path) == CONTENT
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_truncated_response_is_retried(server, tmp_path):
    server.truncated_response_count = 1
    assert download(f"{server.url}/file", tmp_path) == CONTENT


def test_hash_mismatch_leaves_no_file(server, tmp_path):
    with pytest.raises(DownloadError, match=f"its SHA-256 is {SHA256}, not 00"):
        download(f"{server.url}/file", tmp_path, "0" * 64)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("status", "request_count"), [(403, 1), (404, 1), (503, 4)])
def test_error_names_the_status_and_no_credential(server, tmp_path, status, request_count):
    server.error_statuses = [status] * 4
    url = server.format_url("user:s3cret") + "/file?token=s3cret"
    with pytest.raises(DownloadError, match=f"/file: HTTP {status}") as raised:
        download(url, tmp_path)
    assert "s3cret" not in "".join(traceback.format_exception(raised.value))
    assert (len(server.requests), raised.value.is_transient) == (request_count, status == 503)


def test_proxy_from_the_environment_is_used(server, tmp_path, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with run_mock_server() as proxy:
        proxy.files[f"{server.url}/file"] = CONTENT
        monkeypatch.setenv("http_proxy", proxy.url)
        assert download(f"{server.url}/file", tmp_path) == CONTENT
    assert not server.requests


def test_sdist_is_downloaded_under_only_binary_and_not_built(index, tmp_path, monkeypatch):
    marker = tmp_path / "executed"
    script, buffer = f"open({str(marker)!r}, 'w')".encode(), io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        member = tarfile.TarInfo("words-1.0/setup.py")
        member.size = len(script)
        archive.addfile(member, io.BytesIO(script))
    sdist = index.files["/words-1.0.tar.gz"] = buffer.getvalue()
    monkeypatch.setenv("PIP_ONLY_BINARY", ":all:")
    pin = PIN._replace(sha256=hashlib.sha256(sdist).hexdigest())
    assert downloads.download_package_file(pin, tmp_path).read_bytes() == sdist
    assert not marker.exists()
    assert [path for path, _ in index.requests] == ["/simple/words/", "/words-1.0.tar.gz"]


def test_index_credentials_are_sent_and_redacted(index, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", index.format_url("user:s3cret") + "/simple")
    index.authorization = "Basic " + base64.b64encode(b"user:s3cret").decode()
    assert downloads.download_package_file(PIN, tmp_path).name == "words-1.0.tar.gz"
    index.authorization = "Basic other"
    with pytest.raises(DownloadError, match="HTTP 401 Unauthorized") as raised:
        downloads.download_package_file(PIN, tmp_path)
    assert "s3cret" not in str(raised.value)


def test_extra_index_is_used_if_the_first_lacks_the_package(index, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{index.url}/empty")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{index.url}/simple")
    assert downloads.download_package_file(PIN, tmp_path).read_bytes() == CONTENT


def test_pip_configuration_files_apply_in_order_of_precedence(index, tmp_path, monkeypatch):
    for directory, path in (("z-system", "empty"), ("a-user", "simple")):
        (tmp_path / directory / "pip").mkdir(parents=True)
        (tmp_path / directory / "pip/pip.conf").write_text(
            f"[global]\nindex-url = {index.url}/{path}\n"
        )
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path / "z-system"))
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "a-user/pip/pip.conf"))
    monkeypatch.delenv("PIP_INDEX_URL")
    assert downloads._read_pip_options()["index-url"] == f"{index.url}/simple"


@pytest.mark.parametrize("supports_ranges", [True, False])
def test_hub_download_retries_a_429_and_sends_the_token(hub, supports_ranges):
    hub.error_statuses, hub.supports_ranges = [429], supports_ranges
    assert download_range() == CONTENT
    assert [(headers["Authorization"], headers["Range"]) for _, headers in hub.requests] == [
        ("Bearer hf_mock", "bytes=6-15")
    ] * 2


def test_hub_endpoint_password_is_in_no_message(hub, monkeypatch, caplog):
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(hub.url, hub.format_url("u:s3cret"))
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    hub.error_statuses = [503] * 4
    with pytest.raises(DownloadError, match="HTTP 503") as raised:
        download_range()
    assert "503" in caplog.text
    assert "s3cret" not in caplog.text + str(raised.value)
