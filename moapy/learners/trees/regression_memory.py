"""Keeping a regression tree within its memory."""

from moapy.core.compiled import Compiled, bytes_held, outlined
from moapy.core.state import State
from moapy.learners.observers.cut_points import BYTES_A_VALUE
from moapy.learners.observers.sweep import Sweep
from moapy.learners.trees.regression_leaf import RegressionLeaf
from moapy.learners.trees.regression_nodes import RegressionNodes

_FEWEST_VALUES = 4
# Shares of the limit. Alternates have room beyond the tree's, so that a full tree still adapts.
_FOR_THE_TREE, _WITH_ALTERNATES, _CROWDED = 0.5, 0.625, 0.75


class MemoryBudget(Compiled):
    """Most of a tree's memory holds the values that its leaves have seen, so those are thinned when it is crowded.

    Leaves stop splitting only when the nodes, with a few values for each input, take half the limit. They still learn.
    """

    __state__ = State(learned="room")

    def __init__(self, limit: int, blank: RegressionLeaf) -> None:
        self.limit, self.room = limit, 0.0
        self.bytes_a_value = BYTES_A_VALUE * max(len(blank.positions), 1)
        self.bytes_a_row = 2.0 * self.bytes_a_value  # arrays grow ahead of need

    def bare_node_size(self, tree: RegressionNodes) -> float:
        return bytes_held(tree.blank) + 1.5 * (tree.nodes.itemsize + 2 * tree.free.itemsize)

    def least_size(self, tree: RegressionNodes) -> float:
        return tree.in_use() * (self.bare_node_size(tree) + _FEWEST_VALUES * self.bytes_a_value / 2.0)

    def lets_grow(self, tree: RegressionNodes, is_alternate: bool) -> bool:
        return self.least_size(tree) < self.limit * (_WITH_ALTERNATES if is_alternate else _FOR_THE_TREE)

    def count_split(self, tree: RegressionNodes) -> None:
        self.room -= 2.0 * self.bare_node_size(tree)

    def count_row(self, tree: RegressionNodes, sweep: Sweep) -> None:
        """Measuring takes a walk over the tree, so it waits until the rows may have used up the room last found."""
        self.room -= self.bytes_a_row
        if self.room < 0.0:
            self.make_room(tree, sweep)

    @outlined
    def make_room(self, tree: RegressionNodes, sweep: Sweep) -> None:
        size = bytes_held(tree)
        if size > _CROWDED * self.limit:
            spare = _FOR_THE_TREE * self.limit - len(tree.leaves) * self.bare_node_size(tree)
            leaves = (tree.in_use() + 1) / 2.0
            values = max(int(spare / (leaves * self.bytes_a_row)), _FEWEST_VALUES)
            for leaf in tree.leaves:
                leaf.cut_points.thin(values, sweep)
            size = bytes_held(tree)
        self.room = max(self.limit - size, size * (1.0 - _CROWDED))
