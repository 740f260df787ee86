"""What the ensembles share whose weighted members come and go."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from moapy.core.arrays import Floats, fill, total, with_room
from moapy.core.columns import Columns
from moapy.core.compiled import allocates, clone, outlined, restore
from moapy.core.header import Header
from moapy.core.state import State, require
from moapy.learners.learner import DEFAULT_SEED, Classifier, Learner
from moapy.learners.meta.members import summarise_members
from moapy.learners.model import Model
from moapy.learners.wording import section


class Council(Model):
    """The first `count` of `members` are in use, each with its weight. `blank` is never trained."""

    __state__ = State(
        learned="blank count",
        growing="members weights",
        scratch="votes",
        growing_scratch="member_votes measured",
        as_long_as="weights",
    )

    def __init__(self, learner: Learner, header: Header) -> None:
        super().__init__()
        self.blank = learner.build(header, DEFAULT_SEED)
        self.members, self.count = [learner.build(header, DEFAULT_SEED)], 0
        self.weights, self.member_votes = np.zeros(1), np.zeros((1, header.classes))
        self.measured, self.votes = np.zeros((1, len(learner.measurements()))), np.zeros(header.classes)

    def __check__(self, columns: Columns) -> None:
        require(count=0 <= self.count <= len(self.members) <= len(self.weights))

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.predict_and_learn(x, y, weight, self.votes)

    @allocates
    def add_blank(self, weight: float) -> int:
        """Add an untrained member, and return its index."""
        self.count += 1
        if self.count > len(self.members):
            self.members.append(clone(self.blank))
            self.weights, self.measured = with_room(self.weights, self.count), with_room(self.measured, self.count)
            self.member_votes = with_room(self.member_votes, self.count)
        else:
            restore(self.members[self.count - 1], self.blank)
        self.weights[self.count - 1] = weight
        return self.count - 1

    @outlined
    def ask(self, i: int, x: Floats) -> None:
        self.members[i].predict(x, self.member_votes[i])

    def add_vote(self, i: int, divisor: float, votes: Floats) -> None:
        """Add a member's last votes, scaled to its weight over the divisor."""
        own = self.member_votes[i]
        weight = total(own)
        if self.weights[i] > 0.0 and weight > 0.0:
            unit, say = 1.0 / weight, self.weights[i] / divisor
            for label in range(len(votes)):
                votes[label] += own[label] * unit * say

    def squared_error(self, i: int, y: float) -> float:
        """Return the square of the share that a member's last votes withheld from the true class."""
        weight = total(self.member_votes[i])
        return (1.0 - self.member_votes[i, int(y)] / weight) ** 2 if weight > 0.0 else 1.0

    def summarise(self, members: int, out: Floats) -> None:
        """Sum up the first rows of `measured`. With no member yet, MOA has no such columns."""
        if members:
            summarise_members(self.measured[:members], out)
        else:
            fill(out, math.nan)


def describe_council(learner: Classifier, model: Any, header: Header) -> Iterator[str]:
    if not model.count:
        yield f"no member yet, so {header.target.labels[0]}"
    for number, (member, weight) in enumerate(zip(model.members[: model.count], model.weights, strict=False), 1):
        yield from section(f"member {number} (weight {weight:.6g})", learner.describe(member, header))
