import os
import signal
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

import moapy
from moapy.tasks.monitor import Monitor
from tests.helpers import ACCURACY, arff_text, results

ROWS = "learning evaluation instances"
BASIC = "-e BasicClassificationPerformanceEvaluator"


def on_file(arff, attributes, rows, options="", task="EvaluatePrequential", stream_options=""):
    return moapy.run(f"{task} -s (ArffFileStream -f {arff(arff_text(attributes, rows))} {stream_options}) {options}")


@pytest.mark.parametrize(("limit", "rows"), [(250, [100, 200, 250]), (200, [100, 200]), (7, [7]), (0, [])])
def test_a_curve_ends_with_the_last_instance(limit, rows):
    assert moapy.run(f"EvaluatePrequential -i {limit} -f 100")[ROWS].tolist() == rows


def test_a_time_limit_ends_an_endless_run():
    assert moapy.run("EvaluatePrequential -i -1 -t 1 -f 2000000000")["evaluation time (cpu seconds)"][-1] >= 1
    assert not len(moapy.run("EvaluatePeriodicHeldOutTest -l NaiveBayes -t 0"))


def test_the_dump_appends_and_the_result_file_replaces():
    for _ in range(2):
        curve = moapy.run("EvaluatePrequential -i 250 -f 100 -d dump.csv -O result.csv")
    assert Path("result.csv").read_text() == f"{curve}\n"
    assert Path("dump.csv").read_text().splitlines()[4:] == str(curve).splitlines()


def test_the_interleaved_dump_names_its_learner_stream_and_seed():
    curve = moapy.run("EvaluateInterleavedTestThenTrain -l NoChange -r 3 -i 10 -d dump.csv")
    header, row = str(curve).splitlines()
    expected = [f"Learner,stream,randomSeed,{header}", f"functions.NoChange,generators.RandomTreeGenerator,3,{row}"]
    assert Path("dump.csv").read_text().splitlines() == expected


def test_predictions_and_an_unlabelled_row(arff):
    curve = on_file(arff, ["y {a,b}"], ["b", "?", "b", "a"], f"-l NoChange -o out.pred {BASIC}")
    assert Path("out.pred").read_text() == "0,1\n1, ? \n1,1\n1,0\n"
    assert (curve[ROWS][-1], curve["classified instances"][-1]) == (4, 3)
    assert curve[ACCURACY][-1] == pytest.approx(100 / 3)


@pytest.mark.parametrize("kind", ["Basic", "Window", "FadingFactor"])
def test_weighted_accuracy_is_a_share_of_the_weight(kind, arff):
    evaluator = f"-e ({kind}ClassificationPerformanceEvaluator -p{' -a 1' * (kind == 'FadingFactor')})"
    curve = on_file(arff, ["y {a,b}"], [("a", "{6}"), ("b", "{1}"), ("b", "{3}")], f"-l NoChange -f 1 {evaluator}")
    assert_allclose(curve[ACCURACY], [100, 600 / 7, 90])
    assert_allclose(curve["Precision for class 0 (percent)"][-1], 600 / 7)


def test_moving_averages_give_precision_and_recall(arff):
    curve = on_file(arff, ["y {a,b}"], "aabb", "-l NoChange -e (EWMAClassificationPerformanceEvaluator -a 0.5 -p -r)")
    assert curve["Precision for class 0 (percent)"][-1] == pytest.approx(100 * 0.375 / 0.875)
    assert curve["Recall for class 1 (percent)"][-1] == pytest.approx(100 * 0.5 / 0.75)


@pytest.mark.parametrize("learner", ["(HoeffdingTree -g 20 -t 0.5)", "NaiveBayes", "functions.Perceptron"])
def test_neither_the_targets_place_nor_a_string_attribute_matters(learner, arff):
    random = np.random.default_rng(0)
    rows = [
        (x, k, "ab"[(x > 0.5) ^ (k == "u")])
        for x, k in zip(random.random(900).tolist(), random.choice(list("uvw"), 900).tolist(), strict=True)
    ]
    last = on_file(arff, ["x real", "k {u,v,w}", "y {a,b}"], rows, f"-l {learner}")
    moved = [(f"id{i}", y, x, k) for i, (x, k, y) in enumerate(rows)]
    second = on_file(
        arff, ["id string", "y {a,b}", "x real", "k {u,v,w}"], moved, f"-l {learner}", stream_options="-c 2"
    )
    assert_equal(results(second), results(last))


@pytest.mark.parametrize("kind", ["real", "{" + ",".join(map(str, range(-60, 60))) + "}"], ids=["numeric", "nominal"])
def test_naive_bayes_does_not_underflow_on_wide_data(kind, arff):
    random = np.random.default_rng(0)
    labels = random.integers(2, size=300)
    rows = np.column_stack([(random.normal(size=(300, 600)) * 8).astype(int) + 10 * labels[:, None], labels])
    curve = on_file(arff, [*(f"x{i} {kind}" for i in range(600)), "y {0,1}"], rows, "-l NaiveBayes -w 100")
    assert curve[ACCURACY][-1] == 100


