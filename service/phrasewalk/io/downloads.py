"""Downloads of files pinned by SHA-256: from a URL, a Python package index or the model hub.

No downloaded code is run, and no message contains a credential. Importing this module is slow, so
callers import it only when they have something to download.
"""

import ast
import hashlib
import logging
import os
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self, cast

import httpx2
from unearth import Link, PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import Fetcher, PyPIClient

from phrasewalk.errors import UnavailableError

_TIMEOUT_SECONDS = 30
_MAX_HUB_TIMEOUT_SECONDS = 3600
_RETRY_DELAYS_SECONDS = (0.5, 1.0, 2.0)
_TRANSIENT_STATUS_CODES = frozenset({408, 429, 500, 502, 503, 504})


class DownloadError(UnavailableError):
    """A download failed. `is_transient` is true if the server answered with a temporary error."""

    def __init__(self, message: str, *, is_transient: bool = False) -> None:
        super().__init__(message)
        self.is_transient = is_transient


class PackagePin(NamedTuple):
    """One wheel or source distribution of a package. `sha256` selects among a version's files."""

    name: str
    version: str
    sha256: str

    @classmethod
    def parse_requirement(cls, requirement: str) -> Self:
        """Parse a requirement line of the form ``name==1.0 --hash=sha256:DIGEST``."""
        name, version, sha256 = re.split("==| --hash=sha256:", requirement)
        return cls(name, version, sha256)


def create_client(pip_options: Mapping[str, str] | None = None) -> PyPIClient:
    """Return a thread-safe HTTP client that uses the environment's proxies, the system's
    certificates, and credentials in URLs or .netrc. `pip_options` adds pip's network options."""
    options = pip_options or {}
    context = httpx2.create_ssl_context()
    try:
        if ca_bundle := options.get("cert") or os.environ.get("REQUESTS_CA_BUNDLE"):
            path = Path(ca_bundle).expanduser()
            context.load_verify_locations(*((None, path) if path.is_dir() else (path,)))
        if client_certificate := options.get("client-cert"):
            context.load_cert_chain(Path(client_certificate).expanduser())
    except OSError as error:
        raise DownloadError(
            "Cannot load the certificates in REQUESTS_CA_BUNDLE or in pip's cert or client-cert"
            f" option: {error}."
        ) from None
    with _translate_errors("through the configured proxy"):
        return PyPIClient(
            auth=MultiDomainBasicAuth(prompting=False, index_urls=_list_index_urls(options)),
            event_hooks={"response": [_raise_for_error_status]},
            follow_redirects=True,
            proxy=options.get("proxy") or None,
            timeout=_TIMEOUT_SECONDS,
            trusted_hosts=options.get("trusted-host", "").split(),
            verify=context,
        )


def download_file(client: httpx2.Client, url: str, sha256: str, output_path: Path) -> None:
    """Stream `url` to a temporary file, and rename it to `output_path` if it has the hash."""

    def stream_to(path: Path) -> str:
        digest = hashlib.sha256()
        with (
            client.stream("GET", url, headers={"Accept-Encoding": "identity"}) as response,
            path.open("wb") as file,
        ):
            # Some servers label a .tar.gz as gzip-encoded, and the hash is that of the raw bytes.
            for chunk in response.iter_raw():
                digest.update(chunk)
                file.write(chunk)
        return digest.hexdigest()

    with _translate_errors(url), TemporaryDirectory(dir=output_path.parent) as temporary_directory:
        temporary_path = Path(temporary_directory, "download")
        _check_digest(url, _call_with_retries(lambda: stream_to(temporary_path)), sha256)
        temporary_path.replace(output_path)


def download_package_file(pin: PackagePin, output_directory: Path) -> Path:
    """Download one file from the indexes in pip's configuration, and return its path."""
    return download_package_files([pin], output_directory)[0]


