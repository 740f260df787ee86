import numpy as np

import moapy
from moapy_gui.run_list import ALARMS, FOUND
from moapy_gui.runs import OVERALL_PANE, WINDOW_PANE
from moapy_gui.theme import run_colour
from tests.gui.test_jobs import export


def test_detectors_are_compared_on_their_tab_with_true_and_detected_changes(user):
    user.click_tab(user.window.tabs, "Concept drift")
    run = user.run("EvaluateConceptDrift -l (ChangeDetectorLearner -d DDM) -s (AbruptChangeGenerator -p 3000) -i 5000")
    user.wait_for_the_end()
    curve, pane = moapy.run(run.task), user.window.plots.panes[OVERALL_PANE]
    rows, ((style, detected),) = curve.values[:, 0], pane.marks.detected
    assert list(detected) == list(rows[np.diff(curve["detected changes"], prepend=0) > 0])
    assert [round(centre, -1) for centre, _ in pane.marks.true] == [1500, 3000, 4500]
    picture = pane.grab().toImage()
    bottom = int(pane.getViewBox().sceneBoundingRect().bottom()) - 3
    assert run_colour(style) in (picture.pixelColor(x, bottom) for x in range(picture.width()))
    cells = [user.window.table.list.index(0, column).data() for column in (ALARMS, FOUND)]
    assert cells == [str(len(detected)), f"{curve['true changes detected'][-1]:.0f} of 3"]


def test_drifts_are_marked_on_a_classifiers_plot_and_in_its_figure(user):
    stream = "ConceptDriftStream -s STAGGERGenerator -d (STAGGERGenerator -f 3) -p 3000 -w 50"
    task = f"EvaluatePrequential -l drift.SingleClassifierDrift -s ({stream}) -i 5000"
    user.run(task)
    user.wait_for_the_end()
    marks, fine = user.window.plots.panes[WINDOW_PANE].marks, moapy.run(f"{task} -f 10")
    assert marks.true == [(3000, 50)]
    assert list(marks.detected[0][1]) == list(fine.values[fine["Change detected"] > 0, 0])
    figure = export(user, "figure.svg")
    assert b">true drift<" in figure
    assert b">detected change<" in figure
