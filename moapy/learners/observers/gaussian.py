import math

import numpy as np

from moapy.core.arrays import Floats, fill, with_room
from moapy.core.compiled import Compiled, allocates, kernel, outlined
from moapy.core.header import Header
from moapy.core.lanes import WIDTH, Lanes, gather, lane_product, lane_sum, load, padded, splat, sqrt, store, where
from moapy.core.normal import normal_below, normal_density
from moapy.learners.observers.candidates import Candidates
from moapy.learners.observers.likelihood import FACTORS_AT_ONCE, rebalanced
from moapy.options.component import Component
from moapy.options.kinds import Int

# _PEAK is the density at the mean, or 0 while there is no spread. Prediction reads only the first two.
_MEAN, _PEAK, _WEIGHT, _SQUARES, _LOW, _HIGH = range(6)


class NumericObserver(Component, role="numeric observer", package="moa.classifiers.core.attributeclassobservers"):
    def most_candidates(self) -> int:
        raise NotImplementedError

    def build(self, header: Header) -> "Gaussians":
        raise NotImplementedError


class GaussianNumericAttributeClassObserver(NumericObserver, name="GaussianNumericAttributeClassObserver"):
    """Fits a normal distribution to each class of a numeric input, and offers evenly spaced thresholds."""

    reference = "Pfahringer, Holmes and Kirkby, Handling numeric attributes in Hoeffding trees, PAKDD 2008"

    bins = Int("numBins", "n", 10, "Number of thresholds tried.", 1, 1_000_000)

    def most_candidates(self) -> int:
        return self.bins

    def build(self, header: Header) -> "Gaussians":
        return Gaussians(header, self.bins)


