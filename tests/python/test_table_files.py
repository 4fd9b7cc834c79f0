"""Tables, series and lists of strings."""

import numpy as np
import pytest

import spare

TABLE = "a,b,class\n5.25,-3,x\n1200.5,0.5,café au lait\n"
VALUES = [[5.25, -3], [1200.5, 0.5]]
TS = "# about\n@problemName P\n@classLabel true Up Down\n@data\n"


@pytest.fixture
def read(tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_bytes(text.encode())
        X, y = spare.read(tmp_path / name, **options)
        return [
            x.tolist() if hasattr(x, "tolist") else x for x in X
        ], y if y is None else y.tolist()

    return read


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", " , ").upper().replace("X", "x").replace("CAFÉ AU LAIT", "café au lait"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", "|"),
        TABLE.replace(",", ";").replace(".", ","),
        "sep=;\n" + TABLE.replace(",", ";"),
        TABLE.replace("1200.5", '"1,200.5"').replace("-", "−"),
        TABLE.replace("\n", ",\n") + ",,\n\n",
        "Measurements, May\nsite 4,,\n\n" + TABLE,
        "# exported, by, me\n" + TABLE.replace("x\n", "x\n# checked\n"),
        "Values, in May, site 4\n" + TABLE,
        TABLE.replace("x\n", "x\na,b,class\n"),
        '"a","b","class"\n"1",5.25,-3,"x"\n"2",1200.5,0.5,"café au lait"\n',
        "#,a,b,class\n1,5.25,-3,x\n2,1200.5,0.5,café au lait\n",
        "# " + TABLE,
        'a  b  class\n 5.25  -3 x\n1200.5  0.5 "café au lait"\n',
        ",label,a,b\n0,x,5.25,-3\n1,café au lait,1200.5,0.5\n",
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert read("t.csv", text) == (VALUES, ["x", "café au lait"])


def test_table_options(read):
    assert read("t.csv", "Title\n1,2,3\n4,5,6\n") == ([[1, 2, 3], [4, 5, 6]], None)
    assert read("t.csv", "1,2,u\n3,4,v\n", class_column=-1) == ([[1, 2], [3, 4]], ["u", "v"])
    text = "p,note,q,Kind\n1,hi,2,u\n"
    assert read("t.csv", text, class_column="kind", columns=["q", 0]) == ([[2, 1]], ["u"])
    assert read("t.csv", "0,1,2\n3,4,5\n", header=True) == ([[3, 4, 5]], None)
    assert read("t.csv", "a;b\n1.234;2\n", decimal=",") == ([[1234, 2]], None)
    assert read("t.tsv", "a\ttarget\n1\t2\n") == ([[1]], ["2"])
    assert read("t.csv", 'name,class\n"Lee, Ann",a\n#1,b\nBo,c\n')[0] == ["Lee, Ann", "#1", "Bo"]
    assert read("t.csv", "1,target\n2,other\n3,target\n", class_column=1)[0] == [[1], [2], [3]]
    assert read("t.csv", "Ann Lee\nBo Li\n", header=False) == (["Ann Lee", "Bo Li"], None)
    with pytest.warns(UserWarning, match="left out the column 'ID'"):
        assert read("t.csv", "ID,a\n7,1\n") == ([[1]], None)
    with pytest.warns(UserWarning, match="line 3: 'cat' and 'Cat' count as two classes"):
        read("t.csv", "a,class\n1,Cat\n2,cat\n")


@pytest.mark.parametrize("count", [1, 5, 199, 200, 201, 450])
@pytest.mark.parametrize("gap", ["", "\n", "# note\n"])
def test_random_tables_and_series_come_back_as_written(read, count, gap):
    rng = np.random.default_rng(count)
    rows = (rng.normal(size=(count, 4)) * 10.0 ** rng.integers(-9, 9, (count, 4))).tolist()
    y = rng.choice(["1", "b"], count).tolist()

    def text(separator):
        lines = [
            separator.join([c, *map(repr, row)]) + "\n" for c, row in zip(y, rows, strict=True)
        ]
        lines.insert(rng.integers(count), gap)
        return "".join(lines)

    assert read("t.csv", "class,a,b,c,d\n" + text(",")) == (rows, y)
    assert read("t.tsv", text("\t")) == (rows, y)
    assert read("t.txt", text("  "), format="ucr") == (rows, y)


