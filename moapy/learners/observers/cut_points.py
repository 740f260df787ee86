"""The totals of a numeric target on either side of every value that an input has had.

This is the extended binary search tree of Ikonomovska, Gama and Dzeroski (2011). A sorted array would do, but two
inputs often split the rows alike, and then the rounding of these very sums decides which one MOA takes.
"""

import math

import numpy as np

from moapy.core.arrays import Floats, Ints, Records, lengthened, record_type, with_room
from moapy.core.bits import signed
from moapy.core.compiled import Compiled, allocates, outlined
from moapy.core.state import State, are_distinct, require
from moapy.learners.observers.sweep import Sweep, Totals, minus, plus

# A node's totals are those of the rows that reached it with a value at most its own.
_NODE = record_type(value=np.float64, weight=np.float64, total=np.float64, squares=np.float64, children=(np.uint32, 2))
_NONE = 0
_MOST_WAITING = 256
BYTES_A_VALUE = _NODE.itemsize


class CutPoints(Compiled):
    """A tree for each of some inputs, with at most `limit` values. Rows wait, so as to enter one tree at a time."""

    __state__ = State(learned="roots sizes used waiting_count", growing="nodes waiting")

    def __init__(self, inputs: int, limit: int) -> None:
        self.limit = limit
        self.roots, self.sizes = np.zeros(inputs, np.uint32), np.zeros(inputs, np.int64)
        self.nodes, self.used = np.zeros(1, _NODE), 1
        self.waiting, self.waiting_count = np.zeros((0, 3 + inputs)), 0

    def __check__(self, _: object) -> None:
        require(used=1 <= self.used <= len(self.nodes), waiting_count=0 <= self.waiting_count <= len(self.waiting))
        roots, sizes = self.roots.tolist(), self.sizes.tolist()
        if self.used == 1:
            require(roots=not any(roots), sizes=not any(sizes))
            return
        children = self.nodes["children"][: self.used].ravel()
        links = children.nonzero()[0]
        children, parents = children[links].astype(np.int64), links >> 1
        require(nodes=(children > parents).all())
        require(nodes=are_distinct(np.concatenate([children, self.roots[self.roots != _NONE]]), self.used))
        top = np.arange(self.used)
        top[children] = parents
        while ((higher := top[top]) != top).any():  # each round doubles the distance to the ancestor
            top = higher
        in_tree = np.bincount(top, minlength=self.used)
        in_tree[_NONE] = 0
        require(sizes=sizes == in_tree[self.roots].tolist() and max(sizes) <= self.limit)

    def observe(self, x: Floats, positions: Ints, totals: Totals) -> None:
        """Take a row. Tree i is for the input at `positions[i]`, or for none if that is negative."""
        if self.waiting_count == len(self.waiting):
            self.make_room()
        row = self.waiting[self.waiting_count]
        self.waiting_count += 1
        row[0], row[1], row[2] = totals
        for i in range(len(positions)):
            row[3 + i] = x[positions[i]] if positions[i] >= 0 else math.nan

    @outlined
    def zero_targets(self) -> None:
        """Count the target of every row so far as 0."""
        for index in range(self.used):
            self.nodes[index].total = self.nodes[index].squares = 0.0
        for waiting in range(self.waiting_count):
            self.waiting[waiting, 1] = self.waiting[waiting, 2] = 0.0

    @allocates
    def make_room(self) -> None:
        if self.waiting_count < _MOST_WAITING:
            self.waiting = with_room(self.waiting, self.waiting_count + 16)
        else:
            self.settle()

    @allocates
    def reserve(self, nodes: int) -> None:
        self.nodes = with_room(self.nodes, nodes)

    @outlined
    def settle(self) -> None:
        needed = self.used
        for i in range(len(self.roots)):
            needed += min(self.waiting_count, self.limit - self.sizes[i])
        if needed > len(self.nodes):
            self.reserve(needed)
        for i in range(len(self.roots)):
            self.insert_waiting(i)
        self.waiting_count = 0

    @outlined
    def insert_waiting(self, i: int) -> None:
        nodes = self.nodes
        for waiting in range(self.waiting_count):
            row = self.waiting[waiting]
            value, index = row[3 + i], self.roots[i]
            if not math.isfinite(value):
                continue
            if index == _NONE:
                self.roots[i] = self.new_node(i, value, row)
            while index != _NONE:
                node = nodes[index]
                above = value > node.value
                share = 1.0 - above
                node.weight, node.total, node.squares = (
                    node.weight + share * row[0],
                    node.total + share * row[1],
                    node.squares + share * row[2],
                )
                if value == node.value:
                    break
                index = node.children[np.uint64(above)]
                if index == _NONE and self.sizes[i] < self.limit:
                    node.children[np.uint64(above)] = self.new_node(i, value, row)

    def new_node(self, i: int, value: float, row: Floats) -> int:
        node = self.nodes[self.used]
        node.value, node.weight, node.total, node.squares = value, row[0], row[1], row[2]
        node.children[0] = node.children[1] = _NONE
        self.sizes[i] += 1
        self.used += 1
        return self.used - 1

    @outlined
    def offer(self, i: int, whole: Totals, sweep: Sweep) -> None:
        """Offer each value of tree i, in rising order."""
        if self.waiting_count:
            self.settle()
        sweep.start(self.sizes[i])
        nodes, path = self.nodes, sweep.path  # a node on the path is negative once the walk is to its right
        passing, failing = (0.0, 0.0, 0.0), whole
        depth, index = 0, signed(self.roots[i])
        while True:
            while index != _NONE:
                path[depth] = index
                depth += 1
                index = signed(nodes[np.uint64(index)].children[0])
            while depth > 0 and path[depth - 1] < 0:
                depth -= 1
                node = nodes[np.uint64(-path[depth])]
                own = node.weight, node.total, node.squares
                passing, failing = minus(passing, own), plus(failing, own)
            if depth == 0:
                return
            node = nodes[np.uint64(path[depth - 1])]
            own = node.weight, node.total, node.squares
            passing, failing = plus(passing, own), minus(failing, own)
            sweep.offer(node.value, passing, failing)
            path[depth - 1] *= -1
            index = signed(node.children[1])

    @allocates
    def thin(self, most: int, sweep: Sweep) -> None:
        """Keep at most so many values in each tree, evenly spread over its rows, and free the memory of the rest.

        The totals at the values kept stay exact. The rows between two of them now count as having the higher one.
        """
        self.settle()
        self.waiting = self.waiting[:0].copy()
        room = 1
        for i in range(len(self.roots)):
            room += min(self.sizes[i], most)
        kept, used = lengthened(self.nodes[:1], room), 1
        for i in range(len(self.roots)):
            self.offer(i, (0.0, 0.0, 0.0), sweep)
            sweep.keep_evenly(most)
            self.roots[i], self.sizes[i] = used if sweep.count else _NONE, sweep.count
            _build_balanced(kept, used, sweep)
            used += sweep.count
        self.nodes, self.used = kept, used


@outlined
def _build_balanced(nodes: Records, root: int, sweep: Sweep) -> None:
    """Make a tree of the sweep's values, level by level from `root` on.

    Until its turn comes, a node holds in place of its children the stretch of the sweep that its subtree is to have.
    """
    if sweep.count:
        nodes[root].children[0], nodes[root].children[1] = 0, sweep.count
    next_free = root + 1
    for index in range(root, root + sweep.count):
        node = nodes[index]
        start, end = signed(node.children[0]), signed(node.children[1])
        middle = (start + end) // 2
        node.value = sweep.value(middle)
        below = sweep.passing(start - 1) if start else (0.0, 0.0, 0.0)
        node.weight, node.total, node.squares = minus(sweep.passing(middle), below)
        for side in range(2):
            child_start, child_end = (middle + 1, end) if side else (start, middle)
            node.children[side] = _NONE
            if child_start < child_end:
                node.children[side] = next_free
                nodes[next_free].children[0], nodes[next_free].children[1] = child_start, child_end
                next_free += 1
