"""The `phrasewalk` command. Each subcommand is imported only when it is needed."""

import pkgutil
from typing import Any

import click

from phrasewalk.errors import PhrasewalkError

# Each is defined in the module of its name. The summaries spare --help from importing those.
_BUILTIN_COMMANDS = {
    "augment": "Write a row for each rewrite of each row of a labelled dataset.",
    "db": "Start, stop and explore the local Neo4j.",
    "export": "Write synonyms for a list of terms, or for the whole graph.",
    "models": "Fetch and list the lexical resources and language models.",
    "paraphrase": "Find other ways to say a word or a phrase.",
    "rewrite": "Find other ways to say a sentence or a paragraph.",
    "serve": "Serve the HTTP API and the web page.",
}


def _find_plugin_commands() -> dict[str, str]:
    """Return the import paths of the commands that the loaders register."""
    from importlib.metadata import entry_points

    return {entry.name: entry.value for entry in entry_points(group="phrasewalk.commands")}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_BUILTIN_COMMANDS | _find_plugin_commands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        import_path: str | None = f"phrasewalk.cli.{cmd_name}:{cmd_name}"
        if cmd_name not in _BUILTIN_COMMANDS:
            import_path = _find_plugin_commands().get(cmd_name)
        return pkgutil.resolve_name(import_path) if import_path else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {
            name: click.Command(name, help=text) for name, text in _BUILTIN_COMMANDS.items()
        }
        for name, import_path in _find_plugin_commands().items():
            commands[name] = pkgutil.resolve_name(import_path)
        click.Group(commands=commands).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PhrasewalkError as error:
            raise click.ClickException(str(error)) from error
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            # Without a context, click prints the one line and not the usage above it.
            raise click.UsageError(error.format_message()) from error


@click.group(cls=_LazyGroup)
@click.version_option(package_name="phrasewalk")
def main() -> None:
    """Paraphrases from the translations you already own."""
