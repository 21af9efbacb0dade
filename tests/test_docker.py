"""Static checks of docker/, which need no container engine."""

import json
import re
from pathlib import Path

import click
import yaml

from phrasewalk.cli.main import main
from phrasewalk.local_neo4j.configuration import (
    PRIVACY_SETTINGS,
    PRIVACY_SETTINGS_SINCE_2025,
    RECOVERY_SETTINGS,
)
from phrasewalk.local_neo4j.jars import DEFAULT_VERSION

ROOT = Path(__file__).parent.parent
DOCKERFILE = (ROOT / "docker/Dockerfile").read_text()
SERVICES = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]


def test_neo4j_is_the_tested_version_and_neither_broadcasts_nor_reports():
    neo4j = SERVICES["neo4j"]
    assert neo4j["image"] == f"neo4j:{DEFAULT_VERSION}-community"
    for setting, value in (
        PRIVACY_SETTINGS | PRIVACY_SETTINGS_SINCE_2025 | RECOVERY_SETTINGS
    ).items():
        variable = "NEO4J_" + setting.replace("_", "__").replace(".", "_")
        assert neo4j["environment"][variable] == value


def test_no_secret_has_a_default():
    secrets = [
        value
        for service in SERVICES.values()
        for name, value in service["environment"].items()
        if re.search("PASSWORD|AUTH|KEY", name)
    ]
    assert len(secrets) == 4
    assert all(re.fullmatch(r"(neo4j/)?\$\{\w+:\?[^}]+\}", value) for value in secrets)


def test_ports_are_published_on_loopback_by_default():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    defaults = [re.sub(r"\$\{\w+:-(.*?)\}", r"\1", port) for port in ports]
    assert {port.split(":")[0] for port in defaults} == {"127.0.0.1"}


def test_the_image_does_not_run_as_root():
    assert re.findall(r"(?m)^USER (.*)", DOCKERFILE) == ["10001"]


def test_the_builder_gets_exactly_what_the_image_copies():
    lines = re.findall(r"(?m)^COPY (?!--from)(.*) \S+$", DOCKERFILE)
    copied = {name for line in lines for name in line.split()}
    ignore = (ROOT / "docker/Dockerfile.dockerignore").read_text()
    assert copied == set(re.findall(r"(?m)^!(.*)", ignore))
    assert all((ROOT / name).exists() for name in copied)


def test_the_containers_run_commands_that_exist():
    default = json.loads(re.search(r"(?m)^CMD (.*)", DOCKERFILE)[1])
    for name, *_ in (default, SERVICES["loader"]["command"]):
        assert main.get_command(click.Context(main), name).name == name
