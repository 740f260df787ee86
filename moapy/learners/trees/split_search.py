"""Finding the best split of a leaf."""

from typing import NamedTuple

import numpy as np

from moapy.core.arrays import Bytes, Floats, record_type
from moapy.core.bits import signed
from moapy.core.branches import AT_MOST, EACH_LABEL, EQUALS
from moapy.core.compiled import Compiled, outlined
from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.observers.candidates import Candidates
from moapy.learners.observers.gaussian import NumericObserver
from moapy.learners.observers.observations import Observations
from moapy.learners.observers.ranking import NO_RANKING, Ranking, ranked
from moapy.learners.trees.criteria import SplitCriterion

NO_SPLIT = -1
_SPLIT = record_type(merit=np.float64, offered=np.bool_, kind=np.int64, candidate=np.int64, index_in_kind=np.int64)


class Choice(NamedTuple):
    """A test. Its first `known` children have had rows, each those of one branch of the candidates."""

    kind: int
    value: float
    children: int
    known: int
    first_branch: int
    stride: int


class SplitSearch(Compiled):
    """After `rate_inputs`, `splits[i]` is the best split on input i. `splits[NO_SPLIT]` stands for staying a leaf."""

    __state__ = State(scratch="candidates impurity splits")

    def __init__(
        self, header: Header, numeric: NumericObserver, criterion: SplitCriterion, *, binary_only: bool, pre_prune: bool
    ) -> None:
        most_candidates = max(numeric.most_candidates(), *header.label_counts().tolist(), 1)
        self.binary_only, self.pre_prune = binary_only, pre_prune
        self.candidates = Candidates(most_candidates, header.classes)
        self.impurity = criterion.build(most_candidates, header.classes)
        self.splits = np.zeros(len(header.inputs) + 1, _SPLIT)

    @outlined
    def rate_inputs(self, seen: Observations, slot: int, class_weights: Floats, ignored: Bytes) -> None:
        candidates = self.candidates
        candidates.clear(1)
        for label in range(len(class_weights)):
            candidates.put(0, label, class_weights[label])
        self.impurity.rate(candidates)
        before = self.impurity.costs[0] / self.impurity.weights[0]
        for position in range(len(self.splits)):
            self.splits[position].offered = False
        self.splits[NO_SPLIT].offered, self.splits[NO_SPLIT].merit = (
            self.pre_prune,
            self.impurity.merit(before, 0, 1, 1),
        )
        numerics = seen.numeric.row.count
        for i in range(numerics + seen.nominal.count):
            nominal = i >= numerics
            position = signed(seen.nominal.positions[i - numerics]) if nominal else seen.numeric.row.positions[i]
            best = self.splits[position]
            best.kind, best.index_in_kind = EQUALS if nominal else AT_MOST, i - numerics * nominal
            count = 0 if ignored[position] else self.offer(seen, slot, position, False)
            if count == 0:
                continue
            self.impurity.rate(candidates)
            by_labels = nominal and not self.binary_only
            chosen = -1 if by_labels else 0
            most = self.impurity.merit(before, 0, count if by_labels else 2, 1 if by_labels else candidates.stride)
            for candidate in range(chosen + 1, count):
                merit = self.impurity.merit(before, candidate, 2, candidates.stride)
                chosen, most = candidate if merit > most else chosen, merit if merit > most else most
            best.offered, best.merit, best.candidate = True, most, chosen
            if chosen < 0:
                best.kind = EACH_LABEL

    def offer(self, seen: Observations, slot: int, position: int, final: bool) -> int:
        """Fill in the candidates for one input, and return their number."""
        split = self.splits[position]
        if split.kind == AT_MOST:
            return seen.numeric.offer(slot, split.index_in_kind, seen.unit, self.candidates, final)
        return seen.nominal.offer(slot, split.index_in_kind, self.candidates)

    @outlined
    def choose(self, seen: Observations, slot: int, position: int) -> Choice:
        """Fill in the candidates for making the best split on an input."""
        split, offered = self.splits[position], self.offer(seen, slot, position, True)
        if split.kind == EACH_LABEL:
            return Choice(split.kind, 0.0, seen.label_counts[position], offered, 0, 1)
        return Choice(
            split.kind, self.candidates.values[split.candidate], 2, 2, split.candidate, self.candidates.stride
        )

    def ranking(self) -> Ranking:
        ranking = NO_RANKING
        for position in range(NO_SPLIT, len(self.splits) - 1):
            if self.splits[position].offered:
                ranking = ranked(ranking, position, self.splits[position].merit)
        return ranking

    def mark_poor(self, best: int, bound: float, ignored: Bytes) -> None:
        for position in range(len(ignored)):
            if self.splits[position].offered and self.splits[best].merit - self.splits[position].merit > bound:
                ignored[position] = True
