import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import moapy
from moapy.experiments.store import DAMAGED, State, Store
from moapy_gui.run_list import FIRST_ACTION, SECOND_ACTION
from tests.helpers import ACCURACY

SMALL = "EvaluatePrequential -l trees.HoeffdingTree -i 2000 -f 1000"
ENDLESS = "EvaluatePrequential -i -1"


def grows(user, run):
    reach = max(user.drawn(run)[0], default=0)
    user.wait(lambda: max(user.drawn(run)[0], default=0) > reach)


def test_a_run_pauses_resumes_and_is_kept_after_cancel_and_a_restart(open_app):
    user = open_app()
    grows(user, run := user.run(ENDLESS))
    user.click_cell(run, FIRST_ACTION)
    user.wait(lambda: run.record.state == State.PAUSED)
    done = run.record.done
    user.qtbot.wait(400)
    assert run.record.done == done
    user.click_cell(run, FIRST_ACTION)
    user.wait(lambda: run.record.done > done)
    user.click_cell(run, SECOND_ACTION)
    user.wait_for_the_end()
    curve = list(user.drawn(run)[1])
    user.window.close()
    again = open_app()
    again.wait_for_the_end()
    assert (again.runs[0].record.state, list(again.drawn(again.runs[0])[1])) == (State.CANCELLED, curve)
    again.click_cell(again.runs[0], FIRST_ACTION)
    assert again.task == ENDLESS


def test_a_run_that_fails_or_is_killed_harms_no_other(user):
    user.window.queue.at_once = 3
    survivor, victim = user.run(ENDLESS), user.run(ENDLESS)
    failing = user.run("EvaluatePrequential -s (ArffFileStream -f absent.arff)")
    user.wait(lambda: "absent.arff" in user.editor.message.text())
    grows(user, victim)
    psutil.Process(user.window.queue.working[victim.record.id].processId()).kill()
    user.wait(lambda: "its process was killed" in user.editor.message.text())
    grows(user, survivor)
    assert [run.record.state for run in (survivor, victim, failing)] == [State.RUNNING, State.FAILED, State.FAILED]
    assert len(user.drawn(victim)[0])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
def test_a_run_that_exhausts_memory_says_so(user):
    run = user.run("EvaluatePrequential -s (generators.RandomRBFGenerator -a 100000 -n 2000000)")
    user.wait_for_the_end()
    assert run.record.state == State.FAILED
    assert "memory" in run.record.message


def test_killed_in_mid_run_the_app_comes_back_with_every_curve(open_app, qtbot, tmp_path):
    program = f"""
import pathlib, moapy_gui.app, moapy_gui.window
app = moapy_gui.app.application()
window = moapy_gui.window.MainWindow(pathlib.Path("app").absolute())
window.queue.add([{SMALL!r}, {ENDLESS!r}], "moapy", window.family)
app.exec()
"""
    with (
        closing(Store(tmp_path / "app" / "runs.sqlite")) as store,
        subprocess.Popen([sys.executable, "-c", program]) as app,
    ):
        try:
            qtbot.waitUntil(
                lambda: len(store.curve(2, "window")) > 0 and store.record(1).state == State.FINISHED, timeout=240_000
            )
            saved = store.curve(2, "window").values[:, 0]
        finally:
            for process in [psutil.Process(app.pid), *psutil.Process(app.pid).children()]:
                process.kill()
    user = open_app()
    user.wait_for_the_end()
    finished, partial = user.runs
    assert (finished.record.state, partial.record.state) == (State.FINISHED, State.INTERRUPTED)
    assert user.drawn(finished)[1][-1] == moapy.run(SMALL)[ACCURACY][-1]
    assert list(user.window.plots.points["Window"][partial][0][: len(saved)]) == list(saved)
    assert user.drawn(partial)[0][-1] >= saved[-1]


def test_two_windows_lose_nothing(open_app):
    first = open_app()
    grows(first, endless := first.run(ENDLESS))
    second = open_app()
    for rows in (1000, 2000):
        first.run(f"EvaluatePrequential -i {rows}")
        second.run(f"EvaluatePrequential -i {rows + 1}")
    first.wait(lambda: [run.record.state for run in first.runs[1:]] == [State.FINISHED] * 4)
    second.window.close()
    grows(first, endless)
    assert [run.record.done for run in open_app().runs[1:]] == [1000, 1001, 2000, 2001]


def test_a_csv_that_moa_wrote_opens_as_curves(user):
    header = f"learning evaluation instances,evaluation time (cpu seconds),{ACCURACY}\n"
    Path("dump.csv").write_text(f"{header}100.0,0.1,50.0\n200.0,0.2,?\n{header}1.0E7,3.0,75.5\n")
    user.drop(Path("dump.csv").absolute())
    user.wait(lambda: len(user.runs) == 2)
    user.wait_for_the_end()
    assert [(user.drawn(run)[0][0], user.drawn(run)[1][0]) for run in user.runs] == [(100, 50), (1e7, 75.5)]


@pytest.mark.skipif(not os.environ.get("MOA_JAR"), reason="set MOA_JAR to test against a real MOA")
def test_a_run_on_moa_is_live_in_the_same_plot(user):
    ours = user.run(task := "EvaluatePrequential -l trees.HoeffdingTree -i 100000 -f 50000")
    user.choose(user.editor.engine, "MOA")
    theirs, endless = user.run(task), user.run("EvaluatePrequential -l trees.HoeffdingOptionTree -f 10000")
    grows(user, endless)
    user.click_cell(endless, SECOND_ACTION)
    user.wait_for_the_end()
    assert (theirs.name, endless.record.state) == ("HoeffdingTree on MOA", State.CANCELLED)
    assert user.drawn(theirs)[1][-1] == pytest.approx(user.drawn(ours)[1][-1])


def test_a_run_whose_stored_curve_is_damaged_is_shown_as_failed(open_app):
    user = open_app()
    user.run(SMALL)
    user.wait_for_the_end()
    user.window.close()
    with closing(sqlite3.connect(user.window.store.path)) as database, database:
        database.execute("UPDATE chunks SET cells = zeroblob(length(cells))")
    again = open_app()
    again.wait(lambda: again.runs[0].record.state == State.FAILED)
    assert (again.runs[0].record.message, len(again.drawn(again.runs[0])[0])) == (DAMAGED, 0)


@pytest.mark.skipif(not os.environ.get("MOA_JAR"), reason="set MOA_JAR to test against a real MOA")
def test_a_pasted_memory_limit_reaches_moa(user):
    user.choose(user.editor.engine, "MOA")
    run = user.run('java -Xmx32m -cp moa.jar moa.DoTask "EvaluatePrequential -s (RandomRBFGenerator -n 2000000)"')
    user.wait_for_the_end()
    assert "OutOfMemoryError" in run.record.message
