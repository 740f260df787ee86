import numpy as np

from moapy.core.arrays import Floats, Ints, fill, total
from moapy.core.block import Block, rows_in_a_block
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.workers import Workers
from moapy.learners.driver import Driver
from moapy.learners.learner import DEFAULT_SEED, Classifier
from moapy.learners.meta.members import MAX_MEMBERS, add_normalised, member_measurements, summarise_members
from moapy.learners.meta.poisson import Poisson
from moapy.learners.model import Model, teaches
from moapy.learners.trees.hoeffding_tree import HoeffdingTree
from moapy.options.kinds import Int, Part


class OzaBag(Classifier, name="meta.OzaBag"):
    """Online bagging: each member learns each row a Poisson(1) number of times, and all vote.

    The members run on all cores, with the same result as on one.
    """

    reference = "Oza and Russell, Online bagging and boosting, AISTATS 2001"

    base_learner = Part("baseLearner", "l", Classifier, HoeffdingTree(), "The kind of member.")
    ensemble_size = Int("ensembleSize", "s", 10, "Number of members.", 1, MAX_MEMBERS)

    def own_measurements(self) -> tuple[str, ...]:
        return ("ensemble size", *member_measurements(self.base_learner.measurements()))

    def build(self, header: Header, seed: int) -> "OzaBagModel":
        members = [self.base_learner.build(header, DEFAULT_SEED) for _ in range(self.ensemble_size)]
        return OzaBagModel(members, header.vote_count, len(self.base_learner.measurements()), seed)

    def driver(self, header: Header, seed: int, workers: Workers) -> Driver:
        return _MemberByMember(self.build(header, seed), header.vote_count, self.measurements(), workers)


class OzaBagModel(Model):
    def __init__(self, members: list[Model], vote_count: int, measurements: int, seed: int) -> None:
        super().__init__()
        self.members = members
        self.poisson = Poisson(1.0, JavaRandom(seed))
        self.member_votes = np.empty(vote_count)
        self.measured = np.empty((len(members), measurements))

    def predict(self, x: Floats, votes: Floats) -> None:
        fill(votes, 0.0)
        for member in self.members:
            member.predict(x, self.member_votes)
            add_normalised(votes, self.member_votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        for member in self.members:
            member.train(x, y, weight * self.poisson.draw())

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        fill(votes, 0.0)
        for member in self.members:
            member.test_then_train(x, y, weight * self.poisson.draw(), self.member_votes)
            add_normalised(votes, self.member_votes)

    def measure(self, out: Floats) -> None:
        for i in range(len(self.members)):
            self.members[i].measure(self.measured[i])
        self.report(self.trained_weight, self.measured, out)

    def report(self, trained_weight: float, measured: Floats, out: Floats) -> None:
        out[0], out[1], out[2] = trained_weight, total(measured[:, 1]), len(measured)
        summarise_members(measured, out[3:])

    def draw_weights(self, targets: Floats, weights: Floats, drawn: Floats, trained_after: Floats) -> None:
        """Make a block's draws in the order that `learn` would, for members that are trained elsewhere."""
        trained_after[0] = self.trained_weight
        for row in range(len(targets)):
            if teaches(targets[row], weights[row]):
                for member in range(len(drawn)):
                    drawn[member, row] = weights[row] * self.poisson.draw()
                self.trained_weight += weights[row]
            trained_after[row + 1] = self.trained_weight

    def combine(self, member_votes: Floats, measured: Floats, trained: Floats, votes: Floats, out: Floats) -> None:
        """Turn the members' results for a block into the bag's."""
        for row in range(len(votes)):
            fill(votes[row], 0.0)
            for member in range(len(member_votes)):
                add_normalised(votes[row], member_votes[member, row])
        for stop in range(len(out)):
            self.report(trained[stop], measured[:, stop], out[stop])


class _MemberByMember(Driver):
    """Runs each member over a whole block, which keeps it in the processor's cache and lets members share threads."""

    model: OzaBagModel

    def __init__(self, model: OzaBagModel, vote_count: int, measurements: tuple[str, ...], workers: Workers) -> None:
        super().__init__(model, vote_count, measurements)
        self._members, self._member_measurements, self._workers = model.members, model.measured.shape[1], workers
        self.most_rows = min(self.most_rows, 8 * rows_in_a_block(len(self._members) * (vote_count + 1)))

    def _run(self, block: Block, weights: Floats, votes: Floats, stops: Ints, measured: Floats) -> None:
        count = len(self._members)
        drawn, trained_after = np.zeros((count, len(block))), np.empty(len(block) + 1)
        member_votes = np.empty((count, *votes.shape))
        member_measured = np.empty((count, len(stops), self._member_measurements))

        def run_member(i: int) -> None:
            self._members[i].run_block(
                block.inputs, block.targets, drawn[i], member_votes[i], stops, member_measured[i]
            )

        self.model.draw_weights(block.targets, weights, drawn, trained_after)
        self._workers.for_each(run_member, count if len(block) or len(stops) else 1)
        self.model.combine(member_votes, member_measured, trained_after[stops], votes, measured)
