"""How a Hoeffding tree predicts, learns and grows."""

import math
from typing import NamedTuple

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into, first_largest, total
from moapy.core.branches import BATCH, Branches
from moapy.core.columns import Columns
from moapy.core.compiled import outlined
from moapy.core.state import State, are_distinct, are_within, require
from moapy.learners.model import Model, teaches
from moapy.learners.observers.ranking import Ranking, hoeffding_bound
from moapy.learners.trees.leaves import ACTIVE, INACTIVE, INNER, NO_SLOT, UNBORN, Leaves
from moapy.learners.trees.memory_limit import MemoryLimit
from moapy.learners.trees.split_search import NO_SPLIT, SplitSearch

LEAF_PREDICTIONS = ("MC", "NB", "NBAdaptive")
_MAJORITY, _BAYES, _ADAPTIVE = range(3)
_MANY_BRANCHES = 32
_NO_NODES = np.zeros(0, np.int64)


class SplitRule(NamedTuple):
    grace_period: int
    confidence: float
    tie_threshold: float
    remove_poor_inputs: bool


class TreeParts(NamedTuple):
    leaves: Leaves
    search: SplitSearch
    rule: SplitRule
    memory: MemoryLimit
    leaf_prediction: int
    bayes_threshold: int
    classes: int
    most_labels: int
    may_abstain: bool = False


