"""How much a split tells about the class."""

import math

import numpy as np

from moapy.core.arrays import Floats, copy_into, total
from moapy.core.compiled import Compiled, kernel, outlined
from moapy.core.strict_math import strict_log
from moapy.learners.observers.candidates import Candidates
from moapy.options.component import Component
from moapy.options.kinds import Float

_LN2 = math.log(2.0)


class Impurity(Compiled):
    """Rates the branches of candidates. A branch's cost is its weight times its impurity."""

    def __init__(self, most_candidates: int) -> None:
        self.weights = np.empty(2 * most_candidates)
        self.costs = np.empty(2 * most_candidates)

    def rate(self, candidates: Candidates, branches: int) -> None:
        """Set the weight and the cost of the first so many branches."""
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
    def __init__(self, most_candidates: int, classes: int, min_branch_fraction: float) -> None:
        super().__init__(most_candidates)
        self.min_branch_fraction = min_branch_fraction
        self.terms = np.zeros(2 * most_candidates * (classes + 1) + 8)

    @outlined
    def rate(self, candidates: Candidates, branches: int) -> None:
        class_weights, terms = candidates.class_weights, self.terms
        classes = class_weights.shape[1]
        for branch in range(branches):
            own = terms[branch * (classes + 1) :]
            copy_into(own, class_weights[branch])
            own[classes] = self.weights[branch] = total(class_weights[branch])
        _times_logarithm(terms[: (branches * (classes + 1) + 7) & -8])
        for branch in range(branches):
            own = terms[branch * (classes + 1) :]
            self.costs[branch] = (own[classes] - total(own[:classes])) / _LN2

    def merit(self, impurity_before: float, first: int, count: int, stride: int) -> float:
        weight, heavy = self.sum_over(self.weights, first, count, stride), 0
        for i in range(count):
            heavy += self.weights[np.uint64(first + i * stride)] / weight > self.min_branch_fraction
        return impurity_before - self.sum_over(self.costs, first, count, stride) / weight if heavy >= 2 else -math.inf

    def merit_range(self, classes: int) -> float:
        return math.log(max(classes, 2)) / _LN2


@kernel
def _times_logarithm(values: Floats) -> None:
    """One flat loop, of a length that the compiler can do in whole vectors."""
    for i in range(len(values)):
        product = values[i] * strict_log(values[i])
        values[i] = product if values[i] > 0.0 else 0.0


class Gini(Impurity):
    @outlined
    def rate(self, candidates: Candidates, branches: int) -> None:
        for branch in range(branches):
            own = candidates.class_weights[branch][: candidates.spans[branch]]
            weight, impurity = total(own), 1.0
            for label in range(len(own)):
                impurity -= (own[label] / weight) * (
                    own[label] / weight
                )  # NaN if it has classes but no weight, as in MOA
            self.weights[branch], self.costs[branch] = weight, weight * impurity

    def merit(self, impurity_before: float, first: int, count: int, stride: int) -> float:
        return 1.0 - self.sum_over(self.costs, first, count, stride) / self.sum_over(self.weights, first, count, stride)

    def merit_range(self, classes: int) -> float:
        return 1.0