class Gaussians(Compiled):
    """The statistics of all numeric inputs, for any number of slots. An infinite input counts as missing."""

    def __init__(self, header: Header, bins: int) -> None:
        positions = header.positions("numeric", "date")
        self.count, self.bins = len(positions), bins
        self.positions = np.zeros(padded(self.count), np.int64)
        self.positions[: self.count] = positions
        self.padding = np.where(np.arange(len(self.positions)) < self.count, 0.0, math.nan)
        self.row = np.empty(len(self.positions))
        self.terms = np.empty((2, WIDTH))
        self.statistics = np.empty((0, header.classes, 6, len(self.positions)))

    @allocates
    def clear(self, slot: int) -> None:
        self.statistics = with_room(self.statistics, slot + 1)
        for label in range(self.statistics.shape[1]):
            for field, value in enumerate((math.nan, 0.0, 0.0, 0.0, math.inf, -math.inf)):
                fill(self.statistics[slot, label, field], value)

    def slot_size(self) -> int:
        return self.statistics.shape[1] * 6 * len(self.row) * 8

    def look_at(self, x: Floats) -> None:
        """Take the row that the other methods work on."""
        for i in range(0, len(self.row), WIDTH):
            values = gather(x, self.positions, i)
            store(self.row, i, values + (values * 0.0 + load(self.padding, i)))  # NaN unless finite

    def observe(self, slot: int, label: int, weight: float) -> None:
        own, row = self.statistics[slot, label], self.row
        for i in range(0, len(row), WIDTH):
            value, before, old_mean = load(row, i), load(own[_WEIGHT], i), load(own[_MEAN], i)
            present = value == value
            after = where(present, before + weight, before)
            old_mean = where(before > 0.0, old_mean, value)
            pull = (value - old_mean) * weight
            mean = where(present, old_mean + pull / after, old_mean)
            squares = load(own[_SQUARES], i) + where(present, pull * (value - mean), 0.0)
            peak = sqrt((after - 1.0) / (squares * math.tau))
            store(own[_MEAN], i, mean)
            store(own[_PEAK], i, where((squares > 0.0) & (after > 1.0), peak, 0.0))
            store(own[_WEIGHT], i, after)
            store(own[_SQUARES], i, squares)
            store(own[_LOW], i, where(value < load(own[_LOW], i), value, load(own[_LOW], i)))
            store(own[_HIGH], i, where(value > load(own[_HIGH], i), value, load(own[_HIGH], i)))

    def likelihood(self, slot: int, label: int, factor: float, exponent: float) -> tuple[float, float]:
        """Multiply `factor * exp(exponent)` by the density of every input."""
        own = self.statistics[slot, label]
        for start in range(0, len(self.row), FACTORS_AT_ONCE):
            factor, exponent = rebalanced(factor, exponent)
            heights, squares = splat(1.0), splat(0.0)
            for i in range(start, min(start + FACTORS_AT_ONCE, len(self.row)), WIDTH):
                height, square = self.density_terms(own, i)
                heights, squares = heights * height, squares + square
            factor *= lane_product(heights)
            exponent -= math.pi * lane_sum(squares)
        return factor, exponent

    def density_terms(self, own: Floats, i: int) -> tuple[Lanes, Lanes]:
        """Return h and s of the densities `h * exp(-pi * s)`. With no spread, that is 1 at the mean and 0 elsewhere."""
        value, peak = load(self.row, i), load(own[_PEAK], i)
        distance = value - load(own[_MEAN], i)
        height = where(peak > 0.0, peak, where(distance == 0.0, 1.0, 0.0))
        square = distance * peak * (distance * peak)
        return where(value == value, height, 1.0), where(square > 0.0, square, 0.0)

    def densities(self, slot: int, label: int, out: Floats) -> None:
        """Write each input's own density at its position."""
        for i in range(0, len(self.row), WIDTH):
            height, square = self.density_terms(self.statistics[slot, label], i)
            store(self.terms[0], 0, height)
            store(self.terms[1], 0, square)
            for lane in range(min(WIDTH, self.count - i)):
                out[self.positions[i + lane]] = self.terms[0, lane] * math.exp(-math.pi * self.terms[1, lane])

    @outlined
    def offer(self, slot: int, i: int, candidates: Candidates, final: bool) -> int:
        """Fill in the thresholds worth trying on the i-th numeric input, and return their number.

        `final` says that the weights are for new leaves, not just for rating.
        """
        classes = self.statistics[slot]
        low, high = math.inf, -math.inf
        for label in range(len(classes)):
            low, high = min(low, classes[label, _LOW, i]), max(high, classes[label, _HIGH, i])
        count, last = 0, low
        for step in range(self.bins):
            threshold = (high - low) / (self.bins + 1.0) * (step + 1) + low
            if last < threshold < high:
                candidates.values[count] = last = threshold
                count += 1
        candidates.clear(count)
        for label in range(len(classes)):
            own = classes[label]
            deviation = math.sqrt(own[_SQUARES, i] / (own[_WEIGHT, i] - 1.0)) if own[_WEIGHT, i] > 1.0 else 0.0
            for candidate in range(count if own[_WEIGHT, i] > 0.0 else 0):
                threshold = candidates.values[candidate]
                if threshold < own[_LOW, i]:
                    candidates.put(2 * candidate + 1, label, own[_WEIGHT, i])
                elif threshold >= own[_HIGH, i]:
                    candidates.put(2 * candidate, label, own[_WEIGHT, i])
                else:
                    passing, failing = _divide(own[_WEIGHT, i], threshold - own[_MEAN, i], deviation, final)
                    candidates.put(2 * candidate, label, passing)
                    candidates.put(2 * candidate + 1, label, failing)
        return count


@kernel
def _divide(weight: float, distance: float, deviation: float, final: bool) -> tuple[float, float]:
    """Return the weight on either side of a threshold this far above the mean.

    MOA takes out the weight "at" the threshold and puts it back. That only changes the rounding, which matters
    for the weights that new leaves start with.
    """
    if not deviation > 0.0:
        return (weight, 0.0) if distance <= 0.0 else (0.0, weight)
    at = normal_density(distance, deviation) * weight if final else 0.0
    below = normal_below(distance / deviation) * weight - at
    return below + at, max(weight - at - below, 0.0)
