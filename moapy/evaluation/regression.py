"""The evaluators of regressors."""

import math

import numpy as np

from moapy.core.arrays import Floats, copy_into, fill
from moapy.core.compiled import kernel, outlined
from moapy.core.header import Header
from moapy.evaluation.evaluator import Evaluator, Scores
from moapy.options.kinds import Int

MEAN_RELATIVE_ERROR = "mean relative error"
_MOAS = (
    "classified instances",
    "mean absolute error",
    "root mean squared error",
    "relative mean absolute error",
    "relative root mean squared error",
    "coefficient of determination",
    "adjusted coefficient of determination",
)
# Weighted sums. A spread is the error of predicting the mean target so far.
_WEIGHT, _TARGET, _ERROR, _SQUARE, _SPREAD, _SPREAD_SQUARE, _RELATIVE, _RELATIVE_WEIGHT, _SUMS = range(9)


class RegressionEvaluator(Evaluator, role="regression evaluator"):
    beyond_moa: tuple[str, ...] = (MEAN_RELATIVE_ERROR, "zero targets skipped", "missing targets skipped")
    headline = MEAN_RELATIVE_ERROR

    def counterpart(self) -> Evaluator:
        return WindowRegressionPerformanceEvaluator() if self.overall else BasicRegressionPerformanceEvaluator()

    def measurements(self, header: Header) -> tuple[str, ...]:
        return _MOAS + self.beyond_moa


class BasicRegressionPerformanceEvaluator(RegressionEvaluator, name="BasicRegressionPerformanceEvaluator"):
    """Errors over all rows so far.

    The mean relative error is the mean of |y - p| / |y|. Rows whose target is 0 are left out of it, and counted.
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
    return max(part, 0.0) / whole if whole > 0.0 else 0.0


class RegressionScores(Scores):
    def __init__(self, header: Header) -> None:
        self.attributes = len(header.inputs) + 1
        self.sums, self.terms = np.zeros(_SUMS), np.zeros(_SUMS)
        self.scored_weight = 0.0
        self.zero_targets = self.missing_targets = 0

    def add(self, votes: Floats, y: float, weight: float) -> None:
        if weight > 0.0 and math.isfinite(y):
            self.score(votes[0], y, weight)
        elif weight > 0.0:
            self.missing_targets += 1

    def score(self, prediction: float, y: float, weight: float) -> None:
        if not math.isnan(prediction):
            self.write_terms(prediction, y, weight, self.sums[_WEIGHT])
            for i in range(_SUMS):
                self.sums[i] += self.terms[i]

    def write_terms(self, prediction: float, y: float, weight: float, weight_of_mean: float) -> None:
        terms, error = self.terms, abs(y - prediction)
        spread = abs(y - self.sums[_TARGET] / weight_of_mean) if weight_of_mean > 0.0 else abs(y)
        terms[_WEIGHT], terms[_TARGET] = weight, weight * y
        terms[_ERROR], terms[_SQUARE] = weight * error, weight * error * error
        terms[_SPREAD], terms[_SPREAD_SQUARE] = weight * spread, weight * spread * spread
        terms[_RELATIVE], terms[_RELATIVE_WEIGHT] = (weight * error / abs(y), weight) if y else (0.0, 0.0)
        self.zero_targets += y == 0.0
        self.scored_weight += weight

    @outlined
    def measure(self, out: Floats) -> None:
        sums, count = self.sums, self.scored_weight
        unexplained = _ratio(sums[_SQUARE], sums[_SPREAD_SQUARE])
        # With no spread to explain, a perfect fit scores 1 and any other 0.
        determination = (
            1.0 - unexplained if sums[_SPREAD_SQUARE] > 0.0 else 1.0 * (count > 0.0 and sums[_SQUARE] <= 0.0)
        )
        freedom = count - self.attributes - 1.0
        out[0], out[1] = count, _ratio(sums[_ERROR], sums[_WEIGHT])
        out[2] = math.sqrt(_ratio(sums[_SQUARE], sums[_WEIGHT]))
        out[3], out[4], out[5] = _ratio(sums[_ERROR], sums[_SPREAD]), math.sqrt(unexplained), determination
        out[6] = 1.0 - (1.0 - determination) * (count - 1.0) / freedom if freedom else determination
        out[7], out[8], out[9] = (
            _ratio(sums[_RELATIVE], sums[_RELATIVE_WEIGHT]),
            self.zero_targets,
            self.missing_targets,
        )


class WindowRegressionScores(RegressionScores):
    """As in MOA, a row with no prediction takes its place in the window, with no error."""

    def __init__(self, header: Header, width: int) -> None:
        super().__init__(header)
        self.window, self.position = np.zeros((width, _SUMS)), 0
        self.sums_this_round = np.zeros(_SUMS)

    def score(self, prediction: float, y: float, weight: float) -> None:
        sums, terms, oldest = self.sums, self.terms, self.window[self.position]
        if math.isnan(prediction):
            fill(terms, 0.0)
            terms[_WEIGHT] = weight
            self.scored_weight += weight
        else:
            self.write_terms(prediction, y, weight, sums[_WEIGHT] - oldest[_WEIGHT] + weight)
        for i in range(_SUMS):
            sums[i] = sums[i] - oldest[i] + terms[i]
            self.sums_this_round[i] += terms[i]
            oldest[i] = terms[i]
        self.position += 1
        if self.position == len(self.window):  # start from clean sums: one huge error would blur them for good
            copy_into(sums, self.sums_this_round)
            fill(self.sums_this_round, 0.0)
            self.position = 0
