"""Work that is done in other processes, so that the window never waits and a crash harms nothing else."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil
from PySide6.QtCore import QDeadlineTimer, QObject, QProcess, QProcessEnvironment, QTimer

from moapy.experiments.memory import KILLED

Answer = Callable[[Any, str], None]
"""Takes a job's result, and the cause if it failed."""
_SPARE_AFTER_MILLISECONDS = 300
_CLOSING_MILLISECONDS = 2000


class Job(QProcess):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.answer: Answer | None = None
        self.on_news: Callable[[Any], None] = lambda news: None
        self.in_background = False
        self._reply: dict[str, Any] | None = None
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("OPENBLAS_NUM_THREADS", "1")
        self.setProcessEnvironment(environment)
        self.readyReadStandardOutput.connect(self._read)
        self.finished.connect(self._conclude)
        self.started.connect(self._give_way_to_the_window)
        self.start(sys.executable, ["-P", "-m", "moapy.experiments.for_app.worker"])

    def _give_way_to_the_window(self) -> None:
        with suppress(psutil.Error):
            psutil.Process(self.processId()).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))

    def _read(self) -> None:
        while self.canReadLine():
            with suppress(ValueError):
                message = json.loads(bytes(self.readLine().data()))
                if "news" in message:
                    self.on_news(message["news"])
                else:
                    self._reply = message

    def _conclude(self) -> None:
        self._read()
        if self._reply is None:
            log = bytes(self.readAllStandardError().data()).decode(errors="replace").strip()
            crashed = self.exitStatus() == QProcess.ExitStatus.CrashExit or not log
            self._reply = {"error": KILLED if crashed else log.splitlines()[-1]}
        if self.answer:
            self.answer(self._reply.get("result"), self._reply.get("error", ""))


class Jobs(QObject):
    """While nothing else is at work, one process stands ready with the compiler loaded."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy: list[Job] = []
        self._spare: Job | None = None
        self._spare_timer = QTimer(self, singleShot=True, interval=_SPARE_AFTER_MILLISECONDS)
        self._spare_timer.timeout.connect(self._prepare_spare)

    def submit(self, kind: str, answer: Answer | None = None, **details: Any) -> Job:
        ready = self._spare and self._spare.state() != QProcess.ProcessState.NotRunning
        job, self._spare = self._spare if self._spare and ready else Job(self), None
        job.answer = answer
        job.finished.connect(lambda: self._forget(job))
        job.write(json.dumps([kind, details]).encode() + b"\n")
        self.busy.append(job)
        return job

    def warm_up(self) -> None:
        self.submit("warm up").in_background = True
        self._spare_timer.start()

    def close(self) -> None:
        """Give runs a moment to save their last rows."""
        self._spare_timer.stop()
        deadline, jobs = QDeadlineTimer(_CLOSING_MILLISECONDS), [*self.busy, *filter(None, [self._spare])]
        for job in jobs:
            job.finished.disconnect()
            job.kill() if job.in_background or job is self._spare else job.closeWriteChannel()
        for job in jobs:
            if not job.waitForFinished(max(deadline.remainingTime(), 1)):
                job.kill()
                job.waitForFinished()
        self.busy, self._spare = [], None

    def _forget(self, job: Job) -> None:
        self.busy.remove(job)
        job.deleteLater()
        self._spare_timer.start()

    def _prepare_spare(self) -> None:
        if self._spare is None and all(job.in_background for job in self.busy):
            self._spare = Job(self)