@pytest.mark.parametrize("channels", [1, 2, 5])
def test_random_ragged_series_come_back_as_written(read, channels):
    rng = np.random.default_rng(channels)
    series = [rng.normal(size=(length, channels)) for length in rng.integers(1, 9, 30)]
    lines = (":".join(",".join(map(repr, c)) for c in s.T.tolist()) + ":Up\n" for s in series)
    expected = [(s if channels > 1 else s[:, 0]).tolist() for s in series]
    assert read("s.ts", TS + "".join(lines)) == (expected, ["Up"] * 30)


def test_missing_values_and_padding(read):
    X, y = read("s.ts", TS.lower() + "1,?,3:4,5,6:Up\n1,NaN,?:2,3,?:Down\n?:1,2:Up\n")
    nan = np.nan
    np.testing.assert_equal(
        X, [[[1, 4], [nan, 5], [3, 6]], [[1, 2], [nan, 3]], [[nan, 1], [nan, 2]]]
    )
    assert y == ["Up", "Down", "Up"]
    assert read("s.tsv", "1\t2\tNaN\tNaN\n2\t3\t4\t5\n") == ([[2], [3, 4, 5]], ["1", "2"])


def test_ts_targets_time_stamps_and_no_classes(read):
    assert read("s.ts", "@targetLabel true\n@data\n1,2: 0.5\n") == ([[1, 2]], ["0.5"])
    assert read("s.ts", "@CLASSLABEL False\n@DATA\n1:2\n") == ([[[1, 2]]], None)
    assert read("s.ts", "@targetlabel false\n@data\n1,2:\n") == ([[1, 2]], None)
    stamped = "@timeStamps true\n" + TS + "(2007-01-01 00:00:00,2),(2007-01-01 01:00:00,3):Up\n"
    with pytest.warns(UserWarning, match="time stamps are ignored"):
        assert read("s.ts", stamped) == ([[2, 3]], ["Up"])


def test_fasta(read):
    text = (
        "; old comment\r\n>a one class=x\r\nACGT \r\nac-*\r\n\r\n>b [label=y]\r\n>c class=x\r\nMK"
    )
    assert read("s.FA", text) == (["ACGTac-*", "", "MK"], ["x", "y", "x"])
    for text, message in [
        ("ACGT\n>a\nA", "line 1: expected a line that starts with >"),
        (">a\nAC>b\nGT", "line 2: '>' is no letter"),
        (">a class=x\nA\n>b\nC", "line 3: this sequence has no class"),
    ]:
        with pytest.raises(ValueError, match=message):
            read("s.fasta", text)


def test_lines(read):
    assert read("w.txt", "\ufeffJosé \r\n\r\n#1\r\na\u2028b") == (["José", "#1", "a\u2028b"], None)
    assert read("w.txt", "1.5 2\n", format="lines") == (["1.5 2"], None)


