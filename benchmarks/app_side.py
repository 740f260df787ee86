"""What the benchmark measures in the app. Each measure starts it in a new process, as `moapy gui` does."""

import sys
import time

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from moapy_gui import app


class Stalls:
    """The longest time between two turns of the event loop."""

    def __init__(self):
        self.longest, self._last = 0.0, time.perf_counter()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self):
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now


def settle(window):
    while window.queue.unfinished() or window.runs.loading or window.plots.outdated:
        QTest.qWait(50)
    QTest.qWait(300)
    if failed := [run.record.message for run in window.runs.by_id.values() if run.record.state != "finished"]:
        sys.exit(failed[0])


def up(window):
    return time.time()


def examples(window):
    stalls = Stalls()
    for example in window.examples:
        window.running.run_example(example)
        QTest.qWait(300)
        settle(window)
    for family in window.families:
        window.switch_to(family)
        settle(window)
    return stalls.longest


def many_curves(window):
    """Draw them live, and then point, zoom, and change the column, the scale and the size."""
    stalls, plots = Stalls(), window.plots
    tasks = [f"EvaluatePrequential -s (generators.RandomRBFGenerator -r {r}) -i 1000000 -f 10" for r in range(20)]
    window.queue.add(tasks, "moapy", window.family)
    settle(window)
    pane = plots.panes["Window"]
    if [len(x) for x, _ in plots.points["Window"].values()] != [100_000] * 20:
        sys.exit("the curves are too short")
    steps = [
        *(lambda x=x: pane.pointed_at.emit(x) for x in range(0, 1_000_000, 50_000)),
        *[lambda: (pane.getViewBox().scaleBy((0.6, 1)), pane.getViewBox().sigRangeChangedManually.emit(None))] * 8,
        plots.fit,
        lambda: plots.choose_column("Kappa Statistic (percent)"),
        plots.log.toggle,
        lambda: window.resize(1200, 660),
        lambda: window.details.setCurrentWidget(window.curve),
    ]
    for step in steps:
        step()
        QTest.qWait(300)
    return stalls.longest


def run(window, task):
    """Seconds from pressing Run until its process has ended, once the app has come to rest."""
    while window.jobs.busy:
        QTest.qWait(50)
    QTest.qWait(1000)
    window.editor.bar.setPlainText(task)
    began = time.perf_counter()
    window.editor.run_button.click()
    loop = QEventLoop()
    (job,) = window.jobs.busy
    job.finished.connect(loop.quit)
    loop.exec()
    seconds = time.perf_counter() - began
    settle(window)
    return seconds


class AfterFirstPaint(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.parent().removeEventFilter(self)
            QTimer.singleShot(0, lambda: self.measure(watched.window()))
        return False

    def measure(self, window):
        try:
            print(globals()[sys.argv[1]](window, *sys.argv[2:]))
        finally:
            window.close()
            QApplication.quit()


if __name__ == "__main__":
    running = app.application()
    running.installEventFilter(AfterFirstPaint(running))
    app.launch()
