"""The tests of a decision tree, in one flat array. What its nodes mean is up to the tree's owner."""

import math

import numpy as np

from moapy.core.arrays import Floats, Ints, Records, record_type, with_room
from moapy.core.bits import bits_of, from_bits
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, allocates, outlined
from moapy.core.state import State, require

AT_MOST, EQUALS, EACH_LABEL = range(3)
"""The kinds of test. A row that passes one of the first two takes the first of two branches."""

# One form serves all kinds, so that a step needs no jump. A leaf is its own first child.
_NODE = record_type(low=np.float64, high=np.float64, label_mask=np.int64, attribute=np.uint32, first_child=np.uint32)
BATCH = 256
_LEVELS_AT_ONCE = 4


class Branches(Compiled):
    """Node 0 is the root, and the children of a node are consecutive."""

    __state__ = State(learned="count", growing="nodes", scratch="moving_rows moving_nodes")

    def __init__(self) -> None:
        self.nodes = np.array([(-math.inf, math.inf, 0, 0, 0)], _NODE)
        self.count = 1
        self.moving_rows, self.moving_nodes = np.zeros(BATCH, np.uint32), np.zeros(BATCH, np.uint32)

    def __check__(self, columns: Columns) -> None:
        require(count=1 <= self.count <= len(self.nodes))
        is_leaf = self.nodes["first_child"][: self.count] == np.arange(self.count)
        leaves, tests = self.nodes[: self.count][is_leaf], self.nodes[: self.count][~is_leaf]
        require(nodes=_pass_any_value(leaves) and not leaves["label_mask"].any() and not leaves["attribute"].any())
        binary, by_label = tests[tests["label_mask"] == 0], tests[tests["label_mask"] != 0]
        require(nodes=columns.have_labels(binary["attribute"], binary["high"]))
        require(nodes=_pass_any_value(by_label) and (by_label["label_mask"] == -1).all())
        require(nodes=(columns.label_counts[by_label["attribute"]] > 0).all())

    def split(self, node: int, attribute: int, kind: int, value: float, children: int) -> int:
        """Give a leaf a test and new leaves, and return the first of those."""
        first = self.count
        self.make_leaves(first, children)
        self.set_test(node, attribute, kind, value, first)
        return first

    @allocates
    def reserve(self) -> None:
        self.nodes = with_room(self.nodes, self.count)

    def make_leaves(self, first: int, count: int) -> None:
        self.count = max(self.count, first + count)
        if self.count > len(self.nodes):
            self.reserve()
        for index in range(first, first + count):
            self.set_test(index, 0, AT_MOST, math.inf, index)

    def set_test(self, node: int, attribute: int, kind: int, value: float, first_child: int) -> None:
        test = self.nodes[node]
        test.attribute, test.first_child = attribute, first_child
        test.low = value if kind == EQUALS else -math.inf
        test.high = math.inf if kind == EACH_LABEL else value
        test.label_mask = -1 if kind == EACH_LABEL else 0

    def is_leaf(self, node: int) -> bool:
        return self.nodes[np.uint64(node)].first_child == node

    def step(self, node: int, x: Floats) -> int:
        """Return the child that the row belongs to, or the node itself if it is a leaf or the value is missing."""
        test = self.nodes[np.uint64(node)]
        value = x[test.attribute]
        if math.isnan(value):
            return node
        label = int(from_bits(bits_of(value) & test.label_mask))
        return test.first_child + label + ((value < test.low) | (value > test.high))

    def descend(self, node: int, x: Floats) -> int:
        while not self.is_leaf(node):
            child = self.step(node, x)
            if child == node:
                break
            node = child
        return node

    @outlined
    def descend_all(self, inputs: Floats, reached: Ints) -> None:
        """Take up to BATCH rows from the root as far as they go, a level at a time so that their steps overlap."""
        rows, nodes, count = self.moving_rows, self.moving_nodes, len(inputs)
        for row in range(count):
            rows[row], nodes[row], reached[row] = row, 0, 0
        while count and not self.is_leaf(0):  # a step reads an input even at a leaf, and there may be none
            for _ in range(_LEVELS_AT_ONCE):
                for i in range(count):
                    nodes[i] = self.step(nodes[i], inputs[rows[i]])
            still = 0
            for i in range(count):
                row, node = rows[i], nodes[i]
                test = self.nodes[node]
                reached[row] = node
                rows[np.uint64(still)], nodes[np.uint64(still)] = row, node
                still += (test.first_child != node) & (not math.isnan(inputs[row, test.attribute]))
            count = still


def _pass_any_value(tests: Records) -> bool:
    return bool(((tests["low"] == -math.inf) & (tests["high"] == math.inf)).all())
