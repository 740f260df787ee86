import gzip
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import moapy
from moapy.core.errors import DataError
from moapy.options.parser import parse
from moapy.streams.stream import Stream
from tests.helpers import results

CLEAN = "size,colour,day,class\n1.5,red,2020-01-31,yes\n,blue,2020-02-01,no\n-2000.25,red,2020-02-02,yes\n"
DAYS = [1580428800000.0, 1580515200000.0, 1580601600000.0]


def read(stream):
    with closing(parse(stream, Stream).open()) as source:
        block, header = source.read(1_000_000), source.header
    attributes = [(a.name, a.kind, a.labels) for a in (*header.inputs, header.target)]
    return attributes, np.column_stack([block.inputs, block.targets])


def read_csv(content, options="", name="data.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read(f"CsvFileStream -f {name} {options}")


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
        ("x,y\n1,a\n2,b,7\n3,a\n", "3 values", ""),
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
