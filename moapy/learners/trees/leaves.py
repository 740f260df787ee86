"""What the nodes of a classification tree know, and which of its leaves are learning."""

import numpy as np

from moapy.core.arrays import fill, record_type, total, with_room
from moapy.core.compiled import Compiled, allocates, outlined
from moapy.core.state import State, are_distinct, are_within, require
from moapy.learners.observers.candidates import Candidates
from moapy.learners.observers.observations import Observations, check_slots

UNBORN, ACTIVE, INACTIVE, INNER = range(4)
"""An unborn node is the branch of a label that no row has had yet. An inactive leaf only counts classes."""
NO_SLOT = -1

_NODE = record_type(
    weight_at_last_try=np.float64,
    majority_hits=np.float64,
    bayes_hits=np.float64,
    slot=np.int32,
    parent=np.int32,
    depth=np.int32,
    class_span=np.int32,
    children=np.int32,
    state=np.int32,
)
_NODE_BYTES = _NODE.itemsize + 32  # with its test


class Leaves(Compiled):
    """Nodes have the numbers that `Branches` gave them. An active leaf gets a slot of observations at its first row."""

    __state__ = State(
        learned="count in_state depth seen slots free_count", growing="nodes class_weights ignored_inputs free_slots"
    )

    def __init__(self, seen: Observations, inputs: int, classes: int) -> None:
        self.nodes = np.array([(0.0, 0.0, 0.0, NO_SLOT, 0, 0, 0, 0, UNBORN)], _NODE)
        self.class_weights = np.zeros((1, classes))
        self.count = 1
        self.in_state = np.array([1, 0, 0, 0])
        self.depth = 0
        self.seen = seen
        self.ignored_inputs = np.zeros((0, inputs), np.uint8)
        self.slots = self.free_count = 0
        self.free_slots = np.zeros(0, np.int64)

    def __check__(self, _: object) -> None:
        require(
            count=1 <= self.count <= len(self.nodes) == len(self.class_weights),
            slots=0 <= self.free_count <= self.slots <= len(self.free_slots) == len(self.ignored_inputs),
        )
        states, slots = self.nodes["state"][: self.count], self.nodes["slot"][: self.count]
        in_use = slots[slots != NO_SLOT].astype(np.int64)
        require(
            nodes=are_within(states, len(self.in_state)),
            free_slots=are_distinct(np.concatenate([in_use, self.free_slots[: self.free_count]]), self.slots),
        )
        check_slots(self.seen, self.slots, in_use)

    @allocates
    def reserve(self) -> None:
        self.nodes, self.class_weights = with_room(self.nodes, self.count), with_room(self.class_weights, self.count)
        self.free_slots = with_room(self.free_slots, self.slots)
        self.ignored_inputs = with_room(self.ignored_inputs, self.slots)

    def make_nodes(self, first: int, count: int, parent: int) -> None:
        """The nodes are new, or were given up."""
        self.count = max(self.count, first + count)
        if self.count > len(self.nodes):
            self.reserve()
        for index in range(first, first + count):
            node = self.nodes[index]
            node.state, node.slot, node.class_span, node.children = UNBORN, NO_SLOT, 0, 0
            node.parent, node.depth = parent, self.nodes[parent].depth + 1
            fill(self.class_weights[index], 0.0)
        self.in_state[UNBORN] += count
        self.depth = max(self.depth, self.nodes[parent].depth + 1)

    def inherit(self, leaf: int, candidates: Candidates, branch: int) -> None:
        self.nodes[leaf].class_span = candidates.copy_branch(branch, self.class_weights[leaf])
        self.set_state(leaf, ACTIVE)

    @outlined
    def set_state(self, index: int, state: int) -> None:
        """Any change drops the node's observations."""
        node = self.nodes[index]
        self.relabel(index, state)
        if node.slot != NO_SLOT:
            self.seen.release(node.slot)
            self.free_slots[self.free_count] = node.slot
            self.free_count += 1
        node.slot, node.majority_hits, node.bayes_hits = NO_SLOT, 0.0, 0.0
        node.weight_at_last_try = total(self.class_weights[index])

    def relabel(self, index: int, state: int) -> None:
        node = self.nodes[index]
        self.in_state[node.state] -= 1
        self.in_state[state] += 1
        node.state = state

    @outlined
    def give_slot(self, leaf: int) -> None:
        if self.free_count:
            self.free_count -= 1
            slot = self.free_slots[self.free_count]
        else:
            slot = self.slots
            self.slots += 1
            if self.slots > len(self.free_slots):
                self.reserve()
        self.seen.clear(slot)
        fill(self.ignored_inputs[slot], 0)
        self.nodes[leaf].slot = slot

    def node_size(self) -> int:
        return _NODE_BYTES + self.class_weights.shape[1] * 8

    def observations_size(self) -> int:
        slots = self.slots - self.free_count
        return self.seen.size(slots) + slots * self.ignored_inputs.shape[1]

    def size(self) -> int:
        return int(total(self.in_state)) * self.node_size() + self.observations_size()
