"""What the columns of a table become, and what is said about it."""

import datetime
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import moapy
from moapy.core.errors import DataError
from tests.formats.reading import names, read, read_csv, table, write


def with_target(cells):
    return table(cells=cells, x=[0.5] * len(cells), y=["ab"[i % 2] for i in range(len(cells))])


def milliseconds(moment):
    return np.datetime64(moment, "ms").astype(int)


@pytest.mark.parametrize(
    ("cells", "moments"),
    [
        (["2001-07", "1749-01"], ["2001-07-01", "1749-01-01"]),
        (["9:30", "23:59:59.5", "1:05 PM"], ["1970-01-01T09:30", "1970-01-01T23:59:59.5", "1970-01-01T13:05"]),
        (["2022-01-01 00:00:00.123456789", "1500-01-01"], ["2022-01-01T00:00:00.123", "1500-01-01"]),
        (["2022-01-01 10:00:00 UTC", "2022-01-01 10:00:00.5 UTC"], ["2022-01-01T10:00", "2022-01-01T10:00:00.5"]),
        (["2022-01-01T10:00+01:00", "2022-01-01 10:00:00 -0230"], ["2022-01-01T09:00", "2022-01-01T12:30"]),
        (["2022-01-01T10:00:00Z", "2022-1-2 3:04"], ["2022-01-01T10:00", "2022-01-02T03:04"]),
        (["13/03/55", "1/2/03 4:05"], ["1955-03-13", "2003-02-01T04:05"]),
        (["1/2/2020 4:05:06 PM", "12/31/2020"], ["2020-01-02T16:05:06", "2020-12-31"]),
        (['"Sat, 3 Feb 2001 04:05:06 GMT"'] * 2, ["2001-02-03T04:05:06"] * 2),
        (["03/Feb/2001:04:05:06 +0100"] * 2, ["2001-02-03T03:05:06"] * 2),
        (["Jan 2020", "September 2020"], ["2020-01-01", "2020-09-01"]),
        (["NaT", "2020-01-31", "None"], ["NaT", "2020-01-31", "NaT"]),
    ],
)
def test_dates(cells, moments):
    attributes, values = read_csv(with_target(cells))
    assert attributes[0][1] == "date"
    np.testing.assert_array_equal(values[:, 0], [np.nan if each == "NaT" else milliseconds(each) for each in moments])


@pytest.mark.parametrize(
    "cells", [["2011-12", "2012-13"], ["2:10", "45:10"], ["10-14", "15-19"], ["10.0.0.1", "10.0.0.2"]]
)
def test_what_only_looks_like_dates_or_numbers_is_labels(cells):
    assert read_csv(with_target(cells * 20))[0][0] == ("cells", "nominal", tuple(cells))


@pytest.mark.parametrize("place", [0, 500, 100_000])
@pytest.mark.parametrize(("usual", "cause"), [("2020-01-{:02}", "has dates"), ("{}.5", "holds numbers")])
def test_a_stray_word_is_refused_wherever_it_stands(usual, cause, place):
    cells = [usual.format(i % 28 + 1) for i in range(100_001)]
    cells[place] = "soon"
    with pytest.raises(DataError, match=f"{cause}, but 'soon' in row {place + 1:,}"):
        read_csv(with_target(cells))
    assert np.flatnonzero(np.isnan(read_csv(with_target(cells), "-m soon")[1][:, 0])).tolist() == [place]


def test_a_few_numbers_among_one_word_are_not_labels():
    with pytest.raises(DataError, match=r"'-' in row 1 is none.*-m \(-\)"):
        read_csv(with_target(["-"] * 200 + [i / 8 for i in range(50)]))


def test_the_advice_covers_every_column_at_fault():
    content = table(a=[1, 2, "3+"], b=[1, 2, 3], c=["x", "X", "x"], d=[4, 5, 6], y="aba")
    with pytest.raises(DataError) as refusal:
        read_csv(content, "-n d")
    as_labels, left_out = re.findall(r"-(?:n|ignore) [\d,]*\d", str(refusal.value))
    assert [kind for _, kind, _ in read_csv(content, as_labels)[0]] == ["nominal", "numeric", *["nominal"] * 3]
    assert names(read_csv(content, left_out)[0]) == ["b", "d", "y"]


CODES = ["9007199254740993001", "9007199254740993002"]


