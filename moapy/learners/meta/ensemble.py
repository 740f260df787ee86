"""What all ensembles with a fixed number of members share."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from moapy.core.arrays import Floats, fill, first_largest, total
from moapy.core.compiled import allocates, clone, outlined
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State
from moapy.learners.learner import Learner
from moapy.learners.meta.members import summarise_members
from moapy.learners.meta.poisson import Poisson
from moapy.learners.model import Model, teaches
from moapy.learners.wording import section


class Ensemble(Model):
    """A member is a model, or anything with `predict` and `measure`. Unless `join` says otherwise, votes add up."""

    members: list[Any]

    __state__ = State(learned="members poisson", scratch="member_votes own_votes measured")

    def __init__(self, members: list[Any], size: int, member_votes: int, measurements: int, poisson: Poisson) -> None:
        """If there are fewer members than `size`, call `populate` next."""
        super().__init__()
        self.members, self.poisson = members, poisson
        self.member_votes, self.own_votes = np.zeros((size, member_votes)), np.zeros(member_votes)
        self.measured = np.zeros((size, measurements))

    @allocates
    def populate(self) -> None:
        """Fill up with copies of the first member, which is far quicker than building each."""
        while len(self.members) < len(self.measured):
            self.members.append(clone(self.members[0]))
        self.set_up()

    def set_up(self) -> None:
        """Make the members differ."""

    def random(self) -> JavaRandom:
        return self.poisson.random

    def draw_weight(self, weight: float) -> float:
        return weight * self.poisson.draw()

    def teach(self, i: int, x: Floats, y: float, weight: float, drawn: float, votes: Floats) -> None:
        """Let a member vote on a row, and learn it with the weight drawn. If `weight` is 0, it only votes."""
        self.members[i].test_then_train(x, y, drawn, votes)

    def vote(self, i: int, x: Floats, votes: Floats) -> None:
        self.members[i].predict(x, votes)

    @outlined
    def teach_rows(
        self, i: int, inputs: Floats, targets: Floats, weights: Floats, drawn: Floats, votes: Floats
    ) -> None:
        for row in range(len(targets)):
            weight = weights[row] if teaches(targets[row], weights[row]) else 0.0
            self.teach(i, inputs[row], targets[row], weight, drawn[row], votes[row])

    def join(self, member_votes: Floats, votes: Floats) -> None:
        """Turn the votes of all members on one row into the ensemble's."""
        fill(votes, 0.0)
        for member in range(len(member_votes)):
            for label in range(len(votes)):
                votes[label] += member_votes[member, label]
        self.make_finite(votes)

    def make_finite(self, votes: Floats) -> None:
        """Normalising a member's tiny votes can overflow. The class that MOA then predicts gets the only vote."""
        if not math.isfinite(total(votes)):
            winner = first_largest(votes)
            fill(votes, 0.0)
            votes[winner] = 1.0

    def join_rows(self, member_votes: Floats, votes: Floats) -> None:
        for row in range(len(votes)):
            self.join(member_votes[:, row], votes[row])

    def predict(self, x: Floats, votes: Floats) -> None:
        for i in range(len(self.members)):
            self.vote(i, x, self.member_votes[i])
        self.join(self.member_votes, votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.predict_and_learn(x, y, weight, self.own_votes)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.teach_all(x, y, weight)
        self.join(self.member_votes, votes)

    @outlined
    def teach_all(self, x: Floats, y: float, weight: float) -> None:
        """Teach a row to each member in turn, and leave their votes from before that in `member_votes`."""
        for i in range(len(self.members)):
            self.teach(i, x, y, weight, self.draw_weight(weight), self.member_votes[i])

    @outlined
    def measure(self, out: Floats) -> None:
        for i in range(len(self.members)):
            self.members[i].measure(self.measured[i])
        self.report(self.trained_weight, self.measured, out)

    def report(self, trained_weight: float, measured: Floats, out: Floats) -> None:
        out[0], out[1] = trained_weight, total(measured[:, 1])
        self.summarise(measured, out[2:])

    def summarise(self, measured: Floats, out: Floats) -> None:
        """Write the learner's own measurements, given those of its members."""
        out[0] = len(measured)
        summarise_members(measured, out[1:])


def describe_members(learner: Learner, models: Iterable[Model], header: Header) -> Iterator[str]:
    for number, model in enumerate(models, 1):
        yield from section(f"member {number}", learner.describe(model, header))