LONG = "a,b,class\n" + "1,2,x\n" * 300


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", TABLE + "1,2\n", "line 4: 2 fields, but the header has 3"),
        ("t.csv", "a,b\n1,5%\n2,7%\n", "line 2: column 'b': '5%' is not a number"),
        ("t.csv", "a,b\n1,5\n2,7\n3,#DIV/0!\n", "line 4: .* pass categorical='b'"),
        ("t.csv", "a,class\n1,0\n2,NA\n", "line 3: the class is missing"),
        ("t.csv", "name,n\nAnn,1\nBo,2\nTotal,3\n", "line 4: this row holds totals"),
        ("t.csv", "a,a\n1,x\n", "two columns are called 'a'"),
        ("t.csv", "a,b\n7,1,2\n5,3,4\n", "line 2: 3 fields, .* pass header=True"),
        ("t.csv", TABLE.replace("-3", "1_0"), "line 2: column 'b': '1_0' is not a number"),
        ("t.csv", TABLE.replace("-3", "inf"), "line 2: .* infinite"),
        ("t.csv", TABLE.replace(",x", ","), "line 2: the class is missing"),
        ("t.csv", TABLE.replace("x", '"x'), "line 2: a quote is never closed"),
        ("t.csv", TABLE.replace("b,", "label,"), "'label' or 'class' may hold the classes"),
        ("t.csv", "a;b\n7;1,234\n", "line 2: '1,234' may hold decimals or thousands"),
        ("t.csv", "0,1,2\n3,4,5\n", "line 1: .* names or data"),
        ("t.csv", "x\n1,5\n2,5\n", "line 2: 2 fields, but line 1 has 1"),
        ("t.csv", LONG + "1,two,x\n", "line 302: column 'b': 'two' is not a number"),
        ("t.csv", LONG + "1,2,\n", "line 302: the class is missing"),
        ("t.csv", LONG + "1,2,x,4\n", "line 302: 4 fields"),
        ("t.csv", "Ann,a\nBo,b\n", "line 1: .* names or data"),
        ("t.csv", "", "holds no rows"),
        ("s.tsv", "0.25\t1\n", "line 1: '0.25' is no class"),
        ("s.tsv", "1\t1\t2\n1\t1\t2\n1\t1", "line 3: .* cut short"),
        ("s.ts", TS + "1,2:Up\n1,2", "line 6: .* cut short"),
        ("s.ts", TS + "1,2:Left\n", "line 5: the class 'Left' is not listed"),
        ("s.ts", TS + "1:Up\n\n1,x:Up\n", "line 7: 'x' is not a number"),
        ("s.ts", TS + "1:2:Up\n1:Up\n", "line 6: 1 channels, but line 5 has 2"),
        ("s.ts", TS + "1,2:3:Up\n", "line 5: channels of 1 and of 2 values"),
        ("s.ts", TS + "?,?:Up\n", "line 5: the series has no values"),
        ("s.ts", "@equalLength true\n" + TS + "1,2:Up\n1:Up\n", "line 7: .*@equalLength"),
        ("s.ts", "@data\n1,2:3\n", "line 2: no @classLabel"),
        ("w.txt", "1.5 2\n3 4.5\n", "rows of numbers; pass format="),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(read, name, text, message):
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        read(name, text)


def test_a_short_first_series_is_no_title(read):
    rows = "up\t1\t2\t3\t4\ndown\t4\t3\t2\t1\n"
    assert read("a.tsv", "up\t7\n" + rows) == (
        [[7], [1, 2, 3, 4], [4, 3, 2, 1]],
        ["up", "up", "down"],
    )
    assert read("b.tsv", "flat\t7\n" + rows)[1] == ["flat", "up", "down"]
    assert read("c.tsv", "Trial seven\n" + rows) == read("d.tsv", rows)


@pytest.mark.parametrize("first", ["#1 seller", "# of sales", "#", "2024", "NA"])
def test_no_text_is_taken_for_a_comment(read, first):
    texts = [first, "good", "bad", "2024"]
    rows = "".join(f"{text},{c}\n" for text, c in zip(texts, "abbb", strict=True))
    assert read("t.csv", "text,label\n" + rows) == (texts, list("abbb"))
    assert read("t.csv", rows, header=False, class_column=1) == (texts, list("abbb"))


def test_text_that_mostly_looks_like_numbers_is_text(read):
    assert read("t.csv", "text,label\n#1,a\n1984,b\n2001,b\n")[0] == ["#1", "1984", "2001"]
    assert read("t.csv", "day,label\n05.01.2024,a\n")[0] == ["05.01.2024"]


def test_a_row_of_numbers_that_is_commented_out_is_reported(read):
    with pytest.warns(UserWarning, match="line 3: rows that start with # are skipped"):
        assert read("t.csv", TABLE.replace("x\n", "x\n# 7,7,y\n"))[0] == VALUES


