import math

from moapy.core.state import State
from moapy.detectors.detector import ChangeDetector, Detector
from moapy.detectors.mean_excess import patience
from moapy.options.kinds import JAVA_FLOAT_MAX, Float


class EWMAChartDM(ChangeDetector, name="EWMAChartDM"):
    """Reports a change when a moving average of the errors passes a limit that chance passes once in 400 values."""

    reference = "Ross and others, Exponentially weighted moving average charts for detecting concept drift, 2012"

    min_instances = patience(30)
    step = Float("lambda", "l", 0.2, "Weight of the newest value in the moving average.", 0.0, JAVA_FLOAT_MAX)

    def build(self) -> Detector:
        return EwmaChart(self)


class EwmaChart(Detector):
    """`youth` is the share of its final variance that the moving average still lacks."""

    __state__ = State(learned="count errors rate average youth")

    def __init__(self, options: EWMAChartDM) -> None:
        super().__init__()
        self.min_instances, self.step = options.min_instances, options.step
        self.variance_share = options.step / (2.0 - options.step) if options.step != 2.0 else math.nan
        self.count, self.errors, self.rate, self.average, self.youth = 0, 0.0, 0.0, 0.0, 1.0

    def add(self, value: float) -> bool:
        if self.changed:
            self.count, self.errors, self.average, self.youth = 0, 0.0, 0.0, 1.0
        self.count += 1
        self.errors += value
        self.rate = rate = self.errors / self.count
        self.average += self.step * (value - self.average)
        self.youth = max(self.youth * (1.0 - self.step) ** 2, 1e-30)  # denormal numbers are slow
        square = rate * rate
        deviations = 3.97 + rate * (-6.56 + square * (48.73 + square * (-330.13 + square * 848.18)))
        limit = deviations * math.sqrt(rate * (1.0 - rate) * (1.0 - self.youth) * self.variance_share)
        self.changed = (self.count >= self.min_instances) & (self.average > rate + limit)
        self.warning = (self.count + 1 >= self.min_instances) & (self.average > rate + 0.5 * limit) & (not self.changed)
        return self.changed

    def estimate(self) -> float:
        return self.rate
