import bz2
import gzip
import json
import lzma
import os
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import moapy
from moapy.core.errors import DataError
from tests.formats.reading import names, read, read_csv, write
from tests.helpers import results

CLEAN = "size,colour,day,class\n1.5,red,2020-01-31,yes\n,blue,2020-02-01,no\n-2000.25,red,2020-02-02,yes\n"
DAYS = [1580428800000.0, 1580515200000.0, 1580601600000.0]


def assert_is_clean(attributes, values):
    assert attributes == [
        ("size", "numeric", ()),
        ("colour", "nominal", ("blue", "red")),
        ("day", "date", ()),
        ("class", "nominal", ("no", "yes")),
    ]
    np.testing.assert_array_equal(values.T, [[1.5, np.nan, -2000.25], [1, 0, 1], DAYS, [1, 0, 1]])


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("-2000.25", '"-2000,25"'),
    "thousands": CLEAN.replace("-2000.25", '"-2,000.25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "a BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "a title": "Sales, by day\n\n" + CLEAN,
    "a padded title": "Sales,,,\n,,,\n" + CLEAN,
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "spaces": CLEAN.replace(",", " , "),
    "a separator at each end": CLEAN.replace("\n", ",\n"),
    "NA": CLEAN.replace("\n,blue", "\nNA,blue"),
    "day first": CLEAN.replace("2020-01-31", "31/01/2020")
    .replace("2020-02-01", "1/2/2020")
    .replace("2020-02-02", "02/02/2020"),
    "a row of totals": CLEAN + "Total,,,\n,,,\n",
    "a typographic minus and spaced thousands": CLEAN.replace("-2000", "−2\xa0000"),
    "a sign of currency": CLEAN.replace("1.5", "$1.50").replace("-2000.25", '"-$2,000.25"'),
    "percent after decimal commas": CLEAN.replace(",", ";").replace("1.5", "1,5 %").replace("-2000.25", "-2000,25 %"),
    "None": CLEAN.replace("\n,blue", "\nNone,blue"),
    "one space between cells": CLEAN.replace("\n,", "\n?,").replace(",", " "),
    "aligned columns": "  " + CLEAN.replace("\n,", "\nNA,").replace(",", "   \t").replace("\n", " \r\n  "),
    "NumPy's header": "# " + CLEAN.replace("\n,", "\nnan,").replace(",", " "),
    "spaces and decimal commas": CLEAN.replace("\n,", "\n?,").replace(",", " ").replace(".", ","),
    "single quotes": CLEAN.replace("red", "'red'").replace("yes", "'yes'"),
    "a space before each quote": CLEAN.replace(",", ", ").replace("red", '"red"'),
    "comments": "# 3 rows, 4 columns\n# 1, 2\n" + CLEAN,
    "a title as wide as the table": "Sales, by, day, and colour\n\n" + CLEAN,
    "a separator after the header alone": CLEAN.replace("class", "class,"),
    "a separator after the rows alone": CLEAN.replace("yes", "yes,").replace("no", "no,"),
    "R's row names": "".join(
        f"{n}{line}\n" for n, line in zip(["", '"1",', '"2",', '"3",'], CLEAN.splitlines(), strict=True)
    ),
    "R's write.table": '"size" "colour" "day" "class"\n"a 1" 1.5 "red" 2020-01-31 "yes"\n'
    '"a 2" NA "blue" 2020-02-01 "no"\n"a 3" -2000.25 "red" 2020-02-02 "yes"\n',
    "row numbers saved twice": "".join(
        f"{n},{line}\n" for n, line in zip(["Unnamed: 0", 0, 1, 2], CLEAN.splitlines(), strict=True)
    ),
    "row numbers": "".join(f"{n},{line}\n" for n, line in zip(["", 0, 1, 2], CLEAN.splitlines(), strict=True)),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_csv_as_people_save_it_reads_as_a_clean_one(content):
    assert_is_clean(*read_csv(content))


def test_gzip_and_parquet_read_alike():
    assert_is_clean(*read_csv(gzip.compress(CLEAN.encode()), name="data.csv.gz"))
    columns = {
        "size": [1.5, None, -2000.25],
        "colour": pa.array(["red", "blue", "red"]).dictionary_encode(),
        "day": pa.array(map(int, DAYS), pa.timestamp("ms")),
        "class": ["yes", "no", "yes"],
    }
    pq.write_table(pa.table(columns), "data.parquet")
    assert_is_clean(*read("ParquetFileStream -f data.parquet"))


@pytest.mark.parametrize("rows", [3, 30_000])
@pytest.mark.parametrize("header", ["a;b;c;d;y\n", ""])
def test_one_decimal_comma_in_each_row_is_no_separator_however_long_the_file(rows, header):
    attributes, values = read_csv(header + "".join(f"{i % 7};2;3;{i % 9},5;{'ab'[i % 2]}\n" for i in range(rows)))
    assert [kind for _, kind, _ in attributes] == ["numeric"] * 4 + ["nominal"]
    assert values[1].tolist() == [1, 2, 3, 1.5, 1]


def test_labels_and_numbers_far_into_a_file_count():
    early, late = "".join(f"red,{i % 2}\n" for i in range(400_000)), "blue,1\n"
    assert read_csv(f"colour,y\n{early}{late}")[0][0] == ("colour", "nominal", ("blue", "red"))
    with pytest.raises(DataError, match="holds numbers, but 'red' in row 1 is none"):
        read_csv(f"colour,y\n{early}" + "7,1\n" * 400_001)


@pytest.mark.parametrize("content", ["0,1\n0.5,0\n0.7,1\n", ",0,1\n0,0.5,0\n1,0.7,1\n"])
def test_the_numbers_that_pandas_gives_its_columns_are_a_header(content):
    assert read_csv(content)[1].tolist() == [[0.5, 0], [0.7, 1]]


def test_a_file_with_no_header_keeps_its_first_row():
    assert len(read_csv(CLEAN.partition("\n")[2])[1]) == 3


@pytest.mark.parametrize(
    ("content", "cause", "remedy"),
    [
        ("x;y\n1,000;a\n2,500;b\n", "decimal mark or a thousands mark", "-d comma"),
        ("x,y\n01/02/2020,a\n03/04/2020,b\n", "read either way", "-p d/M/yyyy"),
        ("x,y\n1,a\n2,b\n3x,a\n", "'3x' in row 3", "-n 1"),
        ("x,y\n1,yes\n2,Yes\n3,no\n", "both 'Yes' and 'yes'", "-n 2"),
        ("x,y\n1,yes\n2,yes.\n3,no\n", "both 'yes' and 'yes.'", "-n 2"),
        ("x,y\n$1,a\n€2,b\n$3,a\n", "'€2' in row 2", "-n 1"),
        ("x,y\n1,a\n2,b,7\n3,a\n", "3 values", ""),
        (b"x,y\n1,a\n2,b\n3,caf\xe9,7\n", "line 4: .* has 3 values", ""),
        ("x,x\n1,a\n", "two columns are named 'x'", ""),
        ("x,y\n1,a\n".encode("utf-16"), "UTF-8", ""),
        ("", "empty", ""),
    ],
)
def test_what_is_ambiguous_or_broken_is_named(content, cause, remedy):
    with pytest.raises(DataError, match=f"data.csv.*{cause}"):
        read_csv(content)
    if remedy:
        assert len(read_csv(content, remedy)[1]) == content.count("\n") - 1


def test_a_file_that_is_not_parquet_is_refused():
    Path("data.parquet").write_text(CLEAN)
    with pytest.raises(DataError, match=r"data\.parquet"):
        read("ParquetFileStream -f data.parquet")


def test_whole_numbers_are_classes_unless_the_task_is_regression():
    assert read_csv("x,y\n1,10\n2,2\n3,10\n")[0][-1] == ("y", "nominal", ("2", "10"))
    curve = moapy.run("EvaluatePrequentialRegression -l TargetMean -s (CsvFileStream -f data.csv)")
    assert curve["mean absolute error"][-1] == pytest.approx((10 + 8 + 4) / 3)


def test_a_long_csv_gives_the_numbers_of_the_same_rows_as_arff():
    moapy.run("WriteStreamToARFFFile -s generators.RandomRBFGenerator -m 60000 -f rbf.arff")
    Path("rbf.csv").write_text(Path("rbf.arff").read_text().partition("@data")[2])
    task = "EvaluatePrequential -l HoeffdingTree -f 7000 -s"
    curves = [moapy.run(f"{task} ({stream})") for stream in ("ArffFileStream -f rbf.arff", "CsvFileStream -f rbf.csv")]
    np.testing.assert_equal(*map(results, curves))


def zipped(name, **members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return name


def test_compressed_files_read_alike():
    assert_is_clean(*read_csv(bz2.compress(CLEAN.encode()), name="data.csv.bz2"))
    assert_is_clean(*read_csv(lzma.compress(CLEAN.encode()), name="data.csv.XZ"))
    assert_is_clean(*read(f"CsvFileStream -f {zipped('d.zip', **{'in/d.csv': CLEAN, '__MACOSX/._d.csv': 'x'})}"))
    arff = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n7,b\n"
    assert read(f"ArffFileStream -f {zipped('a.zip', a=arff)}")[1].tolist() == [[7, 1]]


def test_a_zip_file_that_cannot_be_read_says_why():
    with pytest.raises(DataError, match=r"holds 2 files \(train, test\): unzip it"):
        read(f"CsvFileStream -f {zipped('two.zip', train=CLEAN, test=CLEAN)}")
    whole = Path(zipped("one.zip", train=CLEAN)).read_bytes()
    with pytest.raises(DataError, match="not a whole zip file"):
        read_csv(whole[:-30], name="cut.zip")
    with pytest.raises(DataError, match=r"end its name with \.zip"):
        read_csv(whole)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("+1 1:0.5 3:2\n-1 2:1e-3\n" * 5, "LIBSVM"),
        ("# ranks\n3 qid:1 1:1 2:0 # first\n2 qid:1 1:0 2:1\n", "LIBSVM"),
        ("".join(json.dumps({"a": i, "y": "up"}) + "\n" for i in range(5)), "JSON"),
        (json.dumps([{"a": 1, "y": "up"}] * 5, indent=2), "JSON"),
        ("[1, 2, 3]\n[4, 5, 6]\n", "JSON"),
        ("% c\n@RELATION r\n@ATTRIBUTE a real\n@DATA\n1\n", "ArffFileStream"),
        ("<!DOCTYPE html>\n<p>a,b</p>\n", "HTML"),
        ("up\ndown\nup\n", "no input is left.*only one column"),
    ],
)
def test_another_format_is_named(content, cause):
    with pytest.raises(DataError, match=cause):
        read_csv(content)


