import json

import pytest

USER_PATTERN = "language zh\npattern pour\n  match 给 X1/PN 倒 茶\n  generate 倒 茶 给 X1\n"


@pytest.fixture
def list_patterns(run):
    def list_by_id(*options):
        rows = json.loads(run("patterns", "list", "--json", *options).stdout)
        return {row["id"]: row for row in rows}

    return list_by_id


@pytest.fixture
def get_rewrites(run):
    def get_texts(sentence):
        result = run("rewrite", sentence, "--lang", "zh", "--only", "patterns", "--json")
        return [rewrite["text"] for rewrite in json.loads(result.stdout)["rewrites"]]

    return get_texts


def test_pattern_changes_apply_and_persist_across_loads(
    load_pairs, run, list_patterns, get_rewrites
):
    nouns = {"window": "窗户", "computer": "电脑", "box": "箱子"}
    rows = [
        ("en", f"He opened the {english}.", "zh", sentence)
        for english, noun in nouns.items()
        for sentence in (f"他打开了{noun}。", f"他把{noun}打开了。")
    ]
    load_pairs(rows)
    learned = list_patterns("--origin", "learned")
    assert [(row["support"], row["active"]) for row in learned.values()] == [(3, True)] * 2

    assert run("patterns", "add", "-", input=USER_PATTERN).exit_code == 0
    assert "倒茶给我" in get_rewrites("给我倒茶")
    assert "你忙吗？" in get_rewrites("你忙不忙？")
    assert run("patterns", "remove", "zh:a-not-a-to-ma", *learned).exit_code == 0
    load_pairs([("en", "Hello.", "zh", "你好。")], name="more")
    assert list(list_patterns("--origin", "user")) == ["zh:pour"]
    assert list_patterns("--origin", "learned") == {}
    assert "你忙吗？" not in get_rewrites("你忙不忙？")

    run("patterns", "remove", "pour")
    run("patterns", "restore", "a-not-a-to-ma", *learned)
    assert "倒茶给我" not in get_rewrites("给我倒茶")
    assert "你忙吗？" in get_rewrites("你忙不忙？")
    assert list_patterns("--origin", "learned") == learned


def test_add_replaces_pattern_and_increments_revision(scratch_home, run, cypher):
    run("patterns", "add", "-", input=USER_PATTERN)
    run("patterns", "add", "-", input=USER_PATTERN + "confidence 0.5")
    assert cypher("MATCH (p:Pattern) RETURN p.confidence AS c, p.generation AS g") == [
        {"c": 0.5, "g": 0}
    ]
    assert cypher("MATCH (g:Phrasewalk) RETURN g.revision AS n") == [{"n": 2}]
    assert run("patterns", "list", "--origin", "user").stdout == (
        "zh:pour\tuser\tother\t0\t0.5\toff\t给 X1/PN 倒 茶 -> 倒 茶 给 X1\n"
    )


def test_invalid_file_or_id_changes_nothing(scratch_home, run, list_patterns, cypher):
    result = run("patterns", "add", "-", input=USER_PATTERN + "X1 -> X2\n")
    assert result.exit_code == 1
    assert result.stderr == (
        "Error: standard input, line 5: X2 is not in the match line. Bind it there.\n"
    )
    result = run("patterns", "remove", "zh:a-not-a-to-ma", "nope")
    assert "There is no pattern 'nope'" in result.stderr
    assert "zh:a-not-a-to-ma" in list_patterns("--lang", "zh")
    assert cypher("MATCH (n) RETURN n") == []


def test_learned_patterns_round_trip_through_a_pattern_file(scratch_home, run, list_patterns):
    groups = "我今天很忙。\t今天我很忙。\n"
    pattern_file = run("patterns", "learn", "-", "--dry-run", input=groups).stdout
    assert list_patterns("--origin", "learned") == {}
    result = run("patterns", "learn", "-", input=groups)
    assert "Patterns stored: 2. Confident enough to apply: 2." in result.stderr
    assert run("patterns", "list", "--origin", "learned", "--text").stdout.count("\npattern ") == 2
    run("patterns", "add", "-", input=pattern_file)
    assert len(list_patterns("--origin", "user")) == 2


def test_cypher_syntax_in_a_pattern_is_stored_verbatim(scratch_home, run, list_patterns):
    run("patterns", "add", "-", "--lang", "de", input='"\'})" ab -> "$x"\n')
    [row] = list_patterns("--origin", "user").values()
    assert (row["lang"], row["match"]) == ("de", '"\'})" ab')


def test_database_with_foreign_nodes_requires_share_database(scratch_home, run, cypher):
    cypher("CREATE (:Customer)")
    assert "--share-database" in run("patterns", "add", "-", input=USER_PATTERN).stderr
    assert run("patterns", "add", "-", "--share-database", input=USER_PATTERN).exit_code == 0


def test_stored_nodes_survive_the_deletion_of_built_in_patterns(
    load_pairs, run, cypher, get_rewrites
):
    """Version 0.1.1 had the pattern zh:glad and the definition GLAD."""
    load_pairs([("en", "Hello.", "zh", "你好。")])
    cypher(
        "CREATE (:Pattern {generation: 0, lang: 'zh', name: 'glad', removed: true}),"
        " (:Pattern {generation: 0, lang: 'zh', name: 'mine', origin: 'user', confidence: 0.9,"
        " match: 'X1:<GLAD>', generate: 'X1><GLAD>', definitions: ['GLAD = 高兴=开心']})"
    )
    assert "她很开心。" in get_rewrites("她很高兴。")
    exported = run("patterns", "list", "--origin", "user", "--text").stdout
    assert run("patterns", "add", "-", input=exported).exit_code == 0
    assert run("patterns", "restore", "zh:glad").exit_code == 0
    assert "她很开心。" in get_rewrites("她很高兴。")


def test_register_option_filters_built_in_patterns_only(load_pairs, run):
    load_pairs([("en", "Hello.", "zh", "你好。")])
    own = "pattern own\nmatch ^^ 打开\ngenerate 劳驾 打开\nchanges-register polite"
    run("patterns", "add", "-", "--lang", "zh", input=own)
    arguments = ("rewrite", "打开窗户。", "--lang", "zh", "--only", "patterns", "-k", "20")
    kept = run(*arguments).stdout
    assert "劳驾打开窗户。" in kept
    assert "请" not in kept
    assert "请" in run(*arguments, "--register", "any").stdout
