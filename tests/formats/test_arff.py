import datetime
import gzip
import math
from contextlib import closing
from pathlib import Path

import arff as liac
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import moapy
from moapy.core.header import Attribute
from moapy.formats import chunks
from moapy.formats.arff.reader import ArffReader
from moapy.formats.arff.writer import ArffWriter

HEADER = (
    "@relation weather\n@attribute heat numeric\n@attribute sky {clear,'light rain'}\n@attribute wind real\n@data\n"
)
ROWS = "1.5,clear,-2\n?,'light rain',3e2\n"
PLAIN = HEADER + ROWS
VALUES = [[1.5, 0, -2], [math.nan, 1, 300]]
ATTRIBUTES = (Attribute("heat"), Attribute("sky", "nominal", ("clear", "light rain")), Attribute("wind"))


@pytest.mark.parametrize("chunk_bytes", [1, 5, 1 << 20])
@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "\ufeff" + PLAIN,
        "Weather in 'March\n\n" + PLAIN,
        PLAIN.replace("\n", " % it's a note\n\n"),
        PLAIN.replace("@attribute", "@ATTRIBUTE\t").replace("@data", "@Data").replace("real", "REAL[-5, 300]"),
        PLAIN.replace("@data", "@inputs heat, sky\n@outputs wind\n@data").replace("?", "<null>"),
        PLAIN.replace("sky {clear,", "sky{ clear ,\n  % more\n"),
        PLAIN.replace("'", '"'),
        PLAIN.replace("'", ""),
        HEADER + "1.5, clear, -2,\n,,,\nNaN,light rain,300.,\n",
        HEADER + "+1.5\tclear  -2\n? 'light rain' '.3E+3'\n",
        HEADER + "{2 -2, 0 1.5}\n{0 ?,1 'light rain',2 300}\n",
    ],
)
def test_forms_that_mean_the_same(text, chunk_bytes, arff, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", chunk_bytes)
    table = moapy.read_arff(arff(text))
    assert (table.name, table.attributes) == ("weather", ATTRIBUTES)
    assert_array_equal(table.values, VALUES)
    assert_array_equal(table.weights, [1, 1])


def test_gzip(arff):
    packed = gzip.compress(PLAIN.encode())
    assert_array_equal(moapy.read_arff(arff(packed, "a.arff.gz")).values, VALUES)
    with pytest.raises(moapy.DataError, match="not a whole gzip file"):
        moapy.read_arff(arff(packed[:-9], "cut.arff.gz"))


def test_weights(arff):
    assert_array_equal(moapy.read_arff(arff(HEADER + "1,clear,2,{0.5}\n{0 1}, {3}\n{}\n")).weights, [0.5, 3, 1])


def test_strings_escapes_and_a_quoted_question_mark(arff):
    header = "@relation r\n@attribute 'a \\'b\\'' string\n@attribute c {'?','5\\% \\\\'}\n@data\n"
    table = moapy.read_arff(arff(header + "x,'?'\n'two\\nlines','5\\% \\\\'\n?,?\nx,'?'\n{}\n"))
    assert table.attributes == (
        Attribute("a 'b'", "string", ("x", "two\nlines", "")),
        Attribute("c", "nominal", ("?", "5% \\")),
    )
    assert_array_equal(table.values, [[0, 0], [1, 1], [math.nan, math.nan], [0, 0], [2, 0]])


@pytest.mark.parametrize(
    ("pattern", "cell", "moment"),
    [
        ("", "2001-02-03T04:05:06", "2001-02-03T04:05:06"),
        ("'dd/MM/yyyy'", "3/2/1601", "1601-02-03"),
        ("yyyy-MM-dd HH:mm", "2001-02-03 04:05", "2001-02-03T04:05"),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSXXX\"", "2001-02-03T04:05:06.070-01:30", "2001-02-03T05:35:06.070"),
        ("'EEE, d MMM yyyy h:mm a z'", "'Sat, 3 Feb 2001 4:05 PM GMT'", "2001-02-03T16:05"),
        ("HH:mm", "01:30", "1970-01-01T01:30"),
        ("yyyyMMddHHmm", "200102030405", "2001-02-03T04:05"),
        ("'MMM d yyyy G'", "'september 3 0044 BC'", "-0043-09-03"),
        ("'yyyy-MM-dd kk:mm'", "'2001-02-03 24:05'", "2001-02-03T00:05"),
        ("'yyyy.DDD KK a'", "'2000.366 00 pm'", "2000-12-31T12:00"),
        ("YYYY-ww-u", "2021-01-7", "2020-12-27"),
        ("'yyyy LLLL W EEEE'", "'2001 February 2 Monday'", "2001-02-05"),
        ("'yyyy MM F EEE'", "'2001 02 2 Thu'", "2001-02-08"),
        ("'EEE MMM dd HH:mm:ss zzz yyyy'", "'Sat Feb 03 04:05:06 PST 2001'", "2001-02-03T12:05:06"),
        ("\"h 'o''clock' a Z\"", '"12 o\'clock AM GMT-1:30"', "1970-01-01T01:30"),
        ("s.S", "1.5", "1970-01-01T00:00:01.005"),
        ("s.SSSSSS", "1.500000", "1970-01-01T00:00:01.500"),
    ],
)
def test_dates(pattern, cell, moment, arff):
    table = moapy.read_arff(arff(f"@relation r\n@attribute t date {pattern}\n@attribute x real\n@data\n{cell},1\n"))
    assert table.values.tolist() == [[np.datetime64(moment, "ms").astype(int), 1]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (PLAIN + "1,clear\n", 8, "has 2 of 3 values"),
        (PLAIN + "1,clear,2,3\n", 8, "'3' is one too many"),
        (PLAIN + "1,,2\n", 8, "'sky' is empty"),
        (PLAIN + "\n% note\n1,fog,2\n", 10, "'fog' is not one of the labels {clear,light rain}"),
        (PLAIN + "1_0,clear,2\n", 8, "'1_0' is not a number, which 'heat' needs"),
        (PLAIN + "1e,clear,2\n", 8, "'1e' is not a number"),
        (PLAIN + "1;clear;2\n", 8, "'1;clear;2' is not a number"),
        (PLAIN + "1,'clear,2\n1,clear',2\n", 8, "quote is never closed"),
        (PLAIN + "{3 1}\n", 8, "index '3' is not one of 0 to 2"),
        (PLAIN + "{0 1,0 2}\n", 8, "given twice"),
        (PLAIN + "{0 1\n", 8, "brace is never closed"),
        (PLAIN + "{0}\n", 8, "has no value"),
        (PLAIN + "1,clear,2,{-1}\n", 8, "the weight '-1'"),
        (PLAIN.replace("@data\n", ""), 5, "expected @attribute or @data"),
        (PLAIN.replace("wind", "heat"), 4, "'heat' is declared twice"),
        (PLAIN.replace("{clear,", "{clear,clear,"), 3, "'clear' is declared twice"),
        (PLAIN.replace("'}", "'"), 3, "never closed"),
        (PLAIN.replace("real", "relational"), 4, "the type 'relational'"),
        (PLAIN.replace("real", "date 'yyyy q'"), 4, "no letter q"),
        (PLAIN.replace("real", "date yyyy-MM"), 6, "'-2' is not a date of the form yyyy-MM"),
        ("<html>\n<p>Sign in</p>\n", 1, "HTML"),
        ("heat,sky\n1,clear\n", 1, "CSV"),
        ("% nothing\n", None, "empty"),
    ],
)
def test_a_broken_file_is_refused_with_its_name_line_and_cause(text, line, cause, line_end, arff):
    with pytest.raises(moapy.DataError) as caught:
        moapy.read_arff(arff(text.replace("\n", line_end)))
    assert (caught.value.path, caught.value.line) == ("data.arff", line)
    assert cause in caught.value.cause


