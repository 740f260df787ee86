"""The splits that an observer offers for one input."""

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.compiled import Compiled
from moapy.core.lanes import WIDTH, Lanes, Mask, load, padded, splat, store, where
from moapy.core.state import State


class Candidates(Compiled):
    """Candidate i tests against `values[i]`. Branch i holds the rows that pass, and branch `stride + i` the rest.

    `cells` has the weights of all branches for each class in turn, so that lanes can hold several candidates. A
    branch's span is one more than the last class that it has heard of, even at weight 0. MOA's lists of class
    weights have that length, and both the Hoeffding bound and the Gini index depend on it.
    """

    __state__ = State(scratch="stride values spans cells")

    def __init__(self, most: int, classes: int) -> None:
        self.classes, self.stride = classes, 0
        self.values, self.spans = np.zeros(padded(most)), np.zeros(2 * padded(most))
        self.cells = np.zeros(2 * padded(most) * (classes + 1))  # and a row for the criterion's sums

    def clear(self, count: int) -> None:
        self.stride = (count + WIDTH - 1) & -WIDTH
        for at in range(0, 2 * self.stride, WIDTH):
            store(self.spans, at, splat(0.0))
            for label in range(self.classes):
                store(self.cells, self.place(at, label), splat(0.0))

    def place(self, branch: int, label: int) -> int:
        return 2 * self.stride * label + branch

    def put(self, branch: int, label: int, weight: float) -> None:
        """Classes must come in order."""
        self.cells[np.uint64(self.place(branch, label))] = weight
        self.spans[np.uint64(branch)] = label + 1.0

    def put_where(self, heard: Mask, branch: int, label: int, weights: Lanes) -> None:
        store(self.cells, self.place(branch, label), where(heard, weights, 0.0))
        store(self.spans, branch, where(heard, label + 1.0, load(self.spans, branch)))

    def copy_branch(self, branch: int, class_weights: Floats) -> int:
        """Return its span."""
        for label in range(self.classes):
            class_weights[label] = self.cells[self.place(branch, label)]
        return int(self.spans[branch])
