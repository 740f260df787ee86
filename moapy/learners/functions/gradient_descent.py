"""Linear models that take a step down the gradient of a loss at each row."""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np

from moapy.core.arrays import Floats, fill
from moapy.core.compiled import kernel
from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.learner import Classifier, Regressor
from moapy.learners.model import Model
from moapy.learners.wording import linear
from moapy.options.kinds import JAVA_INT_MAX, Choice, Float

_LOSSES = ("HINGE", "LOGLOSS", "SQUAREDLOSS")
_HINGE, _LOG, _SQUARED = range(len(_LOSSES))
_DECAY_HELP, _RATE_HELP = "How strongly the weights are pulled towards 0.", "Size of each step."


class GradientDescent(Classifier, Regressor):
    decay = Float("lambdaRegularization", "l", 0.0001, _DECAY_HELP, 0.0, JAVA_INT_MAX)
    learning_rate = Float("learningRate", "r", 0.0001, _RATE_HELP, 0.0, JAVA_INT_MAX)
    loss = Choice("lossFunction", "o", "HINGE", _LOSSES, "The loss: of an SVM, of logistic or of linear regression.")

    def describe(self, model: "Linear", header: Header) -> Iterator[str]:
        names, labels = [attribute.name for attribute in header.inputs], header.target.labels
        for unit, (weights, bias) in enumerate(zip(model.weights, model.biases, strict=True)):
            if not labels:
                yield f"{header.target.name} = {linear(names, weights, bias)}"
            else:
                label = labels[unit] if model.each_class else f"not {labels[0]}"
                yield f"{label} if 0 < {linear(names, weights, bias)}"


class SGD(GradientDescent, name="functions.SGD"):
    """One linear model, which parts the first class from the rest or predicts a number (with -o SQUAREDLOSS).

    Inputs are used as they are, so scale them first. A missing or infinite one contributes nothing. As in MOA, a
    row's weight does not change the size of its step.
    """

    def build(self, header: Header, seed: int) -> Model:
        return FixedSteps(self, header, each_class=False)


class SGDMultiClass(GradientDescent, name="functions.SGDMultiClass"):
    """SGD with a linear model for each class, against the rest."""

    def build(self, header: Header, seed: int) -> Model:
        return FixedSteps(self, header, each_class=bool(header.classes))


class AdaGrad(GradientDescent, name="functions.AdaGrad"):
    """SGD in which each weight's steps shrink as its gradients add up. For numbers the loss is always squared."""

    reference = "Duchi et al., Adaptive subgradient methods for online learning and stochastic optimization, 2011"

    decay = Float("lambdaRegularization", "l", 0.0, _DECAY_HELP)
    learning_rate = Float("learningRate", "r", 0.01, _RATE_HELP)
    epsilon = Float("epsilon", "p", 1e-8, "Added to each divisor, to keep it from 0.")

    def build(self, header: Header, seed: int) -> Model:
        return AdaptiveSteps(self, header)


@kernel
def _sigmoid(z: float) -> float:
    return 1.0 / (1.0 + math.exp(-z))


class Linear(Model):
    """Each unit is a linear model. A subclass writes `step`."""

    __state__ = State(learned="steps weights biases", scratch="sums present")

    def __init__(self, options: GradientDescent, header: Header, *, each_class: bool) -> None:
        super().__init__()
        self.decay, self.rate, self.loss = options.decay, options.learning_rate, _LOSSES.index(options.loss)
        self.numeric, self.each_class, self.steps = not header.classes, each_class, 0.0
        units = header.classes if each_class else 1
        self.weights, self.biases, self.sums = np.zeros((units, len(header.inputs))), np.zeros(units), np.zeros(units)
        self.present = np.zeros(len(header.inputs))

    def step(self, unit: int, output: float, wanted: float) -> None:
        """Move a unit towards a number, or towards the sign of `wanted`."""
        raise NotImplementedError

    def predict(self, x: Floats, votes: Floats) -> None:
        self.look_at(x)
        self.vote(votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.look_at(x)
        self.step_all(y)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.predict(x, votes)
        self.step_all(y)

    def look_at(self, x: Floats) -> None:
        present = self.present
        for i in range(len(x)):
            present[i] = x[i] if math.isfinite(x[i]) else 0.0
        for unit in range(len(self.sums)):
            weights, weighted = self.weights[unit], 0.0
            for i in range(len(x)):
                weighted += present[i] * weights[i]
            self.sums[unit] = weighted + self.biases[unit]

    def vote(self, votes: Floats) -> None:
        if self.numeric and not self.steps:
            votes[0] = math.nan
        elif self.numeric:
            votes[0] = math.inf if math.isnan(self.sums[0]) else self.sums[0]  # NaN would pass for no prediction
        elif not self.steps or len(votes) == 1:
            fill(votes, 0.0)
        elif self.each_class:
            for label in range(len(votes)):
                votes[label] = self.belief(self.sums[label])
        else:
            votes[1] = self.belief(self.sums[0])
            votes[0] = 1.0 - votes[1]
            fill(votes[2:], 0.0)

    def belief(self, output: float) -> float:
        if self.loss != _LOG:
            return 1.0 - (output <= 0.0)
        sure = _sigmoid(abs(output))
        return 1.0 - sure if output <= 0.0 else sure

    def step_all(self, y: float) -> None:
        self.steps += 1.0
        for unit in range(len(self.sums)):
            positive = y == unit if self.each_class else y != 0.0
            self.step(unit, self.sums[unit], y if self.numeric else 2.0 * positive - 1.0)


class FixedSteps(Linear):
    def step(self, unit: int, output: float, wanted: float) -> None:
        z, direction = (wanted - output, 1.0) if self.numeric else (wanted * output, wanted)
        slope = 1.0 * (z < 1.0) if self.loss == _HINGE else _sigmoid(-z) if self.loss == _LOG else z
        weights, present = self.weights[unit], self.present
        kept, step = 1.0 - self.rate * self.decay / self.steps, self.rate * direction * slope
        for i in range(len(weights)):
            weights[i] = weights[i] * kept + step * present[i]
        self.biases[unit] += step


class AdaptiveSteps(Linear):
    __state__ = State(learned="squares bias_squares")

    def __init__(self, options: AdaGrad, header: Header) -> None:
        super().__init__(options, header, each_class=False)
        self.epsilon, self.squares, self.bias_squares = options.epsilon, np.zeros(len(header.inputs)), 0.0

    def step(self, unit: int, output: float, wanted: float) -> None:
        if self.numeric:
            slope = output - wanted
        else:
            slope = _sigmoid(output) - (wanted > 0.0) if self.loss == _LOG else -wanted * (wanted * output < 1.0)
        weights, squares, present = self.weights[unit], self.squares, self.present
        decay = self.decay / (self.steps + self.epsilon)
        for i in range(len(weights)):
            gradient = present[i] * slope + decay * weights[i]
            squares[i] += gradient * gradient
            weights[i] -= self.stride(gradient, squares[i])
        self.bias_squares += slope * slope
        self.biases[unit] -= self.stride(slope, self.bias_squares)

    def stride(self, gradient: float, squares: float) -> float:
        return self.rate / (math.sqrt(squares) + self.epsilon) * gradient if gradient else 0.0

    def carry_over(self, used: Self) -> None:
        self.bias_squares = used.bias_squares
