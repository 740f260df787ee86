from collections.abc import Iterator
from typing import Any

from moapy.core.arrays import Floats
from moapy.core.columns import Columns
from moapy.core.header import Header
from moapy.core.state import State, require
from moapy.core.workers import Workers
from moapy.detectors.ddm import DDM
from moapy.detectors.detector import ChangeDetector, Detector
from moapy.learners.driver import Driver
from moapy.learners.learner import Learner
from moapy.learners.model import Model
from moapy.options.kinds import Part
from moapy.streams.generators.changes import VALUE

CHANGED, WARNING, ESTIMATE, _OUTPUTS = range(4)
"""What stands in place of votes."""
DETECTED_CHANGES = "detected changes"


class DetectorLearner(Learner, role="detector learner", package="moa.learners"):
    pass


class ChangeDetectorLearner(DetectorLearner, name="ChangeDetectorLearner"):
    """Gives the first input of each row to a change detector, and predicts what that reports."""

    detector = Part("driftDetectionMethod", "d", ChangeDetector, DDM(), "The detector to try.")

    def build(self, header: Header, seed: int) -> Model:
        return DetectorModel(self.detector.build())

    def driver_of(self, model: Any, header: Header, workers: Workers) -> Driver:
        return Driver(model, _OUTPUTS, self.measurements())

    def describe(self, model: "DetectorModel", header: Header) -> Iterator[str]:
        detector = model.detector
        state = "a change" if detector.changed else "a warning" if detector.warning else "no change"
        yield f"{self.detector} reports {state}, with an estimate of {detector.estimate():.6g}"


class DetectorModel(Model):
    __state__ = State(learned="detector")

    def __init__(self, detector: Detector) -> None:
        super().__init__()
        self.detector = detector

    def __check__(self, columns: Columns) -> None:
        require(detector=columns.inputs > VALUE)

    def predict(self, x: Floats, votes: Floats) -> None:
        detector = self.detector
        votes[CHANGED], votes[WARNING] = detector.changed, detector.warning
        votes[ESTIMATE] = detector.estimate()

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.detector.add(x[VALUE])
