"""Ensembles whose members never affect each other, and so can run on all cores."""

import math

import numpy as np

from moapy.core.arrays import Floats, Ints, fill
from moapy.core.bits import swap_if
from moapy.core.block import Block, rows_in_a_block
from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.learners.driver import Driver
from moapy.learners.learner import Learner
from moapy.learners.meta.ensemble import Ensemble
from moapy.learners.model import teaches


class IndependentMembers(Ensemble):
    def unlabelled_weight(self, weight: float) -> float:
        """Return the weight with which each member gets a row that has no target."""
        return 0.0

    def draw_weights(self, targets: Floats, weights: Floats, drawn: Floats, trained_after: Floats) -> None:
        """Make a block's draws in the order that `learn` would, for members that are trained elsewhere."""
        trained_after[0] = self.trained_weight
        for row in range(len(targets)):
            if teaches(targets[row], weights[row]):
                for member in range(len(drawn)):
                    drawn[member, row] = self.draw_weight(weights[row])
                self.trained_weight += weights[row]
            else:
                fill(drawn[:, row], self.unlabelled_weight(weights[row]))
            trained_after[row + 1] = self.trained_weight

    def run_members(
        self,
        taken: Ints,
        inputs: Floats,
        targets: Floats,
        weights: Floats,
        drawn: Floats,
        votes: Floats,
        stops: Ints,
        out: Floats,
    ) -> None:
        """Run each member through a block, unless another thread has taken it."""
        for i in range(len(self.members)):
            if swap_if(taken, i, 0, 1):
                continue
            start = 0
            for stop in range(len(stops) + 1):
                end = stops[stop] if stop < len(stops) else len(targets)
                self.teach_rows(
                    i,
                    inputs[start:end],
                    targets[start:end],
                    weights[start:end],
                    drawn[i][start:end],
                    votes[i][start:end],
                )
                if stop < len(stops):
                    self.members[i].measure(out[i, stop])
                start = end

    def combine(self, member_votes: Floats, measured: Floats, trained: Floats, votes: Floats, out: Floats) -> None:
        """Turn the members' results for a block into the ensemble's."""
        self.join_rows(member_votes, votes)
        for stop in range(len(out)):
            self.report(trained[stop], measured[:, stop], out[stop])


class IndependentModels(IndependentMembers):
    """Members that are plain models take their own way through a block, and need not vote in order to learn."""

    def unlabelled_weight(self, weight: float) -> float:
        """Nothing is drawn, so that such rows change nothing for members that cannot use them."""
        return weight

    def learn_unlabelled(self, x: Floats, weight: float) -> None:
        for member in self.members:
            member.train(x, math.nan, weight)

    def teach_rows(
        self, i: int, inputs: Floats, targets: Floats, weights: Floats, drawn: Floats, votes: Floats
    ) -> None:
        self.members[i].run_rows(inputs, targets, drawn, votes)


class IndependentEnsemble(Learner):
    def driver_of(self, model: IndependentMembers, header: Header, workers: Workers) -> Driver:
        return _MemberByMember(model, header.vote_count, self.measurements(), workers)


class EnsembleDriver(Driver):
    """Keeps the weights and the votes of all members for a block."""

    def __init__(self, model: Ensemble, vote_count: int, measurements: tuple[str, ...], workers: Workers) -> None:
        super().__init__(model, vote_count, measurements)
        self._workers = workers
        self._size, self._member_votes = model.member_votes.shape
        self.most_rows = min(self.most_rows, 4 * rows_in_a_block(self._size * (self._member_votes + 1)))

    def _tables(self, rows: int, voting_rows: int) -> tuple[Floats, Floats]:
        return np.zeros((self._size, rows)), np.empty((self._size, voting_rows, self._member_votes))


class _MemberByMember(EnsembleDriver):
    """Runs each member over a whole block, which keeps it in the processor's cache and lets members share threads."""

    model: IndependentMembers

    def __init__(
        self, model: IndependentMembers, vote_count: int, measurements: tuple[str, ...], workers: Workers
    ) -> None:
        super().__init__(model, vote_count, measurements, workers)
        self._member_measurements = model.measured.shape[1]

    def run_model(self, block: Block, weights: Floats, votes: Floats, stops: Ints, measured: Floats) -> None:
        voting = len(votes) if isinstance(self.model, IndependentModels) else len(block)
        drawn, member_votes = self._tables(len(block), voting)
        taken, trained_after = np.zeros(self._size, np.int64), np.empty(len(block) + 1)
        member_measured = np.empty((self._size, len(stops), self._member_measurements))
        work = taken, block.inputs, block.targets, weights, drawn, member_votes, stops, member_measured
        self.model.draw_weights(block.targets, weights, drawn, trained_after)
        threads = min(self._workers.threads, self._size) if len(block) else 1
        self._workers.for_each(lambda _: self.model.run_members(*work), threads)
        self.model.combine(member_votes, member_measured, trained_after[stops], votes, measured)
