import math
from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, with_room
from moapy.core.compiled import Compiled, allocates, outlined
from moapy.core.exponential import exp
from moapy.core.header import Header
from moapy.core.lanes import WIDTH, Lanes, lane_product, lane_sum, load, splat, sqrt, store, where
from moapy.core.normal import bell_exponents, normal_below
from moapy.core.state import State, require
from moapy.learners.observers.candidates import Candidates
from moapy.learners.observers.numeric_row import NumericRow
from moapy.learners.wording import numeric_names
from moapy.options.component import Component
from moapy.options.kinds import Int

# _PEAK is the density at the mean, or 0 while there is no spread. Prediction reads only the first two.
_MEAN, _PEAK, _WEIGHT, _SQUARES, _LOW, _HIGH, _GROUP = range(0, 7 * WIDTH, WIDTH)
_FAR = 4.0  # deviations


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
    """The statistics of all numeric inputs, for any number of slots. An infinite input counts as missing.

    Inputs go in groups of WIDTH. `cells` is flat: slot by slot, class by class, group by group, field by field.
    `unit` is the weight that counts as one row.
    """

    __state__ = State(learned="row", any_shape="cells", scratch="terms")  # a fresh one may have other inputs

    def __init__(self, header: Header, bins: int) -> None:
        self.row = NumericRow(header)
        self.classes, self.bins = header.classes, bins
        self.terms = np.zeros(2 * WIDTH)
        self.cells = np.zeros(0)

    def start_of(self, slot: int, label: int) -> int:
        return (slot * self.classes + label) * self.row.groups * _GROUP

    def slot_size(self) -> int:
        return self.start_of(1, 0) * 8

    @allocates
    def reserve(self, cells: int) -> None:
        self.cells = with_room(self.cells, cells)

    def clear(self, slot: int) -> None:
        self.reserve(self.start_of(slot + 1, 0))
        for at in range(self.start_of(slot, 0), self.start_of(slot + 1, 0), _GROUP):
            for field, value in enumerate((math.nan, 0.0, 0.0, 0.0, math.inf, -math.inf)):
                store(self.cells, at + field * WIDTH, splat(value))

    def observe(self, slot: int, label: int, weight: float, unit: float, for_votes: bool) -> None:
        cells, start = self.cells, self.start_of(slot, label)
        for group in range(self.row.groups):
            value, at = self.row.lanes(group), start + group * _GROUP
            present, before = value == value, load(cells, at + _WEIGHT)
            after = where(present, before + weight, before)
            old_mean = where(before > 0.0, load(cells, at + _MEAN), value)
            pull = (value - old_mean) * weight
            mean = where(present, old_mean + pull / after, old_mean)
            squares = load(cells, at + _SQUARES) + where(present, pull * (value - mean), 0.0)
            low, high = load(cells, at + _LOW), load(cells, at + _HIGH)
            store(cells, at + _MEAN, mean)
            if for_votes:
                peak = sqrt((after - unit) / (squares * math.tau))
                store(cells, at + _PEAK, where((squares > 0.0) & (after > unit), peak, 0.0))
            store(cells, at + _WEIGHT, after)
            store(cells, at + _SQUARES, squares)
            store(cells, at + _LOW, where(value < low, value, low))
            store(cells, at + _HIGH, where(value > high, value, high))

    def likelihood(self, slot: int, label: int, first: int, end: int) -> tuple[float, float]:
        """Return h and s such that `h * exp(-pi * s)` is the joint density of these groups of inputs."""
        heights, squares, start = splat(1.0), splat(0.0), self.start_of(slot, label)
        for group in range(first, end):
            height, square = self.density_terms(start, group)
            heights, squares = heights * height, squares + square
        return lane_product(heights), lane_sum(squares)

    def density_terms(self, start: int, group: int) -> tuple[Lanes, Lanes]:
        """With no spread, the density is 1 at the mean and 0 elsewhere. That of a missing input is 1."""
        value, at = self.row.lanes(group), start + group * _GROUP
        distance, peak = value - load(self.cells, at + _MEAN), load(self.cells, at + _PEAK)
        height = where(peak > 0.0, peak, where(distance == 0.0, 1.0, 0.0))
        square = distance * peak * (distance * peak)
        return where(value == value, height, 1.0), where(square > 0.0, square, 0.0)

    def densities(self, slot: int, label: int, out: Floats) -> None:
        """Write each input's own density at its position."""
        for i in range(self.row.count):
            height, square = self.density_terms(self.start_of(slot, label), i // WIDTH)
            store(self.terms, 0, height)
            store(self.terms, WIDTH, square)
            out[self.row.positions[i]] = self.terms[i % WIDTH] * math.exp(-math.pi * self.terms[WIDTH + i % WIDTH])

    def is_far_from_all(self, slot: int, i: int) -> bool:
        """Say whether the row has a value of the i-th numeric input that no class makes likely."""
        value, cells = self.row.values[i], self.cells[i // WIDTH * _GROUP + i % WIDTH :]
        for label in range(self.classes):
            own = cells[self.start_of(slot, label) :]
            distance = abs(value - own[_MEAN])
            if distance == 0.0 or 0.0 < distance * own[_PEAK] < _FAR / math.sqrt(math.tau):
                return False
        return not math.isnan(value)

    @outlined
    def offer(self, slot: int, i: int, unit: float, candidates: Candidates, final: bool) -> int:
        """Fill in the thresholds worth trying on the i-th numeric input, and return their number.

        `final` says that the weights are for new leaves, not just for rating.
        """
        cells = self.cells[i // WIDTH * _GROUP + i % WIDTH :]
        low, high = math.inf, -math.inf
        for label in range(self.classes):
            own = cells[self.start_of(slot, label) :]
            low, high = min(low, own[_LOW]), max(high, own[_HIGH])
        count, last = 0, low
        for step in range(self.bins):
            threshold = (high - low) / (self.bins + 1.0) * (step + 1) + low
            if last < threshold < high:
                candidates.values[count] = last = threshold
                count += 1
        candidates.clear(count)
        for label in range(self.classes):
            own = cells[self.start_of(slot, label) :]
            weight = own[_WEIGHT]
            deviation = math.sqrt(own[_SQUARES] / (weight - unit)) if weight > unit else 0.0
            for at in range(0, count if weight > 0.0 else 0, WIDTH):
                thresholds = load(candidates.values, at)
                passing, failing = self.divide(weight, thresholds - own[_MEAN], deviation, final)
                some_pass, some_fail = thresholds >= own[_LOW], thresholds < own[_HIGH]
                candidates.put_where(some_pass, at, label, where(some_fail, passing, weight))
                candidates.put_where(some_fail, candidates.stride + at, label, where(some_pass, failing, weight))
        return count

    def divide(self, weight: float, distances: Lanes, deviation: float, final: bool) -> tuple[Lanes, Lanes]:
        """Return the weight on either side of thresholds this far above the mean.

        MOA takes out the weight "at" a threshold and puts it back. That only changes the rounding, which matters
        for the weights that new leaves start with, as does the last bit of the exponential.
        """
        if not deviation > 0.0:
            return where(distances <= 0.0, weight, 0.0), where(distances <= 0.0, 0.0, weight)
        z = distances / deviation
        if final:
            densities = self.rounded_exp(distances * distances / (-2.0 * deviation * deviation))
            at = densities * (1.0 / (math.sqrt(math.tau) * deviation)) * weight
            bells = self.rounded_exp(bell_exponents(z))
        else:
            at, bells = splat(0.0), exp(bell_exponents(z))
        below = normal_below(z, bells) * weight - at
        above = splat(weight) - at - below
        return below + at, where(above > 0.0, above, 0.0)

    def rounded_exp(self, lanes: Lanes) -> Lanes:
        store(self.terms, 0, lanes)
        for lane in range(WIDTH):
            self.terms[lane] = math.exp(self.terms[lane])
        return load(self.terms, 0)


def describe_gaussians(gaussians: Gaussians, label: int, unit: float, header: Header) -> Iterator[str]:
    """Show one class of slot 0."""
    own = gaussians.cells[label * gaussians.row.groups * _GROUP :]
    for i, name in enumerate(numeric_names(header)):
        mean, weight, squares = own[i // WIDTH * _GROUP + i % WIDTH :][[_MEAN, _WEIGHT, _SQUARES]]
        if weight > 0.0:
            deviation = math.sqrt(max(squares, 0.0) / (weight - unit)) if weight > unit else 0.0
            yield f"{name}: mean {mean:.6g}, deviation {deviation:.6g}"


def check_gaussians(gaussians: Gaussians, slots: int) -> None:
    require(cells=len(gaussians.cells) >= slots * gaussians.classes * gaussians.row.groups * _GROUP)
