"""Ensembles that watch each member's errors with ADWIN, and reset the worst member when some error rises."""

from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, fill, first_largest
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, outlined, restore
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State, are_within, require
from moapy.detectors.adwin import AdwinDetector
from moapy.learners.learner import DEFAULT_SEED, Classifier
from moapy.learners.meta.ensemble import Ensemble, describe_members
from moapy.learners.meta.members import member_measurements, summarise_members, weigh
from moapy.learners.meta.oza_bag import OzaBag
from moapy.learners.meta.poisson import Poisson
from moapy.learners.model import Model

NO_MEMBER = -1
_CHANGES = "change detections"


class WatchingEnsemble(Classifier):
    base_learner = OzaBag.base_learner.starting_at(OzaBag.base_learner.default, Classifier)
    ensemble_size = OzaBag.ensemble_size
    reports_changes = False

    def own_measurements(self) -> tuple[str, ...]:
        return (
            "ensemble size",
            *[_CHANGES] * self.reports_changes,
            *member_measurements(self.base_learner.measurements()),
        )

    def describe(self, model: "WatchedMembers", header: Header) -> Iterator[str]:
        return describe_members(self.base_learner, (member.model for member in model.members), header)


class Watched(Compiled):
    """With output codes, the model learns `code[label]`, which is 0 or 1, and votes for all classes of one code."""

    __state__ = State(learned="model errors code started", scratch="later_votes")

    def __init__(self, model: Model, classes: int, delta: float, coded: bool) -> None:
        self.model, self.errors, self.later_votes = model, AdwinDetector(delta), np.zeros(classes)
        self.coded, self.code, self.started = coded and classes > 1, np.arange(float(classes)), False

    def __check__(self, columns: Columns) -> None:
        require(code=are_within(self.code, columns.classes))

    def draw_code(self, random: JavaRandom) -> None:
        """Halve the classes as evenly as can be."""
        code, imbalance = self.code, 2.0
        while abs(imbalance) > 1.0:
            imbalance = 0.0
            for label in range(len(code)):
                code[label] = 1.0 - code[0] if label == 1 and len(code) == 2 else random.next_bits(1)
                imbalance += 2.0 * code[label] - 1.0

    def predict(self, x: Floats, votes: Floats) -> None:
        self.model.predict(x, votes)
        self.decode(votes)

    def teach(self, x: Floats, label: float, weight: float, votes: Floats) -> bool:
        """Vote, learn, and say whether the row is then classified wrongly."""
        self.model.test_train_test(x, label, weight, votes, self.later_votes)
        self.decode(votes)
        return first_largest(self.later_votes) != label

    def decode(self, votes: Floats) -> None:
        if not self.coded:
            weigh(votes, 1.0)
        elif self.started:
            chosen = votes[1] > votes[0]
            for label in range(len(votes)):
                votes[label] = self.code[label] == chosen
        else:
            fill(votes, 0.0)

    def measure(self, out: Floats) -> None:
        self.model.measure(out)


class WatchedMembers(Ensemble):
    __state__ = State(learned="blank changes")

    def __init__(self, options: WatchingEnsemble, header: Header, poisson: Poisson, delta: float, coded: bool) -> None:
        base = options.base_learner
        first = Watched(base.build(header, DEFAULT_SEED), header.classes, delta, coded)
        super().__init__([first], options.ensemble_size, header.classes, len(base.measurements()), poisson)
        self.blank, self.blank_errors = base.build(header, DEFAULT_SEED), AdwinDetector(delta)
        self.changes, self.reports_changes = 0, options.reports_changes

    def set_up(self) -> None:
        for member in self.members:
            if member.coded:
                member.draw_code(self.random())

    def label_for(self, i: int, y: float, trains: bool, last_label: float) -> float:
        """As in MOA, a member that skips a row is judged by the code that the last one to learn it was given."""
        return self.members[i].code[int(y)] if trains else last_label

    def reset_if_changed(self) -> int:
        """Return the member that was reset, if any."""
        for member in self.members:
            if member.errors.changed:
                return self.reset_worst()
        return NO_MEMBER

    @outlined
    def reset_worst(self) -> int:
        self.changes += 1
        worst, largest = NO_MEMBER, 0.0
        for i in range(len(self.members)):
            if self.members[i].errors.estimate() > largest:
                worst, largest = i, self.members[i].errors.estimate()
        if worst != NO_MEMBER:
            self.members[worst].model.reset(self.blank)
            restore(self.members[worst].errors, self.blank_errors)
        return worst

    def summarise(self, measured: Floats, out: Floats) -> None:
        out[0], out[1] = len(measured), self.changes
        summarise_members(measured, out[1 + self.reports_changes :])
