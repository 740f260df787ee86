"""The leaves of a regression tree: their linear models, and their search for a split."""

import numpy as np

from moapy.core.arrays import Floats, copy_into, fill
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, outlined
from moapy.core.header import NO_LABELS, NUMERIC, Header
from moapy.core.java_random import JavaRandom
from moapy.core.lanes import WIDTH, load, padded, store, where
from moapy.core.state import State, require
from moapy.core.state_steps import Added
from moapy.learners.observers.cut_points import CutPoints
from moapy.learners.observers.moments import POPULATION, Centred, InputMoments, Moments, squared_length
from moapy.learners.observers.numeric_row import NumericRow
from moapy.learners.observers.ranking import NO_RANKING, Ranking, ranked
from moapy.learners.observers.sweep import Sweep, Totals, VarianceCriterion, plus
from moapy.learners.target_range import TargetRange, likely_range

_LEAST_SHARE = 1e-6
_FAR_FROM_ZERO = 5.0  # deviations
ALL_INPUTS = -1
DEVIATIONS = 3.0
"""Inputs and targets are measured in units of this many standard deviations."""


class Scale(Compiled):
    """The means and deviations over the whole stream, and the present row in those terms."""

    __state__ = State(
        learned="inputs target range",
        scratch="row standard drawn",
        steps=[Added("range", lambda old: likely_range(old["target"]))],
    )

    def __init__(self, header: Header) -> None:
        self.row, self.inputs, self.target = NumericRow(header), InputMoments(header, POPULATION), Moments(POPULATION)
        self.range = TargetRange()
        self.standard = np.zeros(padded(len(header.positions(*NUMERIC))))
        self.all_inputs, self.drawn = len(header.inputs), np.zeros(len(header.inputs), np.bool_)

    def look_at(self, x: Floats) -> None:
        self.row.look_at(x)
        self.standardise()

    def add_target(self, y: float, weight: float) -> None:
        self.target.add(y, weight)
        self.range.add(y)

    def add_inputs(self, weight: float) -> bool:
        """Say whether an input may have woken."""
        wakes = self.inputs.add(self.row, weight)
        self.standardise()
        return wakes

    def standardise(self) -> None:
        for at in range(0, len(self.standard), WIDTH):
            deviations = load(self.inputs.deviations, at)
            store(
                self.standard,
                at,
                where(deviations > 0.0, self.inputs.distances(self.row, at) / (deviations * DEVIATIONS), 0.0),
            )

    def is_far_from_zero(self) -> bool:
        return abs(self.target.mean) > _FAR_FROM_ZERO * self.target.deviation

    def is_weighted(self) -> bool:
        return self.target.weight != self.range.rows

    def standard_target(self, y: float) -> float:
        return (y - self.target.mean) / (DEVIATIONS * self.target.deviation) if self.target.deviation > 0.0 else 0.0

    def plain_target(self, standard: float) -> float:
        return standard * self.target.deviation * DEVIATIONS + self.target.mean if self.target.weight > 1.0 else 0.0


