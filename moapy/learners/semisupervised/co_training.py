import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, outlined
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State
from moapy.core.state_steps import Added
from moapy.learners.meta.members import member_measurements, or_zero, summarise_members
from moapy.learners.model import Model
from moapy.learners.observers.moments import Centred
from moapy.learners.semisupervised.wrapper import UNLABELLED_USED, SemiSupervisedRegressor
from moapy.learners.target_range import TargetRange
from moapy.learners.wording import section
from moapy.options.kinds import Float, Int


class CoTrainingRegressor(SemiSupervisedRegressor, name="semisupervised.CoTrainingRegressor"):
    """Two regressors on different inputs, which teach each other the unlabelled rows that they agree on.

    The prediction is their mean, each weighted by the other's total absolute error on labelled rows.
    """

    overlap = Float(
        "overlap", "o", 50.0, "Percentage of the inputs that both see. The rest are dealt in turn.", 0.0, 100.0
    )
    threshold = Float(
        "threshold", "t", 0.001, "They agree if they differ by less than this share of the largest target.", 0.0
    )
    seed = Int("randomSeed", "r", 1, "Seed of the division of the inputs.")

    def own_measurements(self) -> tuple[str, ...]:
        return (UNLABELLED_USED, *member_measurements(self.base_learner.measurements()))

    def views(self, header: Header) -> list[tuple[Ints, Header]]:
        """Return, for each of the two, the positions of its inputs and the header that it sees."""
        order = np.arange(len(header.inputs))
        JavaRandom(self.seed).shuffle(order)
        shared = math.floor(len(order) * Fraction(repr(self.overlap)) / 100 + Fraction(1, 2))
        positions = [np.sort(np.concatenate([order[:shared], order[shared + turn :: 2]])) for turn in (0, 1)]
        return [(own, replace(header, inputs=tuple(header.inputs[i] for i in own))) for own in positions]

    def build(self, header: Header, seed: int) -> Model:
        first, second = (View(self.base_learner.build(seen, seed), positions) for positions, seen in self.views(header))
        return CoTraining(first, second, self.threshold, len(self.base_learner.measurements()))

    def describe(self, model: "CoTraining", header: Header) -> Iterator[str]:
        for view, (_, seen) in zip((model.first, model.second), self.views(header), strict=True):
            names = ", ".join(attribute.name for attribute in seen.inputs) or "no input"
            title = f"on {names} (total error {view.error:.6g})"
            yield from section(title, self.base_learner.describe(view.model, seen))


class View(Compiled):
    """A model, and the inputs that it sees."""

    __state__ = State(learned="model error", scratch="inputs votes")

    def __init__(self, model: Model, positions: Ints) -> None:
        self.model, self.positions = model, positions
        self.inputs, self.votes, self.error = np.zeros(len(positions)), np.zeros(1), 0.0

    def __check__(self, columns: Columns) -> Columns:
        return columns.only(self.positions)

    @outlined
    def test_then_train(self, x: Floats, y: float, weight: float) -> float:
        """Return the prediction, and then train unless the weight is 0."""
        for i in range(len(self.inputs)):
            self.inputs[i] = x[self.positions[i]]
        self.model.test_then_train(self.inputs, y, weight, self.votes)
        return or_zero(self.votes[0])


class CoTraining(Model):
    __state__ = State(
        learned="first second threshold largest_target range targets used",
        scratch="own_votes measured",
        steps=[Added("range"), Added("targets", {"origin": 0.0, "first": 0.0, "varies": True})],
    )

    def __init__(self, first: View, second: View, threshold: float, measurements: int) -> None:
        super().__init__()
        self.first, self.second, self.threshold = first, second, threshold
        self.largest_target, self.range, self.used = 0.0, TargetRange(), 0
        self.targets = Centred()
        self.own_votes, self.measured = np.zeros(1), np.zeros((2, measurements))

    def set_threshold(self, threshold: float) -> None:
        self.threshold = threshold

    def both(self, x: Floats, y: float, weight: float, votes: Floats) -> tuple[float, float]:
        """Vote, train both on y unless the weight is 0, and return their two predictions."""
        first, second = self.first.test_then_train(x, y, weight), self.second.test_then_train(x, y, weight)
        first, second = self.range.bounded(first), self.range.bounded(second)
        errors = self.first.error + self.second.error
        votes[0] = (
            (self.second.error * first + self.first.error * second) / errors if errors else (first + second) / 2.0
        )
        return first, second

    def predict(self, x: Floats, votes: Floats) -> None:
        self.both(x, math.nan, 0.0, votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.predict_and_learn(x, y, weight, self.own_votes)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        first, second = self.both(x, y, weight, votes)
        self.first.error += abs(y - first) * weight
        self.second.error += abs(y - second) * weight
        if self.targets.moves_origin(y):  # the untrained models' 0 was so far off that it would drown all later errors
            self.first.error = self.second.error = 0.0
        self.largest_target = max(self.largest_target, abs(y))
        self.range.add(y)

    def learn_unlabelled(self, x: Floats, weight: float) -> None:
        self.predict_and_learn_unlabelled(x, weight, self.own_votes)

    def predict_and_learn_unlabelled(self, x: Floats, weight: float, votes: Floats) -> None:
        first, second = self.both(x, math.nan, 0.0, votes)
        if abs(first - second) < self.threshold * self.largest_target:
            self.first.test_then_train(x, second, weight)
            self.second.test_then_train(x, first, weight)
            self.used += 1

    def measure_own(self, out: Floats) -> None:
        self.first.model.measure(self.measured[0])
        self.second.model.measure(self.measured[1])
        out[0] = self.used
        summarise_members(self.measured, out[1:])
