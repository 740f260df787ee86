"""The evaluator of change detectors."""

from moapy.core.arrays import Floats
from moapy.core.compiled import outlined
from moapy.core.header import Header
from moapy.evaluation.evaluator import Evaluator, Scores
from moapy.learners.drift.change_detector import CHANGED, DETECTED_CHANGES, ESTIMATE, WARNING
from moapy.streams.generators.changes import CHANGE, VALUE

PREDICTION_ERROR = "prediction error (average)"


class ChangeEvaluator(Evaluator, role="change evaluator"):
    headline = PREDICTION_ERROR


class BasicConceptDriftPerformanceEvaluator(ChangeEvaluator, name="BasicConceptDriftPerformanceEvaluator"):
    """Counts of true and detected changes, the delay between them, and the error of the detector's estimate.

    A true change, up or down, is found by the first alarm before the next one. Its delay is the number of values from
    the change to that alarm, both included, and the average is over the changes found. As in MOA, a warning counts
    only while a true change awaits detection.
    """

    overall = True

    def counterpart(self) -> None:
        return None

    def measurements(self, header: Header) -> tuple[str, ...]:
        return (
            "learned instances",
            DETECTED_CHANGES,
            "detected warnings",
            PREDICTION_ERROR,
            "true changes",
            "delay detection (average)",
            "true changes detected",
            "input values",
        )

    def build(self, header: Header) -> Scores:
        return ChangeScores()


class ChangeScores(Scores):
    def __init__(self) -> None:
        self.rows = self.last_change = self.detections = self.warnings = self.changes = self.found = 0
        self.delay = self.error = self.rate = 0.0
        self.awaited = self.warned = False

    def add_row(self, x: Floats, votes: Floats, y: float, weight: float) -> None:
        self.rows += 1
        if votes[CHANGED]:
            self.detections += 1
            self.found += self.awaited
            self.delay += (self.rows - self.last_change) * self.awaited
            self.awaited = False
        warned = self.awaited & (votes[WARNING] == 1.0)
        self.warnings += warned > self.warned
        if x[CHANGE] or y < self.rate:  # the rows mark only rises
            self.changes, self.last_change, self.awaited = self.changes + 1, self.rows, True
        self.warned, self.rate = warned, y
        self.error += abs(votes[ESTIMATE] - x[VALUE])

    @outlined
    def measure(self, out: Floats) -> None:
        out[0], out[1], out[2], out[3] = self.rows, self.detections, self.warnings, self.error / self.rows
        out[4], out[5], out[6], out[7] = self.changes, self.delay / self.found, self.found, self.rate
