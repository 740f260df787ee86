"""What a rule has seen since it last expanded, and the condition that this suggests."""

import math
import sys

import numpy as np

from moapy.core.arrays import Bools, Floats, Ints, fill
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, outlined
from moapy.core.header import NO_LABELS, Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State, require
from moapy.learners.observers.cut_points import CutPoints
from moapy.learners.observers.moments import SAMPLE, Moments
from moapy.learners.observers.ranking import NO_RANKING, Ranking, ranked
from moapy.learners.observers.sweep import Sweep, Totals, VarianceCriterion, minus, plus

NO_MERIT = -sys.float_info.max
_DROPPED = -1


class Evidence(Compiled):
    """It watches some of the inputs, each in a slot. A slot's position is in `numeric` or `nominal`, or in neither."""

    __state__ = State(learned="target numeric nominal cut_points label_totals", scratch="merits")

    def __init__(self, header: Header, watched: int, most_values: int) -> None:
        self.target = Moments(SAMPLE)
        self.numeric, self.nominal = np.full(watched, _DROPPED), np.full(watched, _DROPPED)
        self.cut_points = CutPoints(watched, most_values)
        self.first_label = np.cumsum([0, *(len(attribute.labels) for attribute in header.inputs)])
        self.label_totals = np.zeros((self.first_label[-1], 3))
        self.merits = np.zeros(watched)

    def __check__(self, columns: Columns) -> None:
        for numeric, nominal in zip(self.numeric.tolist(), self.nominal.tolist(), strict=True):
            require(
                numeric=numeric == _DROPPED or (numeric >= 0 and columns.label_counts[numeric] == NO_LABELS),
                nominal=nominal == _DROPPED or (nominal >= 0 and columns.label_counts[nominal] != NO_LABELS),
            )

    @outlined
    def choose_inputs(self, order: Ints, is_nominal: Bools, random: JavaRandom) -> None:
        """Draw the inputs to watch. `order` is scratch space, as long as a row."""
        for position in range(len(order)):
            order[position] = position
        if len(self.merits) < len(order):
            random.shuffle(order)
        for slot in range(len(self.merits)):
            self.numeric[slot] = order[slot]
        fill(order, 0)
        for slot in range(len(self.merits)):
            order[self.numeric[slot]] = 1
        slot = 0
        for position in range(len(order)):
            if order[position]:
                self.numeric[slot], self.nominal[slot] = (
                    (_DROPPED, position) if is_nominal[position] else (position, _DROPPED)
                )
                slot += 1

    def position(self, slot: int) -> int:
        return max(self.numeric[slot], self.nominal[slot])

    def watched(self) -> int:
        count = 0
        for slot in range(len(self.merits)):
            count += self.position(slot) != _DROPPED
        return count

    def totals(self) -> Totals:
        return self.target.weight, self.target.sum, self.target.squares

    def observe(self, x: Floats, y: float, weight: float) -> None:
        origin = self.target.origin
        self.target.add(y, weight)
        if self.target.origin != origin:
            self.zero_targets()
        distance = y - self.target.origin
        totals = weight, weight * distance, weight * distance * distance
        self.cut_points.observe(x, self.numeric, totals)
        for slot in range(len(self.nominal) if len(self.label_totals) else 0):
            position = self.nominal[slot]
            if position != _DROPPED and not math.isnan(x[position]):
                own = self.label_totals[self.first_label[position] + int(x[position])]
                own[0], own[1], own[2] = plus((own[0], own[1], own[2]), totals)

    @outlined
    def zero_targets(self) -> None:
        self.cut_points.zero_targets()
        for label in range(len(self.label_totals)):
            self.label_totals[label, 1] = self.label_totals[label, 2] = 0.0

    @outlined
    def best_of(self, slot: int, criterion: VarianceCriterion, sweep: Sweep) -> tuple[int, float]:
        """Fill the sweep with a slot's candidates, and return the best and its merit."""
        position = self.nominal[slot]
        if position == _DROPPED:
            self.cut_points.offer(slot, self.totals(), sweep)
        else:
            labels = self.label_totals[self.first_label[position] : self.first_label[position + 1]]
            sweep.start(len(labels))
            for label in range(len(labels)):
                own = labels[label, 0], labels[label, 1], labels[label, 2]
                if own[0] > 0.0:
                    sweep.offer(float(label), own, minus(self.totals(), own))
        return sweep.best(criterion, self.totals()) if sweep.count else (0, NO_MERIT)

    def rank_slots(self, criterion: VarianceCriterion, sweep: Sweep) -> Ranking:
        ranking = NO_RANKING
        for slot in range(len(self.merits)):
            if self.position(slot) != _DROPPED:
                self.merits[slot] = self.best_of(slot, criterion, sweep)[1]
                ranking = ranked(ranking, slot, self.merits[slot])
        return ranking

    def drop_below(self, least: float, ranking: Ranking) -> None:
        """Stop watching the inputs whose last merit was under `least`, other than the best two."""
        _, best, _, runner_up = ranking
        spare = True
        for slot in range(len(self.merits) - 1, -1, -1):
            if slot != best and self.position(slot) != _DROPPED and self.merits[slot] < least:
                if spare and self.merits[slot] == runner_up:
                    spare = False
                else:
                    self.numeric[slot] = self.nominal[slot] = _DROPPED
