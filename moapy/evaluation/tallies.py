"""Ways to remember a classifier's hits and misses: all of them, a fixed or an adaptive window, and two that fade."""

import math
from typing import TypeVar

import numpy as np

from moapy.core.arrays import Floats, first_largest, record_type
from moapy.core.bits import bits_of
from moapy.core.compiled import Compiled, kernel
from moapy.core.lanes import WIDTH, Lanes, load, padded, store, where
from moapy.detectors.adwin import Adwin

Sum = TypeVar("Sum", float, Lanes)
Row = tuple[float, float, float]
"""The predicted class, the actual one, and the weight."""
_WINDOW_ROW = record_type(
    weight=np.float64, predicted=np.float32, actual=np.float32, no_change=np.bool_, majority=np.bool_
)


class Tally(Compiled):
    """Sums of weights. It also counts the hits of the two baselines that kappas compare with."""

    def __init__(self, classes: int) -> None:
        self.classes, self.labels = classes, np.arange(float(padded(classes)))
        self.predicted, self.actual, self.hits = (np.zeros(padded(classes)) for _ in range(3))
        self.memory = 2**62  # how many of the latest rows the sums depend on
        self.weight = self.correct = self.no_change = self.majority = self.last_class = 0.0

    def add(self, row: Row) -> None:
        raise NotImplementedError

    def updated(self, sum_so_far: Sum, change: Sum) -> Sum:
        return sum_so_far + change

    def count(self, row: Row, old: Row, old_no_change: bool, old_majority: bool) -> tuple[bool, bool]:
        """Count one row in and another out. Say whether the last class, and the commonest one, were right.

        Each sum changes once, and at a fixed address: the next row would have to wait for anything else.
        """
        (predicted, actual, weight), (old_predicted, old_actual, old_weight) = row, old
        hit, old_hit = weight * (predicted == actual), old_weight * (old_predicted == old_actual)
        for lane in range(0, self.classes, WIDTH):
            labels = load(self.labels, lane)
            self.update(self.predicted, lane, _at(labels, predicted, weight) - _at(labels, old_predicted, old_weight))
            self.update(self.actual, lane, _at(labels, actual, weight) - _at(labels, old_actual, old_weight))
            self.update(self.hits, lane, _at(labels, actual, hit) - _at(labels, old_actual, old_hit))
        no_change, self.last_class = self.last_class == actual, actual
        majority = first_largest(self.actual[: self.classes]) == int(actual)  # this row included, as in MOA
        self.weight = self.updated(self.weight, weight - old_weight)
        self.correct = self.updated(self.correct, hit - old_hit)
        self.no_change = self.updated(self.no_change, weight * no_change - old_weight * old_no_change)
        self.majority = self.updated(self.majority, weight * majority - old_weight * old_majority)
        return no_change, majority

    def update(self, sums: Floats, lane: int, change: Lanes) -> None:
        store(sums, lane, self.updated(load(sums, lane), change))

    def settle(self) -> None:
        """Bring the sums up to date, if `add` leaves that for later."""

    def share(self, weight: float) -> float:
        return self.fraction(weight, self.weight)

    def fraction(self, part: float, whole: float) -> float:
        # Taking weights out of a sum leaves rounding errors in it.
        return min(max(part / whole, 0.0), 1.0) if whole > 1e-12 * self.weight else math.nan

    def precision(self, label: int) -> float:
        """It is NaN for a class that was never predicted, as the recall is for one that never occurred."""
        return self.fraction(self.hits[label], self.predicted[label])

    def recall(self, label: int) -> float:
        return self.fraction(self.hits[label], self.actual[label])


@kernel
def _at(labels: Lanes, label: float, weight: float) -> Lanes:
    return where(labels == label, weight, 0.0)


class OverallTally(Tally):
    """Its sums only grow, so a row touches just its own classes, and only its class can become the commonest."""

    def __init__(self, classes: int) -> None:
        super().__init__(classes)
        self.commonest = self.commonest_bits = 0

    def add(self, row: Row) -> None:
        predicted, actual, weight = row
        label, hit = int(actual), weight * (predicted == actual)
        self.predicted[np.uint64(int(predicted))] += weight
        self.hits[np.uint64(label)] += hit
        self.actual[np.uint64(label)] += weight
        # Positive floats compare as their bits do, and the next row waits far less for integers.
        bits = bits_of(self.actual[np.uint64(label)])
        majority = bits + (label <= self.commonest) > self.commonest_bits
        self.commonest, self.commonest_bits = label if majority else self.commonest, max(bits, self.commonest_bits)
        self.weight += weight
        self.correct += hit
        self.no_change += weight * (self.last_class == actual)
        self.majority += weight * majority
        self.last_class = actual


