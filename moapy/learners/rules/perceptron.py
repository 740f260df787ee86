import math
from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.compiled import outlined
from moapy.core.header import NUMERIC, Header
from moapy.core.java_random import JavaRandom
from moapy.core.lanes import WIDTH, load, padded, store, where
from moapy.core.state import State
from moapy.core.state_steps import Added
from moapy.learners.learner import Regressor
from moapy.learners.observers.moments import SAMPLE, InputMoments, Moments, squared_length
from moapy.learners.observers.numeric_row import NumericRow
from moapy.learners.regression_model import RowCountingModel
from moapy.learners.rules.function import FunctionModel
from moapy.learners.target_range import FEW_ROWS, TargetRange, likely_range
from moapy.learners.wording import linear, numeric_names
from moapy.options.kinds import Flag, Float, Int


class Perceptron(Regressor, name="rules.functions.Perceptron"):
    """A linear model of the standardised numeric inputs, trained by gradient descent.

    When the weights grow large, they are scaled back to an absolute sum of 1. A prediction that is far outside the
    targets seen gives way to the nearest of them.
    """

    constant_rate = Flag("learningRatio_Decay_set_constant", "d", "Keep the size of the steps constant.")
    learning_ratio = Float("learningRatio", "l", 0.025, "Size of the first step.")
    decay = Float(
        "learningRateDecay", "m", 0.001, "After n rows, steps are smaller by a factor of 1 + n times this.", 0.0
    )
    error_fading = Float("fadingFactor", "e", 0.99, "Has no effect, as in MOA.", 0.0, 1.0).hidden()
    seed = Int("randomSeed", "r", 1, "Seed of the first weights. Inside a rule, the rule set's seed takes its place.")

    @classmethod
    def python_name(cls) -> str:
        return "PerceptronRegressor"

    def build(self, header: Header, seed: int) -> "LinearModel":
        return LinearModel(header, self.learning_ratio, 0.0 if self.constant_rate else self.decay, self.seed)

    def describe(self, model: "LinearModel", header: Header) -> Iterator[str]:
        inputs, scale = model.inputs, model.target_scale()
        slopes = model.weights * scale / np.where(inputs.deviations > 0.0, inputs.deviations, np.inf)
        intercept = model.target.mean + model.bias * scale - np.nansum(slopes * inputs.means)
        yield f"{header.target.name} = {linear(numeric_names(header), slopes, intercept)}"


class LinearModel(FunctionModel, RowCountingModel):
    __state__ = State(
        learned="random inputs target range weights bias",
        scratch="row standard",
        steps=[Added("range", lambda old: likely_range(old["target"]))],
    )

    def __init__(self, header: Header, learning_ratio: float, decay: float, seed: int) -> None:
        super().__init__()
        self.learning_ratio, self.decay, self.random = learning_ratio, decay, JavaRandom(seed)
        self.row, self.inputs, self.target = NumericRow(header), InputMoments(header, SAMPLE), Moments(SAMPLE)
        self.weights, self.standard = (np.zeros(padded(len(header.positions(*NUMERIC)))) for _ in range(2))
        self.bias, self.range = 0.0, TargetRange()

    def reseed(self, seed: int) -> None:
        self.random.reseed(seed)

    def estimate(self, x: Floats) -> float:
        self.row.look_at(x)
        return self.range.bounded(self.plain_target(self.standard_estimate()))

    def plain_target(self, standard: float) -> float:
        return standard * self.target_scale() + self.target.mean

    def target_scale(self) -> float:
        return self.target.deviation if self.target.deviation > 0.0 else 1.0

    def standard_estimate(self) -> float:
        weights, standard, result = self.weights, self.standard, 0.0
        # MOA takes an input that has not varied in its own units. Once it has kept still for long, it has no say here.
        unknown_deviation = math.inf if self.range.rows > FEW_ROWS else 1.0
        for at in range(0, len(standard), WIDTH):
            deviations = load(self.inputs.deviations, at)
            store(
                standard,
                at,
                self.inputs.distances(self.row, at) / where(deviations > 0.0, deviations, unknown_deviation),
            )
        for i in range(self.row.count):
            result += weights[i] * standard[i]
        return result + self.bias

    def update(self, x: Floats, y: float, weight: float) -> None:
        weights, count = self.weights, self.row.count
        if self.target.weight == 0.0:
            for i in range(count):
                weights[i] = 2.0 * self.random.next_double() - 1.0
            self.bias = 2.0 * self.random.next_double() - 1.0
        weight = self.as_rows(weight)
        if self.inputs.add(self.row, weight):
            self.wake(weight)
        self.target.add(y, weight)
        self.range.add(y)
        step = self.step_towards(y, weight)
        for at in range(0, len(weights), WIDTH):
            store(weights, at, load(weights, at) + load(self.standard, at) * step)
        self.bias += step
        size = 0.0
        for i in range(count):
            size += abs(weights[i])
        size += abs(self.bias)
        if size > max(count, 1):
            for at in range(0, len(weights), WIDTH):
                store(weights, at, load(weights, at) / size)
            self.bias /= size

    @outlined
    def wake(self, weight: float) -> None:
        """The weight of an input that was constant is still the random one that it started with."""
        for i in range(self.row.count):
            if self.inputs.has_just_woken(i, self.row, weight):
                self.range.tighten()
                self.weights[i] = 0.0

    def step_towards(self, y: float, weight: float) -> float:
        """Return the step of gradient descent or, where that would run away, the one that just fits the row."""
        estimate = self.standard_estimate()
        error = (y - self.target.mean) / self.target_scale() - estimate
        rate = self.learning_ratio / (1.0 + self.target.weight * self.decay) * weight
        reach = 1.0 + squared_length(self.standard)  # how far a step of 1 moves this row's estimate
        before, after = self.plain_target(estimate), self.plain_target(estimate + rate * error * reach)
        return error / reach if self.range.must_shorten(rate * reach, weight, before, after) else rate * error
