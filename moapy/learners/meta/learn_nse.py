import math
from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into, fill, first_largest, with_room
from moapy.core.block import Block
from moapy.core.compiled import allocates, exchange, outlined
from moapy.core.header import Header, numbered
from moapy.core.state import State, are_distinct, are_within, require
from moapy.core.state_steps import Converted, Stored
from moapy.core.workers import Workers
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.driver import Driver
from moapy.learners.learner import Classifier
from moapy.learners.meta.chunk import Chunk
from moapy.learners.meta.council import Council, describe_council
from moapy.learners.model import COMMON_MEASUREMENTS, Model
from moapy.options.kinds import Choice, Float, Int, Part

_PRUNINGS = ("NO", "AGE", "ERROR")
_NEVER, _BY_AGE, _BY_ERROR = range(len(_PRUNINGS))
# A member's record: the sum of its past reviews' shares, that of its odds of error weighed by those, and its weight.
_SHARES, _ODDS, _WEIGHT = range(3)
_EASY, _HARD = range(2)


class LearnNSE(Classifier, name="meta.LearnNSE"):
    """Trains a member on each chunk of rows, and weighs it by its errors since, above all where the ensemble errs.

    A member's odds of error add up as in MOA, so its weight only falls. Once that is not above 0, the member is
    dropped, and its column keeps its last weight. If no member has a weight above 0, the newest votes alone.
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
        return describe_council(self.base_learner, model, header)


def _from_one_classifier(old: Stored) -> Stored:
    """The one classifier becomes the newest member, and the others keep only their records."""
    return {
        **old,
        "members": [old["latest"]],
        "count": min(old["count"], 1),
        "weights": np.ones(1),
        "records": old["members"],
        "recorded": old["count"],
        "places": np.array([max(old["count"] - 1, 0)]),
        "mistakes": np.zeros((1, 2)),
        "hardness": np.full(len(old["chunk"]["targets"]), _HARD),
    }


class Reviewed(Council):
    """A row of the chunk is hard if the ensemble got it wrong. `mistakes[i]` has member i's, on easy and hard rows.

    `records` has the dropped members too, oldest first, and `places[i]` is where member i stands in it.
    """

    __state__ = State(
        learned="chunk recorded",
        growing="records places mistakes hardness",
        steps=[Converted("a classifier for each member", _from_one_classifier)],
    )

    def __init__(self, options: LearnNSE, header: Header) -> None:
        super().__init__(options.base_learner, header)
        self.slope, self.midpoint = options.slope, options.midpoint
        self.pruning, self.most_members = _PRUNINGS.index(options.pruning), options.most_members
        self.chunk, self.hardness = Chunk(header, options.period), np.zeros(0, np.int64)
        self.records, self.recorded = np.zeros((0, 3)), 0
        self.places, self.mistakes = np.zeros(1, np.int64), np.zeros((1, 2))

    def __check__(self, _: object) -> None:
        require(
            recorded=0 <= self.recorded <= len(self.records),
            places=self.count <= len(self.places) and are_distinct(self.places[: self.count], self.recorded),
            mistakes=self.count <= len(self.mistakes),
            hardness=self.chunk.count <= len(self.hardness) and are_within(self.hardness, 2),
        )

    def member_count(self) -> int:
        return self.recorded

    @outlined
    def predict(self, x: Floats, votes: Floats) -> None:
        fill(votes, 0.0)
        for i in range(self.count):
            self.ask(i, x)
            self.add_vote(i, 1.0, votes)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.predict(x, votes)
        if self.chunk.count == len(self.hardness):
            self.make_room()
        self.hardness[self.chunk.count] = hardness = _EASY if self.count and first_largest(votes) == y else _HARD
        for i in range(self.count):
            self.mistakes[i, hardness] += weight * (first_largest(self.member_votes[i]) != y)
        if self.chunk.add(x, y, weight):
            self.review()

    @allocates
    def make_room(self) -> None:
        """Allow for one more row and one more member."""
        self.hardness = with_room(self.hardness, self.chunk.count + 1)
        self.records = with_room(self.records, self.recorded + 1)
        self.places, self.mistakes = with_room(self.places, self.count + 1), with_room(self.mistakes, self.count + 1)

    @outlined
    def review(self) -> None:
        self.add_member()
        worst = self.weigh_members()
        for i in range(self.count - 2, -1, -1):
            if not self.weights[i] > 0.0:
                self.drop(i)
        if self.pruning != _NEVER and self.recorded > self.most_members:
            self.prune(0 if self.pruning == _BY_AGE else self.first_dropped(worst))
        if self.count == 1 and not self.weights[0] > 0.0:
            self.weights[0] = 1.0
        self.chunk.clear()

    def add_member(self) -> None:
        self.make_room()
        new, chunk = self.add_blank(0.0), self.chunk
        self.places[new] = self.recorded
        fill(self.records[self.recorded], 0.0)
        fill(self.mistakes[new], 0.0)
        self.recorded += 1
        chunk.teach(self.members[new])
        for row in range(chunk.size):
            self.ask(new, chunk.inputs[row])
            wrong = first_largest(self.member_votes[new]) != chunk.targets[row]
            self.mistakes[new, self.hardness[row]] += chunk.weights[row] * wrong

    def weigh_members(self) -> int:
        """Return the place of the one that erred most. An easy row counts as much as the ensemble's error rate."""
        easy = hard = 0.0
        for row in range(self.chunk.size):
            weight = self.chunk.weights[row]
            easy, hard = (easy, hard + weight) if self.hardness[row] == _HARD else (easy + weight, hard)
        discount, least = hard / (easy + hard) or 1.0, 0.25 / self.chunk.size  # no error would give an endless weight
        worst, largest = 0, 0.0
        for i in range(self.count):
            error = (self.mistakes[i, _HARD] + discount * self.mistakes[i, _EASY]) / (hard + discount * easy)
            error = min(max(error, least), 0.5)
            fill(self.mistakes[i], 0.0)
            self.weights[i] = self.record_error(self.places[i], error)
            if error > largest:
                worst, largest = self.places[i], error
        return worst

    def record_error(self, place: int, error: float) -> float:
        """Return the member's new weight."""
        record, age = self.records[place], self.recorded - 1 - place
        recency = 1.0 / (1.0 + math.exp(-self.slope * (age - self.midpoint)))
        share = recency / (record[_SHARES] + recency) if record[_SHARES] else 1.0
        record[_SHARES] += share
        record[_ODDS] += share * error / (1.0 - error)
        record[_WEIGHT] = math.log(1.0 / record[_ODDS])
        return record[_WEIGHT]

    def drop(self, member: int) -> None:
        self.count -= 1
        for i in range(member, self.count):
            exchange(self.members[i], self.members[i + 1])
            self.weights[i], self.places[i] = self.weights[i + 1], self.places[i + 1]

    def first_dropped(self, otherwise: int) -> int:
        for i in range(self.count):
            if self.places[i] != i:
                return i
        return otherwise

    def prune(self, place: int) -> None:
        self.recorded -= 1
        for later in range(place, self.recorded):
            copy_into(self.records[later], self.records[later + 1])
        for i in range(self.count - 1, -1, -1):
            if self.places[i] == place:
                self.drop(i)
            elif self.places[i] > place:
                self.places[i] -= 1

    def measure_own(self, out: Floats) -> None:
        for i in range(len(out)):
            out[i] = self.records[i, _WEIGHT] if i < self.recorded else math.nan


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
