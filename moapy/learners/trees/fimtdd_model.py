"""How a FIMT-DD tree predicts, learns, grows and adapts."""

import math
from typing import NamedTuple

from moapy.core.arrays import Floats
from moapy.core.bits import signed
from moapy.core.compiled import outlined
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State
from moapy.learners.model import teaches
from moapy.learners.observers.ranking import hoeffding_bound
from moapy.learners.observers.sweep import Sweep, VarianceCriterion
from moapy.learners.regression_model import RegressionModel
from moapy.learners.trees.regression_leaf import RegressionLeaf, Scale
from moapy.learners.trees.regression_nodes import NONE, RegressionNodes


class Settings(NamedTuple):
    grace_period: int
    confidence: float
    tie_threshold: float
    tolerated_drift: float
    drift_threshold: int
    loss_fading: float
    contest_period: int
    longest_contest: int
    linear: bool
    learning_ratio: float
    decay: float


class FimtddModel(RegressionModel):
    __state__ = State(learned="random tree scale splits", scratch="sweep last_leaf")

    def __init__(
        self, header: Header, settings: Settings, criterion: VarianceCriterion, seed: int, subspace_size: int
    ) -> None:
        super().__init__()
        self.settings, self.criterion, self.random = settings, criterion, JavaRandom(seed)
        self.tree = RegressionNodes(RegressionLeaf(header, subspace_size), RegressionLeaf(header, subspace_size))
        self.scale, self.sweep = Scale(header), Sweep()
        self.last_leaf = self.splits = 0

    @outlined
    def estimate(self, x: Floats) -> float:
        if self.settings.linear:
            self.scale.look_at(x)
        if self.tree.root == NONE:
            return 0.0
        self.last_leaf = self.tree.leaf_for(self.tree.root, x)
        return self.estimate_at(self.last_leaf)

    def estimate_at(self, index: int) -> float:
        leaf = self.tree.leaves[index]
        return self.scale.plain_target(leaf.standard_estimate(self.scale)) if self.settings.linear else leaf.mean()

    @outlined
    def update(self, x: Floats, y: float, weight: float) -> None:
        tree, scale = self.tree, self.scale
        if tree.root == NONE:
            tree.root = self.last_leaf = tree.new_leaf(NONE, True)
        # In MOA's order: after one row the deviation is a rounding error, and it scales an error that is kept for good.
        scale.target.add_totals(weight, weight * y, weight * y * y)
        if self.settings.linear:
            scale.add_inputs(weight)
        estimate = self.estimate_at(self.last_leaf)
        error = abs(scale.standard_target(y) - scale.standard_target(estimate))
        index, may_grow, replaced = tree.root, True, False
        while not tree.is_leaf(index):
            self.count_error(index, error, weight)
            if tree.nodes[index].alternate != NONE:
                winner = self.contest(index, x, y, weight, estimate, may_grow)
                if winner != index:
                    replaced = True
                    index = winner if tree.is_leaf(winner) else tree.child_for(winner, x)
                    continue
                if tree.nodes[index].alternate != NONE:
                    may_grow = False
                    self.train_alternate(tree.nodes[index].alternate, x, y, weight, error)
            if tree.nodes[index].watching and self.has_drifted(index, error):
                self.start_alternate(index)
            index = tree.child_for(index, x)
        self.train_leaf(index, x, y, weight, may_grow)
        self.last_leaf = tree.root if replaced else index

    def test_train_test(self, x: Floats, y: float, weight: float, votes: Floats, later_votes: Floats) -> None:
        """`update` leaves `last_leaf` at a node on the row's path, which spares a second way down a deep tree."""
        self.test_then_train(x, y, weight, votes)
        later_votes[0] = self.estimate_at(self.tree.leaf_for(self.last_leaf, x)) if teaches(y, weight) else votes[0]

    def count_error(self, index: int, error: float, weight: float) -> None:
        node = self.tree.nodes[index]
        node.weight += weight
        node.errors += weight * error

    def has_drifted(self, index: int, error: float) -> bool:
        """The Page-Hinkley test on the errors of the rows that pass through a node."""
        node = self.tree.nodes[index]
        node.drift += error - node.errors / node.weight - self.settings.tolerated_drift
        node.least_drift = min(node.least_drift, node.drift)
        return node.drift - node.least_drift > self.settings.drift_threshold

    @outlined
    def start_alternate(self, index: int) -> None:
        alternate = self.tree.new_leaf(NONE, True)
        node = self.tree.nodes[index]
        node.alternate, self.tree.nodes[alternate].rival_of = alternate, index
        node.rounds = node.rounds_at_last_check = node.own_loss = node.alternate_loss = 0.0
        self.tree.set_watching(index, False)

    @outlined
    def train_alternate(self, top: int, x: Floats, y: float, weight: float, error: float) -> None:
        index = top
        while not self.tree.is_leaf(index):
            self.count_error(index, error, weight)
            index = self.tree.child_for(index, x)
        self.train_leaf(index, x, y, weight, True)

    @outlined
    def contest(self, index: int, x: Floats, y: float, weight: float, estimate: float, may_grow: bool) -> int:
        """Compare a subtree with its alternate on one more row, and return the one that now stands in its place."""
        tree, settings = self.tree, self.settings
        node, alternate = tree.nodes[index], signed(tree.nodes[index].alternate)
        own_miss, alternate_miss = y - estimate, y - self.estimate_at(tree.leaf_for(alternate, x))
        for _ in range(math.ceil(weight)):
            node.own_loss = own_miss * own_miss + settings.loss_fading * node.own_loss
            node.alternate_loss = alternate_miss * alternate_miss + settings.loss_fading * node.alternate_loss
            node.rounds += 1.0
        if node.rounds - node.rounds_at_last_check < settings.contest_period:
            return index
        node.rounds_at_last_check = node.rounds
        if node.own_loss > node.alternate_loss:
            parent = signed(node.parent)
            tree.nodes[alternate].rival_of = NONE
            if parent == NONE:
                self.make_root(alternate)
            else:
                tree.nodes[parent].children[int(tree.nodes[parent].children[1] == index)] = alternate
                tree.discard(index, alternate)
            if may_grow or parent == NONE:
                tree.set_watching(alternate, True)
            return alternate
        if node.rounds >= settings.longest_contest:
            node.alternate = NONE
            tree.discard(alternate, NONE)
            if may_grow:
                tree.set_watching(index, True)
        return index

    def make_root(self, index: int) -> None:
        """Drop all the tree but this subtree.

        MOA never tells a winning alternate its parent, so when that node splits or is replaced, it counts as the
        root. That throws away the rest of the tree, and MOA's curves on drifting streams depend on it.
        """
        if self.tree.root != index:
            self.tree.discard(self.tree.root, index)
            self.tree.root = index

    @outlined
    def train_leaf(self, index: int, x: Floats, y: float, weight: float, may_grow: bool) -> None:
        leaf, settings = self.tree.leaves[index], self.settings
        if leaf.totals[0] == 0.0:
            leaf.choose_inputs(self.scale, self.random)
        leaf.observe(x, y, weight)
        self.count_error(index, abs(self.scale.standard_target(abs(y - self.estimate_at(index)))), weight)
        seen = leaf.totals[0]
        if settings.linear:
            leaf.fit(y, weight, settings.learning_ratio / (1.0 + seen * settings.decay), self.scale, self.random)
        if may_grow and seen - leaf.weight_at_last_try >= settings.grace_period:
            leaf.weight_at_last_try = seen
            self.try_to_split(index)

    @outlined
    def try_to_split(self, index: int) -> None:
        leaf, sweep = self.tree.leaves[index], self.sweep
        offers, numeric, merit, runner_up = leaf.rank_inputs(self.criterion, sweep)
        bound = hoeffding_bound(1.0, self.settings.confidence, leaf.totals[0])
        if offers == 1 or (offers > 1 and (runner_up / merit < 1.0 - bound or bound < self.settings.tie_threshold)):
            best = leaf.best_of(numeric, self.criterion, sweep)[0]
            self.tree.split(index, leaf.positions[numeric], sweep.value(best))
            self.splits += 1
            if self.tree.nodes[index].parent == NONE and self.tree.nodes[index].rival_of == NONE:
                self.make_root(index)

    def measure_own(self, out: Floats) -> None:
        out[0] = self.splits + (self.tree.root != NONE)
