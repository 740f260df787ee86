from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into, first_largest
from moapy.core.columns import Columns
from moapy.core.compiled import broadcast, outlined
from moapy.core.header import MAX_ATTRIBUTES, Header
from moapy.core.state import State, are_within, require
from moapy.learners.learner import DEFAULT_SEED, Classifier
from moapy.learners.model import COMMON_MEASUREMENTS, Model
from moapy.learners.trees.hoeffding_tree import HoeffdingTree
from moapy.options.kinds import Flag, Int, Part


class TemporallyAugmentedClassifier(Classifier, name="meta.TemporallyAugmentedClassifier"):
    """Gives a classifier the classes of the latest rows as further inputs, for streams in which classes persist."""

    reference = "Bifet and others, Pitfalls in benchmarking data stream classification, 2013"

    base_learner = Part("baseLearner", "l", Classifier, HoeffdingTree(), "What learns.")
    old_labels = Int("numOldLabels", "n", 1, "Number of classes that are remembered.", 0, MAX_ATTRIBUTES)
    own_predictions = Flag(
        "labelDelay", "d", "Remember what it predicted for the rows that it learned, not their class."
    )

    def own_measurements(self) -> tuple[str, ...]:
        return (*self.base_learner.own_measurements(), COMMON_MEASUREMENTS[0])

    def widened(self, header: Header) -> Header:
        added = tuple(replace(header.target, name=f"{header.target.name}_{i}") for i in range(self.old_labels))
        position = None if header.target_position is None else header.target_position + len(added)
        return replace(header, inputs=added + header.inputs, target_position=position)

    def build(self, header: Header, seed: int) -> Model:
        return Remembering(self, self.base_learner.build(self.widened(header), DEFAULT_SEED), header)

    def describe(self, model: "Remembering", header: Header) -> Iterator[str]:
        return self.base_learner.describe(model.inner, self.widened(header))


class Remembering(Model):
    """`row` starts with the remembered classes, oldest first."""

    __state__ = State(learned="inner row", scratch="votes label_counts measured")

    def __init__(self, options: TemporallyAugmentedClassifier, inner: Model, header: Header) -> None:
        super().__init__()
        self.inner, self.count, self.own_predictions = inner, options.old_labels, options.own_predictions
        self.row, self.votes = np.zeros(options.old_labels + len(header.inputs)), np.zeros(header.classes)
        self.label_counts = options.widened(header).label_counts()
        self.measured = np.zeros(len(options.base_learner.measurements()))

    def __check__(self, columns: Columns) -> Columns:
        require(row=are_within(self.row[: self.count], columns.classes))
        return columns._replace(label_counts=np.append(np.full(self.count, columns.classes), columns.label_counts))

    @outlined
    def predict(self, x: Floats, votes: Floats) -> None:
        copy_into(self.row[self.count :], x)
        self.inner.predict(self.row, votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.predict_and_learn(x, y, weight, self.votes)

    @outlined
    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        if self.own_predictions:  # as in MOA, the row is then learned with its own prediction among its inputs
            self.predict(x, votes)
            self.remember(float(first_largest(votes)))
        copy_into(self.row[self.count :], x)
        self.inner.test_then_train(self.row, y, weight, self.votes if self.own_predictions else votes)
        if not self.own_predictions:
            self.remember(y)

    def remember(self, label: float) -> None:
        for i in range(self.count):
            self.row[i] = self.row[i + 1] if i + 1 < self.count else label

    def carry_over(self, used: Self) -> None:
        self.inner.carry_over(used.inner)

    def take_inputs(self, label_counts: Ints) -> None:
        copy_into(self.label_counts[self.count :], label_counts)
        broadcast(self.inner, "take_inputs", self.label_counts)

    @outlined
    def measure(self, out: Floats) -> None:
        self.measure_around(self.inner, self.measured, out)