class RegressionLeaf(Centred):
    """It watches the inputs at `positions`, in rising order. A negative position stands for none."""

    __state__ = State(
        learned="totals weight_at_last_try positions cut_points slopes bias has_slopes first_guess",
        steps=[Added("first_guess")],
    )

    def __init__(self, header: Header, subspace_size: int) -> None:
        numerics = len(header.positions(*NUMERIC))
        super().__init__()
        self.totals, self.first_guess = (0.0, 0.0, 0.0), 0.0
        self.weight_at_last_try = 0.0
        self.subspace_size = subspace_size
        self.positions = np.zeros(numerics if subspace_size == ALL_INPUTS else min(numerics, subspace_size), np.int64)
        self.cut_points = CutPoints(len(self.positions), 2**62)
        self.slopes, self.bias, self.has_slopes = np.zeros(padded(numerics)), 0.0, False

    def __check__(self, columns: Columns) -> None:
        if self.totals[0] != 0.0:  # or else it has yet to choose them
            watched = [position for position in self.positions.tolist() if position != -1]
            require(positions=all(0 <= at < columns.inputs and columns.label_counts[at] == NO_LABELS for at in watched))

    def inherit(self, parent: "RegressionLeaf") -> None:
        copy_into(self.slopes, parent.slopes)
        self.bias, self.has_slopes = parent.bias, True

    def mean(self) -> float:
        """Until it has a row's weight, the first guess makes up the rest."""
        weight, total, _ = self.totals
        if weight >= 1.0:
            return self.origin + total / weight
        return self.origin * weight + total + self.first_guess * (1.0 - weight)

    def mean_of(self, side: Totals) -> float:
        """Of one side of a split. If that has no rows, or only what rounding left, the leaf's mean stands in."""
        return self.origin + side[1] / side[0] if side[0] > _LEAST_SHARE * self.totals[0] else self.mean()

    def standard_estimate(self, scale: Scale) -> float:
        result = 0.0
        for i in range(scale.row.count):
            result += self.slopes[i] * scale.standard[i]
        return result + self.bias * (scale.target.weight > 1.0)

    @outlined
    def choose_inputs(self, scale: Scale, random: JavaRandom) -> None:
        """Nominal inputs are drawn too, and then passed over."""
        fill(scale.drawn, self.subspace_size == ALL_INPUTS)
        for _ in range(self.subspace_size):
            position = random.next_int(scale.all_inputs)
            while scale.drawn[position]:
                position = random.next_int(scale.all_inputs)
            scale.drawn[position] = True
        fill(self.positions, -1)
        count = 0
        for position in scale.row.positions[: scale.row.count]:
            if scale.drawn[position]:
                self.positions[count] = position
                count += 1

    def observe(self, x: Floats, y: float, weight: float) -> None:
        if self.moves_origin(y):
            self.totals = self.totals[0], 0.0, 0.0
            self.cut_points.zero_targets()
        distance = y - self.origin
        totals = weight, weight * distance, weight * distance * distance
        self.totals = plus(self.totals, totals)
        self.cut_points.observe(x, self.positions, totals)

    def fit(self, y: float, weight: float, rate: float, scale: Scale, random: JavaRandom) -> None:
        """Take a step of gradient descent for each unit of weight, and a part of one for the rest.

        Where the steps would run away, take the one that just fits the row.
        """
        if not self.has_slopes:
            self.draw_slopes(scale, random)
        if scale.target.weight <= 1.0:
            return
        estimate = self.standard_estimate(scale)
        error = scale.standard_target(y) - estimate
        reach = 1.0 + squared_length(scale.standard)  # how far a step of 1 moves this row's estimate
        step = error * rate * weight
        if weight > 1.0:
            whole = np.floor(weight)
            error_left = (1.0 - rate * reach) ** whole * (1.0 - rate * reach * (weight - whole))
            step = error * (1.0 - error_left) / reach
        before, after = scale.plain_target(estimate), scale.plain_target(estimate + step * reach)
        if scale.range.must_shorten(rate * reach, weight, before, after):
            step = error / reach
        for at in range(0, len(self.slopes), WIDTH):
            store(self.slopes, at, load(self.slopes, at) + load(scale.standard, at) * step)
        self.bias += step

    def draw_slopes(self, scale: Scale, random: JavaRandom) -> None:
        """MOA draws for nominal inputs too, though it never uses those slopes."""
        numeric = 0
        for position in range(scale.all_inputs):
            slope = 2.0 * random.next_double() - 1.0
            if numeric < scale.row.count and scale.row.positions[numeric] == position:
                self.slopes[numeric] = slope
                numeric += 1
        self.bias, self.has_slopes = 2.0 * random.next_double() - 1.0, True

    def best_of(self, numeric: int, criterion: VarianceCriterion, sweep: Sweep) -> tuple[int, float]:
        """Fill the sweep with the thresholds on a numeric input, and return the best, if any, and its merit."""
        self.cut_points.offer(numeric, self.totals, sweep)
        return sweep.best(criterion, self.totals) if sweep.count else (0, 0.0)

    def rank_inputs(self, criterion: VarianceCriterion, sweep: Sweep) -> Ranking:
        ranking = NO_RANKING
        for numeric in range(len(self.cut_points.roots)):
            merit = self.best_of(numeric, criterion, sweep)[1]
            if sweep.count:
                ranking = ranked(ranking, numeric, merit)
        return ranking
