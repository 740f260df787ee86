"""How a set of regression rules predicts, learns and grows."""

import math
from typing import NamedTuple

import numpy as np

from moapy.core.arrays import Floats, remove_at, with_room
from moapy.core.compiled import allocates, bytes_held, clone, outlined
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State, require
from moapy.learners.observers.numeric_row import NumericRow
from moapy.learners.observers.ranking import hoeffding_bound
from moapy.learners.observers.sweep import Sweep, VarianceCriterion, variance
from moapy.learners.regression_model import RowCountingModel
from moapy.learners.rules.evidence import NO_MERIT
from moapy.learners.rules.rule import Rule
from moapy.learners.rules.votes import joined


class Growth(NamedTuple):
    grace_period: int
    confidence: float
    tie_threshold: float
    least_merit_share: float
    max_bytes: int


class RuleSet(RowCountingModel):
    """The last of `rules` is the default rule, which has no conditions and takes the rows that no other covers."""

    __state__ = State(
        learned="random anomalies changes",
        growing="rules",
        scratch="sweep row order covering_count last_error",
        growing_scratch="covering ballots",
        as_long_as="rules",
    )

    def __init__(
        self,
        header: Header,
        blank: Rule,
        first: Rule,
        criterion: VarianceCriterion,
        growth: Growth,
        vote: int,
        ordered: bool,
        seed: int,
    ) -> None:
        super().__init__()
        self.blank, self.rules = blank, [first]
        self.criterion, self.growth, self.vote, self.ordered = criterion, growth, vote, ordered
        self.random, self.sweep, self.row = JavaRandom(seed), Sweep(), NumericRow(header)
        self.is_nominal = np.array([attribute.kind == "nominal" for attribute in header.inputs], np.bool_)
        self.order = np.zeros(len(header.inputs), np.int64)
        self.covering, self.ballots, self.covering_count = np.zeros(1, np.int64), np.zeros((1, 2)), 0
        self.last_error = self.anomalies = self.changes = 0.0

    def __check__(self, _: object) -> None:
        require(rules=not self.rules[-1].conditions.count)

    @outlined
    def estimate(self, x: Floats) -> float:
        count, default = 0, len(self.rules) - 1
        for index in range(len(self.rules)):
            rule = self.rules[index]
            if (index < default or count == 0) and rule.conditions.cover(x):
                self.covering[count] = index
                self.ballots[count, 0], self.ballots[count, 1] = rule.estimate(x), rule.error.value()
                count += 1
                if self.ordered:
                    break
        self.covering_count = count
        prediction, self.last_error = joined(self.vote, self.ballots[:count])
        return prediction

    @outlined
    def update(self, x: Floats, y: float, weight: float) -> None:
        self.row.look_at(x)
        weight = self.as_rows(weight)
        removed = 0
        for i in range(self.covering_count):
            index = self.covering[i] - removed
            rule = self.rules[index]
            judged = rule.started() and index < len(self.rules) - 1
            if judged and not rule.screen.admits(self.row, weight):
                self.anomalies += weight
            elif judged and rule.has_drifted(y, weight):
                self.changes += 1.0
                remove_at(self.rules, index)
                removed += 1
            else:
                if not rule.started():
                    rule.evidence.choose_inputs(self.order, self.is_nominal, self.random)
                    rule.predictor.reseed(self.random.next_seed())
                rule.update(x, y, weight)
                if self.is_due(rule.evidence.target.weight, weight):
                    self.try_to_expand(index)

    def is_due(self, seen: float, weight: float) -> bool:
        """Say whether the last row took the weight seen to a multiple of the grace period, or past one."""
        return seen - weight < math.floor(seen / self.growth.grace_period) * self.growth.grace_period

    def is_full(self) -> bool:
        """Say whether one more rule would pass the limit, once all are as large as the largest."""
        largest = 0
        for rule in self.rules:
            largest = max(largest, bytes_held(rule))
        return largest * (len(self.rules) + 1) > self.growth.max_bytes

    @outlined
    def try_to_expand(self, index: int) -> None:
        if index == len(self.rules) - 1 and self.is_full():
            return
        evidence = self.rules[index].evidence
        ranking = evidence.rank_slots(self.criterion, self.sweep)
        offers, slot, merit, runner_up = ranking
        bound = hoeffding_bound(1.0, self.growth.confidence, evidence.target.weight)
        if (
            offers
            and merit != NO_MERIT
            and (offers == 1 or merit - runner_up > bound or bound < self.growth.tie_threshold)
        ):
            best = evidence.best_of(slot, self.criterion, self.sweep)[0]
            passing, failing = self.sweep.passing(best), self.sweep.failing(best)
            within = not (failing[0] > 0.0 and variance(failing) < variance(passing))  # take the side that varies less
            self.expand(index, evidence.position(slot), self.sweep.value(best), within)
        else:
            evidence.drop_below(merit * self.growth.least_merit_share, ranking)

    @allocates
    def expand(self, index: int, position: int, value: float, within: bool) -> None:
        """Add a condition. The default rule becomes an ordinary one, and a new default takes over the other rows."""
        old = self.rules[index]
        if index == len(self.rules) - 1:
            default = self.successor()
            default.predictor = clone(old.predictor)
            self.rules.append(default)
            self.covering, self.ballots = with_room(self.covering, index + 2), with_room(self.ballots, index + 2)
        self.rules[index] = rule = self.successor()
        rule.conditions, rule.predictor = old.conditions, old.predictor
        rule.conditions.add(position, value if self.is_nominal[position] else -math.inf, value, within)
        rule.predictor.narrow()

    @allocates
    def successor(self) -> Rule:
        rule = clone(self.blank)
        rule.predicts = True
        return rule

    def measure_own(self, out: Floats) -> None:
        started = watched = 0
        for rule in self.rules:
            started += rule.started()
            watched += rule.evidence.watched()
        out[0], out[1], out[2] = self.anomalies, self.changes, len(self.rules)
        out[3], out[4] = watched / max(started, 1), started > 0 or len(self.rules) > 1
