"""The manual covers every command, option and environment variable, and its links resolve."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import pytest

from phrasewalk.cli.main import main

ROOT = Path(__file__).parents[1]
# The changelog describes past releases, so a mention in it does not count as documentation.
MANUAL_PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
CODE_BLOCK = re.compile(r"^```(?s:.*?)^```|(?<=\n\n)(?: {4}.*\n)+", re.MULTILINE)


def walk_commands(command, names=()):
    yield " ".join(names), command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from walk_commands(command.get_command(context, name), (*names, name))


def find_pages_naming(command_name):
    """Return the texts with "phrasewalk NAME", or with a code span that starts with NAME."""
    pattern = rf"(?:phrasewalk |`){command_name}(?![\w-])" if command_name else "phrasewalk -"
    return [text for text in MANUAL_PAGES.values() if re.search(pattern, text)]


def contains_token(text, token):
    return re.search(rf"(?<![\w-]){re.escape(token)}(?![\w-])", text) is not None


def read_prose(path):
    return CODE_BLOCK.sub("", path.read_text("utf-8"))


def list_anchors(path):
    """Return the anchors that GitHub derives from the headings of a page."""
    anchors = []
    for heading in re.findall(r"(?m)^#+ (.+)", read_prose(path)):
        anchor = slug = re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        repeat_count = 0
        while anchor in anchors:
            repeat_count += 1
            anchor = f"{slug}-{repeat_count}"
        anchors.append(anchor)
    return anchors


def find_broken_links(path):
    prose = re.sub(r"`[^`]*`", "", read_prose(path))
    broken_links = []
    for link in re.findall(r"\]\(([^)\s]+)[^)]*\)", prose):
        url = urlsplit(link)
        if url.scheme:
            continue
        target_path = path.parent / unquote(url.path) if url.path else path
        if not target_path.exists() or (
            url.fragment and unquote(url.fragment) not in list_anchors(target_path)
        ):
            broken_links.append(link)
    return broken_links


COMMANDS = dict(walk_commands(main))


def test_command_tree_includes_loader_commands_and_subcommands():
    assert {"paraphrase", "db start", "load", "sources remove"} <= COMMANDS.keys()


@pytest.mark.parametrize("command_name", COMMANDS)
def test_command_and_its_options_are_documented(command_name):
    pages = find_pages_naming(command_name)
    assert pages, f"No page names `phrasewalk {command_name}`."
    undocumented_flags = [
        option.opts + option.secondary_opts
        for option in COMMANDS[command_name].params
        if isinstance(option, click.Option)
        # Either spelling of an option, or either side of a boolean pair, documents it.
        and not any(
            contains_token(text, flag)
            for text in pages
            for flag in option.opts + option.secondary_opts
        )
    ]
    assert undocumented_flags == []


def test_environment_variables_are_documented():
    paths = [*ROOT.glob("service/**/*.py"), *ROOT.glob("loaders/**/*.py")]
    paths += [ROOT / "docker/Dockerfile", ROOT / "docker/compose.yaml"]
    source = "\n".join(path.read_text("utf-8") for path in paths)
    variables = set(re.findall(r"\bPHRASEWALK_[A-Z0-9_]+", source))
    manual = "\n".join(MANUAL_PAGES.values())
    assert "PHRASEWALK_HOME" in variables
    assert sorted(name for name in variables if not contains_token(manual, name)) == []


@pytest.mark.parametrize("path", [*MANUAL_PAGES, ROOT / "CHANGELOG.md"], ids=lambda path: path.name)
def test_relative_links_resolve(path):
    assert find_broken_links(path) == []


def test_missing_files_and_anchors_are_reported(tmp_path):
    page_path = tmp_path / "page.md"
    page_path.write_text(
        "# `htp`: times\n\n```\n# Comment\n[code](code.md)\n```\n\n"
        "[a](#htp-times) [b](page.md#comment) [c](missing.md) [d](https://example.com/#x)\n"
    )
    assert find_broken_links(page_path) == ["page.md#comment", "missing.md"]