def test_a_tree_keeps_to_its_memory_limit_and_still_learns():
    task = "EvaluatePrequential -s RandomRBFGenerator -i 300000 -f 10000 -l (HoeffdingTree -g 50 -t 0.2 -e 1000 {})"
    free, limited, stopped = (moapy.run(task.format(options)) for options in ("", "-m 150000", "-m 150000 -z"))
    size, leaves = "model serialized size (bytes)", "tree size (leaves)"
    assert free[size][-1] > 400_000
    assert limited[size].max() <= 150_000 * 1.03
    assert 0 < limited["active learning leaves"][-1] < limited[leaves][-1]
    assert limited[ACCURACY][-1] > 80
    assert stopped[leaves][-1] == stopped[leaves][10] == stopped["active learning leaves"][-1] < limited[leaves][-1]


class Watcher(Monitor):
    preview_points = 500

    def __init__(self, at_progress=lambda done: None):
        self.series, self.at_progress = {}, at_progress

    def progress(self, done, expected):
        self.at_progress(done)

    def extend(self, series, names, rows):
        self.series.setdefault(series, moapy.Curve()).extend(names, rows)

    def confusion(self, matrix):
        self.matrix = matrix


@pytest.mark.parametrize(
    "stream", ["RandomTreeGenerator -i 2", f"ArffFileStream -f ({moapy.sample_path('random_tree')})"]
)
def test_watching_gives_many_points_and_changes_nothing(stream):
    task, watcher = f"EvaluatePrequential -l (OzaBag -s 3) -s ({stream}) -i 20000 -f 3000", Watcher()
    watched = moapy.run(task, monitor=watcher, threads=3)
    assert_equal(results(watched), results(moapy.run(task, threads=1)))
    assert_equal(results(watcher.series["curve"]), results(watched))
    for series, evaluator in (("window", ""), ("overall", BASIC)):
        preview = watcher.series[series]
        assert 500 <= len(preview) <= 600
        every_row = moapy.run(f"{task} {evaluator} -f 1")
        assert_array_equal(preview[ACCURACY], every_row[ACCURACY][preview[ROWS].astype(int) - 1])
    assert 100 * watcher.matrix.trace() / watcher.matrix.sum() == pytest.approx(watcher.series["overall"][ACCURACY][-1])


def test_ctrl_c_keeps_the_rows_so_far(request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    watcher = Watcher(lambda done: done > 5000 and signal.raise_signal(signal.SIGINT))
    with pytest.raises(moapy.Interrupted) as caught:
        moapy.run("EvaluatePrequential -i -1 -f 1000", monitor=watcher)
    curve = caught.value.result
    assert_equal(results(curve), results(moapy.run(f"EvaluatePrequential -i {curve[ROWS][-1]} -f 1000")))
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_fault_past_the_instance_limit_is_never_met_and_one_before_it_keeps_the_dump(arff):
    assert on_file(arff, ["y {a,b}"], "abab!", "-l NoChange -i 4")[ROWS].tolist() == [4]
    with pytest.raises(moapy.DataError, match="line 8"):
        on_file(arff, ["y {a,b}"], "abab!", "-l NoChange -f 2 -d dump.csv")
    assert moapy.Curve.from_csv(Path("dump.csv").read_text())[ROWS].tolist() == [2, 4]


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("EvaluatePrequential -s (ArffFileStream -f data.arff -c 1)", "'x' is numeric.*EvaluatePrequentialRegression"),
        ("EvaluatePrequential -s (ArffFileStream -f data.arff -c 3)", "-c is 3, but it has 2 attributes"),
        ("EvaluatePrequential -s (ArffFileStream -f empty.arff)", "no rows"),
        ("EvaluatePrequential -s ArffFileStream", "needs a file"),
        ("EvaluatePrequential -s (ArffFileStream -f data.arff) -d ./data.arff", "both an input and an output"),
        ("EvaluatePrequential -s (ArffFileStream -f data.arff) -O link.arff", "both an input and an output"),
        ("EvaluatePrequential -d out -o out", "two outputs"),
        ("EvaluatePrequential -O nowhere/out.csv", "folder nowhere does not exist"),
        ("EvaluatePrequential -s (RandomTreeGenerator -u 0 -o 2)", "depth"),
        ("EvaluatePeriodicHeldOutTest -l NoChange -s (ArffFileStream -f data.arff)", "before the first test"),
        ("WriteStreamToARFFFile", "needs a file"),
    ],
)
def test_a_task_that_cannot_work_says_why_and_harms_no_file(task, cause, arff):
    text = arff_text(["x real", "y {a,b}"], [(1, "a")])
    os.link(arff(text), "link.arff")
    arff(arff_text(["y {a,b}"], []), "empty.arff")
    with pytest.raises(moapy.MoapyError, match=cause):
        moapy.run(task)
    assert Path("data.arff").read_text() == text


def test_a_curves_columns_can_grow():
    curve = moapy.Curve()
    curve.extend(["n", "a"], np.array([[1.0, 2.0]]))
    curve.extend(["n", "b", "a"], np.array([[2.0, 3.0, 4.0]]))
    assert str(curve) == "n,a,b\n1.0,2.0,?\n2.0,4.0,3.0"
    assert_array_equal(moapy.Curve.from_csv(str(curve)).values, curve.values)
