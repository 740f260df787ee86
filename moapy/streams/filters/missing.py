import math

import numpy as np

from moapy.core.bits import bits_of
from moapy.core.compiled import kernel, outlined
from moapy.core.errors import MoapyError
from moapy.core.header import Header
from moapy.options.kinds import Choice, Float
from moapy.streams.filters.filter import CellFilter, Filter, RowFilter

_FOR_NUMBERS = ("Nothing", "LastKnownValue", "Mean", "Max", "Min", "Constant")
_FOR_LABELS = ("Nothing", "LastKnownValue", "Mode")
_NOTHING, _LAST, _MEAN, _MAX, _MIN, _CONSTANT = range(len(_FOR_NUMBERS))
_MODE = _FOR_LABELS.index("Mode")
_NO_CHOICE = "a value is missing, and ReplacingMissingValuesFilter was not told what to put there: try -s Mean -t Mode"


class ReplacingMissingValuesFilter(Filter, name="ReplacingMissingValuesFilter"):
    """Fills in missing inputs from the rows so far. Choose how, with -s for numbers and -t for labels.

    An input stays missing until it has had a value, except under Constant. A missing target always stays missing.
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
        self.columns = self.columns[self.columns < len(header.inputs)]
        start = options.constant if self.for_numbers == _CONSTANT else math.nan
        self.stand_ins = np.where(self.nominal, math.nan, start)
        self.counts = np.zeros(len(self.nominal), np.int64)  # of numbers, or of different labels
        self.label_counts, self.arrivals = (np.zeros(self.first_label[-1], np.int64) for _ in range(2))

    def stand_in(self, column: int) -> float:
        if self.for_numbers == _NOTHING and self.for_labels == _NOTHING:
            raise MoapyError(_NO_CHOICE)
        return self.stand_ins[column]

    def filter_number(self, column: int, value: float, weight: float) -> float:
        if math.isnan(value):
            return self.stand_in(column)
        if math.isinf(value) or self.for_numbers in (_NOTHING, _CONSTANT):
            return value
        self.counts[column] += 1
        kept = self.stand_ins[column]
        if self.for_numbers == _LAST or self.counts[column] == 1:
            self.stand_ins[column] = value
        elif self.for_numbers == _MEAN:
            self.stand_ins[column] = kept + (value - kept) / self.counts[column]
        else:
            self.stand_ins[column] = max(kept, value) if self.for_numbers == _MAX else min(kept, value)
        return value

    def filter_label(self, column: int, value: float, weight: float) -> float:
        if math.isnan(value):
            return self.commonest(column) if self.for_labels == _MODE else self.stand_in(column)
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
