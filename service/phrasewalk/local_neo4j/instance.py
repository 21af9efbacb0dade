"""One home's server: its files, and whether its process is alive."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from phrasewalk.errors import UnavailableError
from phrasewalk.io.atomic import replace_atomically
from phrasewalk.settings import Address

HOST = "127.0.0.1"
USERNAME = "neo4j"
_DATABASE_NAME = "neo4j"


@dataclass(frozen=True)
class StartRecord:
    """The process id and ports of the last successful start."""

    pid: int
    bolt_port: int
    http_port: int

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"


@dataclass(frozen=True)
class Status:
    """The result of `phrasewalk db status`. A stopped server has no pid and no addresses."""

    running: bool
    pid: int | None = None
    uri: str | None = None
    username: str = USERNAME
    password_file: str | None = None
    browser_url: str | None = None


class Instance:
    """The directory of a local server, inside PHRASEWALK_HOME."""

    def __init__(self, home: Path) -> None:
        self.directory = home.expanduser().resolve() / "neo4j"
        self.password_file = self.directory / "password"
        self.record_file = self.directory / "server.json"
        self.config_directory = self.directory / "conf"
        self.incoming_directory = self.directory / "incoming"
        self.log_directory = self.directory / "logs"
        # A pid can be reused and a home can be copied, so this argument identifies the process.
        self.home_argument = f"--home-dir={self.directory}"

    def read_record(self) -> StartRecord | None:
        try:
            return StartRecord(**json.loads(self.record_file.read_bytes()))
        except OSError, ValueError, TypeError:
            return None

    def write_record(self, record: StartRecord) -> None:
        with replace_atomically(self.record_file) as temporary_path:
            temporary_path.write_text(json.dumps(asdict(record)))

    def owns_process(self, pid: int) -> bool:
        """Return whether process `pid` is alive and is this home's server."""
        try:
            return self.home_argument in psutil.Process(pid).cmdline()
        except psutil.Error, ValueError, TypeError:
            return False

    def get_status(self) -> Status:
        password_file = str(self.password_file) if self.password_file.exists() else None
        record = self.read_record()
        if not (record and self.owns_process(record.pid)):
            return Status(running=False, password_file=password_file)
        browser_url = f"http://{HOST}:{record.http_port}/browser/"
        return Status(True, record.pid, record.uri, USERNAME, password_file, browser_url)

    def get_address(self) -> Address:
        if not (record := self.read_record()):
            raise UnavailableError("The local Neo4j is not running. Run `phrasewalk db start`.")
        return self.build_address(record)

    def build_address(self, record: StartRecord) -> Address:
        try:
            password = self.password_file.read_text("utf-8").strip()
        except OSError as error:
            raise UnavailableError(
                f"Cannot read {self.password_file}: {error.strerror}."
                " Run `phrasewalk db stop`, and the next start generates a new password."
            ) from error
        return Address(record.uri, USERNAME, password, _DATABASE_NAME)
