"""The everyday jobs, each within its count of clicks."""

import csv
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt

import moapy
from moapy.experiments.store import State
from moapy.learners.learned import Trained
from moapy.learners.learner import Classifier, Regressor
from moapy.options.registry import components
from moapy_gui.run_list import ACCEPTED, NAME, REDUCTION
from moapy_gui.runs import OVERALL_PANE
from moapy_gui.theme import run_colour
from tests.helpers import ACCURACY, arff_text

SAMPLE = moapy.sample_path("random_tree")
SMALL = "EvaluatePrequential -l trees.HoeffdingTree -i 2000 -f 1000"
BASIC = "BasicClassificationPerformanceEvaluator"


def test_two_learners_are_compared_on_a_file_in_six_clicks_with_full_curves(user):
    user.pick_file(user.window.open_button, SAMPLE)
    user.run()
    user.choose(user.editor.tree.editor("learner"), "NaiveBayes")
    user.run()
    assert user.clicks == 6
    user.wait_for_the_end()
    assert [run.name for run in user.runs] == ["HoeffdingTree", "NaiveBayes"]
    for run in user.runs:
        task = f"EvaluatePrequential -l {run.name} -s (ArffFileStream -f ({SAMPLE}))"
        rows, window = user.drawn(run)
        assert len(rows) >= 500
        assert (rows[-1], window[-1]) == (5000, moapy.run(task)[ACCURACY][-1])
        assert user.drawn(run, OVERALL_PANE)[1][-1] == moapy.run(f"{task} -e {BASIC}")[ACCURACY][-1]
        assert len(user.window.store.curve(run.record.id, "curve")) == 1


def test_an_option_of_a_nested_learner_takes_a_click_and_1e_5_means_what_it_says(user):
    user.paste("EvaluatePrequential -l (OzaBag -l (HoeffdingTree -g 7))")
    assert user.editor.tree.editor("learner", "base_learner", "grace_period").text() == "7"
    user.type_in(("learner", "base_learner", "split_confidence"), "1e-5")
    user.press(Qt.Key.Key_Return)
    assert user.clicks == 1
    assert user.task == "EvaluatePrequential -l (meta.OzaBag -l (trees.HoeffdingTree -g 7 -c 1e-05))"


def test_three_learners_by_four_values_take_three_clicks_and_are_named_by_what_differs(user):
    user.paste("EvaluatePrequential -l NaiveBayes -s generators.RandomRBFGenerator -i 1000")
    user.type_in(("learner",), "NaiveBayes, HoeffdingTree, NoChange")
    user.type_in(("stream", "centroids"), "5, 10, 20, 40")
    user.run()
    assert user.clicks == 3
    user.wait_for_the_end()
    names = [f"{learner} -n {n}" for learner in ("NaiveBayes", "HoeffdingTree", "NoChange") for n in (5, 10, 20, 40)]
    assert [run.name for run in user.runs] == names
    assert [user.drawn(run)[1][-1] for run in user.runs] == [moapy.run(r.task)[ACCURACY][-1] for r in user.runs]
    assert all(name in user.window.plots.legend.text() for name in names)


def export(user, name):
    user.pick_file(user.window.plots.export_button, Path(name).absolute())
    user.wait(lambda: not user.editor.message.text().startswith("Exporting"))
    return Path(name).read_bytes()


def rename(user, run, name):
    user.click_cell(run, NAME)
    user.press(Qt.Key.Key_F2)
    user.qtbot.keyClicks(user.window.focusWidget(), name)
    user.press(Qt.Key.Key_Return)
    user.wait(lambda: run.name == name)


