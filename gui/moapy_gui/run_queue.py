"""Starting this window's runs in turn, and noticing those that nobody is running any more."""

import uuid
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from moapy.core.workers import usable_cores
from moapy.experiments.store import CANCEL, PAUSE, RUN, State
from moapy_gui.jobs import Job, Jobs
from moapy_gui.runs import COLLECTION, Runs

_ORPHAN_CHECK_MILLISECONDS = 2000


class RunQueue(QObject):
    """Each window holds a lock file while it lives, and its runs name it as their owner."""

    failed = Signal(str)

    def __init__(self, parent: QObject, runs: Runs, jobs: Jobs, locks: Path) -> None:
        super().__init__(parent)
        self._runs, self._store, self._jobs, self._locks = runs, runs.store, jobs, locks
        self.at_once, self.moa_jar = max(2, usable_cores()), ""
        self.working: dict[int, Job] = {}
        locks.mkdir(exist_ok=True)
        self._owner = uuid.uuid4().hex
        self._lock = self._lock_of(self._owner)
        self._lock.tryLock(0)
        self._timer = QTimer(self, interval=_ORPHAN_CHECK_MILLISECONDS)
        self._timer.timeout.connect(self.end_orphans)
        self._timer.start()
        runs.records_changed.connect(self._advance)

    def add(self, tasks: Sequence[str], engine: str, family: str) -> list[int]:
        with self._store.transaction():
            added = [self._store.add(COLLECTION, task, engine, family, self._owner) for task in tasks]
        self._runs.refresh()
        return added

    def unfinished(self) -> list[int]:
        return [number for number, run in self._runs.by_id.items() if run.active and run.record.owner == self._owner]

    def end_orphans(self) -> None:
        active = [run.record for run in self._runs.by_id.values() if run.active]
        for owner in {record.owner for record in active} - {self._owner}:
            if (lock := self._lock_of(owner)).tryLock(0):
                lock.unlock()
                for record in active:
                    if record.owner == owner:
                        self._store.end(record.id, State.INTERRUPTED)

    def close(self) -> None:
        self._timer.stop()
        self._runs.records_changed.disconnect(self._advance)
        for number in self.unfinished():
            self._store.end(number, State.INTERRUPTED)
        self._lock.unlock()

    def _lock_of(self, owner: str) -> QLockFile:
        lock = QLockFile(str(self._locks / f"{owner}.lock"))
        lock.setStaleLockTime(0)  # stale only once its process is gone
        return lock

    def _advance(self) -> None:
        own = [self._runs.by_id[number].record for number in self.unfinished()]
        room = self.at_once - sum(record.id in self.working and record.wish != PAUSE for record in own)
        for record in own:
            if record.wish == CANCEL and record.state in (State.QUEUED, State.STARTING, State.COMPILING):
                self._store.end(record.id, State.CANCELLED)  # it has no rows to keep, and may not look for a while
                if job := self.working.get(record.id):
                    job.kill()
            elif record.state == State.QUEUED and record.wish == RUN and room > 0 and record.id not in self.working:
                room -= 1
                self._store.update(record.id, state=State.STARTING)
                details = {"store": str(self._store.path), "run": record.id, "engine": record.engine}
                answer = partial(self._ended, record.id)
                self.working[record.id] = self._jobs.submit("run", answer, moa_jar=self.moa_jar, **details)

    def _ended(self, number: int, result: object, cause: str) -> None:
        del self.working[number]
        self._store.end(number, State.FAILED, cause or "its process ended early")
        self._runs.refresh()
        self._advance()
        if (run := self._runs.by_id.get(number)) and run.record.state == State.FAILED:
            self.failed.emit(f"{run.name or 'A run'} failed: {run.record.message}")