@pytest.mark.parametrize(
    "text",
    [
        "0,1,y\n0.5,1.5,a\n2.5,3.5,b\n",
        "0,y\n0.5,a\n2.5,b\n",
        "2019,2020,2021,kind\n5,1,3,a\n2,9,4,b\n",
        "400,410.5,430,kind\n" + "5,1,3,a\n2,9,4,b\n" * 2,
    ],
)
def test_a_header_with_numbers_in_it_is_no_sample(read, text):
    with pytest.raises(ValueError, match=r"line 1: .* pass header=True"):
        read("t.csv", text, class_column=-1)
    assert set(read("t.csv", text, class_column=-1, header=True)[1]) == {"a", "b"}


@pytest.mark.parametrize("names", [("1", "2", "3"), ("9", "4", "7"), ("Ann", "Bo", "Cy")])
def test_row_names_without_a_header_as_r_writes_them(read, names):
    text = "a,b\n{},5.1,3.5\n{},4.9,3\n{},4.7,3.2\n".format(*names)
    assert read("t.csv", text, header=True) == ([[5.1, 3.5], [4.9, 3], [4.7, 3.2]], None)


@pytest.mark.parametrize("name", ["id", "PassengerId", "user_id", "No.", "index", "key", None])
def test_identifiers_and_row_numbers_are_no_features(read, name):
    rows = [[i % 3, i % 7] for i in range(25)]
    header = f"{name},a,b\n" if name else ""
    text = header + "".join(f"{i},{a},{b}\n" for i, (a, b) in enumerate(rows, 1))
    with pytest.warns(UserWarning, match="left out the column"):
        assert read("t.csv", text)[0] == rows
    assert read("t.csv", text, columns=[0, 1, 2])[0][-1] == [25, 0, 3]


def test_text_booleans_and_gaps_give_records(read):
    text = "n,ok,size,remarks,class\n1.5,True,1,,a\n,FALSE,3+,late,b\nNA,true,3+,,a\n?,,1,NA,b\n"
    assert read("t.csv", text)[0] == [
        {"n": 1.5, "ok": True, "size": "1"},
        {"ok": False, "size": "3+", "remarks": "late"},
        {"ok": True, "size": "3+"},
        {"size": "1", "remarks": "NA"},
    ]
    assert read("t.csv", 'a\n1\n""\n#N/A\n')[0] == [{"a": 1}, {}, {}]
    assert read("t.csv", LONG + "1,nan,x\n")[0][-2:] == [{"a": 1, "b": 2}, {"a": 1}]
    assert read("t.csv", "zip,n\n007,1\n", categorical="zip")[0] == [{"zip": "007", "n": 1}]
    keys = [2**53, 2**53 + 1]
    assert read("t.csv", "key\n{}\n{}\n".format(*keys))[0] == [{"key": key} for key in keys]


def test_separators_inside_text_split_nothing(read):
    assert read("t.csv", "tags,label\n1;2,a\n3;4,b\n5;6,a\n")[0] == ["1;2", "3;4", "5;6"]
    assert read("t.csv", "name\n12 High Street\n5 Low Road\n")[0][0] == "12 High Street"
    assert read("t.csv", "a,class\n1,é\n2,e\u0301\n")[1] == ["é", "é"]
    assert read("t.csv", "x\n1,5\n2,5\n", decimal=",")[0] == [[1.5], [2.5]]
    assert read("t.csv", "a;target\n1;2,5\n3;4\n")[1] == ["2.5", "4"]


def test_a_row_that_could_be_a_comment_or_a_sample_is_refused(read):
    table = "no,name,class\n7,Ann,a\n{},Bob,b\n9,Cy,a\n"
    with pytest.raises(ValueError, match="line 3: starts with # but fits"):
        read("t.csv", table.format("#8"), columns=["name"])
    assert read("t.csv", table.format('"#8"'), columns=["name"])[0] == ["Ann", "Bob", "Cy"]
