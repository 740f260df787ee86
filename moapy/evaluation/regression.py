"""The evaluators of regressors."""

import math

import numpy as np

from moapy.core.arrays import Floats, fill
from moapy.core.compiled import kernel, outlined
from moapy.core.header import Header
from moapy.evaluation.evaluator import Evaluator, Scores
from moapy.options.kinds import Int

MEAN_ABSOLUTE_ERROR, ROOT_MEAN_SQUARED_ERROR = "mean absolute error", "root mean squared error"
MEAN_RELATIVE_ERROR, RELATIVE_ROOT_MEAN_SQUARED_ERROR = "mean relative error", "relative root mean squared error"
MISSING_PREDICTIONS, ROWS_SINCE_A_PREDICTION = "missing predictions skipped", "rows since a prediction"
_MOAS = (
    "classified instances",
    MEAN_ABSOLUTE_ERROR,
    ROOT_MEAN_SQUARED_ERROR,
    "relative mean absolute error",
    RELATIVE_ROOT_MEAN_SQUARED_ERROR,
    "coefficient of determination",
    "adjusted coefficient of determination",
)
# Weighted sums. A spread is the error of predicting the mean target so far.
_WEIGHT, _TARGET, _ERROR, _SQUARE, _SPREAD, _SPREAD_SQUARE, _RELATIVE, _RELATIVE_WEIGHT, _SUMS = range(9)


class RegressionEvaluator(Evaluator, role="regression evaluator"):
    beyond_moa: tuple[str, ...] = (
        MEAN_RELATIVE_ERROR,
        "zero targets skipped",
        "missing targets skipped",
        MISSING_PREDICTIONS,
        ROWS_SINCE_A_PREDICTION,
    )
    headline = MEAN_RELATIVE_ERROR

    def counterpart(self) -> Evaluator:
        return WindowRegressionPerformanceEvaluator() if self.overall else BasicRegressionPerformanceEvaluator()

    def measurements(self, header: Header) -> tuple[str, ...]:
        return _MOAS + self.beyond_moa


class BasicRegressionPerformanceEvaluator(RegressionEvaluator, name="BasicRegressionPerformanceEvaluator"):
    """Errors over all rows so far.

    The mean relative error is the mean of |y - p| / |y|. Rows whose target is 0 are left out of it, and counted.
    A row with no prediction is left out of every error, and counted.
    """

    overall = True

    def build(self, header: Header) -> Scores:
        return RegressionScores(header)


class WindowRegressionPerformanceEvaluator(RegressionEvaluator, name="WindowRegressionPerformanceEvaluator"):
    """Errors over the latest rows. The counts are over all rows."""

    width = Int("width", "w", 1000, "Number of rows in the window.", 1)

    def build(self, header: Header) -> Scores:
        return WindowRegressionScores(header, self.width)


@kernel
def _ratio(part: float, whole: float) -> float:
    return part / whole if whole > 0.0 else math.nan


