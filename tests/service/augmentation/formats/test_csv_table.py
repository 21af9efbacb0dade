import pytest

from phrasewalk.augmentation.rows import StaleFieldError


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('id, text\n1, "Hello, close the door"\n2, Go\n', ["Hello, close the door", "Go"]),
        ('text\tid\n"Open it\t1\nShut it\t2\nA 3"\t3\n', ['"Open it', "Shut it", 'A 3"']),
        ('"text"\t"id"\n"Open it"\t1\n', ["Open it"]),
        ('text\n"Yes, go"\n', ["Yes, go"]),
        ("text\tgrade\nGo\tB\nStop\tE\nWait\tB\n", ["Go", "Stop", "Wait"]),
        # Span offsets count the leading space.
        ('text,spans\n Lima,"[{""start"": 1, ""end"": 5}]"\n', [" Lima"]),
    ],
)
def test_text_column_is_parsed(read_examples, content, expected):
    assert [example.sentence.text for example in read_examples("in.csv", content)[1]] == expected


def test_cell_with_thousands_of_lines_stays_in_its_row(substitute):
    cell = '"' + "A line of a long document, with a comma.\n" * 5000 + '"'
    output = substitute("in.csv", f"text,doc\nGo,x\nGo on,{cell}\nGo up,z\n", "Go", "Run")
    assert output == f"text,doc,source_row\r\nRun,x,1\r\nRun on,{cell},2\r\nRun up,z,3\r\n"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            'text,label\nGo to Lima,"[[6, 10, ""city""]]"',
            'Head off to Lima,"[[12, 16, ""city""]]",1',
        ),
        (
            "text,entities\nGo to Lima,\"[(6, 10, 'city')]\"",
            "Head off to Lima,\"[(12, 16, 'city')]\",1",
        ),
        (
            "tokens,ner_tags\n\"['Go', 'to', 'Lima']\",\"[0, 0, 5]\"",
            "\"['Head', 'off', 'to', 'Lima']\",\"[0, 0, 0, 5]\",1",
        ),
        ("tokens,tags\n['Go' 'to' 'Lima'],[0 0 5]", "['Head' 'off' 'to' 'Lima'],[0 0 0 5],1"),
        ("text,a,a,\nGo,1.50, [x],", "Head off,1.50, [x],,1"),
    ],
)
def test_lists_in_cells_follow_the_text_in_their_own_syntax(substitute, content, expected):
    assert substitute("in.csv", content, "Go", "Head off").splitlines()[1] == expected


def test_stale_column_is_refused_unless_dropped_or_copied(substitute):
    content = "text,Tags,id\nGo to Lima,O O B-city,7\n"
    with pytest.raises(StaleFieldError, match=r"in\.csv:2: 'Tags' holds a tag for each token"):
        substitute("in.csv", content, "Go", "Run")
    output = substitute("in.csv", content, "Go", "Run", dropped_fields=("tags",))
    assert output == "text,id,source_row\r\nRun to Lima,7,1\r\n"
    output = substitute("in.csv", content, "Go", "Run", copied_fields=("tags",))
    assert output.endswith("Run to Lima,O O B-city,7,1\r\n")


def test_rewrite_that_would_become_a_formula_is_omitted(substitute):
    assert substitute("in.csv", "text\nSum =A1\n", "Sum ", "") == "text,source_row\r\n"
