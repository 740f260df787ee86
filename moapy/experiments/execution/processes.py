"""The cores of this machine, each with a process, so that a run that crashes takes no other with it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Hashable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

import psutil

from moapy.core.notices import compile_notices
from moapy.core.workers import usable_cores
from moapy.experiments.execution.executor import Executor
from moapy.experiments.execution.job import Job, Outcome
from moapy.experiments.memory import KILLED, fail_before_the_machine_does
from moapy.options.plugins import load_named_plugins

_COMPILING = None


class Processes(Executor):
    def __init__(self, count: int | None = None) -> None:
        self._count = count or usable_cores()
        self._workers: dict[Hashable, tuple[Any, Any]] = {}

    def places(self) -> range:
        return range(self._count)

    def threads_for(self, jobs: int) -> int:
        return max(1, self._count // max(jobs, 1))

    def start(self, place: Hashable, job: Job) -> None:
        if place not in self._workers:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=[theirs], daemon=True)
            process.start()
            theirs.close()
            self._workers[place] = process, ours
        with suppress(OSError):  # `finished` reports a process that is gone
            self._workers[place][1].send(job)

    def finished(self, seconds: float) -> list[tuple[Hashable, Outcome]]:
        ready, ended = wait([pipe for _, pipe in self._workers.values()], seconds), []
        for place, (_, pipe) in list(self._workers.items()):
            if pipe in ready:
                try:
                    message = pipe.recv()
                except (EOFError, OSError):
                    message = KILLED
                    self._end(place)
                if message is _COMPILING:
                    for notify in compile_notices:
                        notify()
                else:
                    ended.append((place, message))
        return ended

    def close(self) -> None:
        for place in list(self._workers):
            self._end(place)

    def _end(self, place: Hashable) -> None:
        process, pipe = self._workers.pop(place)
        _kill_with_children(process.pid)
        process.join()
        pipe.close()


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    compile_notices.append(lambda: pipe.send(_COMPILING))
    load_named_plugins()
    with suppress(EOFError, OSError):
        while True:
            job = pipe.recv()
            if job.jar is None:
                fail_before_the_machine_does()
            pipe.send(job.outcome())


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _kill_with_children(os.getpid())


def _kill_with_children(pid: int) -> None:
    with suppress(psutil.Error):
        for process in [*psutil.Process(pid).children(), psutil.Process(pid)]:
            with suppress(psutil.Error):
                process.kill()
