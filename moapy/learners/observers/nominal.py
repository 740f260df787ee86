import math
from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, Ints, fill, with_room
from moapy.core.compiled import Compiled, allocates, outlined
from moapy.core.header import Header
from moapy.core.lanes import WIDTH, Lanes, load, splat, where
from moapy.learners.observers.candidates import Candidates
from moapy.learners.wording import label_weights
from moapy.options.component import Component

# The rows of an input's table: the weight of all labels, one more than the last label seen, and then each label.
_TOTAL, _SPAN, _LABELS = range(3)


class NominalObserver(Component, role="nominal observer", package="moa.classifiers.core.attributeclassobservers"):
    def build(self, header: Header) -> "LabelCounts":
        raise NotImplementedError


class NominalAttributeClassObserver(NominalObserver, name="NominalAttributeClassObserver"):
    """Counts each label of a nominal input in each class."""

    def build(self, header: Header) -> "LabelCounts":
        return LabelCounts(header)


class LabelCounts(Compiled):
    """The counts of all nominal inputs, for any number of slots.

    `cells` is flat: slot by slot, a table for each input, with a column for each class. Lanes hold classes, and
    those beyond the last class hold whatever follows.
    """

    def __init__(self, header: Header) -> None:
        self.count, self.classes, self.slot_cells = 0, header.classes, 0
        self.positions, self.tables = np.zeros(len(header.inputs), np.uint64), np.zeros(len(header.inputs), np.int64)
        self.cells = np.zeros(0)

    def make_room(self, inputs: int, labels: int) -> None:
        self.slot_cells = (_LABELS * inputs + labels) * self.classes

    def watch(self, positions: Ints, label_counts: Ints) -> None:
        self.count, start = len(positions), 0
        for i in range(len(positions)):
            self.positions[i], self.tables[i] = positions[i], start
            start += (_LABELS + label_counts[np.uint64(positions[i])]) * self.classes

    def slot_size(self) -> int:
        return self.slot_cells * 8

    @allocates
    def reserve(self, cells: int) -> None:
        self.cells = with_room(self.cells, cells)

    def clear(self, slot: int) -> None:
        self.reserve((slot + 1) * self.slot_cells + WIDTH)
        fill(self.cells[slot * self.slot_cells : (slot + 1) * self.slot_cells], 0.0)

    def observe(self, slot: int, x: Floats, label: int, weight: float) -> None:
        cells, classes = self.cells, self.classes
        for i in range(self.count):
            value, at = x[self.positions[i]], slot * self.slot_cells + self.tables[i] + label
            if not math.isnan(value):
                cells[np.uint64(at + (_LABELS + int(value)) * classes)] += weight
                cells[np.uint64(at + _TOTAL * classes)] += weight
                if value >= cells[np.uint64(at + _SPAN * classes)]:
                    cells[np.uint64(at + _SPAN * classes)] = value + 1.0

    def probabilities(self, slot: int, x: Floats, i: int, lane: int) -> Lanes:
        """Return, by class, the chance of the i-th nominal input's label with Laplace's correction; 1 if missing."""
        value = x[self.positions[np.uint64(i)]]
        if math.isnan(value):
            return splat(1.0)
        cells, classes, at = self.cells, self.classes, slot * self.slot_cells + self.tables[np.uint64(i)] + lane
        seen = load(cells, at + _TOTAL * classes) + load(cells, at + _SPAN * classes)
        return where(seen > 0.0, (load(cells, at + (_LABELS + int(value)) * classes) + 1.0) / seen, 0.0)

    @outlined
    def offer(self, slot: int, i: int, candidates: Candidates) -> int:
        """Fill in a test for each label up to the last one seen of the i-th nominal input, and return their number."""
        table, classes, count = self.cells[slot * self.slot_cells + self.tables[i] :], self.classes, 0
        for label in range(classes):
            count = max(count, int(table[_SPAN * classes + label]))
        candidates.clear(count)
        for label in range(classes):
            span = int(table[_SPAN * classes + label])
            for value in range(count):
                candidates.values[value] = value
                weight = table[(_LABELS + value) * classes + label]
                if value < span:
                    candidates.put(value, label, weight)
                if span > (value == 0):
                    candidates.put(candidates.stride + value, label, table[_TOTAL * classes + label] - weight)
        return count


def describe_counts(counts: LabelCounts, label: int, header: Header) -> Iterator[str]:
    """Show one class of slot 0."""
    cells = counts.cells
    for position, table in zip(counts.positions[: counts.count], counts.tables, strict=False):
        attribute, weights = header.inputs[position], cells[table + _LABELS * header.classes + label :: header.classes]
        yield f"{attribute.name}: {label_weights(attribute, weights)}"
