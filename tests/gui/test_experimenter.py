from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt

import moapy
from moapy.experiments.spec_file import read_spec
from moapy_gui.tables import TextTable
from tests.helpers import ACCURACY

KAPPA = "Kappa Statistic (percent)"


def settle(user):
    tab = user.window.experimenter
    user.wait(lambda: not tab.running and not tab.viewing)
    return tab


def first_table(tab):
    cells = tab.report.currentWidget().widget().findChild(TextTable).cells
    return [list(cells.headings), *([cells.text(r, c) for c in range(len(cells.headings))] for r in range(cells.rows))]


def test_three_learners_by_four_values_take_three_clicks_and_come_back_after_a_restart(open_app):
    user = open_app()
    user.click_tab(user.window.tabs, "Experimenter")
    user.paste("EvaluatePrequential -l NoChange -s (generators.RandomRBFGenerator -a 4) -i 1000")
    user.clicks = 0
    user.type_in(("learner",), "NoChange, HoeffdingTree, NaiveBayes")
    user.type_in(("stream", "centroids"), "5, 10, 20, 40")
    user.click(user.editor.run_button)
    assert user.clicks == 3
    tab = settle(user)
    assert (tab.plan.text(), user.window.family) == ("3 learners × 4 of numCentroids × 5 seeds", "Experimenter")
    assert list(tab.report.sections) == ["Table", "Curves", "Heat map", "Ranks"]
    curves = [moapy.run(f"EvaluatePrequential -s (RandomRBFGenerator -a 4 -n 40 -i {i}) -i 1000") for i in range(1, 6)]
    table = first_table(tab)
    assert table[0] == ["stream", "NoChange", "HoeffdingTree", "NaiveBayes"]
    assert table[4][3].startswith(f"{np.mean([curve[ACCURACY] for curve in curves]):.2f} ±")
    user.window.close()
    user = open_app()
    user.click_tab(user.window.tabs, "Experimenter")
    tab = settle(user)
    assert first_table(tab) == table
    user.choose(tab.measure, KAPPA)
    assert abs(float(first_table(settle(user))[4][3].split()[0]) - np.mean([curve[KAPPA] for curve in curves])) < 0.01


def test_the_table_is_over_the_whole_run_until_another_summary_is_chosen(user):
    task = "-l HoeffdingTree -s RandomRBFGenerator -i 5000"
    Path("mine.toml").write_text(f"task = 'EvaluatePrequential {task}'")
    user.drop(Path("mine.toml").absolute())
    settle(user)
    user.click(user.editor.run_button)
    tab = settle(user)
    assert first_table(tab)[1][1] == f"{moapy.run(f'EvaluateInterleavedTestThenTrain {task}')[ACCURACY][-1]:.2f}"
    user.choose(tab.summary, "last value")
    assert first_table(settle(user))[1][1] == f"{moapy.run(f'EvaluatePrequential {task}')[ACCURACY][-1]:.2f}"


def test_a_spec_is_saved_and_opened_with_its_lists_and_dropped_files(user):
    tab = user.window.experimenter
    user.click_tab(user.window.tabs, "Experimenter")
    for name in ("segment", "phishing"):
        user.drop(moapy.sample_path(name))
    user.paste(user.task.replace("200000", "300"))
    user.pick_file(tab.save_button, Path("mine").absolute())
    saved = tab.spec()
    assert read_spec(Path("mine.toml")).cells() == saved.cells()
    assert len(saved.cells()) == (1 + 2 * 3) * 2
    user.type_in(("learner",), "NoChange")
    user.press(Qt.Key.Key_Return)
    user.click_tab(user.window.tabs, "Regression")
    user.drop(Path("mine.toml").absolute())
    assert (user.window.family, settle(user).spec().cells()) == ("Experimenter", saved.cells())
    assert user.editor.tree.editor("learner", "grace_period").text() == "50, 400"


def test_a_bad_spec_is_refused_with_its_cause(user):
    Path("bad.toml").write_text("seedz = 3")
    user.drop(Path("bad.toml").absolute())
    assert "Did you mean seeds?" in user.editor.message.text()


def test_a_study_starts_in_one_click_and_can_be_stopped(user):
    tab = user.window.experimenter
    user.click_tab(user.window.tabs, "Experimenter")
    user.click(tab.welcome.buttons["Co-training and self-training, quick"])
    user.wait(lambda: tab.bar.value() > 0)
    user.click(tab.stop_button)
    assert settle(user).status.text().endswith("of 840 runs have a result")
    assert "Left out" in str(tab.report.sections)
