import math
from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, copy_into, fill, total, with_room
from moapy.core.compiled import allocates, kernel, outlined
from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.lazy.window import Window
from moapy.learners.learner import Classifier, Regressor
from moapy.learners.model import Model
from moapy.learners.wording import label_weights
from moapy.options.kinds import Choice, Flag, Int


class KNearestNeighbours(Classifier, Regressor, name="lazy.kNN"):
    """Predicts from the nearest of the latest rows: their commonest class, or the mean or median of their targets.

    Each numeric input is scaled by its range in those rows, and rows that tie with the last neighbour count too. Each
    neighbour has as much say as its weight.
    """

    reference = "Bifet and others, Efficient data stream classification via probabilistic adaptive windows, 2013"

    neighbours = Int("k", "k", 10, "Number of neighbours.", 1)
    median = Flag("median", "m", "Predict a number by the median, not the mean.")
    width = Int("limit", "w", 1000, "Number of rows that are kept.", 1)
    search = Choice(
        "nearestNeighbourSearch", "n", "LinearNN", ("LinearNN", "KDTree"), "Both find the true nearest rows."
    ).hidden()

    def build(self, header: Header, seed: int) -> Model:
        return Neighbours(self, header)

    def describe(self, model: "Neighbours", header: Header) -> Iterator[str]:
        targets = model.window.targets[: model.window.count]
        if header.classes:
            counts = np.bincount(targets.astype(int), minlength=header.classes).astype(float)
            yield f"{' or '.join(header.target.labels)}, by the {self.neighbours} nearest rows"
            yield f"rows kept: {label_weights(header.target, counts)}"
        else:
            kind = "median" if self.median else "mean"
            yield f"{header.target.name} = {kind} of the {self.neighbours} nearest of {len(targets)} rows"


class Neighbours(Model):
    __state__ = State(learned="window", growing_scratch="distances heap", as_long_as="window.targets")

    def __init__(self, options: KNearestNeighbours, header: Header) -> None:
        super().__init__()
        self.window, self.neighbours = Window(header, options.width), options.neighbours
        self.numeric, self.median = not header.classes, options.median
        self.distances, self.heap = np.zeros(1), np.zeros(1)

    @outlined
    def predict(self, x: Floats, votes: Floats) -> None:
        fill(votes, 0.0)
        if not self.window.count:
            return
        distances, targets, found = self.distances[: self.window.count], self.window.targets, 0
        self.window.measure_distances(x, distances)
        reach = _ranked(distances, min(self.neighbours, len(distances)), self.heap)
        nearest, weights = distances, self.heap  # both are free from here on
        for row in range(len(distances)):
            if distances[row] <= reach:
                nearest[found], weights[found] = targets[row], self.window.weights[row]
                found += 1
        if not self.numeric:
            for i in range(found):
                votes[int(nearest[i])] += weights[i]
        elif self.median:
            votes[0] = _weighted_median(nearest[:found], weights)
        else:
            for i in range(found):
                votes[0] += nearest[i] * weights[i]
            votes[0] /= total(weights[:found])

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.window.add(x, y, weight)
        if self.window.count > len(self.distances):
            self.grow()

    @allocates
    def grow(self) -> None:
        self.distances, self.heap = (
            with_room(self.distances, self.window.count),
            with_room(self.heap, self.window.count),
        )


@outlined
def _weighted_median(values: Floats, weights: Floats) -> float:
    """Halve the range that holds it, and each time close in on the values on either side of the cut."""
    low, high = math.inf, -math.inf
    for value in values:
        low, high = min(low, value), max(high, value)
    while low < high:
        middle = low / 2 + high / 2
        cut, below, above, weight_below, weight_above = middle if low < middle < high else low, low, high, 0.0, 0.0
        for i in range(len(values)):
            if values[i] <= cut:
                below, weight_below = max(below, values[i]), weight_below + weights[i]
            else:
                above, weight_above = min(above, values[i]), weight_above + weights[i]
        if weight_below == weight_above:
            return (below + above) / 2
        low, high = (low, below) if weight_below > weight_above else (above, high)
    return low


@outlined
def _ranked(values: Floats, rank: int, scratch: Floats) -> float:
    """Return the value of this rank from the lowest, which has rank 1."""
    heap = scratch[:rank]
    copy_into(heap, values[:rank])
    for node in range(rank // 2 - 1, -1, -1):
        _sink(heap, node, heap[node])
    highest = heap[0]
    for value in values[rank:]:
        if value < highest:
            _sink(heap, 0, value)
            highest = heap[0]
    return highest


@kernel
def _sink(heap: Floats, node: int, value: float) -> None:
    child = 2 * node + 1
    while child < len(heap):
        child += heap[min(child + 1, len(heap) - 1)] > heap[child]
        if heap[child] <= value:
            break
        heap[node], node, child = heap[child], child, 2 * child + 1
    heap[node] = value
