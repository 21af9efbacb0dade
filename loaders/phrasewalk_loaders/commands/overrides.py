"""`phrasewalk overrides`: allow and block pairs of phrases."""

import json
from typing import TYPE_CHECKING

import click

from phrasewalk.errors import InputError
from phrasewalk.lang.codes import match_language, parse_language_code, resolve_alias
from phrasewalk_loaders.commands.shared import share_database_option

if TYPE_CHECKING:
    from phrasewalk.graph.database import Database
    from phrasewalk_loaders.overrides.store import Action, Pair

_lang_option = click.option("--lang", help="The phrases' language.  [default: en]")
_one_way_option = click.option("--one-way", is_flag=True, help="Only from A to B.")


@click.group()
def overrides() -> None:
    """Allow or block pairs of phrases. Overrides persist across loads."""


@overrides.command()
@click.argument("phrase", metavar="A")
@click.argument("paraphrase", metavar="B")
@_lang_option
@_one_way_option
@share_database_option
def allow(
    phrase: str, paraphrase: str, lang: str | None, one_way: bool, share_database: bool
) -> None:
    """Make A and B each other's first paraphrases."""
    _put_pair("allow", phrase, paraphrase, lang, one_way, share_database)


@overrides.command()
@click.argument("phrase", metavar="A")
@click.argument("paraphrase", metavar="B")
@_lang_option
@_one_way_option
@share_database_option
def block(
    phrase: str, paraphrase: str, lang: str | None, one_way: bool, share_database: bool
) -> None:
    """Never give A for B, or B for A."""
    _put_pair("block", phrase, paraphrase, lang, one_way, share_database)


@overrides.command("import")
@click.argument("file")
@_lang_option
@click.option("--format", type=click.Choice(["solr", "tsv"]), help="[default: by the content]")
@share_database_option
def import_overrides(file: str, lang: str | None, format: str | None, share_database: bool) -> None:
    """Allow the pairs of a Solr, TSV or CSV file. Blocked pairs stay blocked."""
    from phrasewalk_loaders.overrides.store import put_overrides
    from phrasewalk_loaders.overrides.synonym_files import read_pairs

    pairs = read_pairs(file, parse_language_code(lang or "en"), format)
    code = _resolve_language(lang, "".join(phrase for phrase, _ in pairs))
    with _connect_database() as database:
        code = _match_stored_language(database, code)
        count = put_overrides(
            database, "allow", pairs, code, keep_blocks=True, share_database=share_database
        )
    blocked_note = f" Still blocked: {len(pairs) - count:,}." if count < len(pairs) else ""
    click.echo(
        f"Pairs allowed in {code}, counting each direction: {count:,}.{blocked_note}", err=True
    )


@overrides.command("list")
@click.option("--lang", help="Only this language.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON.")
def list_overrides(lang: str | None, as_json: bool) -> None:
    """Show action, language, phrase and paraphrase, a line for each direction."""
    with _connect_database() as database:
        records = database.read("overrides/list_overrides", lang=lang and parse_language_code(lang))
    if as_json:
        click.echo(json.dumps([record.data() for record in records], ensure_ascii=False))
    else:
        click.echo("".join("\t".join(record) + "\n" for record in records), nl=False)


@overrides.command()
@click.argument("phrase", metavar="[A]", required=False)
@click.argument("paraphrase", metavar="[B]", required=False)
@_lang_option
@_one_way_option
@click.option("--all", "remove_all", is_flag=True, help="Remove all, or all of --lang.")
@share_database_option
def remove(
    phrase: str | None,
    paraphrase: str | None,
    lang: str | None,
    one_way: bool,
    remove_all: bool,
    share_database: bool,
) -> None:
    """Remove the override between A and B."""
    from phrasewalk_loaders.overrides import store

    if remove_all and phrase is None:
        pairs, code = None, lang and parse_language_code(lang)
    elif phrase is not None and paraphrase is not None and not remove_all:
        code = _resolve_language(lang, phrase + paraphrase)
        pairs = _build_pairs(phrase, paraphrase, code, one_way)
    else:
        raise InputError("Give either two phrases or --all.")
    with _connect_database() as database:
        if pairs and code:
            code = _match_stored_language(database, code)
        count = store.remove_overrides(database, pairs, code, share_database=share_database)
    if pairs and not count:
        raise InputError(
            f"There is no override for {phrase!r} and {paraphrase!r} in {code}."
            " See `phrasewalk overrides list`."
        )
    click.echo(f"Overrides removed, counting each direction: {count:,}.", err=True)


def _put_pair(
    action: Action,
    phrase: str,
    paraphrase: str,
    lang: str | None,
    one_way: bool,
    share_database: bool,
) -> None:
    from phrasewalk_loaders.overrides.store import put_overrides

    code = _resolve_language(lang, phrase + paraphrase)
    pairs = _build_pairs(phrase, paraphrase, code, one_way)
    with _connect_database() as database:
        code = _match_stored_language(database, code)
        put_overrides(database, action, pairs, code, share_database=share_database)
    arrow = "→" if one_way else "↔"
    click.echo(f"{action.capitalize()}ed in {code}: {pairs[0][0]} {arrow} {pairs[0][1]}", err=True)


def _build_pairs(phrase: str, paraphrase: str, lang: str, one_way: bool) -> list[Pair]:
    from phrasewalk.graph.overrides import make_override_key
    from phrasewalk_loaders.overrides.store import validate_phrase

    phrase, paraphrase = validate_phrase(phrase, lang), validate_phrase(paraphrase, lang)
    if make_override_key(phrase, lang) == make_override_key(paraphrase, lang):
        raise InputError(
            f"{phrase!r} and {paraphrase!r} are the same phrase. Give two different phrases."
        )
    return [(phrase, paraphrase)] if one_way else [(phrase, paraphrase), (paraphrase, phrase)]


def _resolve_language(lang: str | None, text: str) -> str:
    """Return the language code. Default to English, unless `text` is in another script."""
    if lang is None and 2 * sum(char.isalpha() and not char.isascii() for char in text) > len(text):
        raise InputError("These phrases are not English. Name their language with --lang.")
    return parse_language_code(lang or "en")


def _match_stored_language(database: Database, code: str) -> str:
    """Return the code under which the graph stores the language, or a load would store it."""
    records = database.read("read/read_state")
    stored_codes = records[0]["state"].get("languages") if records else None
    return match_language(code, stored_codes or ()) or resolve_alias(code)


def _connect_database() -> Database:
    from phrasewalk.graph.database import Database, find_address

    return Database(find_address())
