"""The predictors that a rule can have. MOA names them for several targets; here there is one."""

import math
from collections.abc import Iterator
from typing import Any

from moapy.core.arrays import Floats
from moapy.core.compiled import Compiled
from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.learner import DEFAULT_SEED
from moapy.learners.rules.errors import ErrorMeasure, MeanAbsoluteDeviationMT
from moapy.learners.rules.function import FUNCTIONS, FunctionModel
from moapy.learners.rules.perceptron import Perceptron
from moapy.learners.rules.target_mean import TargetMean
from moapy.options.component import Component
from moapy.options.kinds import Int, Part


class Predictor(Compiled):
    """One function."""

    __state__ = State(learned="function")

    def __init__(self, function: FunctionModel) -> None:
        self.function = function

    def estimate(self, x: Floats) -> float:
        return self.function.estimate(x)

    def update(self, x: Floats, y: float, weight: float) -> None:
        self.function.update(x, y, weight)

    def reseed(self, seed: int) -> None:
        self.function.reseed(seed)

    def narrow(self) -> None:
        self.function.narrow()


class BetterOfTwo(Predictor):
    __state__ = State(learned="first second first_error second_error trained", scratch="first_estimate second_estimate")

    def __init__(self, first: Predictor, second: Predictor, error: ErrorMeasure) -> None:
        self.first, self.second = first, second
        self.first_error, self.second_error = error.build(), error.build()
        self.first_estimate = self.second_estimate = 0.0
        self.trained = False

    def prefers_second(self) -> bool:
        first, second = self.first_error.value(), self.second_error.value()
        return second < (math.inf if math.isnan(first) else first)

    def estimate(self, x: Floats) -> float:
        self.first_estimate, self.second_estimate = self.first.estimate(x), self.second.estimate(x)
        return self.second_estimate if self.prefers_second() else self.first_estimate

    def update(self, x: Floats, y: float, weight: float) -> None:
        if self.trained:
            self.first_error.add(self.first_estimate, y, weight)
            self.second_error.add(self.second_estimate, y, weight)
        self.trained = True
        self.first.update(x, y, weight)
        self.second.update(x, y, weight)

    def reseed(self, seed: int) -> None:
        self.first.reseed(seed)
        self.second.reseed(seed)

    def narrow(self) -> None:
        self.first_error.forget()
        self.second_error.forget()
        self.first.narrow()
        self.second.narrow()


class RulePredictor(Component, role="rule predictor", package="moa.classifiers.rules.multilabel.functions"):
    seed = Int("randomSeedOption", "r", 1, "Has no effect, as in MOA: the rule set's seed takes its place.").hidden()

    def build(self, header: Header) -> Predictor:
        raise NotImplementedError

    def describe(self, predictor: Any, header: Header) -> Iterator[str]:
        raise NotImplementedError


class SinglePredictor(RulePredictor):
    function: Any

    def build(self, header: Header) -> Predictor:
        return Predictor(self.function.build(header, DEFAULT_SEED))

    def describe(self, predictor: Predictor, header: Header) -> Iterator[str]:
        return self.function.describe(predictor.function, header)


class MultiTargetMeanRegressor(SinglePredictor, name="MultiTargetMeanRegressor"):
    """A rule predicts the mean of its targets."""

    function = Part("baseLearner", "l", TargetMean, TargetMean(), "The kind of mean.", FUNCTIONS)


class MultiTargetPerceptronRegressor(SinglePredictor, name="MultiTargetPerceptronRegressor"):
    """A rule predicts by a linear model."""

    function = Part("baseLearner", "l", Perceptron, Perceptron(), "The linear model.", FUNCTIONS)


class AdaptiveMultiTargetRegressor(RulePredictor, name="AdaptiveMultiTargetRegressor"):
    """A rule trains two predictors, and uses the one whose error is lower."""

    first = Part("baseLearner1", "l", SinglePredictor, MultiTargetMeanRegressor(), "The one that wins a tie.")
    second = Part("baseLearner2", "m", SinglePredictor, MultiTargetPerceptronRegressor(), "The other.")
    error = Part("errorMeasurer", "e", ErrorMeasure, MeanAbsoluteDeviationMT(), "How they are compared.")

    def build(self, header: Header) -> Predictor:
        return BetterOfTwo(self.first.build(header), self.second.build(header), self.error)

    def describe(self, predictor: BetterOfTwo, header: Header) -> Iterator[str]:
        if predictor.prefers_second():
            return self.second.describe(predictor.second, header)
        return self.first.describe(predictor.first, header)
