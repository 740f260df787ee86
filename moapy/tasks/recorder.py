"""From a loop's samples to the rows of a curve."""

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.evaluation.curve import Curve
from moapy.evaluation.evaluator import Scorer
from moapy.tasks.loop import Loop, Samples, multiples
from moapy.tasks.outputs import CurveDump

_RUN_COLUMNS = ("learning evaluation instances", "evaluation time (cpu seconds)", "model cost (RAM-Hours)")
_BYTE_SECONDS_IN_A_RAM_HOUR = 2**30 * 3600


class Recorder:
    """Samples for the task's curve and for the monitor's preview in one pass, and gives each its own rows."""

    def __init__(self, loop: Loop, scorer: Scorer, frequency: int, dump: CurveDump, last: tuple[str, ...]) -> None:
        """The columns named in `last` come after all of MOA's."""
        self._loop, self._scorer, self._frequency, self._dump = loop, scorer, frequency, dump
        measured = _RUN_COLUMNS + scorer.measurements + loop.driver.measurements
        self._order = [i for i, name in enumerate(measured) if name not in last] + [*map(measured.index, last)]
        self._names = tuple(measured[i] for i in self._order)
        self.curve = Curve(self._names)
        self._preview_period = 0
        self._seconds = self._ram_hours = 0.0

    def schedule(self, after: int, through: int) -> Ints:
        stops = multiples(self._frequency, after, through)
        if points := self._loop.monitor.preview_points:
            expected = (self._loop.feed.expected_rows or 0) - self._loop.warm_up_rows
            self._preview_period = max(1, max(expected, through) // points)
            return np.union1d(stops, multiples(self._preview_period, after, through))
        return stops

    def add(self, samples: Samples) -> None:
        if len(samples.rows):
            rows = self._table(samples)
            self._keep(rows[samples.rows % self._frequency == 0])
            if self._preview_period:
                self._loop.monitor.preview(self._names, rows[samples.rows % self._preview_period == 0])

    def finish(self) -> None:
        """End with a row for the last instance."""
        last = self._table(self._loop.sample(self._scorer))
        if self._loop.rows % self._frequency:
            self._keep(last)
        if self._preview_period and self._loop.rows % self._preview_period:
            self._loop.monitor.preview(self._names, last)

    def _keep(self, rows: Floats) -> None:
        self.curve.extend(self._names, rows)
        self._dump.add(self._names, rows)

    def _table(self, samples: Samples) -> Floats:
        byte_seconds = samples.model[:, 1] * np.diff(samples.seconds, prepend=self._seconds)
        ram_hours = self._ram_hours + np.cumsum(byte_seconds) / _BYTE_SECONDS_IN_A_RAM_HOUR
        self._seconds, self._ram_hours = samples.seconds[-1], ram_hours[-1]
        return np.column_stack([samples.rows, samples.seconds, ram_hours, samples.scores, samples.model])[
            :, self._order
        ]
