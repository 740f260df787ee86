import math

import numpy as np

from moapy.core.arrays import Floats, record_type
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.options.kinds import Float, Int
from moapy.streams.filters.filter import CellFilter, Filter, RowFilter
from moapy.streams.gaussians import GaussianBatch

_BATCH_CELLS = 1024
_COLUMN = record_type(
    noise=np.float64,
    rows=np.float64,
    weight=np.float64,
    mean=np.float64,
    squares=np.float64,
    labels_seen=np.int64,
    label_bound=np.int64,
)


class AddNoiseFilter(Filter, name="AddNoiseFilter"):
    """Adds normal noise to each number, and now and then swaps a label for another that has occurred.

    The level of noise is a share of a number's standard deviation so far, and the chance that a label is swapped.
    A missing value stays missing.
    """

    seed = Int("randomSeed", "r", 1, "Seed of the noise.")
    input_noise = Float("attNoise", "a", 0.1, "Level of noise in the inputs.", 0.0, 1.0)
    target_noise = Float("classNoise", "c", 0.1, "Level of noise in the target.", 0.0, 1.0)

    def build(self, header: Header) -> RowFilter:
        return Noise(self, header)


class Noise(CellFilter):
    def __init__(self, options: AddNoiseFilter, header: Header) -> None:
        super().__init__(header)
        self.random, self.seen = JavaRandom(options.seed), np.zeros(len(self.nominal), _COLUMN)
        self.seen["noise"] = [options.input_noise] * len(header.inputs) + [options.target_noise]
        self.occurred = np.zeros(self.first_label[-1], np.bool_)
        self.numbers = self.columns[~self.nominal[self.columns]]
        self.batch = max(_BATCH_CELLS // max(len(self.numbers), 1), 1)
        self.waiting = 0
        self.normal = GaussianBatch(self.random, self.batch * len(self.numbers))

    def filter_rows(self, inputs: Floats, targets: Floats, weights: Floats) -> None:
        """A first pass over a batch changes the labels, and draws for the numbers, which a second pass changes."""
        for start in range(0, len(targets), self.batch):
            rows = range(start, min(start + self.batch, len(targets)))
            for row in rows:
                targets[row] = self.filter_row(inputs[row], targets[row], weights[row])
            self.order_waiting()
            drawn = self.normal.collect()
            for row in rows:
                x = inputs[row]
                for column in self.numbers:
                    if column < len(x):
                        x[column] = self.moved(column, x[column], weights[row], self.normal.values[drawn])
                    else:
                        targets[row] = self.moved(column, targets[row], weights[row], self.normal.values[drawn])
                    drawn += 1

    def order_waiting(self) -> None:
        self.normal.order(self.waiting)
        self.waiting = 0

    def filter_number(self, column: int, value: float, weight: float) -> float:
        self.waiting += 1
        return value

    def moved(self, column: int, value: float, weight: float, normal: float) -> float:
        seen = self.seen[column]
        if math.isfinite(value) and seen.weight > 0.0:
            seen.rows += weight > 0.0
            seen.weight += weight
            pull = weight * (value - seen.mean)
            seen.mean += pull / seen.weight
            seen.squares += pull * (value - seen.mean)
        elif math.isfinite(value):
            seen.mean, seen.weight, seen.rows = value, weight, 1.0
        one_row = 1.0 if seen.weight >= seen.rows else seen.weight / seen.rows  # small weights are not counts of rows
        deviation = math.sqrt(seen.squares / (seen.weight - one_row)) if seen.weight > one_row else 0.0
        return value + normal * deviation * seen.noise

    def filter_label(self, column: int, value: float, weight: float) -> float:
        seen, occurred = self.seen[column], self.occurred[self.first_label[column] :]
        self.order_waiting()
        label = 0 if math.isnan(value) else int(value)
        if not math.isnan(value) and not occurred[label]:
            occurred[label] = weight > 0.0
            seen.labels_seen += weight > 0.0
            seen.label_bound = max(seen.label_bound, label + 1)
        if self.random.next_double() < seen.noise and seen.labels_seen > 1:
            while True:
                other = self.random.next_int(seen.label_bound)
                if other != label and occurred[other]:
                    return value if math.isnan(value) else float(other)
        return value
