"""The runs of a window."""

import multiprocessing
from collections.abc import Sequence
from enum import Enum

from PySide6.QtCore import QObject, QTimer, Signal

from moapy.core.arrays import Floats
from moapy.evaluation.curve import Curve
from moapy.tasks.task import Task
from moapy_gui.naming import names_for
from moapy_gui.worker import work

_POLL_MILLISECONDS = 33


class State(Enum):
    STARTING = "starting"
    COMPILING = "compiling (first time only)"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    FAILED = "failed"


class Run:
    def __init__(self, task: Task, number: int) -> None:
        self.task, self.number, self.name = task, number, ""
        self.state, self.message = State.STARTING, ""
        self.curve = Curve()
        self.done, self.expected = 0, 0
        self._cancelling = False
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=work, args=(str(task), theirs), daemon=True)
        self._process.start()
        theirs.close()

    @property
    def active(self) -> bool:
        return self.state in (State.STARTING, State.COMPILING, State.RUNNING)

    def cancel(self) -> None:
        """Keep the points so far."""
        if self.active and not self._cancelling:
            self._cancelling = True
            if self.state is State.RUNNING:
                self._connection.send("stop")
            else:
                self._process.kill()

    def poll(self) -> bool:
        """Take in what the worker has sent, and say whether there was anything."""
        changed = False
        try:
            while self.active and self._connection.poll():
                changed = True
                kind, *details = self._connection.recv()
                getattr(self, f"_on_{kind}")(*details)
        except (EOFError, ConnectionError):
            self._on_failed("the run's process ended unexpectedly")
        return changed

    def wait(self, seconds: float) -> None:
        self._process.join(seconds)

    def _on_compiling(self) -> None:
        self.state = State.COMPILING

    def _on_progress(self, done: int, expected: int | None) -> None:
        self.state, self.done, self.expected = State.RUNNING, done, expected or 0

    def _on_points(self, names: Sequence[str], rows: Floats) -> None:
        self.curve.extend(names, rows)

    def _on_finished(self, message: str) -> None:
        self._end(State.FINISHED, message)

    def _on_failed(self, message: str) -> None:
        self._end(State.FAILED, message)

    def _end(self, state: State, message: str) -> None:
        self.state, self.message = (State.CANCELLED, "") if self._cancelling else (state, message)
        self._connection.close()


class Runs(QObject):
    changed = Signal(object)
    """Sent for a run that is new, or has news."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.all: list[Run] = []
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    def start(self, task: Task) -> Run:
        self.all.append(Run(task, len(self.all)))
        for run, name in zip(self.all, names_for([run.task for run in self.all]), strict=True):
            run.name = name
            self.changed.emit(run)
        self._timer.start()
        return self.all[-1]

    def cancel_all(self) -> None:
        for run in self.all:
            run.cancel()

    def _poll(self) -> None:
        for run in self.all:
            if run.poll():
                self.changed.emit(run)
        if not any(run.active for run in self.all):
            self._timer.stop()
