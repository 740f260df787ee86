"""From a loop's samples to the rows of a curve."""

from collections.abc import Callable
from functools import partial

import numpy as np

from moapy.core.arrays import Bools, Floats, Ints
from moapy.core.header import Header
from moapy.evaluation.curve import Curve
from moapy.evaluation.evaluator import Evaluator, Scorer
from moapy.learners.learner import period_columns
from moapy.tasks.loop import Loop, Samples, Step, multiples
from moapy.tasks.monitor import CURVE, OVERALL, WINDOW
from moapy.tasks.outputs import CurveDump
from moapy.tasks.preview import SecondOpinion

RUN_COLUMNS = ("learning evaluation instances", "evaluation time (cpu seconds)", "model cost (RAM-Hours)")
_MOST_PREVIEW_POINTS = 100_000
_BYTE_SECONDS_IN_A_RAM_HOUR = 2**30 * 3600


class Recorder:
    """Samples for the task's curve and for the monitor's previews in one pass, and gives each its own rows."""

    def __init__(
        self,
        loop: Loop,
        evaluator: Evaluator,
        header: Header,
        frequency: int,
        dump: CurveDump,
        last: tuple[str, ...],
        *,
        times: tuple[str, ...] = (),
        hidden: tuple[str, ...] = (),
        scorer: Callable[[Evaluator, Header], Scorer] = Scorer,
    ) -> None:
        """The columns named in `last` come after all of MOA's, and those in `times` after the evaluation time."""
        self._loop, self._monitor, self._frequency, self._dump = loop, loop.monitor, frequency, dump
        loop.period = frequency
        self.scorer = scorer(evaluator, header)
        measured = RUN_COLUMNS + self.scorer.measurements + loop.driver.measurements
        first = RUN_COLUMNS[:2] + times
        ordered = (*first, *(name for name in measured if name not in first + last), *last)
        self._names = tuple(name for name in ordered if name not in hidden)
        self._order = [*map(measured.index, self._names)]
        self._first_model_columns = len(loop.driver.measurements)
        self.curve = Curve(self._names)
        self._seconds = self._ram_hours = 0.0
        self._period_columns = [*map(loop.driver.measurements.index, period_columns(loop.driver.measurements))]
        self._earlier_periods = np.zeros(len(self._period_columns))
        self._series, self._other_series = (OVERALL, WINDOW) if evaluator.overall else (WINDOW, OVERALL)
        self._preview_period, self._second = 1, None
        if loop.monitor.preview_points and (counterpart := evaluator.counterpart()):
            other = scorer(counterpart, header)
            self._second = SecondOpinion(other, self.scorer.measurements, header, loop.monitor, loop.sample(other))

    def schedule(self, after: int, through: int) -> Ints:
        stops = multiples(self._frequency, after, through)
        if not self._monitor.preview_points:
            return stops
        expected = (self._loop.feed.expected_rows or 0) - self._loop.warm_up_rows
        points = self._monitor.preview_points
        length = max(expected, through)
        soon = max(through // points, 2 * (through - after))  # a long or slow run must not start with an empty plot
        as_asked = max(self._frequency, length // _MOST_PREVIEW_POINTS)
        self._preview_period = max(1, min(length // points, soon, as_asked))
        return np.union1d(stops, multiples(self._preview_period, after, through))

    def add(self, step: Step) -> None:
        rows = step.samples.rows
        self._record(step, rows % self._frequency == 0, rows % self._preview_period == 0)

    def finish(self) -> None:
        """End with a row for the last instance."""
        rows = np.array([self._loop.rows])
        self._record(self._loop.sample(self.scorer), rows % self._frequency > 0, rows % self._preview_period > 0)

    def close(self) -> None:
        if self._second:
            self._second.close()

    def _record(self, step: Step, kept: Bools, previewed: Bools) -> None:
        samples = step.samples
        costs = self._costs(samples)

        added = self._loop.driver.measurements[self._first_model_columns :]
        names, order = self._names + added, [*self._order, *range(-len(added), 0)]

        def table(scores: Floats, model: Floats, chosen: Bools) -> Floats:
            return np.column_stack([costs[chosen], scores, model[chosen]])[:, order]

        if kept.any():
            for rows in _by_width(table(samples.scores[kept], samples.model, kept), len(self._names)):
                for listener in (self.curve.extend, self._dump.add, partial(self._monitor.extend, CURVE)):
                    listener(names[: rows.shape[1]], rows)
        if self._monitor.preview_points:
            totals = self._with_totals(samples.model, kept)

            def preview(series: str, scores: Floats) -> None:
                if len(scores):
                    self._monitor.extend(series, names, table(scores, totals, previewed))

            preview(self._series, samples.scores[previewed])
            if self._second:
                stops = samples.rows[previewed] - (self._loop.rows - len(step.block))
                self._second.add(step.block, step.votes, stops, partial(preview, self._other_series))

    def _with_totals(self, model: Floats, kept: Bools) -> Floats:
        """A preview has rows where the curve has none, so its counts run from the start, not from the last row."""
        counts, model = model[:, self._period_columns], model.copy()
        earlier = np.cumsum(np.vstack([self._earlier_periods, counts * kept[:, None]]), axis=0)
        model[:, self._period_columns], self._earlier_periods = counts + earlier[:-1], earlier[-1]
        return model

    def _costs(self, samples: Samples) -> Floats:
        if not len(samples.rows):
            return np.empty((0, len(RUN_COLUMNS)))
        byte_seconds = samples.model[:, 1] * np.diff(samples.seconds, prepend=self._seconds)
        ram_hours = self._ram_hours + np.cumsum(byte_seconds) / _BYTE_SECONDS_IN_A_RAM_HOUR
        self._seconds, self._ram_hours = samples.seconds[-1], ram_hours[-1]
        return np.column_stack([samples.rows, samples.seconds, ram_hours])


def _by_width(rows: Floats, least: int) -> list[Floats]:
    """Cut from each row the columns that were added after it, and return the runs of rows that are equally wide."""
    if rows.shape[1] == least:
        return [rows]
    widths = least + (~np.isnan(rows[:, least:]) * np.arange(1, rows.shape[1] - least + 1)).max(axis=1)
    starts = np.flatnonzero(np.diff(widths, prepend=-1))
    return [run[:, :width] for run, width in zip(np.split(rows, starts[1:]), widths[starts], strict=True)]
