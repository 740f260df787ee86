from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into, fill, total, with_room
from moapy.core.columns import Columns
from moapy.core.compiled import allocates, kernel, outlined, restore
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State, are_distinct, require
from moapy.learners.learner import Classifier
from moapy.learners.meta.chunk import Chunk, error_of_guessing
from moapy.learners.meta.council import Council, describe_council
from moapy.learners.meta.members import MAX_MEMBERS, member_measurements
from moapy.learners.model import Model
from moapy.learners.trees.hoeffding_tree import HoeffdingTree
from moapy.options.kinds import Float, Int, Part

_TREE = HoeffdingTree(leaf_prediction="NB", memory_estimate_period=1000, grace_period=100, split_confidence=0.01)


class AccuracyWeightedEnsemble(Classifier, name="meta.AccuracyWeightedEnsemble"):
    """Each chunk of rows trains a new member. All are weighed by their error on the latest chunk, and the best vote.

    As in MOA, a new member's cross-validated error is divided by the number of folds, which favours it.
    """

    reference = "Wang, Fan, Yu and Han, Mining concept-drifting data streams using ensemble classifiers, KDD 2003"

    base_learner = Part("learner", "l", Classifier, _TREE, "The kind of member.")
    voters = Float("memberCount", "n", 15.0, "Number of members that vote.", 1.0, MAX_MEMBERS)
    kept = Float(
        "storedCount", "r", 30.0, "Number of members that are kept, those that vote included.", 1.0, MAX_MEMBERS
    )
    chunk_size = Int("chunkSize", "c", 500, "Rows in a chunk.", 1)
    folds = Int("numFolds", "f", 10, "Folds of the cross-validation that weighs a new member.", 1)

    def own_measurements(self) -> tuple[str, ...]:
        numbers = range(1, int(max(self.voters, self.kept)) + 1)
        weights = (f"{'Member' if number <= self.voters else 'Stored member'} weight {number}" for number in numbers)
        return (*weights, *member_measurements(self.base_learner.measurements()))

    def build(self, header: Header, seed: int) -> Model:
        return WeighedByChunk(self, header, self.values["seed"])  # as in MOA, not the task's

    def describe(self, model: "WeighedByChunk", header: Header) -> Iterator[str]:
        return describe_council(self.base_learner, model, header)


class WeighedByChunk(Council):
    """`ranking` lists the members from the best. They learn nothing more, so their errors add up as rows come.

    One seat beyond those in use is borrowed for the cross-validation.
    """

    __state__ = State(learned="chunk errors ranking", scratch="random", growing_scratch="order shuffled")

    def __init__(self, options: AccuracyWeightedEnsemble, header: Header, seed: int) -> None:
        super().__init__(options.base_learner, header)
        self.voters, self.kept, self.folds = int(options.voters), int(max(options.voters, options.kept)), options.folds
        self.chunk, self.seed, self.random = Chunk(header, options.chunk_size), seed, JavaRandom(seed)
        self.errors, self.ranking = np.zeros(self.kept), np.arange(self.kept)
        self.order, self.shuffled = np.zeros(0, np.int64), np.zeros(0, np.int64)

    def __check__(self, columns: Columns) -> None:
        require(count=self.count <= self.kept, ranking=are_distinct(self.ranking[: self.count], self.count))

    def predict(self, x: Floats, votes: Floats) -> None:
        for i in self.ranking[: min(self.count, self.voters)]:
            if self.weights[i] > 0.0:
                self.ask(i, x)
        self.poll(votes)

    @outlined
    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        for i in range(self.count):
            self.ask(i, x)
            self.errors[i] += self.squared_error(i, y)
        self.poll(votes)
        if self.chunk.add(x, y, weight):
            self.review()

    def poll(self, votes: Floats) -> None:
        voters = min(self.count, self.voters)
        fill(votes, 0.0)
        for i in self.ranking[:voters]:
            self.add_vote(i, voters + 1.0, votes)
        unit = 1.0 / (total(votes) or 1.0)
        for label in range(len(votes)):
            votes[label] *= unit

    def weight_for(self, errors: float) -> float:
        return max(error_of_guessing(self.chunk.class_counts, self.chunk.size) - errors / self.chunk.size, 0.0)

    @outlined
    def review(self) -> None:
        for i in range(self.count):
            self.weights[i], self.errors[i] = self.weight_for(self.errors[i]), 0.0
        weight = self.cross_validate()
        if self.count < self.kept:
            seat = self.add_blank(weight)
            for place in range(seat, -1, -1):  # among equals, the newest ranks first
                self.ranking[place] = self.ranking[place - 1] if place else seat
            self.chunk.teach(self.members[seat])
        else:
            self.rank()
            seat = self.ranking[-1]
            if self.weights[seat] < weight:
                self.weights[seat] = weight
                restore(self.members[seat], self.blank)
                self.chunk.teach(self.members[seat])
        self.rank()
        self.chunk.clear()

    def rank(self) -> None:
        ranking = self.ranking
        for end in range(1, self.count):
            member, place = ranking[end], end
            while place and self.weights[ranking[place - 1]] < self.weights[member]:
                ranking[place], place = ranking[place - 1], place - 1
            ranking[place] = member

    def cross_validate(self) -> float:
        """As in MOA, a fold's errors are divided by the size of the whole chunk, which flatters the new member."""
        size, weight, start = self.chunk.size, 0.0, 0
        self.make_room()
        order, shuffled = self.order[:size], self.shuffled[:size]
        self.random.reseed(self.seed)
        _stratify(self.chunk.targets, self.folds, self.random, shuffled, order)
        for fold in range(self.folds):
            end, errors, seat = start + size // self.folds + (fold < size % self.folds), 0.0, self.add_blank(0.0)
            others = shuffled[: size - (end - start)]
            copy_into(others, order[:start])
            copy_into(others[start:], order[end:])
            self.random.shuffle(others)
            for row in others:
                self.chunk.teach_row(self.members[seat], row)
            for row in order[start:end]:
                self.ask(seat, self.chunk.inputs[row])
                errors += self.squared_error(seat, self.chunk.targets[row])
            self.count, weight, start = seat, weight + self.weight_for(errors), end
        return weight / self.folds

    @allocates
    def make_room(self) -> None:
        self.order, self.shuffled = with_room(self.order, self.chunk.size), with_room(self.shuffled, self.chunk.size)

    def measure_own(self, out: Floats) -> None:
        for place in range(self.kept):
            out[place] = self.weights[self.ranking[place]] if place < self.count else -1.0
        for place in range(min(self.count, self.voters)):
            self.members[self.ranking[place]].measure(self.measured[place])
        self.summarise(min(self.count, self.voters), out[self.kept :])


@kernel
def _stratify(targets: Floats, folds: int, random: JavaRandom, rows: Ints, dealt: Ints) -> None:
    """Shuffle the rows, bring those of a class together by swaps, and deal them out to the folds in turn."""
    for row in range(len(rows)):
        rows[row] = row
    random.shuffle(rows)
    gathered = 0
    while gathered < len(rows):
        label, first = targets[rows[gathered]], gathered
        for place in range(first, len(rows)):
            if targets[rows[place]] == label:
                rows[gathered], rows[place] = rows[place], rows[gathered]
                gathered += 1
    place = 0
    for fold in range(min(folds, len(rows))):
        for index in range(fold, len(rows), folds):
            dealt[place] = rows[index]
            place += 1
