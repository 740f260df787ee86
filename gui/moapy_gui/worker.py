"""A run in a process of its own, where compiling cannot stall the window and a crash harms nothing else."""

import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from moapy.core.arrays import Floats
from moapy.core.errors import USER_ERRORS, explain
from moapy.core.notices import compile_notices
from moapy.tasks.monitor import Monitor
from moapy.tasks.task import parse_task

_REPORT_SECONDS = 0.03


class _Reporter(Monitor):
    preview_points = 500

    def __init__(self, window: Connection) -> None:
        self._window, self._reported = window, 0.0

    def progress(self, done: int, expected: int | None) -> None:
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            self._window.send(("progress", done, expected))

    def preview(self, names: Sequence[str], rows: Floats) -> None:
        if len(rows):
            self._window.send(("points", names, rows))

    def should_stop(self) -> bool:
        return self._window.poll()  # the window asks for a stop, or is gone


def work(task: str, window: Connection) -> None:
    compile_notices.append(lambda: window.send(("compiling",)))
    with suppress(ConnectionError):
        try:
            result = parse_task(task).run(_Reporter(window))
            window.send(("finished", result if isinstance(result, str) else ""))
        except USER_ERRORS as error:
            window.send(("failed", explain(error)))
