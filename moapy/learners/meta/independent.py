"""Ensembles whose members never affect each other, and so can run on all cores."""

from typing import Any

import numpy as np

from moapy.core.arrays import Floats, Ints, total
from moapy.core.block import Block, rows_in_a_block
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.workers import Workers
from moapy.learners.driver import Driver
from moapy.learners.learner import Learner
from moapy.learners.meta.poisson import Poisson
from moapy.learners.model import Model, teaches


class IndependentMembers(Model):
    """A subclass writes `join` and `summarise`. Its measurements are the ensemble's size, and then that summary."""

    members: list[Any]

    def __init__(
        self, members: list[Model], member_votes: int, measurements: int, random: JavaRandom, *, bagging: bool
    ) -> None:
        super().__init__()
        self.members, self.bagging, self.poisson = members, bagging, Poisson(1.0, random)
        self.member_votes = np.empty((len(members), member_votes))
        self.measured = np.empty((len(members), measurements))

    def join(self, member_votes: Floats, votes: Floats) -> None:
        """Turn the votes of all members on one row into the ensemble's."""
        raise NotImplementedError

    def summarise(self, measured: Floats, out: Floats) -> None:
        raise NotImplementedError

    def draw_weight(self, weight: float) -> float:
        return weight * self.poisson.draw() if self.bagging else weight

    def predict(self, x: Floats, votes: Floats) -> None:
        for i in range(len(self.members)):
            self.members[i].predict(x, self.member_votes[i])
        self.join(self.member_votes, votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        for member in self.members:
            member.train(x, y, self.draw_weight(weight))

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        for i in range(len(self.members)):
            self.members[i].test_then_train(x, y, self.draw_weight(weight), self.member_votes[i])
        self.join(self.member_votes, votes)

    def measure(self, out: Floats) -> None:
        for i in range(len(self.members)):
            self.members[i].measure(self.measured[i])
        self.report(self.trained_weight, self.measured, out)

    def report(self, trained_weight: float, measured: Floats, out: Floats) -> None:
        out[0], out[1], out[2] = trained_weight, total(measured[:, 1]), len(measured)
        self.summarise(measured, out[3:])

    def draw_weights(self, targets: Floats, weights: Floats, drawn: Floats, trained_after: Floats) -> None:
        """Make a block's draws in the order that `learn` would, for members that are trained elsewhere."""
        trained_after[0] = self.trained_weight
        for row in range(len(targets)):
            if teaches(targets[row], weights[row]):
                for member in range(len(drawn)):
                    drawn[member, row] = self.draw_weight(weights[row])
                self.trained_weight += weights[row]
            trained_after[row + 1] = self.trained_weight

    def combine(self, member_votes: Floats, measured: Floats, trained: Floats, votes: Floats, out: Floats) -> None:
        """Turn the members' results for a block into the ensemble's."""
        for row in range(len(votes)):
            self.join(member_votes[:, row], votes[row])
        for stop in range(len(out)):
            self.report(trained[stop], measured[:, stop], out[stop])


class IndependentEnsemble(Learner):
    def build(self, header: Header, seed: int) -> IndependentMembers:
        raise NotImplementedError

    def driver_of(self, model: IndependentMembers, header: Header, workers: Workers) -> Driver:
        return _MemberByMember(model, header.vote_count, self.measurements(), workers)


class _MemberByMember(Driver):
    """Runs each member over a whole block, which keeps it in the processor's cache and lets members share threads."""

    model: IndependentMembers

    def __init__(
        self, model: IndependentMembers, vote_count: int, measurements: tuple[str, ...], workers: Workers
    ) -> None:
        super().__init__(model, vote_count, measurements)
        self._members, self._workers = model.members, workers
        self._member_votes, self._member_measurements = model.member_votes.shape[1], model.measured.shape[1]
        self.most_rows = min(self.most_rows, 4 * rows_in_a_block(len(self._members) * (self._member_votes + 1)))

    def _run(self, block: Block, weights: Floats, votes: Floats, stops: Ints, measured: Floats) -> None:
        count = len(self._members)
        drawn, trained_after = np.zeros((count, len(block))), np.empty(len(block) + 1)
        member_votes = np.empty((count, len(votes), self._member_votes))
        member_measured = np.empty((count, len(stops), self._member_measurements))

        def run_member(i: int) -> None:
            self._members[i].run_block(
                block.inputs, block.targets, drawn[i], member_votes[i], stops, member_measured[i]
            )

        self.model.draw_weights(block.targets, weights, drawn, trained_after)
        self._workers.for_each(run_member, count if len(block) or len(stops) else 1)
        self.model.combine(member_votes, member_measured, trained_after[stops], votes, measured)
