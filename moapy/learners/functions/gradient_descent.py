"""Linear models that take a step down the gradient of a loss at each row."""

import math
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from moapy.core.arrays import Floats, copy_into, fill, first_largest, with_room
from moapy.core.columns import Columns
from moapy.core.compiled import allocates, kernel, outlined
from moapy.core.header import Header
from moapy.core.state import State, require
from moapy.core.state_steps import Added, Converted
from moapy.learners.functions.stepping import SteppingModel
from moapy.learners.learner import Classifier, Regressor
from moapy.learners.model import Model
from moapy.learners.target_range import TargetRange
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
                label = labels[unit] if len(model.biases) == len(labels) else f"not {labels[0]}"
                yield f"{label} if 0 < {linear(names, weights, bias)}"


class SGD(GradientDescent, name="functions.SGD"):
    """A linear model, trained by stochastic gradient descent. From a third class on, it has one for each class.

    Inputs are used as they are, so scale them first. A missing or infinite one contributes nothing. A row of twice
    the mean weight gets two steps, and one of half gets half a step.

    For numbers the loss is always squared. The bias starts as the targets' mean, and a step stops at the target.
    -o SQUAREDLOSS takes MOA's plain steps instead, which diverge if -r is too large for the inputs.
    """

    def build(self, header: Header, seed: int) -> Model:
        return FixedSteps(self, header, units=1)


class SGDMultiClass(GradientDescent, name="functions.SGDMultiClass"):
    """SGD with a linear model for each class from the start. The one with the highest output wins."""

    def build(self, header: Header, seed: int) -> Model:
        return FixedSteps(self, header, units=header.vote_count)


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


class Linear(SteppingModel):
    """Each unit is a linear model: one for a number or for two classes, or else one for each class against the rest.

    A subclass writes `step_unit`.
    """

    __state__ = State(learned="range", growing="weights biases", scratch="sums present", steps=[Added("range")])

    def __init__(self, options: GradientDescent, header: Header, units: int) -> None:
        super().__init__()
        self.decay, self.rate, self.numeric = options.decay, options.learning_rate, not header.classes
        self.loss = _SQUARED if self.numeric else _LOSSES.index(options.loss)
        self.weights, self.biases = np.zeros((units, len(header.inputs))), np.zeros(units)
        self.sums, self.present = np.zeros(header.vote_count), np.zeros(len(header.inputs))
        self.range, self.may_overshoot = TargetRange(), False

    def __check__(self, columns: Columns) -> None:
        require(biases=len(self.biases) == len(self.weights) and len(self.biases) in (1, len(self.sums)))

    def step_unit(self, unit: int, output: float, wanted: float, share: float) -> None:
        """Move a unit towards a number, or towards the sign of `wanted`."""
        raise NotImplementedError

    def look_at(self, x: Floats) -> None:
        present = self.present
        for i in range(len(x)):
            present[i] = x[i] if math.isfinite(x[i]) else 0.0
        for unit in range(len(self.biases)):
            weights, weighted = self.weights[unit], 0.0
            for i in range(len(x)):
                weighted += present[i] * weights[i]
            self.sums[unit] = weighted + self.biases[unit]

    def vote(self, votes: Floats) -> None:
        if self.numeric and not self.rows:
            votes[0] = math.nan
        elif self.numeric and not self.may_overshoot and not math.isnan(self.sums[0]):
            votes[0] = self.range.bounded(self.sums[0])
        elif self.numeric:
            votes[0] = math.inf if math.isnan(self.sums[0]) else self.sums[0]  # NaN would pass for no prediction
        elif not self.rows or len(votes) == 1:
            fill(votes, 0.0)
        elif len(self.biases) == 1:
            votes[1] = self.belief(self.sums[0])
            votes[0] = 1.0 - votes[1]
            fill(votes[2:], 0.0)
        elif self.loss == _LOG or len(votes) == 2:
            for label in range(len(votes)):
                votes[label] = self.belief(self.sums[label])
        else:  # often no unit claims the row, or several do
            fill(votes, 0.0)
            votes[first_largest(self.sums)] = 1.0

    def belief(self, output: float) -> float:
        if self.loss != _LOG:
            return 1.0 - (output <= 0.0)
        sure = _sigmoid(abs(output))
        return 1.0 - sure if output <= 0.0 else sure

    def step(self, x: Floats, y: float, share: float) -> None:
        if self.numeric:
            self.range.add(y)
        elif y > 1.0 and len(self.biases) < len(self.sums):
            self.add_units(x)
        for unit in range(len(self.biases)):
            positive = y == unit if len(self.biases) > 1 else y != 0.0
            self.step_unit(unit, self.sums[unit], y if self.numeric else 2.0 * positive - 1.0, share)

    @allocates
    def add_units(self, x: Floats) -> None:
        """So far the one unit has spoken for the second class, and its opposite for the first."""
        self.weights, self.biases = with_room(self.weights, len(self.sums)), with_room(self.biases, len(self.sums))
        for i in range(len(x)):
            self.weights[0, i], self.weights[1, i] = -self.weights[0, i], self.weights[0, i]
        self.biases[0], self.biases[1] = -self.biases[0], self.biases[0]
        self.prepare_new_units()
        self.look_at(x)

    def prepare_new_units(self) -> None:
        pass