@pytest.mark.parametrize(
    ("cells", "options", "labels"),
    [
        (["2.10", "2.1", "10.0"], "-n y", ("2.1", "2.10", "10.0")),
        (CODES, "", tuple(CODES)),
        (["caf\xe9", "cafe\u0301", "bar"], "", ("bar", "caf\xe9")),
        (["007", "7"], "", ("007", "7")),
        (["1.0", "1", "+1", "-1e0"], "", ("-1", "1")),
        (["EU", "NA", "APAC"], "", ("APAC", "EU", "NA")),
        (["EU", "NA", "APAC"], "-m NA", ("APAC", "EU")),
        (["Mild", "None", "Severe"], "", ("Mild", "None", "Severe")),
        (["yes", "NA", "no", "None"], "", ("no", "yes")),
        (["yes", "NA", "null", "?"], "-n y", ("NA", "null", "yes")),
        (["4", "NA", "10"], "-n y", ("4", "10")),
        (["TRUE", "NA", "false"], "", ("False", "True")),
    ],
)
def test_a_label_is_its_text(cells, options, labels):
    assert read_csv(table(x=[0.5] * len(cells) * 2, y=cells * 2), options)[0][-1] == ("y", "nominal", labels)


def test_an_input_of_long_codes_keeps_them_apart():
    assert read_csv(with_target(CODES * 20))[1][:2, 0].tolist() == [0, 1]


@pytest.mark.parametrize("rows", [5, 19, 20, 49, 51, 3000, 150_000])
def test_an_identifier_is_left_out_and_a_category_kept_at_any_length(rows, capsys):
    random = np.random.default_rng(1)
    towns = [("Ash", "Elm", "Oak", "Fir", "Yew")[i % 5] for i in range(rows)]
    bookings = [f"QX {i}" if i % 4 < 2 else 40_000 + i for i in range(rows)]
    content = table(order=[f"N-{i}" for i in range(rows)], booking=bookings, town=towns, y=random.integers(0, 2, rows))
    assert names(read_csv(content)[0]) == ["town", "y"]
    assert re.search(r"left out 'order', 'booking' \((an identifier|more than 100,000)", capsys.readouterr().err)


@pytest.mark.parametrize("rows", [100, 400, 10_000])
def test_a_column_of_many_categories_is_kept_at_any_length(rows):
    assert (
        read_csv(with_target([f"shop{i}" for i in np.random.default_rng(0).integers(0, 300, rows)]))[0][0][0] == "cells"
    )


def test_the_order_of_the_rows_does_not_change_a_column():
    cells = [str(i % 150) for i in range(120_000)] + [f"w{i % 150}" for i in range(130_000)]
    in_order, reverse = (read_csv(with_target(each)) for each in (cells, cells[::-1]))
    assert in_order[0] == reverse[0] and len(in_order[0][0][2]) == 300
    np.testing.assert_array_equal(in_order[1][:, 0], reverse[1][::-1, 0])


def test_truth_means_the_same_in_a_csv_file_a_frame_and_parquet():
    frame = pd.DataFrame({"member": [True, False, None, True], "bought": [True, False, False, True]})
    frame.to_parquet("data.parquet")
    found = [
        read_csv(table(member=["TRUE", "FALSE", "NA", "True"], bought=["TRUE", "FALSE", "false", "TRUE"])),
        read("ParquetFileStream -f data.parquet"),
        read(moapy.stream(frame)),
    ]
    for attributes, values in found:
        assert attributes == [("member", "numeric", ()), ("bought", "nominal", ("False", "True"))]
        np.testing.assert_array_equal(values.T, [[1, 0, np.nan, 1], [1, 0, 0, 1]])


def test_many_whole_numbers_are_classes_to_a_classifier_only():
    write(table(x=[i % 30 for i in range(300)], y=[i % 30 for i in range(300)]))
    assert read("CsvFileStream -f data.csv")[0][-1][1] == "numeric"
    curve = moapy.run("EvaluatePrequential -l bayes.NaiveBayes -s (CacheShuffledStream -s (CsvFileStream -f data.csv))")
    assert curve.model.header.target.labels == tuple(map(str, range(30)))
    assert curve.model.predict([[7.0]]).tolist() == [7]


@pytest.mark.parametrize(
    ("targets", "cause"),
    [
        ([i / 4 for i in range(50)], "numbers such as 0.25: predict them with EvaluatePrequentialRegression.*-n 2"),
        (range(50), "numbers that hardly repeat"),
        ([""] * 50, "the target 'y' is empty"),
        ([f"note {i}" for i in range(50)], "'y' is a string"),
    ],
)
def test_a_target_that_has_no_classes_is_refused(targets, cause):
    write(table(x=[0.5] * 50, y=targets))
    with pytest.raises(moapy.MoapyError, match=cause):
        moapy.run("EvaluatePrequential -s (CsvFileStream -f data.csv)")


