import math
from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, copy_into, total
from moapy.core.branches import Branches
from moapy.core.compiled import outlined
from moapy.core.header import Header
from moapy.core.state import State, require
from moapy.learners.learner import Classifier
from moapy.learners.model import Model
from moapy.learners.observers.gaussian import GaussianNumericAttributeClassObserver
from moapy.learners.observers.nominal import NominalAttributeClassObserver
from moapy.learners.observers.observations import Observations, check_slots
from moapy.learners.trees.criteria import InfoGainSplitCriterion, SplitCriterion
from moapy.learners.trees.hoeffding_tree import TreeLearner, conditions
from moapy.learners.trees.split_search import NO_SPLIT, SplitSearch
from moapy.learners.wording import class_weights, tree_lines
from moapy.options.kinds import Int, Part


class DecisionStump(Classifier, name="trees.DecisionStump"):
    """A tree of one test, which is chosen anew at intervals from all the rows so far."""

    reference = "Iba and Langley, Induction of one-level decision trees, ICML 1992"

    grace_period = Int("gracePeriod", "g", 1000, "Rows between choices of the test.", 0)
    binary_splits = TreeLearner.binary_splits
    split_criterion = Part("splitCriterion", "c", SplitCriterion, InfoGainSplitCriterion(), "Measure of a split.")

    def build(self, header: Header, seed: int) -> "Stump":
        numeric = GaussianNumericAttributeClassObserver()
        search = SplitSearch(header, numeric, self.split_criterion, binary_only=self.binary_splits, pre_prune=False)
        return Stump(header, Observations(header, numeric, NominalAttributeClassObserver()), search, self.grace_period)

    def describe(self, model: "Stump", header: Header) -> Iterator[str]:
        below = conditions(model.branches.nodes[0], header)[: model.known] if model.known else []
        return tree_lines(
            0, lambda node: [] if node else below, lambda leaf: class_weights(header, model.class_weights[leaf])
        )


class Stump(Model):
    """Node 0 has the classes of all rows. It also votes for a row whose input is missing, or whose label is new."""

    __state__ = State(learned="seen branches known weight_at_last_try class_weights", scratch="search")

    def __init__(self, header: Header, seen: Observations, search: SplitSearch, grace_period: int) -> None:
        super().__init__()
        self.seen, self.search, self.grace_period = seen, search, grace_period
        self.branches, self.known, self.weight_at_last_try = Branches(), 0, 0.0
        self.class_weights = np.zeros((1 + max(2, *header.label_counts().tolist(), 0), header.classes))
        self.none_ignored = np.zeros(len(header.inputs), np.uint8)

    def __check__(self, _: object) -> None:
        require(known=0 <= self.known < len(self.class_weights))
        require(branches=not self.known or self.branches.nodes[0]["first_child"] == 1)
        slots = int(self.trained_weight != 0.0)
        check_slots(self.seen, slots, np.arange(slots))

    def predict(self, x: Floats, votes: Floats) -> None:
        node = self.branches.step(0, x) if self.known else 0
        has_rows = node <= self.known and total(self.class_weights[node]) > 0.0
        copy_into(votes, self.class_weights[node if has_rows else 0])

    def learn(self, x: Floats, y: float, weight: float) -> None:
        if self.trained_weight == 0.0:
            self.seen.clear(0)
        self.class_weights[0, int(y)] += weight
        self.seen.note_row(x, weight, self.trained_weight)
        self.seen.look_at(0, x)
        self.seen.observe(0, x, int(y), weight, False)
        if self.trained_weight + weight - self.weight_at_last_try >= self.grace_period * self.seen.unit:
            self.weight_at_last_try = self.trained_weight + weight
            self.choose_test()

    @outlined
    def choose_test(self) -> None:
        search, best, merit = self.search, NO_SPLIT, -math.inf
        search.rate_inputs(self.seen, 0, self.class_weights[0], self.none_ignored)
        for position in range(len(self.none_ignored)):
            if search.splits[position].offered and search.splits[position].merit > merit:
                best, merit = position, search.splits[position].merit
        self.known = 0
        if best != NO_SPLIT:
            choice = search.choose(self.seen, 0, best)
            self.branches.set_test(0, best, choice.kind, choice.value, 1)
            self.known = choice.known
            for i in range(choice.known):
                search.candidates.copy_branch(choice.first_branch + i * choice.stride, self.class_weights[1 + i])