class RegressionScores(Scores):
    def __init__(self, header: Header) -> None:
        self.attributes = len(header.inputs) + 1
        self.sums, self.terms = np.zeros(_SUMS), np.zeros(_SUMS)
        self.scored_weight = 0.0
        self.zero_targets = self.missing_targets = self.missing_predictions = self.rows_since_a_prediction = 0

    def add(self, votes: Floats, y: float, weight: float) -> None:
        if weight > 0.0 and math.isfinite(y):
            missing = math.isnan(votes[0])
            self.missing_predictions += missing
            self.rows_since_a_prediction = self.rows_since_a_prediction + 1 if missing else 0
            self.score(votes[0], y, weight)
        elif weight > 0.0:
            self.missing_targets += 1

    def score(self, prediction: float, y: float, weight: float) -> None:
        if not math.isnan(prediction):
            self.write_terms(self.terms, prediction, y, weight, self.sums[_TARGET], self.sums[_WEIGHT])
            for i in range(_SUMS):
                self.sums[i] += self.terms[i]

    def write_terms(
        self, terms: Floats, prediction: float, y: float, weight: float, sum_of_targets: float, their_weight: float
    ) -> None:
        error = abs(y - prediction)
        spread = abs(y - sum_of_targets / their_weight) if their_weight > 0.0 else abs(y)
        terms[_WEIGHT], terms[_TARGET] = weight, weight * y
        terms[_ERROR], terms[_SQUARE] = weight * error, weight * error * error
        terms[_SPREAD], terms[_SPREAD_SQUARE] = weight * spread, weight * spread * spread
        terms[_RELATIVE], terms[_RELATIVE_WEIGHT] = (weight * error / abs(y), weight) if y else (0.0, 0.0)
        self.zero_targets += y == 0.0
        self.scored_weight += weight

    def settle(self) -> None:
        """Bring the sums up to date, if `score` leaves that for later."""

    @outlined
    def measure(self, out: Floats) -> None:
        self.settle()
        sums, count = self.sums, self.scored_weight
        unexplained = _ratio(sums[_SQUARE], sums[_SPREAD_SQUARE])
        # With no spread to explain, a perfect fit scores 1 and any other 0.
        determination = 1.0 - unexplained if sums[_SPREAD_SQUARE] > 0.0 else 1.0 * (sums[_SQUARE] == 0.0)
        freedom = count - self.attributes - 1.0
        out[0], out[1] = count, _ratio(sums[_ERROR], sums[_WEIGHT])
        out[2] = math.sqrt(_ratio(sums[_SQUARE], sums[_WEIGHT]))
        out[3], out[4] = (_ratio(sums[_ERROR], sums[_SPREAD]), math.sqrt(unexplained)) if sums[_ERROR] else (0.0, 0.0)
        out[5] = determination
        out[6] = 1.0 - (1.0 - determination) * (count - 1.0) / freedom if freedom else determination
        if not sums[_WEIGHT]:
            fill(out[1 : len(_MOAS)], math.nan)
        out[7], out[8] = _ratio(sums[_RELATIVE], sums[_RELATIVE_WEIGHT]), self.zero_targets
        out[9], out[10], out[11] = self.missing_targets, self.missing_predictions, self.rows_since_a_prediction


class WindowRegressionScores(RegressionScores):
    """It never takes a row out of a sum, which one huge error would leave blurred, or at 0.

    The ring is filled in rounds. Before `position` it has the terms of this round's rows. From there on, each entry
    has the sums of the last round's rows from that place to the end.
    """

    def __init__(self, header: Header, width: int) -> None:
        super().__init__(header)
        self.ring, self.position = np.zeros((width + 1, _SUMS)), 0
        self.sums_this_round = np.zeros(_SUMS)

    def score(self, prediction: float, y: float, weight: float) -> None:
        recent, terms, staying = self.sums_this_round, self.ring[self.position], self.ring[self.position + 1]
        if math.isnan(prediction):
            fill(terms, 0.0)
            self.scored_weight += weight
        else:  # as in MOA, the mean has the targets of the window before this row, and the weight of the one after
            their_weight = staying[_WEIGHT] + recent[_WEIGHT] + weight
            self.write_terms(terms, prediction, y, weight, terms[_TARGET] + recent[_TARGET], their_weight)
        for i in range(_SUMS):
            recent[i] += terms[i]
        self.position += 1
        if self.position == len(self.ring) - 1:
            self.end_round()

    @outlined
    def end_round(self) -> None:
        for place in range(self.position - 1, -1, -1):
            for i in range(_SUMS):
                self.ring[place, i] += self.ring[place + 1, i]
        fill(self.sums_this_round, 0.0)
        self.position = 0

    def settle(self) -> None:
        for i in range(_SUMS):
            self.sums[i] = self.ring[self.position, i] + self.sums_this_round[i]
