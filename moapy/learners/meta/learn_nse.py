import math
from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into, fill, first_largest, total, with_room
from moapy.core.block import Block
from moapy.core.compiled import allocates, outlined
from moapy.core.header import Header, numbered
from moapy.core.state import State, require
from moapy.core.workers import Workers
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.driver import Driver
from moapy.learners.learner import DEFAULT_SEED, Classifier
from moapy.learners.meta.chunk import Chunk
from moapy.learners.model import COMMON_MEASUREMENTS, Model
from moapy.learners.wording import section
from moapy.options.kinds import Choice, Float, Int, Part

_PRUNINGS = ("NO", "AGE", "ERROR")
_NEVER, _BY_AGE, _BY_ERROR = range(len(_PRUNINGS))
# For each member: the sum of its past reviews' shares, that of its odds of error weighed by those, and its weight.
_SHARES, _ODDS, _WEIGHT = range(3)


class LearnNSE(Classifier, name="meta.LearnNSE"):
    """Adds a member for each chunk of rows, and weighs it by its errors since, the latest most.

    In MOA all members are one and the same classifier, trained on the last chunk alone, and only their weights differ.
    That is not the published method, but MOA's curves depend on it, so it is what this does too.
    """

    reference = "Elwell and Polikar, Incremental learning of concept drift in nonstationary environments, 2011"

    base_learner = Part("baseLearner", "l", Classifier, NaiveBayes(), "The kind of member.")
    period = Int("period", "p", 250, "Rows in a chunk.", 1)
    slope = Float("sigmoidSlope", "a", 0.5, "Slope of the sigmoid by which recent errors count more.", 0.0)
    midpoint = Float("sigmoidCrossingPoint", "b", 10.0, "Age, in chunks, at the middle of that sigmoid.", 0.0)
    most_members = Int("ensembleSize", "e", 15, "Number of members beyond which one is pruned.", 1)
    pruning = Choice("pruningStrategy", "s", "NO", _PRUNINGS, "Which member is pruned: none, the oldest or the worst.")

    def build(self, header: Header, seed: int) -> Model:
        return Reviewed(self, header)

    def driver_of(self, model: "Reviewed", header: Header, workers: Workers) -> Driver:
        return _ColumnForEachMember(model, header.vote_count, self.period)

    def describe(self, model: "Reviewed", header: Header) -> Iterator[str]:
        title = f"{model.count} members, whose positive weights sum to {model.say:.6g}"
        return section(title, self.base_learner.describe(model.latest, header))


class Reviewed(Model):
    __state__ = State(
        learned="latest blank chunk count say", growing="members", scratch="votes", growing_scratch="row_weights"
    )

    def __init__(self, options: LearnNSE, header: Header) -> None:
        super().__init__()
        self.latest, self.blank = (options.base_learner.build(header, DEFAULT_SEED) for _ in range(2))
        self.slope, self.midpoint = options.slope, options.midpoint
        self.pruning, self.most_members = _PRUNINGS.index(options.pruning), options.most_members
        self.chunk, self.row_weights, self.votes = Chunk(header, options.period), np.zeros(0), np.zeros(header.classes)
        self.members, self.count, self.say = np.zeros((0, 3)), 0, 0.0

    def __check__(self, _: object) -> None:
        require(count=0 <= self.count <= len(self.members))

    def member_count(self) -> int:
        return self.count

    def predict(self, x: Floats, votes: Floats) -> None:
        self.ask(x, votes)
        weight = total(votes)
        for label in range(len(votes)):
            votes[label] = votes[label] * (1.0 / weight) * self.say if self.say and weight > 0.0 else 0.0

    @outlined
    def ask(self, x: Floats, votes: Floats) -> None:
        self.latest.predict(x, votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        if self.chunk.add(x, y, 1.0):
            self.review()

    @outlined
    def review(self) -> None:
        self.make_room()
        chunk, error = self.chunk, 0.0
        self.latest.reset(self.blank)
        self.weigh_rows()
        chunk.teach(self.latest)
        for row in range(chunk.size):
            self.ask(chunk.inputs[row], self.votes)
            error += self.row_weights[row] * (first_largest(self.votes) != chunk.targets[row])
        if error > 0.5:
            self.latest.reset(self.blank)
        fill(self.members[self.count], 0.0)
        self.count += 1
        self.weigh_members(error)
        chunk.clear()

    @allocates
    def make_room(self) -> None:
        self.members, self.row_weights = (
            with_room(self.members, self.count + 1),
            with_room(self.row_weights, self.chunk.size),
        )

    def weigh_rows(self) -> None:
        """Rows that the ensemble gets right count less."""
        chunk, weights, error = self.chunk, self.row_weights[: self.chunk.size], 0.0
        fill(weights, 1.0 / chunk.size)
        if not self.count:
            return
        for row in range(chunk.size):
            self.predict(chunk.inputs[row], self.votes)
            weights[row] = first_largest(self.votes) != chunk.targets[row]
            error += weights[row] / chunk.size
        for row in range(chunk.size):
            weights[row] = 1.0 / chunk.size * (weights[row] or error or 1.0)
        whole = total(weights)
        for row in range(chunk.size):
            weights[row] /= whole

    def weigh_members(self, error: float) -> None:
        for i in range(self.count):
            member, age = self.members[i], self.count - 1 - i
            own, recency = (
                min(error, 0.5) if age else error,
                1.0 / (1.0 + math.exp(-self.slope * (age - self.midpoint))),
            )
            share = recency / (member[_SHARES] + recency)
            member[_SHARES] += share
            member[_ODDS] += share * (own / (1.0 - own))
            member[_WEIGHT] = math.log(1.0 / member[_ODDS])
        if self.pruning != _NEVER and self.count > self.most_members:
            self.count -= 1
            for i in range(0 if self.pruning == _BY_ERROR and error > 0.5 else self.count):
                copy_into(self.members[i], self.members[i + 1])
        self.say = 0.0
        for i in range(self.count):
            self.say += self.members[i, _WEIGHT] if self.members[i, _WEIGHT] > 0.0 else 0.0

    def measure_own(self, out: Floats) -> None:
        for i in range(len(out)):
            out[i] = self.members[i, _WEIGHT] if i < self.count else math.nan


class _ColumnForEachMember(Driver):
    """Its measurements grow with the ensemble."""

    model: Reviewed

    def __init__(self, model: Reviewed, vote_count: int, period: int) -> None:
        super().__init__(model, vote_count, COMMON_MEASUREMENTS + numbered("member weight ", model.member_count()))
        self._period = period

    def run(self, block: Block, stops: Ints, *, test: bool, train: bool) -> tuple[Floats, Floats]:
        most = len(COMMON_MEASUREMENTS) + self.model.member_count() + len(block) // self._period + 1
        votes, measured = np.empty((len(block) * test, self.vote_count)), np.empty((len(stops), most))
        self.run_into(block, block.weights if train else np.zeros(len(block)), votes, stops, measured)
        if len(stops):
            self.measurements = COMMON_MEASUREMENTS + numbered("member weight ", self.model.member_count())
        return votes, measured[:, : len(self.measurements)]
