"""The nodes of a regression tree whose subtrees can be replaced."""

import math

import numpy as np

from moapy.core.arrays import Floats, record_type, with_room
from moapy.core.bits import signed
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, allocates, clone, outlined
from moapy.core.state import State, are_distinct, are_within, require
from moapy.core.state_steps import Converted, Stored, columns_of
from moapy.learners.trees.regression_leaf import RegressionLeaf

NONE = -1
_NODE = record_type(
    threshold=np.float64,
    position=np.int32,
    children=(np.int32, 2),
    parent=np.int32,
    alternate=np.int32,  # the root of a subtree that may take this one's place
    rival_of=np.int32,  # on such a root, the node that it may replace
    watching=np.bool_,
    weight=np.float64,
    errors=np.float64,
    drift=np.float64,
    least_drift=np.float64,
    # the contest with the alternate
    rounds=np.float64,
    rounds_at_last_check=np.float64,
    own_loss=np.float64,
    alternate_loss=np.float64,
)


def _with_all_parents(old: Stored) -> Stored:
    """In older files, an alternate that has won lacks its parent."""
    nodes = columns_of(old["nodes"])
    is_inner = nodes["position"][: len(old["leaves"])] != NONE
    is_inner[old["free"][: old["free_count"]]] = False
    inner, parents = np.flatnonzero(is_inner), nodes["parent"].copy()
    parents[nodes["children"][inner]] = inner[:, None]
    return {**old, "nodes": {**nodes, "parent": parents}}


class RegressionNodes(Compiled):
    """Node i has `leaves[i]`, which is blank unless the node is a leaf. Numbers of removed nodes are used again."""

    __state__ = State(
        learned="root free_count",
        growing="leaves nodes free",
        growing_scratch="stack",
        as_long_as="nodes",
        steps=[Converted("every child knows its parent", _with_all_parents)],
    )

    def __init__(self, blank: RegressionLeaf, first: RegressionLeaf) -> None:
        self.blank, self.leaves = blank, [first]
        self.nodes = np.zeros(1, _NODE)
        self.root = NONE
        self.free, self.free_count = np.zeros(1, np.int64), 1
        self.stack = np.zeros(1, np.int64)

    def __check__(self, columns: Columns) -> None:
        count = len(self.leaves)
        require(nodes=len(self.nodes) >= count, free_count=0 <= self.free_count <= count <= len(self.free))
        nodes, free, in_use = self.nodes[:count], self.free[: self.free_count], np.ones(count, np.bool_)
        in_use[free] = False
        is_inner, has_alternate = in_use & (nodes["position"] != NONE), in_use & (nodes["alternate"] != NONE)
        children, alternates = nodes["children"][is_inner], nodes["alternate"][has_alternate]
        root = np.array([self.root] * (self.root != NONE), np.int64)
        require(nodes=are_distinct(np.concatenate([root, children.ravel(), alternates, free]), count))
        positions = nodes["position"][is_inner]
        require(nodes=are_within(positions, columns.inputs) and not columns.is_nominal[positions].any())

        parents, rivals = np.full(count, NONE), np.full(count, NONE)
        parents[children], rivals[alternates] = np.flatnonzero(is_inner)[:, None], np.flatnonzero(has_alternate)
        require(nodes=is_inner[has_alternate].all() and (nodes["rival_of"] == rivals)[in_use].all())
        require(nodes=(nodes["parent"] == parents)[in_use].all())

    @allocates
    def new_leaf(self, parent: int, watching: bool, first_guess: float) -> int:
        if self.free_count:
            self.free_count -= 1
            index = self.free[self.free_count]
        else:
            index = len(self.leaves)
            self.leaves.append(clone(self.blank))
            self.nodes, self.free = with_room(self.nodes, index + 1), with_room(self.free, index + 1)
            self.stack = with_room(self.stack, index + 1)
        self.leaves[index].first_guess = first_guess
        node = self.nodes[index]
        node.position = node.alternate = node.rival_of = NONE
        node.parent, node.watching = parent, watching
        node.weight = node.errors = node.drift = 0.0
        node.least_drift = math.inf
        return index

    @allocates
    def split(self, index: int, position: int, threshold: float, first_guesses: tuple[float, float]) -> None:
        for side in range(2):
            child = self.new_leaf(index, self.nodes[index].watching, first_guesses[side])
            self.nodes[index].children[side] = child
            self.leaves[child].inherit(self.leaves[index])
        self.nodes[index].position, self.nodes[index].threshold = position, threshold
        self.leaves[index] = clone(self.blank)

    def promote_alternate(self, index: int) -> None:
        """Put a node's alternate in the place of its subtree."""
        node = self.nodes[index]
        alternate, parent = signed(node.alternate), signed(node.parent)
        node.alternate = self.nodes[alternate].rival_of = NONE
        self.nodes[alternate].parent = parent
        if parent == NONE:
            self.root = alternate
        else:
            self.nodes[parent].children[int(self.nodes[parent].children[1] == index)] = alternate
        self.discard(index)

    @allocates
    def discard(self, top: int) -> None:
        """Free a subtree and its alternates."""
        self.stack[0], height = top, 1
        while height:
            height -= 1
            index = self.stack[height]
            node = self.nodes[index]
            for below in (node.children[0], node.children[1], node.alternate):
                if node.position != NONE and below != NONE:
                    self.stack[height] = below
                    height += 1
            self.leaves[index] = clone(self.blank)
            self.free[self.free_count] = index
            self.free_count += 1

    def in_use(self) -> int:
        return len(self.leaves) - self.free_count

    @outlined
    def count_leaves(self) -> int:
        """Those of alternates are left out."""
        self.stack[0], height, count = self.root, int(self.root != NONE), 0
        while height:
            height -= 1
            node = self.nodes[self.stack[height]]
            if node.position == NONE:
                count += 1
            else:
                self.stack[height], self.stack[height + 1] = node.children[0], node.children[1]
                height += 2
        return count

    def is_leaf(self, index: int) -> bool:
        return self.nodes[index].position == NONE

    def child_for(self, index: int, x: Floats) -> int:
        """A row that lacks the input goes where most rows have gone."""
        node = self.nodes[index]
        value = x[node.position]
        if math.isnan(value):
            return node.children[int(self.nodes[node.children[1]].weight > self.nodes[node.children[0]].weight)]
        return node.children[np.uint64(value > node.threshold)]

    def leaf_for(self, top: int, x: Floats) -> int:
        index = top
        while not self.is_leaf(index):
            index = self.child_for(index, x)
        return index

    @outlined
    def set_watching(self, top: int, watching: bool) -> None:
        """Switch the drift tests of a subtree off, or start them afresh wherever there is no alternate."""
        self.stack[0], height = top, 1
        while height:
            height -= 1
            node = self.nodes[self.stack[height]]
            if not watching or node.alternate == NONE:
                node.watching, node.drift, node.least_drift = watching, 0.0, math.inf
                if node.position != NONE:
                    self.stack[height], self.stack[height + 1] = node.children[0], node.children[1]
                    height += 2