def test_an_endless_line_is_refused(arff, monkeypatch):
    monkeypatch.setattr(chunks, "MAX_LINE_BYTES", 1 << 20)
    with pytest.raises(moapy.DataError, match="line 8: the line is longer than 1 MiB"):
        moapy.read_arff(arff(PLAIN + "1" * (4 << 20)))


def test_a_block_holds_only_its_own_strings(arff):
    text = "@relation r\n@attribute id string\n@data\n" + "".join(f"row{i}\n" for i in range(100))
    with closing(ArffReader(Path(arff(text)))) as reader:
        reader.read(90)
        assert reader.read(2).texts == ["", "row90", "row91"]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*"01.,e-?'\"\\{}% \n\r", "clear", "light", "@data"])).map("".join),
    st.integers(0, len(PLAIN)),
)
def test_any_damage_gives_a_table_or_a_clean_error(arff, damage, position):
    try:
        table = moapy.read_arff(arff(PLAIN[:position] + damage + PLAIN[position:]))
    except moapy.DataError as error:
        assert error.cause
    else:
        assert table.values.shape == (len(table.weights), len(table.attributes))


words = st.text(st.sampled_from("ab ,%{}'\"\\?\t\né春"), max_size=5)


@given(
    st.lists(words.filter(str.strip), min_size=1, max_size=4, unique=True),
    st.lists(st.tuples(st.floats(), words), max_size=9),
)
def test_what_is_written_reads_back_here_and_in_liac_arff(arff, labels, rows):
    attributes = (Attribute("x"), Attribute("label", "nominal", tuple(labels)), Attribute("text", "string"))
    values = np.array([[number, i % len(labels), i] for i, (number, _) in enumerate(rows)]).reshape(-1, 3)
    writer = ArffWriter("a name", attributes)
    written = writer.header() + writer.rows(values, np.ones(len(rows)), [text for _, text in rows])
    table = moapy.read_arff(arff(written))
    assert table.attributes[:2] == attributes[:2]
    assert_array_equal(table.values[:, :2], values[:, :2])
    assert [table.attributes[2].labels[int(cell)] for cell in table.values[:, 2]] == [text for _, text in rows]
    expected = [[None if math.isnan(x) else x, labels[i % len(labels)], text] for i, (x, text) in enumerate(rows)]
    assert liac.loads(written.decode())["data"] == expected


