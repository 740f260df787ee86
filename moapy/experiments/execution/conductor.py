"""Doing the trials that have no stored result."""

import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import NamedTuple

from moapy.core.errors import USER_ERRORS, explain
from moapy.core.telling import tell
from moapy.experiments.execution.executor import Executor
from moapy.experiments.execution.job import Job, Outcome
from moapy.experiments.execution.results import Results
from moapy.experiments.execution.sharing import pass_of
from moapy.experiments.execution.trial import Fingerprints, Key, Trial
from moapy.experiments.execution.warm_up import warm_up_of
from moapy.experiments.store import MOAPY
from moapy.experiments.styles import duration_text

_WATCH_SECONDS = 0.2


class Progress(NamedTuple):
    """`done` counts those that were stored before, and those that failed."""

    done: int
    total: int
    stored_before: int
    failed: int
    places: int
    seconds_left: float | None

    def __str__(self) -> str:
        left = (
            "" if self.seconds_left is None or self.done == self.total else f", {duration_text(self.seconds_left)} left"
        )
        left = left if self.places else ", waiting for a worker"
        return f"{self.done:,} of {self.total:,} runs" + f", {self.failed:,} failed" * bool(self.failed) + left


class Conductor:
    def __init__(self, trials: Iterable[Trial], results: Results, jar: Path | None) -> None:
        self._results, self._jar = results, jar
        self._fingerprints = Fingerprints()
        self._missing: dict[Trial, Key] = {}
        trials = dict.fromkeys(trials)
        for trial in trials:
            try:
                if not results.find(trial, key := self._fingerprints.key(trial, jar)):
                    self._missing[trial] = key
            except USER_ERRORS as error:
                results.failures[trial] = explain(error)
        self._total, self._stored_before = len(trials), len(results)
        self._waiting: deque[deque[Job]] = deque()
        self._lanes_at: dict[Hashable, deque[Job]] = {}
        self._running: dict[Hashable, Job] = {}
        self._first_end: tuple[float, int] | None = None

    def run(self, executor: Executor, watch: Callable[[Progress], object]) -> None:
        """`watch` is called several times a second, and may raise to stop."""
        self._waiting.extend(self._lanes(executor))
        ended: list[tuple[Job, Outcome]] = []
        watched = stored = -_WATCH_SECONDS
        while True:
            self._start_jobs(executor)  # first, so that no place waits while results are stored
            if ended and (not self._running or time.monotonic() - stored >= _WATCH_SECONDS):
                with self._results.together():
                    for job, outcome in ended:
                        self._take(job, outcome)
                ended, stored = [], time.monotonic()
            if not self._missing or time.monotonic() - watched >= _WATCH_SECONDS:
                watch(self._progress(executor))
                watched = time.monotonic()
            if not self._missing:
                return
            finished = executor.finished(_WATCH_SECONDS)
            ended += [(self._running.pop(place), outcome) for place, outcome in finished if place in self._running]

    def _lanes(self, executor: Executor) -> list[deque[Job]]:
        """Join trials into jobs that share a pass, and those into lanes that share a warm-up."""
        passes: dict[Trial, list[Trial]] = {}
        for trial in self._missing:
            passes.setdefault(Trial(pass_of(trial.task)) if trial.engine == MOAPY else trial, []).append(trial)
        warm_ups = {first: (first.engine == MOAPY and warm_up_of(first.task)) or first for first in passes}
        sizes, threads = Counter(warm_ups.values()), executor.threads_for(len(passes))
        lanes: dict[object, deque[Job]] = {}
        for first, trials in passes.items():
            jar = "" if first.engine == MOAPY else str(self._jar)
            job = Job(tuple(trials), self._fingerprints.moapy, sizes[warm_ups[first]] > 1, jar, threads)
            lanes.setdefault(warm_ups[first], deque()).append(job)
        return list(lanes.values())

    def _start_jobs(self, executor: Executor) -> None:
        for place in executor.places() if self._missing else ():
            if place not in self._running and (lane := self._lane_for(place)):
                self._running[place] = job = lane.popleft()
                executor.start(place, job)

    def _lane_for(self, place: Hashable) -> deque[Job] | None:
        """A place keeps to its lane. When no new one is left, it helps with the longest."""
        if not self._lanes_at.get(place):
            longest = max(self._lanes_at.values(), key=len, default=deque[Job]())
            self._lanes_at[place] = self._waiting.popleft() if self._waiting else longest
        return self._lanes_at[place]

    def _take(self, job: Job, outcome: Outcome) -> None:
        try:
            for path in (*job.files(), *self._fingerprints.plugins(job.trials[0].task)[0].modules.values()):
                self._fingerprints.require_unchanged(path)
        except USER_ERRORS as error:
            outcome = explain(error)
        for line in () if isinstance(outcome, str) else outcome[0].told:
            tell(line)
        for number, trial in enumerate(job.trials):
            key = self._missing.pop(trial)
            if isinstance(outcome, str):
                self._results.failures[trial] = outcome
            else:
                self._results.keep(trial, key, outcome[number])
        self._first_end = self._first_end or (time.monotonic(), len(self._missing))

    def _progress(self, executor: Executor) -> Progress:
        """The time left goes by the pace since the first result, which leaves out starting and compiling."""
        left, seconds_left = len(self._missing), None
        places = len(executor.places()) if left else 1
        if self._first_end and self._first_end[1] - left >= max(places, 1):
            seconds_left = (time.monotonic() - self._first_end[0]) * left / (self._first_end[1] - left)
        failed = len(self._results.failures)
        return Progress(self._total - left, self._total, self._stored_before, failed, places, seconds_left)
