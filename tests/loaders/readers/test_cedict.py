import pytest

from phrasewalk.errors import InputError

DICTIONARY = """\
# A comment
#! version=1
檯燈 台灯 [tai2 deng1] /(small) table light; a reading light/CL:盞|盏[zhan3]/
擰緊 拧紧 [[ning3jin3]] /to tighten (sth)/to the limit/
枱燈 枱灯 [tai2 deng1] /variant of 檯燈|台灯[tai2 deng1]/see 燈|灯[deng1]/
碰釘子 碰钉子 [peng4 ding1 zi5] /lit. to hit a nail/fig. to be turned down/
柏林 柏林 [Bo2 lin2] /Berlin/
broken line
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("format", [None, "cedict"])
def test_headwords_are_paired_with_cleaned_glosses(read_paths, write_file, line_end, format):
    result = read_paths(write_file("words.u8", DICTIONARY.replace("\n", line_end)), format=format)
    assert {pair[:2] for pair in result.pairs} == {("zh", "en")}
    assert result.texts == [
        ("台灯", "table light"),
        ("台灯", "reading light"),
        ("拧紧", "tighten"),
        ("拧紧", "to the limit"),
        ("碰钉子", "turned down"),
        ("柏林", "Berlin"),
    ]
    assert [skip.location.line for skip in result.skipped] == [5, 8]


def test_other_languages_are_refused(read_paths, write_file):
    with pytest.raises(InputError, match="It is in zh, en"):
        read_paths(write_file("words.u8", DICTIONARY), langs="zh,de")