class FixedSteps(Linear):
    __state__ = State()

    def __init__(self, options: GradientDescent, header: Header, units: int) -> None:
        super().__init__(options, header, units)
        self.may_overshoot = self.numeric and _LOSSES.index(options.loss) == _SQUARED

    def step_unit(self, unit: int, output: float, wanted: float, share: float) -> None:
        if self.loss == _SQUARED:
            step = (self.rate if self.may_overshoot else self.rate_up_to_target()) * share * (wanted - output)
        else:
            margin = wanted * output
            step = self.rate * share * wanted * (1.0 * (margin < 1.0) if self.loss == _HINGE else _sigmoid(-margin))
        weights, present, kept = self.weights[unit], self.present, 1.0 - self.rate * self.decay / self.rows * share
        for i in range(len(weights)):
            weights[i] = weights[i] * kept + step * present[i]
        if self.numeric and not self.may_overshoot:  # or it would take thousands of rows to reach the targets' level
            step = max(self.rate_up_to_target(), 1.0 / self.rows) * share * (wanted - output)
        self.biases[unit] += step

    def rate_up_to_target(self) -> float:
        squares = 1.0
        for value in self.present:
            squares += value * value
        if self.rate * squares > 1.0:
            self.range.tighten()
        return min(self.rate, 1.0 / squares)


def _squares_by_unit(old: dict[str, Any]) -> dict[str, Any]:
    return {**old, "squares": old["squares"][None], "bias_squares": np.array([old["bias_squares"]])}


class AdaptiveSteps(Linear):
    __state__ = State(growing="squares bias_squares", steps=[Converted("squares for each unit", _squares_by_unit)])

    def __init__(self, options: AdaGrad, header: Header) -> None:
        super().__init__(options, header, units=1)
        self.epsilon, self.squares, self.bias_squares = options.epsilon, np.zeros((1, len(header.inputs))), np.zeros(1)

    def __check__(self, columns: Columns) -> None:
        require(squares=len(self.squares) == len(self.bias_squares) == len(self.biases))

    def step_unit(self, unit: int, output: float, wanted: float, share: float) -> None:
        if self.loss == _SQUARED:
            slope = output - wanted
        else:
            slope = _sigmoid(output) - (wanted > 0.0) if self.loss == _LOG else -wanted * (wanted * output < 1.0)
        weights, squares, present = self.weights[unit], self.squares[unit], self.present
        decay = self.decay / (self.rows + self.epsilon)
        for i in range(len(weights)):
            gradient = present[i] * slope + decay * weights[i]
            squares[i] += share * gradient * gradient
            weights[i] -= self.stride(share * gradient, squares[i])
        self.bias_squares[unit] += share * slope * slope
        self.biases[unit] -= self.stride(share * slope, self.bias_squares[unit])
        if self.numeric and slope:
            self.shorten_a_runaway_step(output, slope, share)

    @outlined
    def shorten_a_runaway_step(self, before: float, slope: float, share: float) -> None:
        """A weight's first step has the same length whatever its input's size, so a large input throws it far out."""
        weights, squares, present, after = self.weights[0], self.squares[0], self.present, self.biases[0]
        for i in range(len(weights)):
            after += weights[i] * present[i]
        gain = (before - after) / slope
        if self.range.must_shorten(gain, 1.0, before, after):
            too_much = 1.0 - 1.0 / gain
            for i in range(len(weights)):
                weights[i] += too_much * self.stride(share * present[i] * slope, squares[i])
            self.biases[0] += too_much * self.stride(share * slope, self.bias_squares[0])

    def stride(self, gradient: float, squares: float) -> float:
        return self.rate / (math.sqrt(squares) + self.epsilon) * gradient if gradient else 0.0

    @allocates
    def prepare_new_units(self) -> None:
        units = len(self.biases)
        self.squares, self.bias_squares = with_room(self.squares, units), with_room(self.bias_squares, units)
        copy_into(self.squares[1], self.squares[0])
        self.bias_squares[1] = self.bias_squares[0]

    def carry_over(self, used: Self) -> None:
        self.bias_squares[0] = used.bias_squares[0]
