"""What standard error shows during a run."""

import sys
from importlib import import_module
from typing import Any

from moapy.core.notices import compile_notices
from moapy.tasks.monitor import Monitor
from moapy.tasks.task import Task


class Status(Monitor):
    """One line if code has to be compiled and, on a terminal, a progress bar."""

    def __init__(self, task: Task) -> None:
        self._with_bar = sys.stderr.isatty() and not task.no_status
        self._period = task.status_period / 1000
        self._bar: Any = None
        self._said = task.no_status
        compile_notices.append(self._say_compiling)

    def progress(self, done: int, expected: int | None) -> None:
        if self._with_bar:
            if self._bar is None:
                self._bar = import_module("tqdm").tqdm(
                    unit=" rows", unit_scale=True, leave=False, delay=0.2, mininterval=self._period, dynamic_ncols=True
                )
            self._bar.total = expected and max(expected, done)
            self._bar.update(done - self._bar.n)

    def close(self) -> None:
        compile_notices.remove(self._say_compiling)
        if self._bar is not None:
            self._bar.close()

    def _say_compiling(self) -> None:
        if not self._said:
            self._said = True
            print("moapy: compiling what this task needs, which takes a few seconds the first time", file=sys.stderr)