def test_times_of_day_between_spaces_are_not_libsvm():
    assert read_csv("1 10:30 11:15\n0 10:45 12:00\n", "-c 1")[1].tolist() == [[37.8e6, 40.5e6, 1], [38.7e6, 43.2e6, 0]]


RANDOM = np.random.default_rng(0)


def lines(*makers, rows=60):
    return "".join(",".join(str(make(i)) for make in makers) + "\n" for i in range(rows))


def fraction(i):
    return round(RANDOM.random(), 3)


def count(i):
    return RANDOM.integers(0, 5000)


def label(i):
    return ("up", "down")[i % 3 == 0]


def day(i):
    return np.datetime64("2022-01-01") + i


def code(i):
    return f"K-{i:03}"


HEADERS = {
    "0,1,2,label": (fraction, fraction, fraction, label),
    "0,1,2,3": (count, count, count, count),
    "1,2,3,4,5": (fraction, fraction, fraction, fraction, lambda i: i % 2),
    "2019,2020,2021": (count, count, count),
    "1990,2000,2005": (fraction, fraction, fraction),
    "2019,2020,trend": (count, count, label),
    "country,2019,2020": (lambda i: "abcdefgh"[i % 8] + "ijklmnop"[i // 8], count, count),
    "400.5,402.5,404.5,406.5": (fraction, fraction, fraction, fraction),
    "17,4,230,kind": (fraction, fraction, fraction, label),
    "place,1/22/20,1/23/20": (label, count, count),
    "2019,trend": (count, label),
    "10,20,30,trend": (count, count, count, label),
    ",0,1,trend": (lambda i: i + 100, count, count, label),
    "day,sky,trend": (day, label, label),
    "sky,trend": (label, label),
    "x,up": (fraction, label),
    "key,sky,up": (code, lambda i: "ab"[i % 2], label),
}


@pytest.mark.parametrize("header", HEADERS)
def test_a_header_is_told_from_a_row(header):
    body = lines(*HEADERS[header])
    with_header, values = read_csv(f"{header}\n{body}")
    assert len(values) == 60 and names(with_header)[-1] == header.rpartition(",")[2]
    without, same_values = read_csv(body)
    assert names(without)[-1].startswith("att")
    np.testing.assert_array_equal(same_values[:, -values.shape[1] :], values)


@pytest.mark.parametrize("first", ["0,0,0,up", "1,2,3,up", "0.5,0.1,0.3,rare", "?,?,?,up", ",,0.5,", "0.5,,,"])
def test_an_unusual_first_row_is_kept(first):
    assert len(read_csv(f"{first}\n" + lines(fraction, fraction, fraction, label))[1]) == 61


def test_a_first_row_that_could_be_either_is_refused():
    content = "907,113,402\n" + lines(fraction, fraction, fraction)
    with pytest.raises(DataError, match=r"line 1: '907, 113, 402' could be the header or a row.*-h yes or -h no"):
        read_csv(content)
    assert [len(read_csv(content, f"-h {answer}")[1]) for answer in ("yes", "no")] == [60, 61]


def test_separators_inside_quotes_and_spaces_inside_cells_part_nothing():
    assert read_csv("1,'Lake, North',a\n2,'O\\'Hare',b\n3,Lake,a\n")[0][1][2] == ("Lake", "Lake, North", "O'Hare")
    assert read_csv('x, town, y\n1, "Lake, North", a\n2, Lake, b\n')[0][1][2] == ("Lake", "Lake, North")
    assert read_csv('18.0   8\t"ford  pinto" a\n15.5   6\t"vw"\tb\n', "-n 3")[0][2][2] == ("ford  pinto", "vw")
    assert read_csv("x,era,y\n1,'90s,a\n2,kids',b\n3,'90s,a\n")[0][1][2] == ("'90s", "kids'")
    assert [kind for _, kind, _ in read_csv("2020-01-01 10:00,5\n2020-01-01 11:00,6\n")[0]] == ["date", "nominal"]
    assert read_csv('x,size,y\n1,5" pipe,a\n2,5" pipe,b\n')[0][1][2] == ('5" pipe',)


def test_single_quotes_far_into_a_file_are_quotes():
    content = "x,town,y\n" + "1,Lake,a\n" * 30_000 + "2,'Lake, North',b\n"
    assert read_csv(content)[0][1][2] == ("Lake", "Lake, North")


@pytest.mark.parametrize("rows", [10, 3000, 300_000])
@pytest.mark.parametrize("later", ["ok", '"see below', '12"', '"quoted"'])
def test_a_quote_that_swallows_rows_is_refused_with_its_line(rows, later):
    notes = {rows // 2: '"see above', rows - 2: later}
    content = "x,y,note\n" + "".join(f"{i % 7}.5,{'ab'[i % 2]},{notes.get(i, 'ok')}\n" for i in range(rows))
    with pytest.raises(DataError, match=f"line {rows // 2 + 2}: a quote opens here and is never closed"):
        read_csv(content, "-c y")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ('a,"b,y\n' + "1,2,u\n" * 9, 1),
        ('a,b,y\n1,2,u\n3,4,"\n5,6,"\n7,8,v\n', 3),
        ('a,b,y\nt,"p,u\n' + "t,p,v\n" * 9 + 't,p",u\n' + "t,p,v\n" * 9, 2),
    ],
    ids=["in the header", "ditto marks", "no numbers"],
)
def test_other_stray_quotes_are_refused(content, line):
    with pytest.raises(DataError, match=f"line {line}: a quote opens here"):
        read_csv(content)


def test_a_backslash_may_escape_a_quote_or_end_a_path():
    assert read_csv('a,b,y\n1,"say \\"hi\\", ok",u\n2,no,v\n')[0][1][2] == ("no", 'say "hi", ok')
    assert read_csv('a,b,y\n1,"C:\\in\\",u\n2,no,v\n')[0][1][2] == ("C:\\in\\", "no")


def test_text_of_several_lines_is_one_cell_wherever_the_file_is_cut():
    note = '"Dear all,\n\nit said ""no"", twice\r\n' + "and so on\n" * 20 + '"'
    content = "x,note,y\n" + "".join(f"{i},{note},{'ab'[i % 2]}\n" for i in range(20_000))
    attributes, values = read_csv(content)
    assert attributes[1][2] == (note[1:-1].replace('""', '"').strip(),)
    assert values[:, 0].tolist() == list(range(20_000))
    with pytest.raises(DataError, match=f"line {content.count(chr(10)) + 1}: the row '1,2' has 2 values, not 3"):
        read_csv(content + "1,2\n")


@pytest.mark.parametrize("kept_bytes", [0, 1 << 30])
@pytest.mark.parametrize("changed", ["x,y\n1,a\n2,c\n", "x,y\n1,a\n", "x,y\n1,a\n2,b\n3,a\n", "x,y\n1,a,4\n2\n"])
def test_a_file_that_changes_between_the_passes_is_refused(changed, kept_bytes, monkeypatch):
    monkeypatch.setattr("moapy.formats.tables.reader._MOST_BYTES_KEPT", kept_bytes)
    os.utime(write("x,y\n1,a\n2,b\n"), (0, 0))
    with closing(moapy.CsvFileStream(file="data.csv").open()) as source:
        write(changed)
        with pytest.raises(DataError, match="changed while it was being read"):
            while len(source.read(100)):
                pass


def test_the_batches_of_a_wide_file_are_as_few_as_of_a_narrow_one():
    header = ",".join(f"c{i}" for i in range(5000))
    write(header + "\n" + (",".join(["0.125"] * 5000) + "\n") * 300)
    with closing(moapy.CsvFileStream(file="data.csv").open()) as source:
        assert len(source.read(300)) == 300
