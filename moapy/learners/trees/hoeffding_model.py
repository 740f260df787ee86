"""How a Hoeffding tree predicts, learns and grows."""

import math
from typing import NamedTuple

import numpy as np

from moapy.core.arrays import Floats, copy_into, first_largest, total
from moapy.core.branches import BATCH, EACH_LABEL, Branches
from moapy.core.compiled import outlined
from moapy.learners.model import Model, teaches
from moapy.learners.observers.ranking import hoeffding_bound
from moapy.learners.trees.leaves import ACTIVE, INACTIVE, INNER, NO_SLOT, UNBORN, Leaves
from moapy.learners.trees.memory_limit import MemoryLimit
from moapy.learners.trees.split_search import NO_SPLIT, SplitSearch

LEAF_PREDICTIONS = ("MC", "NB", "NBAdaptive")
_MAJORITY, _BAYES, _ADAPTIVE = range(3)


class SplitRule(NamedTuple):
    grace_period: int
    confidence: float
    tie_threshold: float
    remove_poor_inputs: bool


class HoeffdingTreeModel(Model):
    def __init__(
        self,
        leaves: Leaves,
        search: SplitSearch,
        rule: SplitRule,
        memory: MemoryLimit,
        leaf_prediction: int,
        bayes_threshold: int,
        classes: int,
    ) -> None:
        super().__init__()
        self.branches, self.leaves, self.search, self.rule, self.memory = Branches(), leaves, search, rule, memory
        self.leaf_prediction, self.bayes_threshold = leaf_prediction, bayes_threshold
        self.bayes_votes = np.empty(classes)
        self.no_votes = np.empty(0)
        self.reached = np.empty(BATCH, np.int64)

    def predict(self, x: Floats, votes: Floats) -> None:
        self.visit(0, x, math.nan, 0.0, votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.visit(0, x, y, weight, self.no_votes)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.visit(0, x, y, weight, votes)

    def run_rows(self, inputs: Floats, targets: Floats, weights: Floats, votes: Floats) -> None:
        """Sort a batch of rows first. The tree only grows, so each row's leaf is at or below the node found."""
        for start in range(0, len(targets), BATCH):
            self.branches.descend_all(inputs[start : start + BATCH], self.reached)
            for row in range(start, min(start + BATCH, len(targets))):
                weight = weights[row] if teaches(targets[row], weights[row]) else 0.0
                own_votes = votes[row] if len(votes) else self.no_votes
                self.visit(self.reached[row - start], inputs[row], targets[row], weight, own_votes)
                self.trained_weight += weight

    def visit(self, start: int, x: Floats, y: float, weight: float, votes: Floats) -> None:
        """Vote unless `votes` is empty, and learn unless `weight` is 0, with naive Bayes computed once for both."""
        leaves = self.leaves
        index = self.branches.descend(start, x)
        node = leaves.nodes[index]
        by_bayes = len(votes) > 0 and self.predicts_by_bayes(index)
        scores_bayes = weight > 0.0 and self.leaf_prediction == _ADAPTIVE
        leaves.seen.look_at(x)
        if node.slot == NO_SLOT:
            copy_into(self.bayes_votes, leaves.class_weights[index])
        elif by_bayes or scores_bayes:
            leaves.seen.bayes_votes(node.slot, x, leaves.class_weights[index], self.bayes_votes)
        if len(votes):
            voter = node.parent if node.state == UNBORN else index
            copy_into(votes, self.bayes_votes if by_bayes else leaves.class_weights[voter])
        if weight > 0.0:
            if node.state != INNER:  # a row stops at a test whose input it lacks
                self.learn_at(index, x, int(y), weight)
            if self.trained_weight + weight >= self.memory.next_estimate:
                self.memory.estimate(leaves, self.trained_weight + weight)

    def predicts_by_bayes(self, index: int) -> bool:
        node = self.leaves.nodes[index]
        if node.state != ACTIVE or self.leaf_prediction == _MAJORITY:
            return False
        if self.leaf_prediction == _BAYES:
            return total(self.leaves.class_weights[index]) >= self.bayes_threshold
        return node.bayes_hits >= node.majority_hits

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
            leaves.seen.observe(node.slot, x, label, weight)
            if total(class_weights) - node.weight_at_last_try >= self.rule.grace_period and self.memory.growth_allowed:
                self.try_to_split(leaf)

    @outlined
    def try_to_split(self, leaf: int) -> None:
        leaves, search = self.leaves, self.search
        node, class_weights = leaves.nodes[leaf], leaves.class_weights[leaf]
        node.weight_at_last_try = total(class_weights)
        classes_seen = 0
        for label in range(len(class_weights)):
            classes_seen += class_weights[label] != 0.0
        if classes_seen < 2:
            return
        search.rate_inputs(leaves.seen, node.slot, class_weights, leaves.ignored_inputs[node.slot])
        offers, best, merit, runner_up = search.ranking()
        bound = hoeffding_bound(
            search.impurity.merit_range(node.class_span), self.rule.confidence, total(class_weights)
        )
        if self.rule.remove_poor_inputs:
            search.mark_poor(best, bound, leaves.ignored_inputs[node.slot])
        if offers == 1 or (offers > 1 and (merit - runner_up > bound or bound < self.rule.tie_threshold)):
            if best == NO_SPLIT:
                leaves.set_state(leaf, INACTIVE)
            else:
                self.split(leaf, best)
            self.memory.enforce(leaves, False)

    def split(self, leaf: int, position: int) -> None:
        search, candidates, split = self.search, self.search.candidates, self.search.splits[position]
        offered = search.offer(self.leaves.seen, self.leaves.nodes[leaf].slot, position, True)
        if split.kind == EACH_LABEL:
            children, known, first_branch, stride, value = search.label_counts[position], offered, 0, 2, 0.0
        else:
            children, known, first_branch, stride, value = (
                2,
                2,
                2 * split.candidate,
                1,
                candidates.values[split.candidate],
            )
        first_child = self.branches.split(leaf, position, split.kind, value, children)
        self.leaves.add_children(leaf, children)
        for i in range(known):
            branch = first_branch + i * stride
            self.leaves.inherit(first_child + i, candidates.class_weights[branch], candidates.spans[branch])

    def size(self) -> int:
        return self.leaves.size()

    def measure_own(self, out: Floats) -> None:
        in_state, memory = self.leaves.in_state, self.memory
        out[0] = in_state[ACTIVE] + in_state[INACTIVE] + in_state[INNER]
        out[1] = in_state[ACTIVE] + in_state[INACTIVE]
        out[2], out[3] = in_state[ACTIVE], self.leaves.depth
        out[4], out[5], out[6] = memory.active_size, memory.inactive_size, memory.overhead