@pytest.mark.parametrize(("kind", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_a_figure_takes_two_clicks(user, kind, start):
    rename(user, user.run(SMALL), "_mine $\\x$ <b>")
    user.wait_for_the_end()
    user.clicks = 0
    figure = export(user, f"figure.{kind}")
    assert user.clicks == 2
    assert figure.startswith(start)
    if kind == "svg":
        assert all(text.encode() in figure for text in (">_mine $\\x$ &lt;b&gt;<", ACCURACY, ">instances<"))


def test_an_exported_table_has_the_tasks_own_rows_and_no_formula(user):
    rename(user, user.run(SMALL), "=1+1, <i>x")
    user.wait_for_the_end()
    rows = list(csv.DictReader(export(user, "runs.csv").decode().splitlines()))
    assert [row["run"] for row in rows] == ["'=1+1, <i>x"] * 2
    assert [float(row[ACCURACY]) for row in rows] == list(moapy.run(SMALL)[ACCURACY])
    assert "<i>" not in user.window.plots.legend.text()


def test_a_negative_kappa_is_drawn(user, arff):
    file = arff(arff_text(["x numeric", "c {a,b}"], [(0, "ab"[i % 2]) for i in range(1000)]))
    run = user.run(f"EvaluatePrequential -l NoChange -s (ArffFileStream -f {file})")
    user.wait_for_the_end()
    user.choose(user.window.plots.columns, "Kappa Statistic (percent)")
    user.wait_for_the_end()
    low, high = user.window.plots.panes["Window"].viewRange()[1]
    picture = user.window.plots.panes["Window"].grab().toImage()
    assert run_colour(run.style) in (picture.pixelColor(picture.width() // 2, y) for y in range(picture.height()))
    assert low < user.drawn(run)[1][-1] < min(high, -90)


def test_the_semi_supervised_comparison_is_one_click(user):
    user.paste("EvaluatePrequentialSemiSupervised -l (CoTrainingRegressor -t 0.2) -i 3000")
    user.click(user.editor.compare_button)
    user.wait_for_the_end()
    assert (user.window.family, user.window.plots.columns.currentText()) == ("Semi-supervised", "mean relative error")
    table = user.window.table.list
    errors = [moapy.run(run.task)["mean relative error"][-1] for run in user.runs]
    reductions = [table.index(row, REDUCTION).data() for row in range(4)]
    expected = [f"{100 * (errors[i] - errors[i + 1]) / errors[i]:+.2f}%" for i in (0, 2)]
    assert reductions == ["reference", expected[0], "reference", expected[1]]
    assert [float(table.index(row, ACCEPTED).data()[:-1]) > 0 for row in range(4)] == [False, True, False, True]


def test_an_example_runs_in_one_click_and_shows_its_model_and_confusion(user):
    user.click(user.window.welcome.buttons["Real data: image segments"])
    user.wait(lambda: user.runs)
    user.wait_for_the_end()
    assert [run.record.state for run in user.runs] == [State.FINISHED] * 2
    user.click_cell(run := user.runs[0], NAME)
    user.click_tab(user.window.details.tabBar(), "Confusion")
    cells = user.window.confusion.table.cells
    matrix = np.array([[int(cells.text(r, c)) for c in range(7)] for r in range(7)])
    assert 100 * matrix.trace() / matrix.sum() == pytest.approx(user.drawn(run, OVERALL_PANE)[1][-1])
    user.click_tab(user.window.details.tabBar(), "Model")
    assert user.window.model.text.toPlainText() == str(moapy.run(run.task).model).rstrip("\n")


def test_a_dropped_csv_is_previewed_and_the_tab_follows_its_target(user):
    Path("my (1).csv").write_text("size;<b>kind</b>;price\n" + "1,5;a;10,25\n;b;20,5\n" * 20)
    user.drop(Path("my (1).csv").absolute())
    data = user.window.data
    user.wait(lambda: user.window.family == "Regression" and data.summary)
    assert (
        data.caption.text()
        == "my (1).csv: 3 attributes, 40 rows, 20 missing cells; cells parted by semicolons; decimal commas"
    )
    user.choose(data.target, "<b>kind</b>")
    user.wait(lambda: user.window.family == "Classification" and data.summary)
    assert [data.distribution.cells.text(row, 1) for row in range(2)] == ["20", "20"]
    run = user.run()
    user.wait_for_the_end()
    assert (run.record.state, run.record.done) == (State.FINISHED, 40)


def test_a_long_curve_keeps_its_extremes_and_zooming_shows_every_point(user):
    run = user.run("EvaluatePrequential -i 50000 -f 1")
    user.wait_for_the_end()
    accuracy, pane = moapy.run(run.task)[ACCURACY], user.window.plots.panes["Window"]
    drawn = user.drawn(run)[1]
    assert (len(drawn) < 5000, drawn.min(), drawn.max()) == (True, accuracy.min(), accuracy.max())
    pane.setXRange(1000.5, 1100.5, padding=0)
    pane.getViewBox().sigRangeChangedManually.emit(None)
    user.wait_for_the_end()
    np.testing.assert_array_equal(user.drawn(run)[1], accuracy[999:1101])


@pytest.mark.parametrize(
    ("role", "task"),
    [(Classifier, "EvaluatePrequential"), (Regressor, "EvaluatePrequentialRegression -s FriedmanGenerator")],
)
def test_every_learner_runs_from_the_app_and_shows_its_model(user, role, task):
    names = [kind.short_name() for kind in components(role) if not issubclass(kind, Trained)]
    names = ["(OzaBag -l FIMTDD)" if (name, role) == ("meta.OzaBag", Regressor) else name for name in names]
    user.paste(f"{task} -i 600")
    user.type_in(("learner",), ", ".join(names))
    user.run()
    for run in list(user.runs):
        user.wait(lambda run=run: not run.active)
    assert [(run.record.state, run.record.message) for run in user.runs] == [(State.FINISHED, "")] * len(names)
    assert all(user.window.store.report(run.record.id, "model") for run in user.runs)
