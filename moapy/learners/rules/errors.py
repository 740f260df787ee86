"""Fading measures of a predictor's error, by which rules choose and weigh."""

import math

from moapy.core.compiled import Compiled
from moapy.core.state import State
from moapy.options.component import Component
from moapy.options.kinds import Float

_FADING = 0.99


class FadingError(Compiled):
    __state__ = State(learned="weight errors targets distances")

    def __init__(self, *, squared: bool, relative: bool) -> None:
        self.squared, self.relative = squared, relative
        self.weight = self.errors = self.targets = self.distances = 0.0

    def add(self, estimate: float, y: float, weight: float) -> None:
        self.weight = weight + _FADING * self.weight
        self.errors = self.cost(estimate - y) * weight + _FADING * self.errors
        if self.relative:
            self.targets = y * weight + _FADING * self.targets
            self.distances = self.cost(estimate - self.targets / self.weight) * weight + _FADING * self.distances

    def forget(self) -> None:
        self.weight = self.errors = self.targets = self.distances = 0.0

    def cost(self, difference: float) -> float:
        return difference * difference if self.squared else abs(difference)

    def value(self) -> float:
        """Return the error, which is infinite until there is one."""
        if self.weight == 0.0:
            return math.inf
        mean = self.errors / (self.distances if self.relative else self.weight)
        return math.sqrt(mean) if self.squared else mean


class ErrorMeasure(Component, role="error measure", package="moa.classifiers.rules.multilabel.errormeasurers"):
    squared = relative = False

    fading = Float("fadingErrorFactor", "f", _FADING, "Has no effect, as in MOA.", 0.0, 1.0).hidden()

    def build(self) -> FadingError:
        return FadingError(squared=self.squared, relative=self.relative)


class MeanAbsoluteDeviationMT(ErrorMeasure, name="MeanAbsoluteDeviationMT"):
    """The fading mean of the absolute error."""


class RelativeMeanAbsoluteDeviationMT(ErrorMeasure, name="RelativeMeanAbsoluteDeviationMT"):
    """The fading absolute error, over the predictions' distance from the mean target."""

    relative = True


class RootMeanSquaredErrorMT(ErrorMeasure, name="RootMeanSquaredErrorMT"):
    """The root of the fading mean of the squared error."""

    squared = True


class RelativeRootMeanSquaredErrorMT(ErrorMeasure, name="RelativeRootMeanSquaredErrorMT"):
    """The root of the fading squared error, over the predictions' squared distance from the mean target."""

    squared = relative = True
