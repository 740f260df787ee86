"""How much a split tells about the class."""

import math

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.compiled import Compiled, kernel, outlined
from moapy.core.lanes import WIDTH, Lanes, load, padded, splat, store, where
from moapy.core.state import State
from moapy.core.strict_math import strict_log
from moapy.learners.observers.candidates import Candidates
from moapy.options.component import Component
from moapy.options.kinds import Float

_LN2 = math.log(2.0)


class Impurity(Compiled):
    """Rates the branches of candidates. A branch's cost is its weight times its impurity."""

    __state__ = State(scratch="weights costs")

    def __init__(self, most_candidates: int) -> None:
        self.weights = np.zeros(2 * padded(most_candidates))
        self.costs = np.zeros(2 * padded(most_candidates))

    def rate(self, candidates: Candidates) -> None:
        """Set the weight and the cost of each branch."""
        raise NotImplementedError

    def merit(self, impurity_before: float, first: int, count: int, stride: int) -> float:
        """Return the merit of the split into these rated branches."""
        raise NotImplementedError

    def merit_range(self, classes: int) -> float:
        raise NotImplementedError

    def sum_over(self, values: Floats, first: int, count: int, stride: int) -> float:
        result = 0.0
        for i in range(count):
            result += values[np.uint64(first + i * stride)]
        return result


class SplitCriterion(Component, role="split criterion", package="moa.classifiers.core.splitcriteria"):
    def build(self, most_candidates: int, classes: int) -> Impurity:
        raise NotImplementedError


class InfoGainSplitCriterion(SplitCriterion, name="InfoGainSplitCriterion"):
    """The fall in the entropy of the class, in bits."""

    min_branch_fraction = Float(
        "minBranchFrac", "f", 0.01, "Share of the weight that two branches must exceed.", 0.0, 0.5
    )

    def build(self, most_candidates: int, classes: int) -> Impurity:
        return Entropy(most_candidates, classes, self.min_branch_fraction)


class GiniSplitCriterion(SplitCriterion, name="GiniSplitCriterion"):
    """The chance that two rows of the same branch have the same class."""

    def build(self, most_candidates: int, classes: int) -> Impurity:
        return Gini(most_candidates)


class Entropy(Impurity):
    __state__ = State(scratch="terms")

    def __init__(self, most_candidates: int, classes: int, min_branch_fraction: float) -> None:
        super().__init__(most_candidates)
        self.min_branch_fraction = min_branch_fraction
        self.terms = np.zeros(2 * padded(most_candidates) * (classes + 1))

    @outlined
    def rate(self, candidates: Candidates) -> None:
        cells, terms, classes = candidates.cells, self.terms, candidates.classes
        for at in range(0, 2 * candidates.stride, WIDTH):
            weights = _over_classes(cells, candidates, at)
            store(self.weights, at, weights)
            store(cells, candidates.place(at, classes), weights)
        _times_logarithm(cells[: candidates.place(0, classes + 1)], terms)
        for at in range(0, 2 * candidates.stride, WIDTH):
            store(
                self.costs,
                at,
                (load(terms, candidates.place(at, classes)) - _over_classes(terms, candidates, at)) / _LN2,
            )

    def merit(self, impurity_before: float, first: int, count: int, stride: int) -> float:
        weight, heavy = self.sum_over(self.weights, first, count, stride), 0
        for i in range(count):
            heavy += self.weights[np.uint64(first + i * stride)] / weight > self.min_branch_fraction
        return impurity_before - self.sum_over(self.costs, first, count, stride) / weight if heavy >= 2 else -math.inf

    def merit_range(self, classes: int) -> float:
        return math.log(max(classes, 2)) / _LN2


@kernel
def _over_classes(cells: Floats, candidates: Candidates, at: int) -> Lanes:
    sums = splat(0.0)
    for label in range(candidates.classes):
        sums += load(cells, candidates.place(at, label))
    return sums


@kernel
def _times_logarithm(values: Floats, out: Floats) -> None:
    """One flat loop, of a length that the compiler can do in whole vectors."""
    for i in range(len(values)):
        product = values[i] * strict_log(values[i])
        out[i] = product if values[i] > 0.0 else 0.0


class Gini(Impurity):
    @outlined
    def rate(self, candidates: Candidates) -> None:
        for at in range(0, 2 * candidates.stride, WIDTH):
            weights, impurities = _over_classes(candidates.cells, candidates, at), splat(1.0)
            for label in range(candidates.classes):
                shares = load(candidates.cells, candidates.place(at, label)) / weights
                # NaN if a branch has classes but no weight, as in MOA
                impurities -= where(load(candidates.spans, at) > label, shares * shares, 0.0)
            store(self.weights, at, weights)
            store(self.costs, at, weights * impurities)

    def merit(self, impurity_before: float, first: int, count: int, stride: int) -> float:
        return 1.0 - self.sum_over(self.costs, first, count, stride) / self.sum_over(self.weights, first, count, stride)

    def merit_range(self, classes: int) -> float:
        return 1.0
