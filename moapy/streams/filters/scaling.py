"""Filters that put each numeric input on a common scale, by what has been seen of it so far."""

import math

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.header import NUMERIC, Header
from moapy.options.kinds import Choice, Float
from moapy.streams.filters.filter import Filter, RowFilter

_ALGORITHMS = ("Naive", "Welford", "Two-pass", "Weighted")
_NAIVE, _WELFORD, _TWO_PASS, _WEIGHTED = range(len(_ALGORITHMS))


class NormalisationFilter(Filter, name="NormalisationFilter"):
    """Scales each numeric input to run from 0 to 1, between its lowest and highest values so far."""

    def build(self, header: Header) -> RowFilter:
        return ToRange(header)


class StandardisationFilter(Filter, name="StandardisationFilter"):
    """Takes its mean so far from each numeric input, and divides by its standard deviation so far.

    An input that has not varied yet gives 0. Naive and Welford are the same here. Two-pass measures each value from
    the mean at its own time, and Weighted counts each row by its weight.
    """

    algorithm = Choice("AlgorithmOption", "a", "Naive", _ALGORITHMS, "How the deviation is kept.")
    weight = Float("WeightedOptionFloat", "w", 0.0, "Has no effect, as in MOA.").hidden()

    def build(self, header: Header) -> RowFilter:
        return ToDeviations(header, _ALGORITHMS.index(self.algorithm))


class Scaling(RowFilter):
    """A missing or infinite value stays as it is, and is left out of the statistics."""

    def __init__(self, header: Header) -> None:
        self.columns = header.positions(*NUMERIC).astype(np.uint32)

    def scaled(self, i: int, value: float, weight: float) -> float:
        raise NotImplementedError

    def filter_row(self, x: Floats, y: float, weight: float) -> float:
        for i in range(len(self.columns)):
            value = x[self.columns[i]]
            if math.isfinite(value):
                x[self.columns[i]] = self.scaled(i, value, weight)
        return y


class ToRange(Scaling):
    def __init__(self, header: Header) -> None:
        super().__init__(header)
        self.lows, self.highs = np.full(len(self.columns), math.inf), np.full(len(self.columns), -math.inf)

    def scaled(self, i: int, value: float, weight: float) -> float:
        self.lows[i], self.highs[i] = low, high = min(self.lows[i], value), max(self.highs[i], value)
        return (value - low) / (high - low) if high > low else 0.0


class ToDeviations(Scaling):
    def __init__(self, header: Header, algorithm: int) -> None:
        super().__init__(header)
        self.algorithm = algorithm
        self.counts, self.weights, self.means, self.squares = (np.zeros(len(self.columns)) for _ in range(4))

    def scaled(self, i: int, value: float, weight: float) -> float:
        weight = weight if self.algorithm == _WEIGHTED else 1.0
        if weight > 0.0:
            self.counts[i] += 1.0
            self.weights[i] += weight
            before = self.means[i]
            self.means[i] = mean = before + (value - before) * (weight / self.weights[i])
            self.squares[i] += weight * (value - (mean if self.algorithm == _TWO_PASS else before)) * (value - mean)
        if not self.squares[i] > 0.0:
            return 0.0
        variance = self.squares[i] / (self.weights[i] - self.weights[i] / self.counts[i])
        return (value - self.means[i]) / math.sqrt(variance)
