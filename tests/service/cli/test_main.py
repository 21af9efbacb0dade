import subprocess
import sys

import click

from phrasewalk.cli.main import main


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from phrasewalk.cli.main import main;"
        "main(['--help'], standalone_mode=False);"
        "sys.exit(' '.join({'numba', 'neo4j', 'numpy', 'msgspec'} & set(sys.modules)) or None)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_help_summaries_match_the_command_docstrings():
    context = click.Context(main)
    actual, expected = click.HelpFormatter(width=200), click.HelpFormatter(width=200)
    main.format_commands(context, actual)
    click.Group.format_commands(main, context, expected)
    assert actual.getvalue() == expected.getvalue()
