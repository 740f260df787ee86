from collections.abc import Iterator
from typing import Self

import numpy as np

from moapy.core.arrays import Floats, first_largest
from moapy.core.compiled import exchange, outlined, restore
from moapy.core.header import Header
from moapy.core.state import State
from moapy.detectors.ddm import DDM
from moapy.detectors.detector import ChangeDetector, Detector
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.learner import DEFAULT_SEED, PERIOD_COUNTS, Classifier
from moapy.learners.model import COMMON_MEASUREMENTS, Model
from moapy.options.kinds import Part


class DriftDetectionMethodClassifier(Classifier, name="drift.DriftDetectionMethodClassifier"):
    """Watches a classifier's errors. A spare learns from the start of each warning, and takes over at a change.

    Its counts of changes and warnings start again at each row of the curve.
    """

    reference = DDM.reference

    base_learner = Part("baseLearner", "l", Classifier, NaiveBayes(), "What learns.")
    detector = Part("driftDetectionMethod", "d", ChangeDetector, DDM(), "What watches its errors.")

    def own_measurements(self) -> tuple[str, ...]:
        inner = self.base_learner.own_measurements()
        return (*(name for name in PERIOD_COUNTS if name not in inner), *inner, COMMON_MEASUREMENTS[0])

    def build(self, header: Header, seed: int) -> Model:
        models = [self.base_learner.build(header, DEFAULT_SEED) for _ in range(3)]
        return WatchedModel(models, self.detector.build(), header.classes, len(self.base_learner.measurements()))

    def describe(self, model: "WatchedModel", header: Header) -> Iterator[str]:
        return self.base_learner.describe(model.current, header)


class SingleClassifierDrift(DriftDetectionMethodClassifier, name="drift.SingleClassifierDrift"):
    """Replaces a classifier when its errors show a change: MOA's other name for DriftDetectionMethodClassifier."""


class WatchedModel(Model):
    period_counts = ("changes", "warnings")

    __state__ = State(learned="current spare blank detector spare_is_stale changes warnings", scratch="votes measured")

    def __init__(self, models: list[Model], detector: Detector, classes: int, measurements: int) -> None:
        super().__init__()
        self.current, self.spare, self.blank = models
        self.detector, self.spare_is_stale = detector, False
        self.changes = self.warnings = 0
        self.votes, self.measured = np.zeros(classes), np.zeros(measurements)

    def predict(self, x: Floats, votes: Floats) -> None:
        self.current.predict(x, votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.predict_and_learn(x, y, weight, self.votes)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.current.test_then_train(x, y, weight, votes)
        if self.detector.add(1.0 * (first_largest(votes) != y)) | self.detector.warning:
            self.react(x, y, weight)
        else:
            self.spare_is_stale = True

    @outlined
    def react(self, x: Floats, y: float, weight: float) -> None:
        if self.detector.warning and self.spare_is_stale:
            self.warnings += 1
            self.spare.reset(self.blank)
            self.spare_is_stale = False
        self.spare.train(x, y, weight)
        if not self.detector.warning:
            self.changes += 1
            exchange(self.current, self.spare)
            restore(self.spare, self.blank)

    def carry_over(self, used: Self) -> None:
        self.changes, self.warnings = used.changes, used.warnings

    @outlined
    def measure(self, out: Floats) -> None:
        out[2], out[3] = self.changes, self.warnings
        self.measure_around(self.current, self.measured, out)
