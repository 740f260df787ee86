"""Detectors that compare the values before and after a cut point, by Hoeffding's and McDiarmid's bounds."""

import math

from moapy.core.compiled import kernel
from moapy.core.state import State
from moapy.detectors.detector import ChangeDetector, Detector
from moapy.options.kinds import Choice, Float

_SIDES = ("One-sided", "Two-sided")
_SIDES_HELP = "Under Two-sided it also starts afresh, with no report, when the mean falls."


class HoeffdingDetector(ChangeDetector):
    reference = "Frias-Blanco et al., Online and non-parametric drift detection methods based on Hoeffding's bounds"

    change_confidence = Float("driftConfidence", "d", 0.001, "Accepted chance of a false change.", 0.0, 1.0)
    warning_confidence = Float("warningConfidence", "w", 0.005, "Accepted chance of a false warning.", 0.0, 1.0)


class HDDM_A_Test(HoeffdingDetector, name="HDDM_A_Test"):
    """Reports a change when the mean has risen since it was lowest. It suits abrupt changes."""

    sides = Choice("typeOfTest", "t", "Two-sided", _SIDES, _SIDES_HELP)

    def build(self) -> Detector:
        return HddmOfMeans(self)


class HDDM_W_Test(HoeffdingDetector, name="HDDM_W_Test"):
    """Reports a change when a moving average has risen since it was lowest. It suits gradual changes."""

    step = Float("lambda", "m", 0.05, "Weight of the newest value in the moving averages.", 0.0, 1.0)
    sides = Choice("typeOfTest", "t", "One-sided", _SIDES, _SIDES_HELP)

    def build(self) -> Detector:
        return HddmOfMovingAverages(self)


def _half_surprise(chance: float) -> float:
    return 0.5 * math.log(1.0 / chance) if chance else math.inf


class HddmOfMeans(Detector):
    """At each of two cut points, the lowest and the highest, it keeps the count, the sum and the mean's bound."""

    __state__ = State(learned="count total mean low high count_since_cut mean_since_cut")

    def __init__(self, options: HDDM_A_Test) -> None:
        super().__init__()
        self.two_sided, self.cut_surprise = options.sides == "Two-sided", _half_surprise(options.change_confidence)
        self.change_surprise = _half_surprise(options.change_confidence / 2)
        self.warning_surprise = _half_surprise(options.warning_confidence / 2)
        self.count = self.total = self.mean = 0.0
        self.low, self.high = (0.0, 0.0, math.inf), (0.0, 0.0, -math.inf)
        self.count_since_cut = self.mean_since_cut = 0.0

    def add(self, value: float) -> bool:
        self.count += 1.0
        self.total += value
        self.mean = mean = self.total / self.count
        bound = math.sqrt(self.cut_surprise / self.count)
        if mean + bound <= self.low[2]:
            self.low = self.count, self.total, mean + bound
        if mean - bound >= self.high[2]:
            self.high = self.count, self.total, mean - bound
        self.changed = self.has_moved(self.low, 1.0, self.change_surprise)
        self.warning = self.has_moved(self.low, 1.0, self.warning_surprise) & (not self.changed)
        if self.changed or (self.two_sided and self.has_moved(self.high, -1.0, self.change_surprise)):
            count, total, _ = self.low if self.changed else self.high
            self.count_since_cut, self.mean_since_cut = self.count - count, (self.total - total) / (self.count - count)
            self.count = self.total = 0.0
            self.low, self.high = (0.0, 0.0, math.inf), (0.0, 0.0, -math.inf)
        return self.changed

    def has_moved(self, cut: tuple[float, float, float], direction: float, surprise: float) -> bool:
        count, total, _ = cut
        gap = (self.total * count - total * self.count) * direction  # between the means, times both counts
        return (count < self.count) & (gap * abs(gap) >= surprise * (self.count - count) * count * self.count)

    def estimate(self) -> float:
        return self.mean if self.count >= self.count_since_cut else self.mean_since_cut


Average = tuple[float, float]
"""A moving average, and the sum of its squared weights."""
_EMPTY = (-1.0, 0.0)


@kernel
def _is_above(upper: Average, lower: Average, surprise: float) -> bool:
    gap = upper[0] - lower[0]
    return (min(upper[0], lower[0]) >= 0.0) & (gap * abs(gap) > (upper[1] + lower[1]) * surprise)


class HddmOfMovingAverages(Detector):
    __state__ = State(learned="whole before_low after_low before_high after_high low high started")

    def __init__(self, options: HDDM_W_Test) -> None:
        super().__init__()
        self.two_sided, self.step = options.sides == "Two-sided", options.step
        self.change_surprise = _half_surprise(options.change_confidence)
        self.warning_surprise = _half_surprise(options.warning_confidence)
        self.whole = self.before_low = self.after_low = self.before_high = self.after_high = _EMPTY
        self.low, self.high, self.started = math.inf, 0.0, False

    def add(self, value: float) -> bool:
        self.whole, self.started = self.extended(self.whole, value), True
        bound = math.sqrt(self.whole[1] * self.change_surprise)
        if self.whole[0] + bound < self.low:
            self.low, self.before_low, self.after_low = self.whole[0] + bound, self.whole, _EMPTY
        else:
            self.after_low = self.extended(self.after_low, value)
        self.changed = _is_above(self.after_low, self.before_low, self.change_surprise)
        self.warning = _is_above(self.after_low, self.before_low, self.warning_surprise)
        if self.changed or (self.two_sided and self.has_fallen(value, bound)):
            self.whole = self.before_low = self.after_low = self.before_high = self.after_high = _EMPTY
            self.low, self.high, self.warning = math.inf, 0.0, False
        return self.changed

    def has_fallen(self, value: float, bound: float) -> bool:
        if self.whole[0] - bound > self.high:
            self.high, self.before_high, self.after_high = self.whole[0] - bound, self.whole, _EMPTY
        else:
            self.after_high = self.extended(self.after_high, value)
        return _is_above(self.before_high, self.after_high, self.change_surprise)

    def extended(self, average: Average, value: float) -> Average:
        if average[0] < 0.0:
            return value, 1.0
        step, kept = self.step, 1.0 - self.step
        return step * value + kept * average[0], step * step + kept * kept * average[1]

    def estimate(self) -> float:
        """As in MOA, it is -1 just after a change."""
        return self.whole[0] if self.started else 0.0
