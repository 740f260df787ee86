import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog

import moapy
from moapy_gui.run_table import CANCEL
from moapy_gui.runs import State
from moapy_gui.window import MainWindow
from tests.helpers import ACCURACY

PATIENCE = 180_000
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def window(qtbot):
    window = MainWindow()
    qtbot.addWidget(window)
    window.show()
    return window


def paste(qtbot, window, text):
    QApplication.clipboard().setText(text)
    for key in (Qt.Key.Key_A, Qt.Key.Key_V):
        qtbot.keyClick(window.command_bar, key, Qt.KeyboardModifier.ControlModifier)


def start(qtbot, window):
    qtbot.mouseClick(window.run_button, LEFT)
    return window.runs.all[-1]


def test_pasted_tasks_on_an_opened_file_draw_named_curves(qtbot, window, monkeypatch):
    sample = str(moapy.sample_path("random_tree"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (sample, ""))
    paste(qtbot, window, 'java -cp moa.jar moa.DoTask \\\n "EvaluatePrequential -l trees.HoeffdingTree" > out.csv')
    qtbot.mouseClick(window.open_button, LEFT)
    start(qtbot, window)
    window.tree.editor("learner").setCurrentText("bayes.NaiveBayes")
    start(qtbot, window)
    qtbot.waitUntil(lambda: not any(run.active for run in window.runs.all), timeout=PATIENCE)
    assert [run.name for run in window.runs.all] == ["HoeffdingTree", "NaiveBayes"]
    for run in window.runs.all:
        rows, accuracy = window.plot.curves[run].getData()
        expected = moapy.run(f"EvaluatePrequential -l {run.name} -s (ArffFileStream -f ({sample}))")
        assert (len(rows), rows[-1], accuracy[-1]) == (500, 5000, expected[ACCURACY][-1])


def test_the_bar_and_the_tree_follow_each_other(qtbot, window):
    paste(qtbot, window, "EvaluatePrequential -l (OzaBag -l (HoeffdingTree -g 7))")
    assert window.tree.editor("learner", "base_learner", "grace_period").text() == "7"
    field = window.tree.editor("learner", "base_learner", "split_confidence")
    field.selectAll()
    qtbot.keyClicks(field, "1e-5")
    qtbot.keyClick(field, Qt.Key.Key_Return)
    expected = "EvaluatePrequential -l (meta.OzaBag -l (trees.HoeffdingTree -g 7 -c 1e-05))"
    assert window.command_bar.toPlainText() == expected


def test_an_error_is_marked_and_the_text_stays(qtbot, window):
    paste(qtbot, window, text := "EvaluatePrequential -d 🙂 -l A<b>Tree</b>")
    assert window.command_bar.toPlainText() == text
    assert window.command_bar.extraSelections()[0].cursor.selectedText() == "A<b>Tree</b>"
    assert "'A<b>Tree</b>'" in window.message.text()
    assert not window.run_button.isEnabled()


def test_a_curve_grows_live_and_cancel_keeps_it_while_a_failure_harms_nothing(qtbot, window):
    paste(qtbot, window, "EvaluatePrequential -i -1")
    endless = start(qtbot, window)
    paste(qtbot, window, "EvaluatePrequential -s (ArffFileStream -f absent.arff)")
    failing = start(qtbot, window)
    qtbot.waitUntil(lambda: endless in window.plot.curves and not failing.active, timeout=PATIENCE)
    assert "absent.arff" in window.message.text()
    points = len(endless.curve)
    qtbot.waitUntil(lambda: len(window.plot.curves[endless].getData()[0]) > points, timeout=PATIENCE)
    qtbot.mouseClick(window.table.itemWidget(window.table.topLevelItem(0), CANCEL), LEFT)
    qtbot.waitUntil(lambda: not endless.active, timeout=PATIENCE)
    assert (endless.state, failing.state) == (State.CANCELLED, State.FAILED)
    assert len(endless.curve) > points


def test_regression_is_plotted_by_its_relative_error(qtbot, window):
    paste(qtbot, window, task := "EvaluatePrequentialSemiSupervised -l FIMTDD -i 5000")
    run = start(qtbot, window)
    qtbot.waitUntil(lambda: not run.active, timeout=PATIENCE)
    rows, errors = window.plot.curves[run].getData()
    assert window.plot.getAxis("left").labelText == "mean relative error"
    assert (len(rows), errors[-1]) == (500, moapy.run(task)["mean relative error"][-1])
