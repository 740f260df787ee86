"""The cores of this machine, each with a process, so that a run that crashes takes no other with it."""

import multiprocessing
import os
import queue
import signal
import tempfile
import threading
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, Protocol

import psutil

from moapy.core.notices import compile_notices
from moapy.core.workers import usable_cores
from moapy.experiments.execution.executor import Executor
from moapy.experiments.execution.job import Outcome
from moapy.experiments.memory import KILLED, fail_before_the_machine_does
from moapy.options.plugins import load_named_plugins

_COMPILING, _GONE = None, object()
_LISTENER_SECONDS = 1.0


class Work(Protocol):
    @property
    def jar(self) -> str: ...

    def outcome(self) -> Outcome: ...


class Processes(Executor):
    """A thread listens to each process, since Windows can wait for at most 63 pipes at once."""

    def __init__(self, count: int | None = None) -> None:
        self._count = count or usable_cores()
        self._workers: dict[Hashable, tuple[Any, Any, threading.Thread, Any]] = {}
        self._messages: queue.SimpleQueue[tuple[Hashable, Any]] = queue.SimpleQueue()

    def places(self) -> range:
        return range(self._count)

    def threads_for(self, jobs: int) -> int:
        return max(1, self._count // max(jobs, 1))

    def start(self, place: Hashable, job: Work) -> None:
        if place not in self._workers:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            folder = tempfile.TemporaryDirectory(prefix="moapy-", ignore_cleanup_errors=True)
            process = context.Process(target=_serve, args=[theirs, folder.name], daemon=True)
            process.start()
            theirs.close()
            listener = threading.Thread(target=self._listen, args=[place, ours], daemon=True)
            listener.start()
            self._workers[place] = process, ours, listener, folder
        with suppress(OSError):  # `finished` reports a process that is gone
            self._workers[place][1].send(job)

    def finished(self, seconds: float) -> list[tuple[Hashable, Outcome]]:
        ended = []
        with suppress(queue.Empty):
            while True:
                place, message = self._messages.get(timeout=seconds)
                seconds = 0
                if message is _COMPILING:
                    for notify in compile_notices:
                        notify()
                else:
                    if message is _GONE:
                        self._end([place])
                    ended.append((place, KILLED if message is _GONE else message))
        return list(dict(reversed(ended)).items())  # a process may end right after its answer

    def close(self) -> None:
        self._end(list(self._workers))

    def _listen(self, place: Hashable, pipe: Any) -> None:
        try:
            with suppress(EOFError, OSError):
                while True:
                    self._messages.put((place, pipe.recv()))
        finally:
            self._messages.put((place, _GONE))

    def _end(self, places: list[Hashable]) -> None:
        workers = [self._workers.pop(place) for place in places]
        for process, *_ in workers:
            _kill_with_children(process.pid)
        for process, pipe, listener, folder in workers:
            process.join()
            listener.join(_LISTENER_SECONDS)
            pipe.close()
            folder.cleanup()


def _serve(pipe: Any, folder: str) -> None:
    tempfile.tempdir = folder  # for MOA's copies of inputs, which a process that is killed cannot remove
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    compile_notices.append(lambda: pipe.send(_COMPILING))
    load_named_plugins()
    with suppress(EOFError, OSError):
        while True:
            job = pipe.recv()
            if not job.jar:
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
