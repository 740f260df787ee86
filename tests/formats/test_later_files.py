"""Files that are read for a trained model, or after one another."""

import numpy as np
import pandas as pd
import pytest

import moapy
from tests.formats.reading import read, table, write

ACCURACY = "classifications correct (percent)"


def shop(rows, seed=0):
    random = np.random.default_rng(seed)
    towns, members = random.choice(["east", "west"], rows), random.choice(["TRUE", "FALSE"], rows)
    return {
        "order": [f"N{seed}-{i}" for i in range(rows)],
        "day": [f"{i % 28 + 1}/2/2020" for i in range(rows)],
        "size": random.choice(["2.1", "2.10"], rows),
        "member": members,
        "town": towns,
        "bought": np.where(towns == "east", 1, 0),
    }


@pytest.fixture
def model():
    write(table(**shop(300)), "train.csv")
    return moapy.run("LearnModel -l bayes.NaiveBayes -s (CsvFileStream -f train.csv -n size) -O model.moa").model


def scores(content, options=""):
    write(content, "test.csv")
    curve = moapy.run(f"EvaluateModel -m file:model.moa -s (CsvFileStream -f test.csv {options}) -o predicted.txt")
    return curve["classified instances"][-1], curve[ACCURACY][-1]


@pytest.mark.parametrize("rows", [1, 3, 200])
def test_a_short_file_is_read_as_the_training_file_was(model, rows):
    assert scores(table(**shop(rows, 1))) == (rows, 100)


def test_columns_are_found_by_name(model, capsys):
    columns = {name.upper(): cells for name, cells in reversed(shop(50, 1).items())}
    assert scores(table(**columns, extra=["1", "x"] * 25)) == (50, 100)
    assert "left out 'ORDER', 'extra' (not among the model's inputs)" in capsys.readouterr().err


def test_an_unseen_label_is_missing_and_is_named(model, capsys):
    columns = shop(50, 1)
    columns["size"] = ["2.100", *columns["size"][1:]]
    assert scores(table(**columns)) == (50, 100)
    assert "never saw count as missing: '2.100' in 'size'" in capsys.readouterr().err


@pytest.mark.parametrize("target", [{}, {"bought": [""] * 20}])
def test_the_target_may_be_absent_or_empty(model, target):
    columns = shop(20, 1)
    truth = columns.pop("bought")
    assert scores(table(**columns, **target))[0] == 0
    assert np.loadtxt("predicted.txt", delimiter=",", usecols=0).tolist() == truth.tolist()


def test_a_file_with_no_header_is_read_in_the_models_order(model):
    assert scores(table(**shop(40, 1)).partition("\n")[2], "-ignore 1") == (40, 100)


def test_what_does_not_fit_the_model_is_named(model):
    columns = shop(30, 1)
    with pytest.raises(moapy.DataError, match="'member' must be numeric, and it has labels such as 'east'"):
        scores(table(**columns | {"member": columns["town"]}))
    del columns["town"]
    with pytest.raises(moapy.DataError, match="lacks the model's input 'town'"):
        scores(table(**columns))


def test_a_frame_parquet_and_arff_fit_a_model_of_a_csv_file(model):
    frame = pd.read_csv("train.csv", dtype={"size": str}, parse_dates=["day"], dayfirst=True)
    assert model.score(frame, frame.bought) == 1
    frame.to_parquet("test.parquet")
    moapy.run("WriteStreamToARFFFile -s (ParquetFileStream -f test.parquet -c town) -f test.arff")
    for stream in (
        moapy.stream(frame.iloc[:, ::-1]),
        "ParquetFileStream -f test.parquet",
        "ArffFileStream -f test.arff",
    ):
        curve = moapy.run(moapy.EvaluateModel(learner="file:model.moa", stream=stream))
        assert (curve["classified instances"][-1], curve[ACCURACY][-1]) == (300, 100)


def test_a_model_of_a_frame_takes_truths_and_codes_as_a_csv_file_writes_them():
    frame = pd.DataFrame({"member": pd.Categorical([True, False] * 20), "zip": ["01", "02"] * 20, "y": [1.0, 0.0] * 20})
    moapy.NaiveBayes().fit(frame[["member", "zip"]], frame.y, classes=[0.0, 1.0]).model_.save("model.moa")
    assert scores(table(member=["TRUE", "FALSE"], zip=["", ""], y=["1.0", "0.0"])) == (2, 100)
    assert scores(table(member=["", ""], zip=["01", "02"], y=["1", "0"])) == (2, 100)


def labelled(stream):
    attributes, values = read(stream)
    return [
        [
            labels[int(cell)] if labels and cell == cell else cell
            for (_, _, labels), cell in zip(attributes, row, strict=True)
        ]
        for row in values
    ]


def one_after_the_other(first, second):
    return labelled(f"ConceptDriftStream -s ({first}) -d ({second}) -p 1000 -w 1")


def test_joined_tables_match_columns_and_labels_by_name():
    write(table(load=[1, 2], sky=["fog", "sun"], state=["alarm", "low"]), "a.csv")
    write(table(sky=["rain", "fog"], load=[3, 4], state=["high", "high"]), "b.csv")
    rows = one_after_the_other("CsvFileStream -f a.csv", "CsvFileStream -f b.csv")
    assert rows == [[1, "fog", "alarm"], [2, "sun", "low"], [3, "rain", "high"], [4, "fog", "high"]]


def test_joined_arff_files_match_labels_by_name_if_they_share_any(capsys):
    for name, labels in {"a": "no,yes", "b": "yes,no", "c": "q,p"}.items():
        write(f"@relation r\n@attribute x real\n@attribute c {{{labels}}}\n@data\n1,{labels.split(',')[0]}\n", name)
    assert one_after_the_other("ArffFileStream -f a", "ArffFileStream -f b") == [[1, "no"], [1, "yes"]]
    assert one_after_the_other("ArffFileStream -f a", "ArffFileStream -f c") == [[1, "no"], [1, "no"]]
    assert "no label of 'c' in common, so they match by position" in capsys.readouterr().err


def test_files_side_by_side_match_classes_by_name():
    write(table(a=[1, 1], y=["alarm", "low"]), "a.csv")
    write(table(b=[2, 2], y=["low", "low"]), "b.csv")
    stream = "ConceptDriftRealStream -s (CsvFileStream -f a.csv) -d (CsvFileStream -f b.csv) -p 0 -w 1"
    assert {row[-1] for row in labelled(f"CacheShuffledStream -m 20 -s ({stream})")} == {"low"}


def test_dates_are_read_in_the_pattern_that_the_model_was_trained_with():
    days = {"day": [f"2020{month:02}01" for month in (1, 2, 11, 12)] * 10, "y": ["early", "early", "late", "late"] * 10}
    moapy.run(f"LearnModel -s (CsvFileStream -f {write(table(**days))} -p yyyyMMdd) -O model.moa")
    assert scores(table(**days)) == (40, 100)
    assert scores(table(day=["2020-12-01"], y=["late"])) == (1, 100)
    assert scores(table(day=[""], y=["early"]))[0] == 1
    with pytest.raises(moapy.DataError, match="'day' must be a date, and it is numeric"):
        scores(table(day=[44000], y=["late"]))
