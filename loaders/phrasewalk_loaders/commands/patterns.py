"""`phrasewalk patterns`: list, add, learn and remove rewriting patterns."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from phrasewalk.errors import InputError
from phrasewalk.lang.codes import parse_language_code
from phrasewalk.patterns.pattern import BUILT_IN, LEARNED, USER, Pattern
from phrasewalk_loaders.commands.shared import share_database_option

if TYPE_CHECKING:
    from phrasewalk.graph.database import Database

_dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Print the patterns as a pattern file, and change nothing."
)


@click.group()
def patterns() -> None:
    """Manage the patterns that rewrite sentences. Your changes persist across loads."""


@patterns.command("list")
@click.option("--lang", help="Only this language.")
@click.option("--origin", type=click.Choice([BUILT_IN, LEARNED, USER]), help="Only these.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
@click.option("--text", "as_text", is_flag=True, help="Write a file that `patterns add` reads.")
def list_(lang: str | None, origin: str | None, as_json: bool, as_text: bool) -> None:
    """Show id, origin, group, support, confidence, whether it applies, and the pattern."""
    with _open_database() as database:
        selected = [
            p for p in _read_effective_patterns(database, lang) if origin in (None, p.origin)
        ]
    if as_json:
        rows = [{"id": p.id, **p.to_properties(), "active": p.is_safe} for p in selected]
        click.echo(json.dumps(rows, ensure_ascii=False))
    elif as_text:
        _print_pattern_file(selected)
    else:
        click.echo("".join(map(_format_row, selected)), nl=False)


@patterns.command()
@click.argument("file")
@click.option("--lang", help="The language, if the file has no `language` line.")
@_dry_run_option
@share_database_option
def add(file: str, lang: str | None, dry_run: bool, share_database: bool) -> None:
    """Add the patterns of a file, all or none. Each replaces any other of its name."""
    from phrasewalk.io.text_files import get_display_name, read_lines
    from phrasewalk.patterns.files import parse_patterns

    parsed = parse_patterns(
        read_lines(file), get_display_name(file), lang and parse_language_code(lang)
    )
    if not parsed:
        raise InputError(
            f"{get_display_name(file)} has no patterns. See docs/patterns.md for the format."
        )
    _store_patterns(parsed, dry_run, share_database)


@patterns.command()
@click.argument("file")
@click.option("--lang", help="zh or en.  [default: by each line's script]")
@_dry_run_option
@share_database_option
def learn(file: str, lang: str | None, dry_run: bool, share_database: bool) -> None:
    """Learn patterns from paraphrases: one group a line, with TABs between its sentences."""
    from phrasewalk_loaders.pattern_learning.group_files import learn_from_file

    group_count, learned = learn_from_file(file, lang and parse_language_code(lang))
    click.echo(f"Groups read: {group_count:,}.", err=True)
    if learned:
        _store_patterns(learned, dry_run, share_database)
    else:
        click.echo(
            "No two clauses differ only in word order, in 把 or in question form, so nothing was"
            " learned. Mark up other pairs, as docs/patterns.md shows.",
            err=True,
        )


@patterns.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@share_database_option
def remove(ids: tuple[str, ...], share_database: bool) -> None:
    """Remove patterns, by id or name. A load does not restore built-in or learned ones."""
    with _open_database() as database:
        available = _read_effective_patterns(database, None)
        selected = list(dict.fromkeys(_find_pattern(id_or_name, available) for id_or_name in ids))
        # The package or the next load would restore these patterns, so a tombstone hides each.
        tombstones = [
            {"name": p.name, "lang": p.lang, "removed": True}
            for p in selected
            if _needs_tombstone(p)
        ]
        _replace_patterns(database, selected, tombstones, share_database)
    click.echo(f"Removed {', '.join(pattern.id for pattern in selected)}.", err=True)


@patterns.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
def restore(ids: tuple[str, ...]) -> None:
    """Restore built-in or loaded patterns that were removed."""
    with _open_database() as database:
        removed = [
            Pattern(name, lang, "", "") for name, lang in database.read("patterns/list_tombstones")
        ]
        selected = [_find_pattern(id_or_name, removed, "removed pattern") for id_or_name in ids]
        _replace_patterns(database, selected, [], False)
    click.echo(f"Restored {', '.join(pattern.id for pattern in selected)}.", err=True)


def _needs_tombstone(pattern: Pattern) -> bool:
    from phrasewalk.patterns.files import read_built_in_patterns

    is_built_in = any(other.name == pattern.name for other in read_built_in_patterns(pattern.lang))
    return is_built_in or pattern.name.startswith(f"{LEARNED}-")


def _format_row(pattern: Pattern) -> str:
    state = "on" if pattern.is_safe else "off"
    cells = [pattern.id, pattern.origin, pattern.group, pattern.support, pattern.confidence, state]
    return "\t".join(map(str, [*cells, f"{pattern.match} -> {pattern.generate}"])) + "\n"


def _find_pattern(id_or_name: str, available: Sequence[Pattern], kind: str = "pattern") -> Pattern:
    matches = [pattern for pattern in available if id_or_name in (pattern.id, pattern.name)]
    if not matches:
        raise InputError(f"There is no {kind} {id_or_name!r}. See `phrasewalk patterns list`.")
    if len(matches) > 1:
        raise InputError(
            f"{id_or_name!r} is ambiguous. Write {' or '.join(p.id for p in matches)}."
        )
    return matches[0]


def _read_effective_patterns(database: Database, lang: str | None) -> list[Pattern]:
    from phrasewalk.lang import TAGGED_LANGUAGES
    from phrasewalk.patterns.store import read_patterns
    from phrasewalk_loaders.publishing.claim import read_stored_state

    read_stored_state(database)
    stored = (row["lang"] for row in database.read("patterns/list_languages"))
    langs = {parse_language_code(lang)} if lang else {*TAGGED_LANGUAGES, *stored}
    return sorted(read_patterns(database, langs), key=lambda p: (p.lang, p.origin, p.name))


def _print_pattern_file(selected: Sequence[Pattern]) -> None:
    from phrasewalk.patterns.files import format_patterns

    click.echo("\n".join(format_patterns(selected)), nl=False)


def _store_patterns(selected: Sequence[Pattern], dry_run: bool, share_database: bool) -> None:
    if dry_run:
        _print_pattern_file(selected)
        return
    with _open_database() as database:
        _replace_patterns(
            database, selected, [pattern.to_properties() for pattern in selected], share_database
        )
    safe_count = sum(pattern.is_safe for pattern in selected)
    click.echo(
        f"Patterns stored: {len(selected):,}. Confident enough to apply: {safe_count:,}.", err=True
    )


def _replace_patterns(
    database: Database,
    replaced: Sequence[Pattern],
    nodes: list[dict[str, Any]],
    share_database: bool,
) -> None:
    from phrasewalk_loaders.publishing.claim import claim_database

    claim_database(database, share_database)
    database.write(
        "patterns/replace_patterns", ids=[pattern.id for pattern in replaced], nodes=nodes
    )


def _open_database() -> Database:
    from phrasewalk.graph.database import Database, find_address

    return Database(find_address())
