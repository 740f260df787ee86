"""Hoeffding trees that can lose nodes, whose numbers they use again."""

import numpy as np

from moapy.core.arrays import Ints, copy_into, fill, with_room
from moapy.core.bits import signed
from moapy.core.columns import Columns
from moapy.core.compiled import allocates, outlined
from moapy.core.state import State, require
from moapy.learners.model import Model
from moapy.learners.trees.hoeffding_model import HoeffdingTreeModel, TreeParts, check_links
from moapy.learners.trees.leaves import NO_SLOT, UNBORN

NONE = -1
_UNKNOWN = -1


class PrunableTree(HoeffdingTreeModel):
    """Siblings are given up together. Runs of one length form a list, from `free_runs[length]` along `parent`."""

    __state__ = State(learned="known_depth", growing="free_runs", growing_scratch="listed", as_long_as="leaves.nodes")
    run_rows = Model.run_rows  # a batch cannot be sorted ahead

    def __init__(self, parts: TreeParts) -> None:
        super().__init__(parts)
        self.free_runs, self.listed = np.zeros(0, np.int64), np.zeros(1, np.int64)
        self.known_depth = 0

    def __check__(self, columns: Columns) -> None:
        require(free_runs=len(self.free_runs) > self.leaves.nodes["children"].max() or self.leaves.count == 1)
        check_links(self, columns, freed=freed_nodes(self))

    def start_node(self, index: int) -> None:
        """Set up what a subclass keeps for each node."""

    def forget_node(self, index: int) -> None:
        """Give up what a subclass keeps for a node."""

    @allocates
    def new_nodes(self, count: int, parent: int) -> int:
        lengths = len(self.free_runs)
        self.free_runs = with_room(self.free_runs, count + 1)
        fill(self.free_runs[lengths:], NONE)
        first = self.free_runs[count]
        if first == NONE:
            first = self.leaves.count
        else:
            self.free_runs[count] = self.leaves.nodes[first].parent
        self.make_nodes(first, count, parent)
        self.listed, self.known_depth = with_room(self.listed, self.leaves.count), _UNKNOWN
        for index in range(first, first + count):
            self.start_node(index)
        return first

    @outlined
    def free_run(self, first: int, count: int) -> None:
        for index in range(first, first + count):
            self.leaves.set_state(index, UNBORN)
        self.leaves.in_state[UNBORN] -= count
        self.leaves.nodes[first].parent, self.free_runs[count] = self.free_runs[count], first

    def first_child(self, index: int) -> int:
        return signed(self.branches.nodes[index].first_child)

    @outlined
    def list_subtree(self, top: int) -> int:
        """Put a subtree's nodes in `listed`, level by level, note their depths in it, and return their number."""
        nodes, listed = self.leaves.nodes, self.listed
        listed[0], nodes[top].depth, done, count = top, 0, 0, 1
        while done < count:
            index = listed[done]
            done += 1
            for child in range(self.first_child(index), self.first_child(index) + nodes[index].children):
                listed[count], nodes[child].depth = child, nodes[index].depth + 1
                count += 1
        return count

    @outlined
    def cut_below(self, top: int) -> None:
        """Free the nodes below one, and take away its test."""
        for i in range(self.list_subtree(top) - 1, -1, -1):
            index = self.listed[i]
            if i:
                self.forget_node(index)
            if self.leaves.nodes[index].children:
                self.free_run(self.first_child(index), signed(self.leaves.nodes[index].children))
        self.branches.make_leaves(top, 1)
        self.leaves.nodes[top].children, self.known_depth = 0, _UNKNOWN

    @outlined
    def discard(self, top: int) -> None:
        """Free a subtree that stands apart from the tree."""
        self.cut_below(top)
        self.free_run(top, 1)

    @outlined
    def move(self, source: int, target: int) -> None:
        """Put a subtree in the place of one that does not hold it, and leave an unborn leaf where it was."""
        self.cut_below(target)
        leaves = self.leaves
        leaves.set_state(target, UNBORN)
        parent = leaves.nodes[target].parent
        leaves.nodes[target] = leaves.nodes[source]
        copy_into(leaves.class_weights[target], leaves.class_weights[source])
        moved, left = leaves.nodes[target], leaves.nodes[source]
        moved.parent, left.state, left.slot, left.children = parent, UNBORN, NO_SLOT, 0
        if moved.children:
            self.branches.nodes[target] = self.branches.nodes[source]
            self.branches.make_leaves(source, 1)
        for child in range(self.first_child(target), self.first_child(target) + moved.children):
            leaves.nodes[child].parent = target

    def empty(self, index: int) -> None:
        """Turn a subtree into a leaf that has had no rows."""
        self.cut_below(index)
        fill(self.leaves.class_weights[index], 0.0)
        self.leaves.nodes[index].class_span = 0
        self.leaves.set_state(index, UNBORN)

    @outlined
    def depth(self) -> int:
        if self.known_depth == _UNKNOWN:
            self.known_depth = self.leaves.nodes[self.listed[self.list_subtree(0) - 1]].depth
        return self.known_depth


def freed_nodes(tree: PrunableTree) -> Ints:
    """Return the nodes in the lists of free runs, of a tree that is being loaded."""
    count, next_run = tree.leaves.count, tree.leaves.nodes["parent"].tolist()
    freed: list[int] = []
    for length, first in enumerate(tree.free_runs.tolist()):
        while first != NONE:
            require(free_runs=length > 0 and first >= 0 and len(freed) + length < count)
            freed += range(first, first + length)
            first = next_run[first]
    return np.array(freed, np.int64)