@pytest.mark.parametrize("name", ["copy.arff", "copy.arff.gz"])
def test_the_writing_task_keeps_every_kind_of_cell_in_its_place(name, arff):
    header = b"@relation r\n@attribute t date yyyy-MM\n@attribute c {'a b',caf\xe9}\n@attribute s string\n@data\n"
    original = moapy.read_arff(arff(header + b"1850-03,'a b',one,{2.5}\n?,caf\xe9,?\n2001-01,?,'x,y'\n"))
    moapy.run(f"WriteStreamToARFFFile -s (ArffFileStream -f data.arff -c 2) -f {name}")
    copy = moapy.read_arff(name)
    assert [(a.name, a.kind, a.labels) for a in copy.attributes] == [
        (a.name, a.kind, a.labels) for a in original.attributes
    ]
    assert_array_equal(copy.values, original.values)
    assert_array_equal(copy.weights, [2.5, 1, 1])


def test_a_failed_write_leaves_the_old_file_and_nothing_else(arff):
    arff("old", "out.arff")
    with pytest.raises(moapy.DataError):
        moapy.run(f"WriteStreamToARFFFile -s (ArffFileStream -f {arff(PLAIN + 'oops')}) -f out.arff")
    assert Path("out.arff").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["data.arff", "out.arff"]


def test_generated_rows_are_moas_to_the_last_digit():
    moapy.run("WriteStreamToARFFFile -s (generators.RandomRBFGenerator -a 2) -m 2 -h -f out.arff")
    assert Path("out.arff").read_text().splitlines() == [
        "0.8026119452880253,0.5434475059409811,class1",
        "0.7348645499612382,0.4138622290580277,class1",
    ]


@pytest.mark.parametrize("years_from_now", [-79, -30, 0, 19])
def test_a_year_of_two_digits_is_within_80_years_before_today_and_20_after(years_from_now, arff):
    year = datetime.date.today().year + years_from_now
    table = moapy.read_arff(arff(f"@relation r\n@attribute t date dd/MM/yy\n@data\n13/03/{year % 100:02}\n?\n"))
    assert_array_equal(table.values, [[np.datetime64(f"{year}-03-13", "ms").astype(int)], [math.nan]])


def test_a_day_that_does_not_exist_is_refused_after_the_rows_before_it(arff):
    content = "@relation r\n@attribute t date yyyy-MM-dd\n@attribute x real\n@data\n"
    content += "2000-02-29,1\n2001-02-29,2\n2001-03-01,x\n"
    with closing(ArffReader(Path(arff(content)))) as reader:
        assert len(reader.read(10).values) == 1
        with pytest.raises(moapy.DataError, match="line 6: '2001-02-29' is not a date"):
            reader.read(10)


def test_a_type_may_stand_on_the_line_after_its_name(arff):
    content = "@relation r\n@attribute colour\n% two\n\t{red,\nblue}\n@attribute 'the size'\nREAL\n@data\nblue,2\n"
    assert moapy.read_arff(arff(content)).attributes == (
        Attribute("colour", "nominal", ("red", "blue")),
        Attribute("the size"),
    )
