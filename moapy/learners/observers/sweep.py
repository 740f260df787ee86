"""All the ways to split the rows of a regression leaf or rule on one input."""

import numpy as np

from moapy.core.arrays import first_largest
from moapy.core.compiled import Compiled, allocates, kernel
from moapy.core.state import State

Totals = tuple[float, float, float]
"""The weight of some rows, the sum of their targets, and the sum of their squared targets."""


@kernel
def plus(totals: Totals, more: Totals) -> Totals:
    return totals[0] + more[0], totals[1] + more[1], totals[2] + more[2]


@kernel
def minus(totals: Totals, less: Totals) -> Totals:
    return totals[0] - less[0], totals[1] - less[1], totals[2] - less[2]


@kernel
def variance(totals: Totals) -> float:
    weight, total, squares = totals
    return (squares - total * total / weight) / weight


class Sweep(Compiled):
    """Each candidate has the value that it tests against, and the totals of the rows that pass and that fail."""

    __state__ = State(scratch="count", growing_scratch="columns path")

    def __init__(self) -> None:
        self.count = 0
        self.columns = np.zeros((8, 0))  # by column, so that rating them all is one vectorised loop
        self.path = np.zeros(0, np.int64)

    def start(self, most: int) -> None:
        self.count = 0
        if most >= len(self.path):
            self.reserve(2 * most + 1)

    @allocates
    def reserve(self, room: int) -> None:
        self.columns, self.path = np.zeros((8, room)), np.zeros(room, np.int64)

    def offer(self, value: float, passing: Totals, failing: Totals) -> None:
        columns, i = self.columns, np.uint64(self.count)
        columns[0, i], columns[1, i], columns[2, i] = passing
        columns[3, i], columns[4, i], columns[5, i] = failing
        columns[6, i] = value
        self.count += 1

    def passing(self, i: int) -> Totals:
        return self.columns[0, i], self.columns[1, i], self.columns[2, i]

    def failing(self, i: int) -> Totals:
        return self.columns[3, i], self.columns[4, i], self.columns[5, i]

    def value(self, i: int) -> float:
        return self.columns[6, i]

    def keep_evenly(self, most: int) -> None:
        """Of thresholds in rising order, keep at most so many, at about equal steps of weight, and the last one."""
        offered, self.count = self.count, 0
        for i in range(offered):
            is_due = self.passing(i)[0] * most >= (self.count + 1) * self.passing(offered - 1)[0]
            if offered <= most or i == offered - 1 or (is_due and self.count < most - 1):
                self.offer(self.value(i), self.passing(i), self.failing(i))

    def best(self, criterion: "VarianceCriterion", whole: Totals) -> tuple[int, float]:
        """Return the best candidate, the first among equals, and its merit. There must be one."""
        merits = self.columns[7][: self.count]
        for i in range(len(merits)):
            merits[i] = criterion.merit(whole, self.passing(i), self.failing(i))
        best = first_largest(merits)
        return best, merits[best]


class VarianceCriterion(Compiled):
    def merit(self, whole: Totals, passing: Totals, failing: Totals) -> float:
        raise NotImplementedError
