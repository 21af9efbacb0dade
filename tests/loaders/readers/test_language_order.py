import pytest

from phrasewalk.errors import InputError

TEXTS = {
    "en": ["The lamp is on the table.", "We have no key for it.", "She was with her dog."],
    "de": ["Die Lampe ist auf dem Tisch.", "Wir haben keinen Schlüssel.", "Sie war beim Hund."],
    "sv": ["Lampan står på bordet.", "Vi har ingen nyckel.", "Hon var med sin hund."],
    "zh": ["灯在桌子上。", "我们没有钥匙。", "她和狗在一起。"],
    "ja": ["ランプは机の上です。", "鍵がありません。", "彼女は犬といた。"],
    "ru": ["Лампа на столе.", "У нас нет ключа.", "Она была с собакой."],
}


def join_sides(first, second, separator="\t"):
    return "".join(f"{a}{separator}{b}\n" for a, b in zip(TEXTS[first], TEXTS[second], strict=True))


@pytest.mark.parametrize("langs", ["en,zh", "en,de", "sv,en", "zh,ja", "ru,zh"])
def test_swapped_columns_are_refused(read_paths, write_file, langs):
    first, second = langs.split(",")
    path = write_file(f"{second}-{first}.tsv", join_sides(first, second))
    message = f"column 1 is read as {second} and column 2 as {first}, .* --langs {langs},"
    with pytest.raises(InputError, match=message):
        read_paths(path)
    assert read_paths(path, langs=langs).pairs[0][:3] == (first, second, TEXTS[first][0])


def test_swapped_header_is_refused(read_paths, write_file):
    with pytest.raises(InputError, match="Correct the header"):
        read_paths(write_file("terms.tsv", "zh\ten\n" + join_sides("en", "zh")))


@pytest.mark.parametrize("suffix", ["", " ||| 0.5"])
def test_swapped_sides_around_bars_are_refused(read_paths, write_file, suffix):
    content = join_sides("en", "de", " ||| ").replace("\n", f"{suffix}\n")
    with pytest.raises(InputError, match="--langs en,de"):
        read_paths(write_file("de-en.txt", content))


def test_swapped_line_aligned_files_are_refused(read_paths, write_file):
    paths = [write_file(f"c.{a}", "\n".join(TEXTS[b])) for a, b in [("en", "ru"), ("ru", "en")]]
    with pytest.raises(InputError, match=r"c\.en is read as en and .*c\.ru as ru"):
        read_paths(*paths)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("en-pl.tsv", "sewing machine\tmaszyna do szycia\nhair gel\tżel do włosów\n"),
        ("en-zh.tsv", "USB\tUSB\nthe character 水\twater\nlamp\t灯\n"),
        ("en-sr.tsv", "lamp\tlampa\ntable\tsto\n"),
    ],
)
def test_correct_files_with_misleading_rows_are_read(read_paths, write_file, name, content):
    assert len(read_paths(write_file(name, content)).pairs) == content.count("\n")
