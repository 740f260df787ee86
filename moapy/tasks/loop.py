"""The one loop of all evaluation tasks: rows go from a feed through a learner to a scorer, a block at a time."""

import math
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block
from moapy.evaluation.evaluator import Scorer
from moapy.learners.driver import NO_STOPS, Driver
from moapy.learners.learner import period_columns
from moapy.streams.feed import Feed
from moapy.tasks.monitor import Monitor

_FIRST_STEP_ROWS = 512
_STEP_SECONDS = 0.05  # how long a slow learner may keep the user waiting for a pause or a stop

Schedule = Callable[[int, int], Ints]
"""Returns the row counts, after the first argument and up to the second, at which to sample."""


class Samples(NamedTuple):
    """Each array has a row for each sample."""

    rows: Ints
    seconds: Floats
    scores: Floats
    model: Floats


class Step(NamedTuple):
    block: Block
    votes: Floats
    samples: Samples


class Loop:
    """`rows` counts those trained on after an uncounted warm-up. `seconds` is without compiling, output or pauses."""

    def __init__(self, driver: Driver, feed: Feed, monitor: Monitor) -> None:
        self.driver, self.feed, self.monitor = driver, feed, monitor
        self.rows, self.warm_up_rows, self.seconds = 0, 0, 0.0
        self.period = 0
        """Rows between the rows of the curve, at each of which some counts of a model start again."""
        self._counts_periods = bool(period_columns(driver.measurements))
        self._step_rows = _FIRST_STEP_ROWS
        driver.run(feed.take(0), NO_STOPS, test=True, train=True)

    def steps(
        self,
        scorer: Scorer | None,
        *,
        train: bool,
        rows: float = math.inf,
        until_seconds: float = math.inf,
        schedule: Schedule | None = None,
        feed: Feed | None = None,
    ) -> Iterator[Step]:
        """Score rows, train on them, or both, until there are no more, a limit is reached or the monitor says stop."""
        feed = feed or self.feed
        if scorer:
            self.sample(scorer)
        while rows > 0 and self.seconds < until_seconds and not self.monitor.should_stop():
            began = time.perf_counter()
            block = feed.take(int(min(rows, self._step_rows, self.driver.most_rows)))
            if not len(block):
                return
            stops = schedule(self.rows, self.rows + len(block)) - self.rows if schedule else NO_STOPS
            run = self._run_by_periods if schedule and self.period and self._counts_periods else self.driver.run
            votes, model = run(block, stops, test=scorer is not None, train=train)
            scores = scorer.score(block, votes, stops) if scorer else np.empty((len(stops), 0))
            took = time.perf_counter() - began
            seconds = self.seconds + took / len(block) * stops
            samples = Samples(self.rows + stops, seconds, scores, model)
            self.rows += len(block) * train
            self.seconds += took
            self._step_rows = max(
                1, min(4 * self._step_rows, self.driver.most_rows, int(len(block) * _STEP_SECONDS / took))
            )
            rows -= len(block)
            yield Step(block, votes, samples)

    def warm_up(self, rows: int, until_seconds: float, *, counted: bool = False) -> None:
        for _ in self.steps(None, train=True, rows=rows, until_seconds=until_seconds):
            self.report_progress()
        if not counted:
            self.rows, self.warm_up_rows = 0, self.rows

    def end_period(self) -> None:
        if self._counts_periods:
            self.driver.model.end_period()

    def report_progress(self) -> None:
        self.monitor.progress(self.warm_up_rows + self.rows, self.feed.expected_rows)

    def sample(self, scorer: Scorer) -> Step:
        """Measure the scorer and the model as they are now."""
        block, now = self.feed.take(0), np.zeros(1, np.int64)
        votes, model = self.driver.run(block, now, test=True, train=False)
        return Step(
            block, votes, Samples(self.rows + now, np.array([self.seconds]), scorer.score(block, votes, now), model)
        )

    def _run_by_periods(self, block: Block, stops: Ints, *, test: bool, train: bool) -> tuple[Floats, Floats]:
        ends = multiples(self.period, self.rows, self.rows + len(block)) - self.rows
        stops_by_period = np.split(stops, np.searchsorted(stops, ends, "right"))
        results, start = [], 0
        for number, (end, own) in enumerate(zip([*ends.tolist(), len(block)], stops_by_period, strict=True)):
            results.append(self.driver.run(block[start:end], own - start, test=test, train=train))
            if number < len(ends):
                self.end_period()
            start = end
        votes, measured = zip(*results, strict=True)
        return np.concatenate(votes), np.concatenate(measured)


def multiples(period: int, after: int, through: int) -> Ints:
    return np.arange(after - after % period + period, through + 1, period)
