import math

import numpy as np

from moapy.core.bits import bits_of
from moapy.core.compiled import kernel, outlined
from moapy.core.header import Header
from moapy.options.kinds import Choice, Float
from moapy.streams.filters.filter import CellFilter, Filter, RowFilter

_FOR_NUMBERS = ("Nothing", "LastKnownValue", "Mean", "Max", "Min", "Constant")
_FOR_LABELS = ("Nothing", "LastKnownValue", "Mode")
_NOTHING, _LAST, _MEAN, _MAX, _MIN, _CONSTANT = range(len(_FOR_NUMBERS))
_MODE = _FOR_LABELS.index("Mode")


class ReplacingMissingValuesFilter(Filter, name="ReplacingMissingValuesFilter"):
    """Fills in missing values, the target's too, from the rows so far.

    As in MOA, what stands in for a number starts from 0, so Max is never below 0 and Min never above.
    """

    for_numbers = Choice("numericReplacementStrategy", "s", "Nothing", _FOR_NUMBERS, "What stands in for a number.")
    for_labels = Choice("nominalReplacementStrategy", "t", "Nothing", _FOR_LABELS, "What stands in for a label.")
    constant = Float("numericalConstantValue", "c", 0.0, "The number to use under Constant.")

    def build(self, header: Header) -> RowFilter:
        return StandIns(self, header)


class StandIns(CellFilter):
    def __init__(self, options: ReplacingMissingValuesFilter, header: Header) -> None:
        super().__init__(header)
        self.for_numbers, self.for_labels = (
            _FOR_NUMBERS.index(options.for_numbers),
            _FOR_LABELS.index(options.for_labels),
        )
        start = {_NOTHING: math.nan, _CONSTANT: options.constant}.get(self.for_numbers, 0.0)
        self.stand_ins = np.where(self.nominal, math.nan, start)
        self.counts = np.zeros(len(self.nominal), np.int64)  # of numbers, or of different labels
        self.label_counts, self.arrivals = (np.zeros(self.first_label[-1], np.int64) for _ in range(2))

    def filter_number(self, column: int, value: float, weight: float) -> float:
        kept = self.stand_ins[column]
        if math.isnan(value):
            return kept
        if self.for_numbers == _MEAN and math.isfinite(value):
            self.counts[column] += 1
            self.stand_ins[column] = kept + (value - kept) / self.counts[column]
        elif self.for_numbers == _LAST:
            self.stand_ins[column] = value
        elif self.for_numbers in (_MAX, _MIN):
            self.stand_ins[column] = max(kept, value) if self.for_numbers == _MAX else min(kept, value)
        return value

    def filter_label(self, column: int, value: float, weight: float) -> float:
        if math.isnan(value):
            return self.commonest(column) if self.for_labels == _MODE else self.stand_ins[column]
        if self.for_labels == _LAST:
            self.stand_ins[column] = value
        elif self.for_labels == _MODE:
            at = self.first_label[column] + int(value)
            if not self.label_counts[at]:
                self.counts[column] = self.arrivals[at] = self.counts[column] + 1
            self.label_counts[at] += 1
        return value

    @outlined
    def commonest(self, column: int) -> float:
        first, buckets = self.first_label[column], 16
        while self.counts[column] > 0.75 * buckets:
            buckets *= 2
        best, best_rank = math.nan, (0, 0, 0)
        for label in range(self.first_label[column + 1] - first):
            rank = (-self.label_counts[first + label], _java_hash(label) & (buckets - 1), self.arrivals[first + label])
            if rank < best_rank:
                best, best_rank = float(label), rank
        return best


@kernel
def _java_hash(label: int) -> int:
    """MOA breaks a tie by the order of a hash map of doubles: by this number, and then by arrival."""
    word = bits_of(float(label))
    folded = (word ^ word >> 32) & 0xFFFFFFFF
    return folded ^ folded >> 16
