import math

import numpy as np

from moapy.core.arrays import Floats, fill, with_room
from moapy.core.compiled import Compiled, allocates, outlined
from moapy.core.header import Header
from moapy.learners.observers.candidates import Candidates
from moapy.learners.observers.likelihood import FACTORS_AT_ONCE, rebalanced
from moapy.options.component import Component

# Each input's cells: the weight of its rows, one more than the last label seen, and then a weight for each label.
_TOTAL, _SPAN, _LABELS = map(np.uint64, range(3))


class NominalObserver(Component, role="nominal observer", package="moa.classifiers.core.attributeclassobservers"):
    def build(self, header: Header) -> "LabelCounts":
        raise NotImplementedError


class NominalAttributeClassObserver(NominalObserver, name="NominalAttributeClassObserver"):
    """Counts each label of a nominal input in each class."""

    def build(self, header: Header) -> "LabelCounts":
        return LabelCounts(header)


class LabelCounts(Compiled):
    """The counts of all nominal inputs, for any number of slots."""

    def __init__(self, header: Header) -> None:
        self.positions = header.positions("nominal").astype(np.uint64)
        labels = [len(header.inputs[position].labels) for position in self.positions]
        self.count = len(labels)
        self.starts = np.cumsum([0, *(_LABELS + count for count in labels)], dtype=np.uint64)
        self.cells = np.empty((0, header.classes, self.starts[-1]))

    @allocates
    def clear(self, slot: int) -> None:
        self.cells = with_room(self.cells, slot + 1)
        for label in range(self.cells.shape[1]):
            fill(self.cells[slot, label], 0.0)

    def slot_size(self) -> int:
        return self.cells.shape[1] * self.cells.shape[2] * 8

    def observe(self, slot: int, x: Floats, label: int, weight: float) -> None:
        own, positions, starts = self.cells[slot, label], self.positions, self.starts
        for i in range(self.count):
            value, start = x[positions[i]], starts[i]
            if not math.isnan(value):
                own[start + _LABELS + np.uint64(int(value))] += weight
                own[start + _TOTAL] += weight
                if value >= own[start + _SPAN]:
                    own[start + _SPAN] = value + 1.0

    def probability(self, own: Floats, i: int, x: Floats) -> float:
        """Return the chance of the row's label with Laplace's correction, or 1 if it is missing."""
        value, start = x[self.positions[np.uint64(i)]], self.starts[np.uint64(i)]
        if math.isnan(value):
            return 1.0
        span = own[start + _SPAN]
        return (own[start + _LABELS + np.uint64(int(value))] + 1.0) / (own[start + _TOTAL] + span) if span else 0.0

    def likelihood(self, slot: int, x: Floats, label: int, prior: float) -> tuple[float, float]:
        own, factor, exponent = self.cells[slot, label], prior, 0.0
        for start in range(0, self.count, 2 * FACTORS_AT_ONCE):
            factor, exponent = rebalanced(factor, exponent)
            for i in range(start, min(start + 2 * FACTORS_AT_ONCE, self.count)):
                factor *= self.probability(own, i, x)
        return factor, exponent

    def probabilities(self, slot: int, x: Floats, label: int, out: Floats) -> None:
        """Write each input's own probability at its position."""
        for i in range(self.count):
            out[self.positions[i]] = self.probability(self.cells[slot, label], i, x)

    @outlined
    def offer(self, slot: int, i: int, candidates: Candidates) -> int:
        """Fill in a test for each label up to the last one seen of the i-th nominal input, and return their number."""
        classes, start, count = self.cells[slot], self.starts[i], 0
        for label in range(len(classes)):
            count = max(count, int(classes[label, start + _SPAN]))
        candidates.clear(count)
        for label in range(len(classes)):
            own = classes[label][start:]
            span = int(own[_SPAN])
            for value in range(count):
                candidates.values[value] = value
                weight = own[_LABELS + np.uint64(value)]
                if value < span:
                    candidates.put(2 * value, label, weight)
                if span > (value == 0):
                    candidates.put(2 * value + 1, label, own[_TOTAL] - weight)
        return count
