"""The service's settings, validated before it listens."""

import ipaddress
import re
from dataclasses import dataclass, field
from functools import partial

from phrasewalk.capacity import choose_worker_count
from phrasewalk.errors import InputError

MAX_DEFAULT_WORKERS = 8
MIN_KEY_LENGTH = 8
_ORIGIN_PATTERN = re.compile(r"\*|https?://[a-z0-9.-]+(:\d+)?")


def is_loopback(host: str) -> bool:
    """Return whether `host` is a loopback name or address."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


@dataclass(frozen=True)
class ServiceSettings:
    """Port 0 selects a free port. `no_api_key` explicitly disables access control."""

    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = field(default_factory=partial(choose_worker_count, MAX_DEFAULT_WORKERS))
    api_key: str | None = field(default=None, repr=False)
    no_api_key: bool = False
    cors_origins: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self._validate_api_key()
        for origin in self.cors_origins:
            if not _ORIGIN_PATTERN.fullmatch(origin):
                raise InputError(
                    f"{origin!r} is not an origin. Give --cors-origin a scheme and a host with no"
                    " path, such as https://app.example.com, or * for all."
                )

    def _validate_api_key(self) -> None:
        key = self.api_key
        if key and self.no_api_key:
            raise InputError("PHRASEWALK_API_KEY and --no-api-key are both set. Drop one of them.")
        if key and not re.fullmatch(rf"[!-~]{{{MIN_KEY_LENGTH},}}", key):
            raise InputError(
                f"PHRASEWALK_API_KEY needs at least {MIN_KEY_LENGTH} ASCII characters and no"
                " spaces. `openssl rand -hex 24` makes a good one."
            )
        if self.local_only and not is_loopback(self.host):
            raise InputError(
                f"Other machines could reach {self.host!r} and read your graph. Set"
                " PHRASEWALK_API_KEY, or pass --no-api-key to serve without one."
            )

    @property
    def local_only(self) -> bool:
        """Whether binding to loopback is the only access control."""
        return not (self.api_key or self.no_api_key)
