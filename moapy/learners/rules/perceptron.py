from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.header import NUMERIC, Header
from moapy.core.java_random import JavaRandom
from moapy.core.lanes import WIDTH, load, padded, store, where
from moapy.core.state import State
from moapy.learners.learner import Regressor
from moapy.learners.observers.moments import SAMPLE, InputMoments, Moments
from moapy.learners.observers.numeric_row import NumericRow
from moapy.learners.rules.function import FunctionModel
from moapy.learners.wording import linear, numeric_names
from moapy.options.kinds import Flag, Float, Int

_LEAST_DEVIATION = 1e-7


class Perceptron(Regressor, name="rules.functions.Perceptron"):
    """A linear model of the standardised numeric inputs, trained by gradient descent.

    When the weights grow large, they are scaled back to an absolute sum of 1.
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
        slopes = model.weights * scale / np.where(inputs.deviations > _LEAST_DEVIATION, inputs.deviations, np.inf)
        intercept = model.target.mean + model.bias * scale - np.nansum(slopes * inputs.means)
        yield f"{header.target.name} = {linear(numeric_names(header), slopes, intercept)}"


class LinearModel(FunctionModel):
    __state__ = State(learned="random inputs target weights bias", scratch="row standard")

    def __init__(self, header: Header, learning_ratio: float, decay: float, seed: int) -> None:
        super().__init__()
        self.learning_ratio, self.decay, self.random = learning_ratio, decay, JavaRandom(seed)
        self.row, self.inputs, self.target = NumericRow(header), InputMoments(header, SAMPLE), Moments(SAMPLE)
        self.weights, self.standard = (np.zeros(padded(len(header.positions(*NUMERIC)))) for _ in range(2))
        self.bias = 0.0

    def reseed(self, seed: int) -> None:
        self.random.reseed(seed)

    def estimate(self, x: Floats) -> float:
        self.row.look_at(x)
        return self.standard_estimate() * self.target_scale() + self.target.mean

    def target_scale(self) -> float:
        return self.target.deviation if self.target.deviation > _LEAST_DEVIATION else 1.0

    def standard_estimate(self) -> float:
        weights, standard, result = self.weights, self.standard, 0.0
        for at in range(0, len(standard), WIDTH):
            deviations = load(self.inputs.deviations, at)
            store(
                standard,
                at,
                self.inputs.distances(self.row, at) / where(deviations > _LEAST_DEVIATION, deviations, 1.0),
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
        self.inputs.add(self.row, weight, weight)
        self.target.add(y, weight)
        error = (y - self.target.mean) / self.target_scale() - self.standard_estimate()
        step = self.learning_ratio / (1.0 + self.target.weight * self.decay) * error
        for at in range(0, len(weights), WIDTH):
            store(weights, at, load(weights, at) + load(self.standard, at) * step * weight)
        self.bias += step * weight
        size = 0.0
        for i in range(count):
            size += abs(weights[i])
        size += abs(self.bias)
        if size > count:
            for at in range(0, len(weights), WIDTH):
                store(weights, at, load(weights, at) / size)
            self.bias /= size