class WindowTally(Tally):
    def __init__(self, classes: int, width: int) -> None:
        super().__init__(classes)
        self.window = np.zeros(width, _WINDOW_ROW)
        self.position = 0
        self.memory = 2 * width  # each row's majority class comes from the window before it

    def add(self, row: Row) -> None:
        kept = self.window[np.uint64(self.position)]
        self.position = self.position + 1 if self.position + 1 < len(self.window) else 0
        old = np.float64(kept.predicted), np.float64(kept.actual), kept.weight
        kept.no_change, kept.majority = self.count(row, old, kept.no_change, kept.majority)
        kept.predicted, kept.actual, kept.weight = row


class FadingTally(Tally):
    """A class's precision and recall fade only on the rows that they count. Each is kept as hits and weight."""

    def __init__(self, classes: int, alpha: float) -> None:
        super().__init__(classes)
        self.alpha = alpha
        self.precisions, self.recalls = np.zeros((classes, 2)), np.zeros((classes, 2))

    def updated(self, sum_so_far: Sum, change: Sum) -> Sum:
        return sum_so_far * self.alpha + change

    def add(self, row: Row) -> None:
        self.fade_in(row)

    def fade_in(self, row: Row) -> None:
        self.count(row, (0.0, 0.0, 0.0), False, False)
        predicted, actual, weight = row
        for own in (self.precisions[int(predicted)], self.recalls[int(actual)]):
            own[0], own[1] = self.updated(own[0], weight * (predicted == actual)), self.updated(own[1], weight)

    def precision(self, label: int) -> float:
        return self.precisions[label, 0] / self.precisions[label, 1]

    def recall(self, label: int) -> float:
        return self.recalls[label, 0] / self.recalls[label, 1]


class MovingAverageTally(FadingTally):
    """As in MOA, each average starts from 0. `maturity` is what an average of ones has reached."""

    def __init__(self, classes: int, alpha: float) -> None:
        super().__init__(classes, alpha)
        self.maturity = 0.0

    def updated(self, sum_so_far: Sum, change: Sum) -> Sum:
        return sum_so_far + (change - sum_so_far) * self.alpha

    def add(self, row: Row) -> None:
        self.maturity = self.updated(self.maturity, 1.0)
        self.fade_in(row)

    def share(self, weight: float) -> float:
        return weight * (self.maturity / self.weight) if self.maturity else math.nan


class _AdwinShare(Compiled):
    """The share of hits among some of the rows, whose mean weight may not be that of all."""

    def __init__(self) -> None:
        self.hits, self.weight, self.rows = Adwin(), 0.0, 0

    def add(self, hit: float, weight: float) -> None:
        self.hits.add(hit)
        self.weight, self.rows = self.weight + weight, self.rows + 1

    def estimate(self) -> float:
        return min(self.hits.estimate() / (self.weight / self.rows), 1.0) if self.rows else math.nan


class AdwinTally(Tally):
    """Each sum is the mean of an adaptive window of its own, in which a row counts by its weight."""

    def __init__(self, classes: int, per_class: bool) -> None:
        super().__init__(classes)
        self.per_class, self.rows = per_class, 0
        self.correct_window, self.no_change_window, self.majority_window = Adwin(), Adwin(), Adwin()
        self.predicted_windows, self.actual_windows = ([Adwin() for _ in range(classes)] for _ in range(2))
        self.precisions, self.recalls = ([_AdwinShare() for _ in range(classes)] for _ in range(2))

    def add(self, row: Row) -> None:
        predicted, actual, weight = row
        hit = weight * (predicted == actual)
        for label in range(self.classes):
            self.predicted_windows[label].add(weight * (predicted == label))
            self.actual_windows[label].add(weight * (actual == label))
            self.actual[label] = self.actual_windows[label].estimate()
        self.correct_window.add(hit)
        self.no_change_window.add(weight * (self.last_class == actual))
        self.majority_window.add(weight * (first_largest(self.actual[: self.classes]) == actual))
        if self.per_class:
            self.precisions[int(predicted)].add(hit, weight)
            self.recalls[int(actual)].add(hit, weight)
        self.last_class, self.weight, self.rows = actual, self.weight + weight, self.rows + 1

    def settle(self) -> None:
        for label in range(self.classes):
            self.predicted[label] = self.predicted_windows[label].estimate()
        self.correct, self.no_change = self.correct_window.estimate(), self.no_change_window.estimate()
        self.majority = self.majority_window.estimate()

    def share(self, weight: float) -> float:
        return 1.0 if weight * self.rows > self.weight else weight / (self.weight / self.rows)

    def precision(self, label: int) -> float:
        return self.precisions[label].estimate()

    def recall(self, label: int) -> float:
        return self.recalls[label].estimate()
