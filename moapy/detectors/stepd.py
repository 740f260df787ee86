import math
from statistics import NormalDist

import numpy as np

from moapy.core.state import State, require
from moapy.detectors.detector import ChangeDetector, Detector
from moapy.options.kinds import Float, Int


class STEPD(ChangeDetector, name="STEPD"):
    """Tests whether the error rate of the latest values equals that of all before them.

    A fall counts as a change too.
    """

    reference = "Nishida and Yamauchi, Detecting concept drift using statistical testing, Discovery Science 2007"

    width = Int("windowSize", "r", 30, "Number of values that count as the latest.", 1, 1000)
    change_significance = Float("alphaDrift", "o", 0.003, "P-value below which a change is reported.", 0.0, 1.0)
    warning_significance = Float("alphaWarning", "w", 0.05, "P-value below which the warning zone begins.", 0.0, 1.0)

    def build(self) -> Detector:
        return EqualProportions(self)


def _critical_square(significance: float) -> float:
    return NormalDist().inv_cdf(max(significance / 2, 2.0**-54)) ** 2 if significance else math.inf


class EqualProportions(Detector):
    __state__ = State(learned="latest position count latest_errors older_errors")

    def __init__(self, options: STEPD) -> None:
        super().__init__()
        self.change_limit = _critical_square(options.change_significance)
        self.warning_limit = _critical_square(options.warning_significance)
        self.latest, self.position = np.zeros(options.width), 0
        self.count, self.latest_errors, self.older_errors = 0, 0.0, 0.0

    def __check__(self, _: object) -> None:
        require(position=0 <= self.position < len(self.latest))

    def add(self, value: float) -> bool:
        if self.changed:
            self.count, self.latest_errors, self.older_errors = 0, 0.0, 0.0
        width, at = len(self.latest), np.uint64(self.position)
        if self.count >= width:
            self.older_errors += self.latest[at]
            self.latest_errors -= self.latest[at]
        self.latest[at] = value
        self.position = self.position + 1 if self.position + 1 < width else 0
        self.latest_errors += value
        self.count += 1
        # The squared z statistic with Yates's correction is excess / variance. Both are scaled to need no division.
        count, older, errors = float(self.count), float(self.count - width), self.older_errors + self.latest_errors
        gap = max(abs(self.older_errors * width - self.latest_errors * older) - 0.5 * count, 0.0)
        excess, variance = gap * gap * count, errors * (count - errors) * older * width
        ready = (older >= width) & (variance >= 0.0)
        self.changed = ready & (excess > self.change_limit * variance)
        self.warning = ready & (excess > self.warning_limit * variance) & (not self.changed)
        return self.changed
