from typing import Self

import numpy as np

from moapy.core.arrays import Floats, copy_into, fill, record_type, total, with_room
from moapy.core.bits import signed
from moapy.core.branches import AT_MOST
from moapy.core.compiled import allocates, outlined
from moapy.core.header import Header
from moapy.core.state import State, require
from moapy.learners.observers.ranking import Ranking
from moapy.learners.trees.hoeffding_model import TreeParts
from moapy.learners.trees.hoeffding_tree import TreeLearner
from moapy.learners.trees.leaves import ACTIVE, INNER, NO_SLOT
from moapy.learners.trees.pruning import NONE
from moapy.learners.trees.self_revising import SelfRevisingLearner, SelfRevisingTree
from moapy.learners.trees.split_search import NO_SPLIT
from moapy.options.kinds import Int

_LEAST_MERIT = 1e-10
_HISTORY = record_type(rows=np.int64, attempts=np.int64, first_class_span=np.int32, revised=np.bool_)
_HISTORY_BYTES, _INPUT_BYTES = _HISTORY.itemsize, 9  # an input has a merit, and a flag in `used`


class EFDT(SelfRevisingLearner, name="trees.EFDT"):
    """The Extremely Fast Decision Tree: it splits as soon as some split is of use, and changes the test later.

    Every node goes on observing its rows. A test gives way, with its subtree, when another input proves better.
    At the memory limit leaves rest, but tests go on observing.
    """

    reference = "Manapragada, Webb and Salehi, Extremely fast decision tree, KDD 2018"

    revision_period = Int("reevaluationPeriod", "R", 2000, "Rows between revisions of the tests on one row's path.", 1)
    grace_period = Int("gracePeriod", "g", 200, TreeLearner.grace_period.help, 1)

    def own_measurements(self) -> tuple[str, ...]:
        return (*super().own_measurements(), "splits")

    def build(self, header: Header, seed: int) -> "AnytimeTree":
        return AnytimeTree(self.parts(header), len(header.inputs), self.revision_period)


class AnytimeTree(SelfRevisingTree):
    """A node has the summed merits of each input and of not splitting, and the nominal inputs tested just above it."""

    __state__ = State(learned="rows_to_revision splits", growing="history merits used")
    measure_tree = SelfRevisingTree.measure_own

    def __init__(self, parts: TreeParts, inputs: int, revision_period: int) -> None:
        super().__init__(parts)
        self.revision_period, self.rows_to_revision, self.splits = revision_period, 0, 0
        self.history = np.zeros(1, _HISTORY)
        self.merits, self.used = np.zeros((1, inputs + 1)), np.zeros((1, inputs + 1), np.bool_)

    def __check__(self, _: object) -> None:
        count = self.leaves.count
        require(history=len(self.history) >= count, merits=len(self.merits) >= count, used=len(self.used) >= count)
        states, slots = self.leaves.nodes["state"][:count], self.leaves.nodes["slot"][:count]
        require(leaves=(slots[states == INNER] != NO_SLOT).all())

    def carry_over(self, used: Self) -> None:
        self.rows_to_revision, self.splits = used.rows_to_revision, used.splits

    @allocates
    def start_node(self, index: int) -> None:
        self.history = with_room(self.history, index + 1)
        self.merits, self.used = with_room(self.merits, index + 1), with_room(self.used, index + 1)
        fill(self.merits[index], 0.0)
        self.start_history(index, False)

    @outlined
    def start_history(self, index: int, revised: bool) -> None:
        history = self.history[index]
        history.rows, history.attempts, history.revised = 0, 0, revised
        history.first_class_span = self.leaves.nodes[index].class_span
        fill(self.used[index], False)

    def teach(self, end: int, x: Floats, label: int, weight: float) -> int:
        """A subtree that loses its place still learns this row, which shows in MOA's count of splits."""
        state, has_split = self.leaves.nodes[end].state, False
        index, loser, revises = 0, NONE, self.rows_to_revision == 0
        self.rows_to_revision = (self.revision_period if revises else self.rows_to_revision) - 1
        while index != end or state == INNER:
            leaves = self.leaves
            node = leaves.nodes[np.uint64(index)]
            leaves.class_weights[np.uint64(index), np.uint64(label)] += weight
            node.class_span = max(node.class_span, label + 1)
            leaves.seen.observe(node.slot, x, label, weight, False)
            if revises and loser == NONE and self.is_outdone(index):
                loser = index
            if index == end:
                break
            index = self.branches.step(index, x)
        if state != INNER:
            self.learn_at(end, x, label, weight)
            self.history[end].rows += 1
            if self.history[end].rows == self.rule.grace_period:
                self.history[end].rows = 0
                has_split = self.may_split(end) and self.try_to_split(end)
        if loser != NONE:
            self.replace(loser)
        if has_split or loser != NONE:
            self.memory.enforce(self.leaves, False)
        return end if loser == NONE else loser

    @outlined
    def add_merits(self, index: int) -> Ranking:
        ranking, splits = self.rank_inputs(index), self.search.splits
        self.history[index].attempts += 1
        for position in range(len(splits)):
            if splits[position].offered:
                self.merits[index, position] += splits[position].merit
        return ranking

    def lead(self, index: int, position: int, over: int) -> float:
        attempts = self.history[index].attempts
        return self.merits[index, position] / attempts - self.merits[index, over] / attempts

    @outlined
    def try_to_split(self, leaf: int) -> bool:
        if self.is_pure(leaf):
            return False
        offers, best, merit, _ = self.add_merits(leaf)
        self.merits[leaf, NO_SPLIT] = max(self.merits[leaf, NO_SPLIT], 0.0)
        bound = self.bound(leaf, self.leaves.nodes[leaf].class_span)
        worthwhile = not merit < _LEAST_MERIT and not self.used[leaf, best]
        if offers == 1 or (
            offers > 1 and worthwhile and (self.lead(leaf, best, NO_SPLIT) > bound or bound < self.rule.tie_threshold)
        ):
            self.splits += 1
            if best == NO_SPLIT:
                self.leaves.set_state(leaf, ACTIVE)
                self.start_node(leaf)
            else:
                self.set_test(leaf, best, False)
            return True
        return False

    @outlined
    def set_test(self, index: int, position: int, revised: bool) -> None:
        new_leaves = self.split(index, position)
        self.leaves.relabel(index, INNER)
        if self.search.splits[position].kind != AT_MOST:
            for child in range(self.first_child(index), self.first_child(index) + new_leaves):
                copy_into(self.used[child], self.used[index])
                self.used[child, position] = True
        self.start_history(index, revised)

    @outlined
    def is_outdone(self, index: int) -> bool:
        offers, best, _, _ = self.add_merits(index)
        lead = self.lead(index, best, signed(self.branches.nodes[index].attribute))
        bound, tie = self.bound(index, self.history[index].first_class_span), self.rule.tie_threshold
        if not offers or not (lead > bound or (bound < tie and lead > tie / 2.0)):
            return False
        return best != NO_SPLIT or (index != 0 and self.history[index].revised)  # MOA can remove no other test

    @outlined
    def replace(self, index: int) -> None:
        best = self.rank_inputs(index)[1]
        if best == NO_SPLIT:
            self.empty(index)
            self.leaves.set_state(index, ACTIVE)
            self.start_history(index, False)
        else:
            self.cut_below(index)
            self.set_test(index, best, True)

    def revision_size(self) -> int:
        return int(total(self.leaves.in_state)) * (_HISTORY_BYTES + self.merits.shape[1] * _INPUT_BYTES)

    def measure_own(self, out: Floats) -> None:
        self.measure_tree(out)
        out[7] = self.splits
