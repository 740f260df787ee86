"""Finding the inputs that keep one value for long, such as a year, or a sensor that is not yet switched on.

A normal distribution that is fitted to such an input has no spread, and hardly any for a while after the input has
woken. It rules out the new values in every class, or favours one class by chance, whatever the other inputs say.
"""

import math

import numpy as np

from moapy.core.arrays import Floats, Ints, record_type
from moapy.core.compiled import Compiled
from moapy.core.header import NO_LABELS
from moapy.core.state import State, are_distinct, require

_LEAST_CONSTANT_ROWS = 200  # fewer may be a coincidence, and MOA's curves depend on those
_LEAST_ROWS_BEFORE_WAKING = 1000  # after fewer, the spread is soon learned
_ROWS_TO_WAKE = 5  # one after another, which tells it from an input that is merely sparse
_WAKING_POWER = 2 / 3  # k rows after n constant ones, the chance difference between classes' logs is about n / k**1.5
_PERIOD = 500

_RUN = record_type(
    value=np.float64,
    rows=np.int64,  # that have had this value
    rows_away=np.int64,  # since the input left it
    is_followed=np.bool_,
    was_constant=np.bool_,
)


class ConstantInputs(Compiled):
    """Once a period it starts to follow each input's run of equal values. Most runs end at once, and cost no more.

    An input that is always missing is constant too. Only in that way can a nominal one be.
    """

    __state__ = State(learned="runs followed followed_count waking_count")

    def __init__(self, inputs: int) -> None:
        self.runs, self.followed = np.zeros(inputs, _RUN), np.zeros(inputs, np.int64)
        self.followed_count = self.waking_count = 0

    def __check__(self, _: object) -> None:
        require(followed_count=0 <= self.followed_count <= len(self.followed))
        followed = self.followed[: self.followed_count]
        require(followed=are_distinct(followed, len(self.runs)) and self.runs["is_followed"][followed].all())

    def was_constant(self, position: int) -> bool:
        return self.runs[position].was_constant

    def is_waking(self, position: int) -> bool:
        return self.runs[position].rows_away >= _ROWS_TO_WAKE

    def add(self, x: Floats, row: int, label_counts: Ints) -> int:
        """Take the row of this number, and return the number of the next one that is needed."""
        if row % _PERIOD == 0:
            self.start_runs(x, label_counts)
        self.follow(x)
        return row + (1 if self.followed_count else _PERIOD - row % _PERIOD)

    def start_runs(self, x: Floats, label_counts: Ints) -> None:
        for position in range(len(self.runs)):
            run = self.runs[position]
            if not run.is_followed and (label_counts[position] == NO_LABELS or math.isnan(x[position])):
                run.value, run.rows, run.is_followed = x[position], 0, True
                self.followed[self.followed_count] = position
                self.followed_count += 1

    def follow(self, x: Floats) -> None:
        for i in range(self.followed_count - 1, -1, -1):
            position = np.uint64(self.followed[np.uint64(i)])
            run, value = self.runs[position], x[position]
            if (value == run.value or math.isnan(value)) and run.rows_away < _ROWS_TO_WAKE:
                run.rows, run.rows_away = run.rows + 1, 0
                if run.rows == _LEAST_CONSTANT_ROWS:
                    run.was_constant = True
                continue
            run.rows_away += 1
            self.waking_count += run.rows_away == _ROWS_TO_WAKE
            if run.rows < _LEAST_ROWS_BEFORE_WAKING or run.rows_away > run.rows**_WAKING_POWER:
                self.waking_count -= run.rows_away >= _ROWS_TO_WAKE
                run.rows_away, run.is_followed = 0, False
                self.followed_count -= 1
                self.followed[i] = self.followed[self.followed_count]
