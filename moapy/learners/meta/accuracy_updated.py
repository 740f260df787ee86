"""Ensembles whose members all go on learning, and are weighed by their recent error."""

from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, fill, with_room
from moapy.core.columns import Columns
from moapy.core.compiled import allocates, exchange, outlined, restore
from moapy.core.header import Header
from moapy.core.state import State, are_within, require
from moapy.learners.learner import DEFAULT_SEED, Classifier
from moapy.learners.meta.chunk import Chunk, error_of_guessing
from moapy.learners.meta.council import Council, describe_council
from moapy.learners.meta.members import MAX_MEMBERS, member_measurements
from moapy.learners.model import Model
from moapy.learners.trees.hoeffding_tree import HoeffdingTree
from moapy.options.kinds import JAVA_INT_MAX, Flag, Float, Int, Part

_TREE = HoeffdingTree(memory_estimate_period=2000000, grace_period=100, split_confidence=0.01)
_LEAST = 5e-324


class UpdatedEnsemble(Classifier):
    base_learner = Part("learner", "l", Classifier, _TREE, "The kind of member.")
    size = Int("memberCount", "n", 10, "Number of members.", 1, MAX_MEMBERS)
    max_bytes = Int("maxByteSize", "m", 33554432, "Memory limit, which trees share equally with one more tree.", 0)

    def member(self) -> Classifier:
        if isinstance(self.base_learner, HoeffdingTree):
            return self.base_learner.replace(max_bytes=round(self.max_bytes / (self.size + 1)))
        return self.base_learner

    def shown_weights(self) -> int:
        return self.size

    def own_measurements(self) -> tuple[str, ...]:
        weights = (f"Member weight {number + 1}" for number in range(self.shown_weights()))
        return (*weights, *member_measurements(self.base_learner.measurements()))

    def describe(self, model: Council, header: Header) -> Iterator[str]:
        return describe_council(self.base_learner, model, header)


class AccuracyUpdatedEnsemble(UpdatedEnsemble, name="meta.AccuracyUpdatedEnsemble"):
    """Members are weighed by their error on each chunk, a new one replaces the worst, and all learn the chunk."""

    reference = "Brzezinski and Stefanowski, Reacting to different types of concept drift, IEEE TNNLS 2014"

    chunk_size = Int("chunkSize", "c", 500, "Rows in a chunk.", 1)

    def build(self, header: Header, seed: int) -> Model:
        return UpdatedByChunk(self, header)


class OnlineAccuracyUpdatedEnsemble(UpdatedEnsemble, name="meta.OnlineAccuracyUpdatedEnsemble"):
    """Members learn each row and are weighed by their error in a window. Each window, a new one replaces the worst."""

    reference = (
        "Brzezinski and Stefanowski, Combining block-based and online methods in learning ensembles from "
        "concept drifting data streams, Information Sciences 2014"
    )

    width = Float("windowSize", "w", 500.0, "Rows in the window.", 1.0, JAVA_INT_MAX)
    verbose = Flag("verbose", "v", "Add each member's weight to the curve.")
    linear = Flag(
        "linearFunction", "f", "Weigh by how much less a member errs than guessing, not by the inverse error."
    )

    def shown_weights(self) -> int:
        return self.size * self.verbose

    def build(self, header: Header, seed: int) -> Model:
        return UpdatedByRow(self, header)


class Updated(Council):
    __state__ = State(learned="errors")

    def __init__(self, options: UpdatedEnsemble, header: Header) -> None:
        super().__init__(options.member(), header)
        self.seats, self.shown_weights, self.errors = options.size, options.shown_weights(), np.zeros(options.size)

    def __check__(self, columns: Columns) -> None:
        require(count=self.count <= self.seats)

    def predict(self, x: Floats, votes: Floats) -> None:
        for i in range(self.count):
            self.ask(i, x)
        self.poll(votes)

    def poll(self, votes: Floats) -> None:
        fill(votes, 0.0)
        for i in range(self.count):
            self.add_vote(i, self.count + 1.0, votes)

    def seat_for(self, weight: float) -> int:
        """Put an untrained member of this weight in a free seat or that of a worse one, and return which, or -1."""
        if self.count < self.seats:
            return self.add_blank(weight)
        worst = 0
        for i in range(self.count):
            worst = i if self.weights[i] < self.weights[worst] else worst
        if not self.weights[worst] < weight:
            return -1
        restore(self.members[worst], self.blank)
        self.weights[worst] = weight
        return worst

    def measure_own(self, out: Floats) -> None:
        for i in range(self.shown_weights):
            out[i] = self.weights[i] if i < self.count else -1.0
        for i in range(self.count):
            self.members[i].measure(self.measured[i])
        self.summarise(self.count, out[self.shown_weights :])


