"""Four ways to remember a classifier's hits and misses: all of them, a window, and two that fade."""

import numpy as np

from moapy.core.arrays import first_largest, record_type
from moapy.core.compiled import Compiled

ALL, CORRECT, NO_CHANGE, MAJORITY = range(4)
PREDICTED, ACTUAL, PRECISION_HITS, PRECISION_ALL, RECALL_HITS, RECALL_ALL = range(6)
_ROW = record_type(weight=np.float64, predicted=np.uint32, actual=np.uint32, no_change=np.bool_, majority=np.bool_)


class Tally(Compiled):
    """Sums of weights. Beside the classifier's hits it counts those of the two baselines that kappas compare with."""

    def __init__(self, classes: int) -> None:
        self.overall = np.zeros(4)
        self.by_class = np.zeros((6, classes))
        self.last_class = 0

    def add(self, predicted: int, actual: int, weight: float) -> None:
        raise NotImplementedError

    def baseline_hits(self, actual: int) -> tuple[bool, bool]:
        """Say whether the last class and the commonest one (this row included, as in MOA) are right."""
        repeated, self.last_class = self.last_class == actual, actual
        return repeated, first_largest(self.by_class[ACTUAL]) == actual

    def share(self, weight: float) -> float:
        return self.fraction(weight, self.overall[ALL])

    def fraction(self, part: float, whole: float) -> float:
        # Taking weights out of a sum leaves rounding errors in it.
        return min(max(part / whole, 0.0), 1.0) if whole > 1e-12 * self.overall[ALL] else np.nan

    def precision(self, label: int) -> float:
        return self.fraction(self.by_class[RECALL_HITS, label], self.by_class[PREDICTED, label])

    def recall(self, label: int) -> float:
        return self.fraction(self.by_class[RECALL_HITS, label], self.by_class[ACTUAL, label])


class WholeTally(Tally):
    def add(self, predicted: int, actual: int, weight: float) -> None:
        self.count(predicted, actual, weight)
        no_change, majority = self.baseline_hits(actual)
        self.count_baselines(no_change, majority, weight)

    def count(self, predicted: int, actual: int, weight: float) -> None:
        hit = weight * (predicted == actual)
        self.overall[ALL] += weight
        self.overall[CORRECT] += hit
        self.by_class[PREDICTED, np.uint64(predicted)] += weight
        self.by_class[ACTUAL, np.uint64(actual)] += weight
        self.by_class[RECALL_HITS, np.uint64(actual)] += hit

    def count_baselines(self, no_change: bool, majority: bool, weight: float) -> None:
        self.overall[NO_CHANGE] += weight * no_change
        self.overall[MAJORITY] += weight * majority


class WindowTally(WholeTally):
    def __init__(self, classes: int, width: int) -> None:
        super().__init__(classes)
        self.window = np.zeros(width, _ROW)
        self.position = 0

    def add(self, predicted: int, actual: int, weight: float) -> None:
        row = self.window[np.uint64(self.position)]
        self.position = self.position + 1 if self.position + 1 < len(self.window) else 0
        self.count(row.predicted, row.actual, -row.weight)
        self.count_baselines(row.no_change, row.majority, -row.weight)
        self.count(predicted, actual, weight)
        row.weight, row.predicted, row.actual = weight, predicted, actual
        row.no_change, row.majority = self.baseline_hits(actual)
        self.count_baselines(row.no_change, row.majority, weight)


class FadingTally(Tally):
    """Precision and recall fade only on the rows that they count."""

    def __init__(self, classes: int, alpha: float) -> None:
        super().__init__(classes)
        self.alpha = alpha

    def faded(self, sum_so_far: float, weight: float) -> float:
        return self.alpha * sum_so_far + weight

    def add(self, predicted: int, actual: int, weight: float) -> None:
        self.fade_in(predicted, actual, weight)

    def fade_in(self, predicted: int, actual: int, weight: float) -> None:
        overall, by_class, hit = self.overall, self.by_class, weight * (predicted == actual)
        for label in range(by_class.shape[1]):
            by_class[PREDICTED, label] = self.faded(by_class[PREDICTED, label], weight * (label == predicted))
            by_class[ACTUAL, label] = self.faded(by_class[ACTUAL, label], weight * (label == actual))
        by_class[PRECISION_HITS, predicted] = self.faded(by_class[PRECISION_HITS, predicted], hit)
        by_class[PRECISION_ALL, predicted] = self.faded(by_class[PRECISION_ALL, predicted], weight)
        by_class[RECALL_HITS, actual] = self.faded(by_class[RECALL_HITS, actual], hit)
        by_class[RECALL_ALL, actual] = self.faded(by_class[RECALL_ALL, actual], weight)
        no_change, majority = self.baseline_hits(actual)
        overall[ALL] = self.faded(overall[ALL], weight)
        overall[CORRECT] = self.faded(overall[CORRECT], hit)
        overall[NO_CHANGE] = self.faded(overall[NO_CHANGE], weight * no_change)
        overall[MAJORITY] = self.faded(overall[MAJORITY], weight * majority)

    def precision(self, label: int) -> float:
        whole = self.by_class[PRECISION_ALL, label]
        return self.by_class[PRECISION_HITS, label] / whole if whole > 0.0 else 0.0

    def recall(self, label: int) -> float:
        whole = self.by_class[RECALL_ALL, label]
        return self.by_class[RECALL_HITS, label] / whole if whole > 0.0 else 0.0


class MovingAverageTally(FadingTally):
    """As in MOA, each average starts from 0. `maturity` is what an average of ones has reached."""

    def __init__(self, classes: int, alpha: float) -> None:
        super().__init__(classes, alpha)
        self.maturity = 0.0

    def faded(self, sum_so_far: float, weight: float) -> float:
        return sum_so_far + self.alpha * (weight - sum_so_far)

    def add(self, predicted: int, actual: int, weight: float) -> None:
        self.maturity = self.faded(self.maturity, 1.0)
        self.fade_in(predicted, actual, weight)

    def share(self, weight: float) -> float:
        return weight * (self.maturity / self.overall[ALL]) if self.maturity else 0.0
