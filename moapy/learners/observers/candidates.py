"""The splits that an observer offers for one input."""

import numpy as np

from moapy.core.compiled import Compiled


class Candidates(Compiled):
    """Candidate i tests against `values[i]`. Branch 2i holds the rows that pass, and branch 2i + 1 the rest.

    A branch's span is one more than the last class that it has heard of, even at weight 0. MOA's lists of class
    weights have that length, and both the Hoeffding bound and the Gini index depend on it.
    """

    def __init__(self, most: int, classes: int) -> None:
        self.values = np.empty(most)
        self.class_weights = np.empty((2 * most, classes))
        self.spans = np.empty(2 * most, np.int64)

    def clear(self, count: int) -> None:
        for branch in range(2 * count):
            self.spans[branch] = 0
            for label in range(self.class_weights.shape[1]):
                self.class_weights[branch, label] = 0.0

    def put(self, branch: int, label: int, weight: float) -> None:
        """Classes must come in order."""
        self.class_weights[np.uint64(branch), np.uint64(label)] = weight
        self.spans[np.uint64(branch)] = label + 1
