"""Detectors that sum how far the values are above their mean so far."""

from moapy.core.state import State
from moapy.detectors.detector import ChangeDetector, Detector
from moapy.options.kinds import JAVA_FLOAT_MAX, Float, Int

_PAGE = "Page, Continuous inspection schemes, Biometrika 1954"


def patience(default: int) -> Int:
    return Int("minNumInstances", "n", default, "Values to see before reporting a change.", 0)


class CusumDM(ChangeDetector, name="CusumDM"):
    """Finds a rise in the mean, by a sum of how far the values are above it that never falls below 0."""

    reference = _PAGE

    min_instances = patience(30)
    delta = Float("delta", "d", 0.005, "Rise that is tolerated.", 0.0, 1.0)
    threshold = Float("lambda", "l", 50.0, "Sum at which a change is reported.", 0.0, JAVA_FLOAT_MAX)

    def build(self) -> Detector:
        return Cusum(self.min_instances, self.threshold, self.delta, 1.0)


class PageHinkleyDM(ChangeDetector, name="PageHinkleyDM"):
    """Finds a rise in the mean, by a fading sum of how far the values are above it."""

    reference = _PAGE

    min_instances, delta, threshold = CusumDM.min_instances, CusumDM.delta, CusumDM.threshold
    alpha = Float("alpha", "a", 0.9999, "Share of the sum that is kept at each value.", 0.0, 1.0)

    def build(self) -> Detector:
        return PageHinkley(self.min_instances, self.threshold, self.delta, self.alpha)


class GeometricMovingAverageDM(ChangeDetector, name="GeometricMovingAverageDM"):
    """Finds a rise in the mean, by a moving average of how far the values are above it.

    On errors of 0 and 1, that average never reaches the default threshold: lower -l.
    """

    reference = "Roberts, Control chart tests based on geometric moving averages, Technometrics 1959"

    min_instances = patience(30)
    threshold = Float("lambda", "l", 1.0, "Average at which a change is reported.", 0.0, JAVA_FLOAT_MAX)
    alpha = Float("alpha", "a", 0.99, "Share of the average that is kept at each value.", 0.0, 1.0)

    def build(self) -> Detector:
        return MovingExcess(self.min_instances, self.threshold, 0.0, self.alpha)


class MeanExcess(Detector):
    __state__ = State(learned="count mean excess")

    def __init__(self, min_instances: int, threshold: float, delta: float, alpha: float) -> None:
        super().__init__()
        self.min_instances, self.threshold, self.delta, self.alpha = min_instances, threshold, delta, alpha
        self.count, self.mean, self.excess = 0, 0.0, 0.0

    def excess_with(self, value: float) -> float:
        raise NotImplementedError

    def add(self, value: float) -> bool:
        if self.changed:
            self.count, self.mean, self.excess = 0, 0.0, 0.0
        self.count += 1
        self.mean += (value - self.mean) / self.count
        self.excess = self.excess_with(value)
        self.changed = self.count + 1 >= self.min_instances and self.excess > self.threshold  # MOA counts from 1
        return self.changed

    def estimate(self) -> float:
        return self.mean


class Cusum(MeanExcess):
    def excess_with(self, value: float) -> float:
        return max(0.0, self.excess + value - self.mean - self.delta)


class PageHinkley(MeanExcess):
    def excess_with(self, value: float) -> float:
        return self.alpha * self.excess + (value - self.mean - self.delta)


class MovingExcess(MeanExcess):
    def excess_with(self, value: float) -> float:
        return self.alpha * self.excess + (1.0 - self.alpha) * (value - self.mean)
