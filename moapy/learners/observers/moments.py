"""Running means and deviations, from sums and sums of squares.

That is not the most accurate way, but it is MOA's, and a perceptron on many inputs magnifies any last bit.
"""

import math

import numpy as np

from moapy.core.compiled import Compiled
from moapy.core.header import NUMERIC, Header
from moapy.core.lanes import WIDTH, Lanes, load, padded, splat, sqrt, store, where
from moapy.core.state import State
from moapy.learners.observers.numeric_row import NumericRow

SAMPLE, POPULATION = 1.0, 0.0
"""What to take off the weight when dividing for the variance."""


class Moments(Compiled):
    """Of one number. The deviation is 0 until there is more than one row, and if rounding makes it imaginary."""

    __state__ = State(learned="weight sum squares mean deviation")

    def __init__(self, correction: float) -> None:
        self.correction = correction
        self.weight = self.sum = self.squares = self.mean = self.deviation = 0.0

    def add(self, value: float, weight: float) -> None:
        self.add_totals(weight, value * weight, value * value * weight)

    def add_totals(self, weight: float, total: float, squares: float) -> None:
        self.weight += weight
        self.sum += total
        self.squares += squares
        variance = (self.squares - self.sum * self.sum / self.weight) / (self.weight - self.correction)
        self.mean = self.sum / self.weight
        self.deviation = math.sqrt(variance) if self.weight > 1.0 and variance > 0.0 else 0.0


class InputMoments(Compiled):
    """Of every numeric input, over the rows that have it."""

    __state__ = State(learned="weights sums squares means deviations")

    def __init__(self, header: Header, correction: float) -> None:
        self.correction = correction
        size = padded(len(header.positions(*NUMERIC)))
        self.weights, self.sums, self.squares, self.means, self.deviations = (np.zeros(size) for _ in range(5))

    def add(self, row: NumericRow, weight: float, weight_in_sums: float) -> None:
        for at in range(0, len(self.weights), WIDTH):
            value = load(row.values, at)
            present = value == value
            weights = load(self.weights, at) + where(present, weight, 0.0)
            sums = load(self.sums, at) + where(present, value * weight_in_sums, 0.0)
            squares = load(self.squares, at) + where(present, value * value * weight_in_sums, 0.0)
            variances = (squares - sums * sums / weights) / (weights - self.correction)
            store(self.weights, at, weights)
            store(self.sums, at, sums)
            store(self.squares, at, squares)
            store(self.means, at, sums / weights)
            store(self.deviations, at, where((weights > 1.0) & (variances > 0.0), sqrt(variances), splat(0.0)))

    def distances(self, row: NumericRow, at: int) -> Lanes:
        """Return how far these inputs are above their means: 0 if one is missing, or always has been."""
        distances = load(row.values, at) - load(self.means, at)
        return where(distances == distances, distances, 0.0)
