"""Running means and deviations, from sums and sums of squares.

The squares of numbers such as dates and meter readings would round their spread away, so the sums are of distances
from an origin.
"""

import math

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.compiled import Compiled, kernel, outlined
from moapy.core.header import NUMERIC, Header
from moapy.core.lanes import WIDTH, Lanes, lane_sum, load, padded, splat, sqrt, store, where
from moapy.core.state import State
from moapy.core.state_steps import Added
from moapy.learners.observers.numeric_row import NumericRow

SAMPLE, POPULATION = 1.0, 0.0
"""What to take off the weight when dividing for the variance."""


_LARGE_OFFSET = 1e5
_LONG_SLEEP = 100.0  # rows


class Centred(Compiled):
    """Keeps the origin of some sums: 0, or the first value if that dwarfs the step to the next one.

    Two inputs often split the rows alike, and then the rounding of the plain sums decides which one MOA takes.
    """

    __state__ = State(learned="origin first varies", steps=[Added("origin"), Added("first"), Added("varies", True)])

    def __init__(self) -> None:
        self.origin, self.first, self.varies = 0.0, math.nan, False

    def moves_origin(self, value: float) -> bool:
        """Take note of a value. If the origin moves, all earlier values lie on it, so their sums must become 0."""
        if self.varies or value == self.first:
            return False
        if math.isnan(self.first):
            self.first = value
            return False
        self.varies = True
        if abs(self.first) > _LARGE_OFFSET * abs(value - self.first):
            self.origin = self.first
        return self.origin != 0.0


class Moments(Centred):
    """Of one number. The deviation is 0 until it has varied, over a weight of more than 1."""

    __state__ = State(learned="weight sum squares mean deviation")

    def __init__(self, correction: float) -> None:
        super().__init__()
        self.correction = correction
        self.weight = self.sum = self.squares = self.mean = self.deviation = 0.0

    def add(self, value: float, weight: float) -> None:
        if self.moves_origin(value):
            self.sum = self.squares = 0.0
        distance = value - self.origin
        self.weight += weight
        self.sum += distance * weight
        self.squares += distance * distance * weight
        variance = (self.squares - self.sum * self.sum / self.weight) / (self.weight - self.correction)
        self.mean = self.origin + self.sum / self.weight
        self.deviation = math.sqrt(variance) if self.varies and self.weight > 1.0 and variance > 0.0 else 0.0


class InputMoments(Compiled):
    """Of every numeric input, over the rows that have it. Its first value is its origin."""

    __state__ = State(
        learned="origins lacks_origins weights sums squares means deviations varying",
        steps=[Added("origins"), Added("lacks_origins"), Added("varying")],
    )

    def __init__(self, header: Header, correction: float) -> None:
        self.correction = correction
        size = padded(len(header.positions(*NUMERIC)))
        self.weights, self.sums, self.squares, self.means, self.deviations = (np.zeros(size) for _ in range(5))
        self.origins, self.lacks_origins, self.varying = np.zeros(size), True, 0.0

    def add(self, row: NumericRow, weight: float) -> bool:
        """Take a row, and say whether an input may have woken."""
        if self.lacks_origins:
            self.take_origins(row)
        varying = splat(0.0)
        for at in range(0, len(self.weights), WIDTH):
            value = load(row.values, at) - load(self.origins, at)
            present = value == value
            weights = load(self.weights, at) + where(present, weight, 0.0)
            sums = load(self.sums, at) + where(present, value * weight, 0.0)
            squares = load(self.squares, at) + where(present, value * value * weight, 0.0)
            means = sums / weights
            variances = (squares - sums * means) / (weights - self.correction)
            varies = (weights > 1.0) & (variances > 0.0)
            varying += where(varies, 1.0, 0.0)
            store(self.weights, at, weights)
            store(self.sums, at, sums)
            store(self.squares, at, squares)
            store(self.means, at, load(self.origins, at) + means)
            store(self.deviations, at, where(varies, sqrt(variances), splat(0.0)))
        varied, self.varying = self.varying, lane_sum(varying)
        return self.varying > varied

    @outlined
    def take_origins(self, row: NumericRow) -> None:
        self.lacks_origins = False
        for i in range(row.count):
            if self.weights[i] == 0.0:
                self.origins[i] = row.values[i]
                self.lacks_origins |= math.isnan(row.values[i])

    def has_just_woken(self, i: int, row: NumericRow, weight: float) -> bool:
        """Say whether the row last added is the first in which this input differs, after many in which it did not."""
        distance = row.values[i] - self.origins[i]
        return self.weights[i] > _LONG_SLEEP and distance != 0.0 and self.squares[i] == distance * distance * weight

    def distances(self, row: NumericRow, at: int) -> Lanes:
        """Return how far these inputs are above their means: 0 if one is missing, or always has been."""
        distances = load(row.values, at) - load(self.means, at)
        return where(distances == distances, distances, 0.0)


@kernel
def squared_length(standard: Floats) -> float:
    """Of a standardised row, which is padded with zeros to whole lanes."""
    squares = splat(0.0)
    for at in range(0, len(standard), WIDTH):
        squares += load(standard, at) * load(standard, at)
    return lane_sum(squares)