def download_package_files(pins: Iterable[PackagePin], output_directory: Path) -> list[Path]:
    """Like `download_package_file`, but read the configuration and connect only once."""
    options = _read_pip_options()
    with create_client(options) as client:
        # The client is the library's own, but its annotations do not match the protocol.
        session = cast(Fetcher, client)
        # One finder for each source, so that an unreachable source does not hide the others.
        finders = [
            PackageFinder(session, find_links=[location], ignore_compatibility=True)
            for location in options.get("find-links", "").split()
        ] + [
            PackageFinder(session, index_urls=[url], ignore_compatibility=True)
            for url in _list_index_urls(options)
        ]
        return [_download_from_any_source(client, finders, pin, output_directory) for pin in pins]


def download_model_range(
    repository: str, revision: str, filename: str, offset: int, length: int, sha256: str
) -> bytes:
    """Return `length` bytes at `offset` of a file on the Hugging Face hub.

    The hub's client applies its retries, HF_TOKEN, HF_ENDPOINT and HF_HUB_OFFLINE.
    """
    from huggingface_hub import hf_hub_url
    from huggingface_hub.utils import build_hf_headers, http_backoff  # type: ignore[attr-defined]

    _configure_hub_client()
    url = hf_hub_url(repository, filename, revision=revision)
    with _translate_errors(url):
        response = http_backoff(
            "GET",
            url,
            headers=build_hf_headers() | {"Range": f"bytes={offset}-{offset + length - 1}"},
            max_retries=len(_RETRY_DELAYS_SECONDS),
            timeout=_TIMEOUT_SECONDS,
        )
        response.raise_for_status()
    # A mirror may ignore the range and send the whole file.
    start = offset if response.status_code == httpx2.codes.OK else 0
    data = response.content[start : start + length]
    _check_digest(url, hashlib.sha256(data).hexdigest(), sha256)
    return data


@contextmanager
def open_model_files(
    repository: str, revision: str, hashes: Mapping[str, str], temporary_parent: Path
) -> Iterator[Path]:
    """Yield a temporary directory with files of the Hugging Face hub. `hashes` maps each file's
    name to its SHA-256. An intact copy in the user's hub cache is linked and not downloaded."""
    from huggingface_hub import try_to_load_from_cache

    _configure_hub_client()
    with TemporaryDirectory(dir=temporary_parent) as temporary_directory:
        directory = Path(temporary_directory)
        for name, sha256 in hashes.items():
            path = try_to_load_from_cache(repository, name, revision=revision)
            if not isinstance(path, str) or _hash_file(path) != sha256:
                path = _download_model_file(repository, revision, name, sha256, directory / "hub")
            (directory / name).symlink_to(Path(path).resolve())
        yield directory


def _download_model_file(
    repository: str, revision: str, filename: str, sha256: str, cache_directory: Path
) -> str:
    from huggingface_hub import hf_hub_download, hf_hub_url
    from huggingface_hub.errors import LocalEntryNotFoundError

    url = hf_hub_url(repository, filename, revision=revision)
    with _translate_errors(url):
        try:
            path = hf_hub_download(
                repository, filename, revision=revision, cache_dir=cache_directory
            )
        except LocalEntryNotFoundError as error:
            # The client wraps a failed request in an error about its cache.
            raise error.__cause__ or error from None
    _check_digest(url, _hash_file(path), sha256)
    return path


def _configure_hub_client() -> None:
    from huggingface_hub import constants

    # The client passes this to the socket, where a value of weeks raises OverflowError.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _MAX_HUB_TIMEOUT_SECONDS)
    # The client logs the URL of each request that it retries.
    for handler in logging.getLogger("huggingface_hub").handlers:
        handler.addFilter(_redact_log_record)