class HoeffdingTreeModel(Model):
    __state__ = State(learned="branches leaves memory", scratch="search bayes_votes reached")

    def __init__(self, parts: TreeParts) -> None:
        super().__init__()
        self.branches, self.leaves, self.search, self.rule, self.memory = Branches(), *parts[:4]
        self.leaf_prediction, self.bayes_threshold = parts.leaf_prediction, parts.bayes_threshold
        self.may_abstain = parts.may_abstain or parts.most_labels <= _MANY_BRANCHES
        self.bayes_votes = np.zeros(parts.classes)
        self.no_votes = np.zeros(0)
        self.reached = np.zeros(BATCH, np.int64)

    def __check__(self, columns: Columns) -> None:
        require(branches=self.branches.count == self.leaves.count)
        check_links(self, columns)

    def predict(self, x: Floats, votes: Floats) -> None:
        self.run_row(x, math.nan, 0.0, votes, self.no_votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.run_row(x, y, weight, self.no_votes, self.no_votes)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.run_row(x, y, weight, votes, self.no_votes)

    def test_train_test(self, x: Floats, y: float, weight: float, votes: Floats, later_votes: Floats) -> None:
        weight = weight if teaches(y, weight) else 0.0
        self.run_row(x, y, weight, votes, later_votes)
        self.trained_weight += weight

    @outlined
    def run_row(self, x: Floats, y: float, weight: float, votes: Floats, later_votes: Floats) -> None:
        """One copy of the code for all the ways in which wrappers call a tree, which halves their compile time."""
        start = self.visit(0, x, y, weight, votes)
        if len(later_votes) and weight > 0.0:
            self.vote(self.branches.descend(start, x), x, later_votes, False)
        elif len(later_votes):
            copy_into(later_votes, votes)

    def run_rows(self, inputs: Floats, targets: Floats, weights: Floats, votes: Floats) -> None:
        """Sort a batch of rows first. The tree only grows, so each row's leaf is at or below the node found."""
        for start in range(0, len(targets), BATCH):
            self.branches.descend_all(inputs[start : start + BATCH], self.reached)
            for row in range(start, min(start + BATCH, len(targets))):
                weight = weights[row] if teaches(targets[row], weights[row]) else 0.0
                own_votes = votes[row] if len(votes) else self.no_votes
                self.visit(self.reached[row - start], inputs[row], targets[row], weight, own_votes)
                self.trained_weight += weight

    def visit(self, start: int, x: Floats, y: float, weight: float, votes: Floats) -> int:
        """Vote unless `votes` is empty, and learn unless `weight` is 0. Return a node that is on the row's path."""
        index = self.branches.descend(start, x)
        self.leaves.seen.look_at(self.leaves.nodes[index].slot, x)
        self.vote(index, x, votes, weight > 0.0)
        if not weight > 0.0:
            return index
        seen = self.leaves.seen
        seen.note_row(x, weight, self.trained_weight)
        index = self.teach(index, x, int(y), weight)
        if self.trained_weight + weight >= self.memory.next_estimate * seen.unit:
            self.memory.estimate(self.leaves, (self.trained_weight + weight) / seen.unit, self.revision_size())
        return index

    def vote(self, index: int, x: Floats, votes: Floats, will_learn: bool) -> None:
        self.vote_at(index, x, votes, will_learn)
        self.vote_if_silent(index, votes)

    def vote_if_silent(self, index: int, votes: Floats) -> None:
        if not self.may_abstain and len(votes) and not total(votes) > 0.0:
            self.vote_as_parent(index, votes)

    @outlined
    def vote_as_parent(self, index: int, votes: Floats) -> None:
        """Below a test with many branches, many leaves stay empty for long, or too small for naive Bayes.

        Other leaves lack votes for their first few rows only, and MOA's curves depend on that.
        """
        leaves, parent = self.leaves, self.leaves.nodes[index].parent
        if leaves.nodes[parent].children > _MANY_BRANCHES:
            copy_into(votes, leaves.class_weights[parent])

    def vote_at(self, index: int, x: Floats, votes: Floats, will_learn: bool) -> None:
        """Naive Bayes is computed once, both for the votes and for `learn_at`."""
        leaves, node = self.leaves, self.leaves.nodes[index]
        by_bayes = len(votes) > 0 and self.predicts_by_bayes(index)
        if node.slot == NO_SLOT:
            copy_into(self.bayes_votes, leaves.class_weights[index])
        elif by_bayes or (will_learn and self.leaf_prediction == _ADAPTIVE):
            leaves.seen.bayes_votes(node.slot, x, leaves.class_weights[index], self.bayes_votes)
        if len(votes):
            voter = node.parent if node.state == UNBORN else index
            copy_into(votes, self.bayes_votes if by_bayes else leaves.class_weights[voter])

    def predicts_by_bayes(self, index: int) -> bool:
        node = self.leaves.nodes[index]
        if node.state != ACTIVE or self.leaf_prediction == _MAJORITY:
            return False
        if self.leaf_prediction == _BAYES:
            return total(self.leaves.class_weights[index]) >= self.bayes_threshold * self.leaves.seen.unit
        return node.bayes_hits >= node.majority_hits

    def teach(self, index: int, x: Floats, label: int, weight: float) -> int:
        """Learn from a row that has been voted on at this node, and return a node that is still on its path."""
        if self.leaves.nodes[index].state != INNER:  # a row stops at a test whose input it lacks
            self.learn_at(index, x, label, weight)
            if self.is_due(index):
                index = self.grow(index, x)
        return index

    def learn_at(self, leaf: int, x: Floats, label: int, weight: float) -> None:
        leaves = self.leaves
        node, class_weights = leaves.nodes[leaf], leaves.class_weights[leaf]
        if node.state == UNBORN:
            leaves.set_state(leaf, ACTIVE)
        if self.leaf_prediction == _ADAPTIVE:
            node.majority_hits += weight * ((first_largest(class_weights) == label) & (node.class_span > 0))
            node.bayes_hits += weight * (first_largest(self.bayes_votes) == label)
        class_weights[label] += weight
        node.class_span = max(node.class_span, label + 1)
        if node.state == ACTIVE:
            if node.slot == NO_SLOT:
                leaves.give_slot(leaf)
                leaves.seen.look_at(node.slot, x)
            leaves.seen.observe(node.slot, x, label, weight, self.leaf_prediction != _MAJORITY)

    def is_due(self, leaf: int) -> bool:
        waited = total(self.leaves.class_weights[leaf]) - self.leaves.nodes[leaf].weight_at_last_try
        return waited >= self.rule.grace_period * self.leaves.seen.unit and self.may_split(leaf)

    def may_split(self, leaf: int) -> bool:
        return self.leaves.nodes[leaf].state == ACTIVE and self.memory.growth_allowed

    def grow(self, leaf: int, x: Floats) -> int:
        self.try_to_split(leaf)
        return leaf

    @outlined
    def try_to_split(self, leaf: int) -> bool:
        """Say whether the leaf has come to a decision, which may be to rest."""
        node = self.leaves.nodes[leaf]
        node.weight_at_last_try = total(self.leaves.class_weights[leaf])
        if self.is_pure(leaf):
            return False
        offers, best, merit, runner_up = self.rank_inputs(leaf)
        bound = self.bound(leaf, node.class_span)
        if self.rule.remove_poor_inputs:
            self.search.mark_poor(best, bound, self.leaves.ignored_inputs[node.slot])
        decided = offers == 1 or (offers > 1 and (merit - runner_up > bound or bound < self.rule.tie_threshold))
        if decided:
            self.carry_out(leaf, best)
        return decided

    def is_pure(self, leaf: int) -> bool:
        class_weights, classes_seen = self.leaves.class_weights[leaf], 0
        for label in range(len(class_weights)):
            classes_seen += class_weights[label] != 0.0
        return classes_seen < 2

    def rank_inputs(self, index: int) -> Ranking:
        leaves, slot = self.leaves, self.leaves.nodes[index].slot
        self.search.rate_inputs(leaves.seen, slot, leaves.class_weights[index], leaves.ignored_inputs[slot])
        return self.search.ranking()

    def bound(self, index: int, class_span: int) -> float:
        merit_range = self.search.impurity.merit_range(class_span)
        rows = total(self.leaves.class_weights[index]) / self.leaves.seen.unit
        return hoeffding_bound(merit_range, self.rule.confidence, rows)

    def carry_out(self, leaf: int, best: int) -> None:
        if best != NO_SPLIT:
            self.split(leaf, best)
        self.leaves.set_state(leaf, INACTIVE if best == NO_SPLIT else INNER)
        self.memory.enforce(self.leaves, False)

    @outlined
    def split(self, index: int, position: int) -> int:
        """Give a node its best test on an input, and return how many of its new children have had rows."""
        candidates = self.search.candidates
        choice = self.search.choose(self.leaves.seen, self.leaves.nodes[index].slot, position)
        first_child = self.new_nodes(choice.children, index)
        self.branches.set_test(index, position, choice.kind, choice.value, first_child)
        self.leaves.nodes[index].children = choice.children
        for i in range(choice.known):
            self.leaves.inherit(first_child + i, candidates, choice.first_branch + i * choice.stride)
        return choice.known

    def new_nodes(self, count: int, parent: int) -> int:
        return self.make_nodes(self.leaves.count, count, parent)

    def make_nodes(self, first: int, count: int, parent: int) -> int:
        self.branches.make_leaves(first, count)
        self.leaves.make_nodes(first, count, parent)
        return first

    def size(self) -> int:
        return self.leaves.size() + self.revision_size()

    def revision_size(self) -> int:
        """Return the bytes, beyond nodes and observations, that a tree holds in order to revise its tests."""
        return 0

    def measure_own(self, out: Floats) -> None:
        in_state, memory = self.leaves.in_state, self.memory
        leaves = in_state[ACTIVE] + in_state[INACTIVE]
        out[0], out[1], out[2], out[3] = in_state[INNER] + leaves, leaves, in_state[ACTIVE], self.depth()
        out[4], out[5], out[6] = memory.active_size, memory.inactive_size, memory.overhead

    def depth(self) -> int:
        return self.leaves.depth


def check_links(tree: HoeffdingTreeModel, columns: Columns, apart: Ints = _NO_NODES, freed: Ints = _NO_NODES) -> None:
    """Check that the nodes form a tree, beside some that stand apart from it and some that wait to be used again."""
    count = tree.leaves.count
    nodes, tests = tree.leaves.nodes[:count], tree.branches.nodes[:count]
    inner = np.flatnonzero(nodes["state"] == INNER)
    lengths, by_label = np.full(len(inner), 2), tests["label_mask"][inner] != 0
    lengths[by_label] = columns.label_counts[tests["attribute"][inner[by_label]]]
    require(nodes=(nodes["children"][inner] == lengths).all() and lengths.sum() < count)
    children = np.repeat(tests["first_child"][inner] - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
    in_use = np.concatenate([[0], children, apart])
    require(nodes=are_distinct(np.concatenate([in_use, freed]), count))
    states = nodes["state"]
    leaves = in_use[states[in_use] != INNER]
    require(
        nodes=(tests["first_child"][leaves] == leaves).all()
        and (tests["first_child"][inner] != inner).all()
        and not nodes["children"][leaves].any()
        and are_within(nodes["parent"][in_use], count)
        and (states[freed] == UNBORN).all()
    )
