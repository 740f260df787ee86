"""Running a task so that Ctrl-C keeps the rows so far."""

import signal
import threading
from collections.abc import Sequence
from typing import Any

from moapy.core.arrays import Floats
from moapy.core.errors import MoapyError
from moapy.learners.learned import LearnedModel
from moapy.tasks.monitor import Monitor
from moapy.tasks.task import Result, Task, parse_task


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `result` is the curve so far."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


def run(task: str | Task, *, threads: int | None = None, monitor: Monitor | None = None) -> Any:
    """Run a MOA task string, and return its learning curve (or, for a task that writes a file, its message).

    `threads` is one for each core by default, and never changes the result. A task or file at fault raises
    `MoapyError`. Ctrl-C raises `Interrupted`, which holds the curve so far.
    """
    task = parse_task(task) if isinstance(task, str) else task
    if not isinstance(task, Task):
        raise MoapyError(f"run takes a task, such as EvaluatePrequential(learner=...), not a {type(task).__name__}")
    if threads is not None and threads < 1:
        raise MoapyError(f"threads must be 1 or more, not {threads}")
    in_charge = threading.current_thread() is threading.main_thread()
    if not in_charge or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return task.run(monitor, threads)
    guard = _StopOnInterrupt(monitor or Monitor())
    try:
        result = task.run(guard, threads)
    except MoapyError:
        if guard.interrupted:
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if guard.interrupted:
        raise Interrupted(result)
    return result


class _StopOnInterrupt(Monitor):
    """Once there are rows to keep, the first Ctrl-C stops the run at the end of a block. A second does not wait."""

    def __init__(self, inner: Monitor) -> None:
        self._inner, self.preview_points = inner, inner.preview_points
        self._armed = self.interrupted = False

    def progress(self, done: int, expected: int | None) -> None:
        if not self._armed:
            self._armed = True
            signal.signal(signal.SIGINT, self._interrupt)
        self._inner.progress(done, expected)

    def begin(self, model: LearnedModel) -> None:
        self._inner.begin(model)

    def extend(self, series: str, names: Sequence[str], rows: Floats) -> None:
        self._inner.extend(series, names, rows)

    def confusion(self, matrix: Floats) -> None:
        self._inner.confusion(matrix)

    def should_stop(self) -> bool:
        return self.interrupted or self._inner.should_stop()

    def _interrupt(self, *_: object) -> None:
        self.interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)