def test_parquets_types_and_nulls_are_believed(capsys):
    columns = {
        "zip": ["01", "1", "01"],
        "region": ["NA", None, " EU"],
        "at": [datetime.time(0, 0, 1), None, datetime.time(1)],
        "took": [datetime.timedelta(seconds=2)] * 3,
        "tags": [[1], [2], []],
        "code": [int(CODES[0]), int(CODES[1]), None],
    }
    pq.write_table(pa.table(columns), "data.parquet")
    attributes, values = read("ParquetFileStream -f data.parquet -n zip")
    assert [labels for _, _, labels in attributes] == [("01", "1"), (" EU", "NA"), (), (), tuple(CODES)]
    np.testing.assert_array_equal(values.T[1:], [[1, np.nan, 0], [1000, np.nan, 3.6e6], [2000] * 3, [0, 1, np.nan]])
    assert "left out 'tags' (its cells are lists" in capsys.readouterr().err


@pytest.mark.parametrize("writer", ["pandas", "arrow"])
def test_a_partitioned_folder_is_read_in_order(writer):
    columns = {"month": [m for m in range(1, 13) for _ in "ab"], "x": list(range(24)), "y": list("ab") * 12}
    if writer == "pandas":
        pd.DataFrame(columns).to_parquet("sales", partition_cols=["month"])
    else:
        pq.write_to_dataset(pa.table(columns), "sales", partition_cols=["month"])
    Path("sales/_SUCCESS").touch()
    attributes, values = read("ParquetFileStream -f sales")
    assert names(attributes) == list(columns)
    assert values.T.tolist() == [columns["month"], columns["x"], [0, 1] * 12]


def test_the_files_of_a_folder_may_differ_in_their_columns():
    Path("parts").mkdir()
    pq.write_table(pa.table({"x": [1], "y": ["a"]}), "parts/part-2.parquet")
    pq.write_table(pa.table({"y": ["b"], "x": [2.5], "new": [7]}), "parts/part-10.parquet")
    np.testing.assert_array_equal(read("ParquetFileStream -f parts -c y")[1], [[1, np.nan, 0], [2.5, 7, 1]])


ARFF = "@relation r\n@attribute a real\n@attribute 'the b' {x,y}\n@attribute c real\n@attribute 2020 real\n"


@pytest.mark.parametrize("stream", ["ArffFileStream -f d.arff", "CsvFileStream -f d.csv", "ParquetFileStream -f d.pq"])
def test_columns_are_chosen_by_name(stream, capsys):
    write(ARFF + "@data\n1,y,3,4\n", "d.arff")
    pd.read_csv(write("a,the b,c,2020\n1,y,3,4\n", "d.csv")).to_parquet("d.pq")
    assert names(read(f"{stream} -c (the b) -ignore A,2020")[0]) == ["c", "the b"]
    assert "left out 'a', '2020' (by -ignore)" in capsys.readouterr().err
    assert names(read(f"{stream} -ignore 4")[0]) == ["a", "the b", "c"]
    refused = {
        "-c theb": "no such column. Did you mean 'the b'",
        "-c 5": "-c is 5, but it has 4 attributes",
        "-c a -ignore a": "both the target",
        "-ignore 1,2,3": "no input is left",
    }
    for options, cause in refused.items():
        with pytest.raises(DataError, match=cause):
            read(f"{stream} {options}")


def test_a_task_says_once_what_it_read(moapy_command):
    rows = "".join(f"{i};N-{i};{i % 28 + 1}.1.2020;0,{i};{'ab'[i % 2]}\n" for i in range(40))
    write("Sales\n;order;day;size;bought\n" + rows)
    done = moapy_command("run", "LearnModel -p 3 -s (CsvFileStream -f data.csv) -S")
    assert done.stderr.splitlines() == [
        "moapy: data.csv: 40 rows, 2 inputs, target 'bought' (2 classes); cells parted by semicolons; decimal commas; "
        "a title of 1 line skipped; dates in 'day' as d.M.yyyy",
        "moapy: data.csv: left out 'column1' (it has no name, like row numbers); "
        "'order' (an identifier or free text: its cells hardly repeat)",
    ]


def test_a_table_whose_inputs_are_all_left_out_is_refused_with_advice_that_works():
    content = table(month=[f"{i // 12 + 1}-{i % 12 + 1:02}" for i in range(36)], sales=[i / 2 for i in range(36)])
    with pytest.raises(DataError, match=r"no input is left.*-n 1.*-p PATTERN"):
        read_csv(content)
    assert [read_csv(content, option)[0][0][1] for option in ("-n 1", "-p y-MM")] == ["nominal", "date"]


def test_two_of_many_labels_may_look_alike(capsys):
    surnames = ["MacDonald", "Macdonald", *(letter * 3 for letter in "abcdefghijklmnopqrstuvwxyz")]
    assert len(read_csv(with_target(surnames * 3))[0][0][2]) == 28
    assert "'MacDonald' and 'Macdonald' in 'cells' as two labels" in capsys.readouterr().err