def _hash_file(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_pip_options() -> dict[str, str]:
    """Return the options that pip's files and PIP_* variables set for `pip download`."""
    listing = _run_pip_config("list")
    options = {}
    for section in ("global", "download", ":env:"):
        entries = re.findall(rf"(?m)^{section}\.([\w-]+)=(.+)", listing)
        for name, count in Counter(name for name, _ in entries).items():
            # The listing is sorted by file name, so it does not show which file takes precedence.
            options[name] = (
                _run_pip_config("get", f"{section}.{name}")
                if count > 1
                else ast.literal_eval(dict(entries)[name])
            )
    return options


def _run_pip_config(*arguments: str) -> str:
    command = [sys.executable, "-m", "pip", "config", *arguments]
    # These two variables would remove lines from the output or add some.
    environment = os.environ | {"PIP_QUIET": "0", "PIP_VERBOSE": "0"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise DownloadError("Cannot read pip's configuration. Run `pip config list` for the cause.")
    return result.stdout.strip()


def _list_index_urls(pip_options: Mapping[str, str]) -> list[str]:
    if pip_options.get("no-index", "").lower() in ("1", "true", "t", "yes", "y", "on"):
        return []
    index_url = pip_options.get("index-url") or PackageFinder().sources[0]["url"]
    return [index_url, *pip_options.get("extra-index-url", "").split()]


def _download_from_any_source(
    client: httpx2.Client, finders: list[PackageFinder], pin: PackagePin, output_directory: Path
) -> Path:
    errors: list[DownloadError] = []
    for finder in finders:
        try:
            links = _find_links(finder, pin)
        except DownloadError as error:
            errors.append(error)
            continue
        for link in links:
            output_path = output_directory / link.filename
            try:
                download_file(client, link.url_without_fragment, pin.sha256, output_path)
            except DownloadError as error:
                errors.append(error)
            else:
                return output_path
    causes = " ".join(map(str, errors)) or "No configured index has a file with its SHA-256."
    raise DownloadError(
        f"{pin.name} {pin.version} is unavailable. {causes} Check the network and"
        " `pip config list`, then try again.",
        is_transient=any(error.is_transient for error in errors),
    )


def _find_links(finder: PackageFinder, pin: PackagePin) -> list[Link]:
    """Return the files of the pinned version, except those that are listed with another hash."""
    with _translate_errors(f"the file list at {finder.sources[0]['url']}"):
        packages = _call_with_retries(
            lambda: list(finder.find_matches(f"{pin.name}=={pin.version}"))
        )
    return [
        package.link
        for package in packages
        if pin.sha256 in (package.link.hash_option or {}).get("sha256", [pin.sha256])
    ]


def _raise_for_error_status(response: httpx2.Response) -> None:
    # Without this hook, the package finder would treat an error as an empty file list.
    if response.is_error:
        response.raise_for_status()


def _call_with_retries[T](request: Callable[[], T]) -> T:
    for delay_seconds in _RETRY_DELAYS_SECONDS:
        try:
            return request()
        except httpx2.HTTPStatusError as error:
            if error.response.status_code not in _TRANSIENT_STATUS_CODES:
                raise
        except httpx2.TimeoutException, httpx2.NetworkError, httpx2.RemoteProtocolError:
            pass
        time.sleep(delay_seconds)
    return request()


def _check_digest(url: str, actual: str, expected: str) -> None:
    if actual != expected:
        raise DownloadError(_format_error(url, f"its SHA-256 is {actual}, not {expected}"))


@contextmanager
def _translate_errors(url: str) -> Iterator[None]:
    """Raise DownloadError for a failed request. The cause is not chained, as it may quote a URL."""
    try:
        yield
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        status_code = 0
        if (response := getattr(error, "response", None)) is not None:
            status_code = response.status_code
            cause = f"HTTP {status_code} {httpx2.codes.get_reason_phrase(status_code)}"
        elif isinstance(error, httpx2.InvalidURL | ValueError):
            # A parser's message can quote part of a password.
            cause = "the URL or the response is malformed (percent-encode a password in a URL)"
        else:
            cause = _redact_credentials(" ".join(str(error).split())) or type(error).__name__
        raise DownloadError(
            _format_error(url, cause), is_transient=status_code in _TRANSIENT_STATUS_CODES
        ) from None


def _format_error(url: str, cause: str) -> str:
    # A mistyped URL may lack its scheme, and a query string may hold a token.
    redacted_url = re.sub(r"(?s)^(.*?://)?.*@", r"\1***@", url).partition("?")[0]
    return f"Cannot download {redacted_url}: {cause.rstrip('.')}."


def _redact_credentials(text: str) -> str:
    return re.sub(r"://\S*@", "://***@", text)


def _redact_log_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = _redact_credentials(record.getMessage()), None
    return True
