"""Finding the best split of a leaf."""

import numpy as np

from moapy.core.arrays import Bytes, Floats, copy_into, record_type
from moapy.core.branches import AT_MOST, EACH_LABEL, EQUALS
from moapy.core.compiled import Compiled, outlined
from moapy.core.header import Header
from moapy.learners.observers.candidates import Candidates
from moapy.learners.observers.observations import Observations
from moapy.learners.observers.ranking import NO_RANKING, Ranking, ranked
from moapy.learners.trees.criteria import SplitCriterion

NO_SPLIT = -1
_SPLIT = record_type(merit=np.float64, offered=np.bool_, kind=np.int64, candidate=np.int64)


class SplitSearch(Compiled):
    """After `rate_inputs`, `splits[i]` is the best split on input i. `splits[NO_SPLIT]` stands for staying a leaf."""

    def __init__(
        self, header: Header, most_candidates: int, criterion: SplitCriterion, *, binary_only: bool, pre_prune: bool
    ) -> None:
        self.binary_only, self.pre_prune = binary_only, pre_prune
        self.label_counts = np.array([len(attribute.labels) for attribute in header.inputs], np.int64)
        self.is_nominal = np.array([attribute.kind == "nominal" for attribute in header.inputs], np.bool_)
        self.index_in_kind = np.where(self.is_nominal, np.cumsum(self.is_nominal), np.cumsum(~self.is_nominal)) - 1
        self.candidates = Candidates(most_candidates, header.classes)
        self.impurity = criterion.build(most_candidates, header.classes)
        self.splits = np.zeros(len(header.inputs) + 1, _SPLIT)

    @outlined
    def rate_inputs(self, seen: Observations, slot: int, class_weights: Floats, ignored: Bytes) -> None:
        copy_into(self.candidates.class_weights[0], class_weights)
        self.candidates.spans[0] = len(class_weights)
        self.impurity.rate(self.candidates, 1)
        before = self.impurity.costs[0] / self.impurity.weights[0]
        self.splits[NO_SPLIT].offered, self.splits[NO_SPLIT].merit = (
            self.pre_prune,
            self.impurity.merit(before, 0, 1, 1),
        )
        for position in range(len(self.is_nominal)):
            best, nominal = self.splits[position], self.is_nominal[position]
            best.offered = False
            count = 0 if ignored[position] else self.offer(seen, slot, position, False)
            self.impurity.rate(self.candidates, 2 * count)
            if nominal and count and not self.binary_only:
                best.offered, best.kind, best.merit = True, EACH_LABEL, self.impurity.merit(before, 0, count, 2)
            for candidate in range(count):
                merit = self.impurity.merit(before, 2 * candidate, 2, 1)
                if merit > best.merit or not best.offered:
                    best.offered, best.kind, best.merit = True, EQUALS if nominal else AT_MOST, merit
                    best.candidate = candidate

    def offer(self, seen: Observations, slot: int, position: int, final: bool) -> int:
        """Fill in the candidates for one input, and return their number."""
        if self.is_nominal[position]:
            return seen.nominal.offer(slot, self.index_in_kind[position], self.candidates)
        return seen.numeric.offer(slot, self.index_in_kind[position], self.candidates, final)

    def ranking(self) -> Ranking:
        ranking = NO_RANKING
        for position in range(NO_SPLIT, len(self.is_nominal)):
            if self.splits[position].offered:
                ranking = ranked(ranking, position, self.splits[position].merit)
        return ranking

    def mark_poor(self, best: int, bound: float, ignored: Bytes) -> None:
        for position in range(len(ignored)):
            if self.splits[position].offered and self.splits[best].merit - self.splits[position].merit > bound:
                ignored[position] = True
