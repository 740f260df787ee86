"""How a FIMT-DD tree predicts, learns, grows and adapts."""

from typing import NamedTuple, Self

from moapy.core.arrays import Floats
from moapy.core.bits import signed
from moapy.core.compiled import outlined
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State
from moapy.core.state_steps import Added
from moapy.learners.model import teaches
from moapy.learners.observers.ranking import hoeffding_bound
from moapy.learners.observers.sweep import Sweep, VarianceCriterion
from moapy.learners.regression_model import RowCountingModel
from moapy.learners.trees.regression_leaf import RegressionLeaf, Scale
from moapy.learners.trees.regression_memory import MemoryBudget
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
    max_bytes: int


class FimtddModel(RowCountingModel):
    __state__ = State(
        learned="random tree scale budget untrained_estimate",
        scratch="sweep last_leaf",
        steps=[Added("budget"), Added("untrained_estimate")],
    )

    def __init__(
        self, header: Header, settings: Settings, criterion: VarianceCriterion, seed: int, subspace_size: int
    ) -> None:
        super().__init__()
        self.settings, self.criterion, self.random = settings, criterion, JavaRandom(seed)
        self.tree = RegressionNodes(RegressionLeaf(header, subspace_size), RegressionLeaf(header, subspace_size))
        self.scale, self.sweep = Scale(header), Sweep()
        self.budget, self.last_leaf = MemoryBudget(settings.max_bytes, self.tree.blank), 0
        self.untrained_estimate = 0.0

    def carry_over(self, used: Self) -> None:
        """A tree that replaces another in a forest must vote before its first row, and 0 may be far off."""
        self.untrained_estimate = used.scale.target.mean if used.scale.is_far_from_zero() else used.untrained_estimate

    @outlined
    def estimate(self, x: Floats) -> float:
        if self.settings.linear:
            self.scale.look_at(x)
        if self.tree.root == NONE:
            return self.untrained_estimate
        self.last_leaf = self.tree.leaf_for(self.tree.root, x)
        return self.estimate_at(self.last_leaf)

    def estimate_at(self, index: int) -> float:
        leaf, scale = self.tree.leaves[index], self.scale
        if not self.settings.linear:
            return leaf.mean()
        return scale.range.bounded(scale.plain_target(leaf.standard_estimate(scale)))

    @outlined
    def update(self, x: Floats, y: float, weight: float) -> None:
        tree, scale, weight = self.tree, self.scale, self.as_rows(weight)
        if tree.root == NONE:
            tree.root = self.last_leaf = tree.new_leaf(NONE, True, 0.0)
        scale.add_target(y, weight)
        if self.settings.linear and scale.add_inputs(weight):
            self.wake(weight)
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
            if tree.nodes[index].watching and self.has_drifted(index, error, weight):
                self.start_alternate(index, estimate)
            index = tree.child_for(index, x)
        self.train_leaf(index, x, y, weight, may_grow, False)
        self.last_leaf = tree.root if replaced else index

    def test_train_test(self, x: Floats, y: float, weight: float, votes: Floats, later_votes: Floats) -> None:
        """`update` leaves `last_leaf` at a node on the row's path, which spares a second way down a deep tree."""
        self.test_then_train(x, y, weight, votes)
        later_votes[0] = self.estimate_at(self.tree.leaf_for(self.last_leaf, x)) if teaches(y, weight) else votes[0]

    @outlined
    def wake(self, weight: float) -> None:
        """In every leaf, the slope of an input that was constant is still the random one that it started with."""
        scale = self.scale
        for i in range(scale.row.count):
            if scale.inputs.has_just_woken(i, scale.row, weight):
                scale.range.tighten()
                for leaf in self.tree.leaves:
                    leaf.slopes[i] = 0.0

    def count_error(self, index: int, error: float, weight: float) -> None:
        node = self.tree.nodes[index]
        node.weight += weight
        node.errors += weight * error

    def has_drifted(self, index: int, error: float, weight: float) -> bool:
        """The Page-Hinkley test on the errors of the rows that pass through a node. A heavy row is still one sample."""
        node = self.tree.nodes[index]
        node.drift += (error - node.errors / node.weight - self.settings.tolerated_drift) * min(weight, 1.0)
        node.least_drift = min(node.least_drift, node.drift)
        return node.drift - node.least_drift > self.settings.drift_threshold

    @outlined
    def start_alternate(self, index: int, estimate: float) -> None:
        alternate = self.tree.new_leaf(NONE, True, self.first_guess(estimate))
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
        self.train_leaf(index, x, y, weight, True, True)

    @outlined
    def contest(self, index: int, x: Floats, y: float, weight: float, estimate: float, may_grow: bool) -> int:
        """Compare a subtree with its alternate on one more row, and return the one that now stands in its place."""
        tree, settings = self.tree, self.settings
        node, alternate = tree.nodes[index], signed(tree.nodes[index].alternate)
        own_miss, alternate_miss = y - estimate, y - self.estimate_at(tree.leaf_for(alternate, x))
        fading = settings.loss_fading if weight == 1.0 else settings.loss_fading**weight
        faded_weight = (1.0 - fading) / (1.0 - settings.loss_fading) if settings.loss_fading < 1.0 else weight
        node.own_loss = own_miss * own_miss * faded_weight + fading * node.own_loss
        node.alternate_loss = alternate_miss * alternate_miss * faded_weight + fading * node.alternate_loss
        node.rounds += weight
        if node.rounds - node.rounds_at_last_check < settings.contest_period:
            return index
        node.rounds_at_last_check = node.rounds
        if node.own_loss > node.alternate_loss:
            tree.promote_alternate(index)
            if may_grow:
                tree.set_watching(alternate, True)
            return alternate
        if node.rounds >= settings.longest_contest:
            node.alternate = NONE
            tree.discard(alternate)
            if may_grow:
                tree.set_watching(index, True)
        return index

    def first_guess(self, mean: float) -> float:
        """MOA's empty leaves predict 0. That does harm if the targets lie elsewhere, or if weights make many leaves."""
        return mean if self.scale.is_far_from_zero() or self.scale.is_weighted() else 0.0

    def leaf_error(self, miss: float) -> float:
        """MOA standardises a leaf's miss as if it were a target, which takes the mean target off it.

        The drift test later starts from these errors, so targets far from 0 would blind it.
        """
        scale = self.scale
        return abs(scale.standard_target(scale.target.mean + miss if scale.is_far_from_zero() else miss))

    @outlined
    def train_leaf(self, index: int, x: Floats, y: float, weight: float, may_grow: bool, is_alternate: bool) -> None:
        leaf, settings = self.tree.leaves[index], self.settings
        if leaf.totals[0] == 0.0:
            leaf.choose_inputs(self.scale, self.random)
        leaf.observe(x, y, weight)
        self.count_error(index, self.leaf_error(abs(y - self.estimate_at(index))), weight)
        seen = leaf.totals[0]
        if settings.linear:
            leaf.fit(y, weight, settings.learning_ratio / (1.0 + seen * settings.decay), self.scale, self.random)
        if may_grow and seen - leaf.weight_at_last_try >= settings.grace_period:
            leaf.weight_at_last_try = seen
            if self.budget.lets_grow(self.tree, is_alternate):
                self.try_to_split(index)
        self.budget.count_row(self.tree, self.sweep)

    @outlined
    def try_to_split(self, index: int) -> None:
        leaf, sweep = self.tree.leaves[index], self.sweep
        offers, numeric, merit, runner_up = leaf.rank_inputs(self.criterion, sweep)
        bound = hoeffding_bound(1.0, self.settings.confidence, leaf.totals[0])
        if offers == 1 or (offers > 1 and (runner_up / merit < 1.0 - bound or bound < self.settings.tie_threshold)):
            best = leaf.best_of(numeric, self.criterion, sweep)[0]
            guesses = (
                self.first_guess(leaf.mean_of(sweep.passing(best))),
                self.first_guess(leaf.mean_of(sweep.failing(best))),
            )
            self.tree.split(index, leaf.positions[numeric], sweep.value(best), guesses)
            self.budget.count_split(self.tree)

    def measure_own(self, out: Floats) -> None:
        out[0] = self.tree.count_leaves()
