"""The leaves of a regression tree: their linear models, and their search for a split."""

import math

import numpy as np

from moapy.core.arrays import Floats, copy_into, fill
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, outlined
from moapy.core.header import NO_LABELS, NUMERIC, Header
from moapy.core.java_random import JavaRandom
from moapy.core.lanes import WIDTH, load, padded, store, where
from moapy.core.state import State, require
from moapy.learners.observers.cut_points import CutPoints
from moapy.learners.observers.moments import POPULATION, InputMoments, Moments
from moapy.learners.observers.numeric_row import NumericRow
from moapy.learners.observers.ranking import NO_RANKING, Ranking, ranked
from moapy.learners.observers.sweep import Sweep, VarianceCriterion, plus

ALL_INPUTS = -1
DEVIATIONS = 3.0
"""Inputs and targets are measured in units of this many standard deviations."""


class Scale(Compiled):
    """The means and deviations over the whole stream, and the present row in those terms."""

    __state__ = State(learned="inputs target", scratch="row standard drawn")

    def __init__(self, header: Header) -> None:
        self.row, self.inputs, self.target = NumericRow(header), InputMoments(header, POPULATION), Moments(POPULATION)
        self.standard = np.zeros(padded(len(header.positions(*NUMERIC))))
        self.all_inputs, self.drawn = len(header.inputs), np.zeros(len(header.inputs), np.bool_)

    def look_at(self, x: Floats) -> None:
        self.row.look_at(x)
        self.standardise()

    def add_inputs(self, weight: float) -> None:
        self.inputs.add(self.row, weight, weight)
        self.standardise()

    def standardise(self) -> None:
        for at in range(0, len(self.standard), WIDTH):
            deviations = load(self.inputs.deviations, at)
            store(
                self.standard,
                at,
                where(deviations > 0.0, self.inputs.distances(self.row, at) / (deviations * DEVIATIONS), 0.0),
            )

    def standard_target(self, y: float) -> float:
        return (y - self.target.mean) / (DEVIATIONS * self.target.deviation) if self.target.deviation > 0.0 else 0.0

    def plain_target(self, standard: float) -> float:
        return standard * self.target.deviation * DEVIATIONS + self.target.mean if self.target.weight > 1.0 else 0.0


class RegressionLeaf(Compiled):
    """It watches the inputs at `positions`, in rising order. A negative position stands for none."""

    __state__ = State(learned="totals weight_at_last_try positions cut_points slopes bias has_slopes")

    def __init__(self, header: Header, subspace_size: int) -> None:
        numerics = len(header.positions(*NUMERIC))
        self.totals = (0.0, 0.0, 0.0)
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
        return self.totals[1] / self.totals[0] if self.totals[0] > 0.0 else 0.0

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
        self.totals = plus(self.totals, (weight, weight * y, weight * y * y))
        # MOA counts each row once here whatever its weight, and its curves with bagging depend on that.
        self.cut_points.observe(x, self.positions, (1.0, y, y * y))

    def fit(self, y: float, weight: float, rate: float, scale: Scale, random: JavaRandom) -> None:
        """Take a step of gradient descent for each unit of weight, and a part of one for the rest."""
        if not self.has_slopes:
            self.draw_slopes(scale, random)
        for done in range(math.ceil(weight)):
            step = (scale.standard_target(y) - self.standard_estimate(scale)) * (rate * min(weight - done, 1.0))
            for at in range(0, len(self.slopes), WIDTH):
                store(self.slopes, at, load(self.slopes, at) + load(scale.standard, at) * step)
            self.bias += step * (scale.target.weight > 1.0)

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