class UpdatedByChunk(Updated):
    """Members stay as they are during a chunk, so the votes that they give anyway also yield their errors."""

    __state__ = State(learned="chunk")

    def __init__(self, options: AccuracyUpdatedEnsemble, header: Header) -> None:
        super().__init__(options, header)
        self.chunk = Chunk(header, options.chunk_size)

    @outlined
    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.predict(x, votes)
        for i in range(self.count):
            self.errors[i] += self.squared_error(i, y)
        if self.chunk.add(x, y, weight):
            self.review()

    @outlined
    def review(self) -> None:
        guessing = error_of_guessing(self.chunk.class_counts, self.chunk.size)
        for i in range(self.count):
            self.weights[i], self.errors[i] = 1.0 / (guessing + self.errors[i] / self.chunk.size + _LEAST), 0.0
        self.seat_for(1.0 / (guessing + _LEAST))
        for i in range(self.count):
            self.chunk.teach(self.members[i])
        self.chunk.clear()


class UpdatedByRow(Updated):
    """`window` is a ring whose rows have each member's squared error, and then the class. `errors` has their means."""

    __state__ = State(learned="rows position class_counts births candidate", growing="window")

    def __init__(self, options: OnlineAccuracyUpdatedEnsemble, header: Header) -> None:
        super().__init__(options, header)
        self.width, self.linear, self.rows, self.position = int(options.width), options.linear, 0, 0
        self.window, self.class_counts = np.zeros((0, options.size + 1)), np.zeros(header.classes)
        self.births = np.zeros(options.size, np.int64)
        self.candidate = options.member().build(header, DEFAULT_SEED)

    def __check__(self, columns: Columns) -> None:
        require(rows=self.rows >= 0, position=self.position == self.rows % self.width)
        require(window=len(self.window) >= min(self.rows, self.width))
        require(window=are_within(self.window[:, self.seats], columns.classes))

    @outlined
    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        for i in range(self.count):
            self.teach(self.members[i], x, y, weight, self.member_votes[i])
        self.teach(self.candidate, x, y, weight, votes)
        self.poll(votes)
        if self.position == len(self.window):
            self.grow()
        kept = self.window[self.position]
        if self.rows >= self.width:
            self.class_counts[int(kept[self.seats])] -= 1.0
        self.class_counts[int(y)] += 1.0
        kept[self.seats], self.rows, self.position = y, self.rows + 1, self.position + 1
        guessing = error_of_guessing(self.class_counts, self.width)
        for i in range(self.count):
            error, age = self.squared_error(i, y), self.rows - self.births[i]
            if age > self.width:
                self.errors[i] = self.errors[i] + error / self.width - kept[i] / self.width
            else:
                self.errors[i] = self.errors[i] * (age - 1) / age + error / age
            kept[i], self.weights[i] = error, self.weight_for(guessing, self.errors[i])
        if self.position == self.width:
            self.admit_candidate(self.weight_for(guessing, 0.0))

    @outlined
    def teach(self, model: Model, x: Floats, y: float, weight: float, votes: Floats) -> None:
        model.test_then_train(x, y, weight, votes)

    def weight_for(self, guessing: float, error: float) -> float:
        return max(guessing - error, _LEAST) if self.linear else 1.0 / (guessing + error + _LEAST)

    @allocates
    def grow(self) -> None:
        self.window = with_room(self.window, self.position + 1)

    @outlined
    def admit_candidate(self, weight: float) -> None:
        self.position, seat = 0, self.seat_for(weight)
        if seat < 0:
            restore(self.candidate, self.blank)
        else:
            exchange(self.candidate, self.members[seat])
            self.births[seat], self.errors[seat] = self.rows, 0.0
