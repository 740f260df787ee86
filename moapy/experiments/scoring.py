"""The one number by which an experiment compares a run, or the reason why the run cannot win."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from moapy.evaluation.curve import Curve
from moapy.evaluation.regression import (
    MISSING_PREDICTIONS,
    RELATIVE_ROOT_MEAN_SQUARED_ERROR,
    ROOT_MEAN_SQUARED_ERROR,
    ROWS_SINCE_A_PREDICTION,
)
from moapy.experiments.execution.results import Results
from moapy.experiments.execution.trial import Trial
from moapy.experiments.spec import LAST, MEAN, WHOLE
from moapy.experiments.whole_run import mean_of_known
from moapy.tasks.held_out import EvaluatePeriodicHeldOutTest

FAILED, DIVERGED, ABSTAINED, UNSCORED = "failed", "diverged", "abstained", "no score"
_WORST_RELATIVE_ERROR = 1e6
_MOST_MISSING_SHARE = 0.05
_FEWEST_SAMPLES = 10
FLAWS = {
    FAILED: "ended with an error",
    DIVERGED: "has errors that overflowed, or are a million times those of predicting the mean",
    ABSTAINED: f"stopped predicting, or gave no prediction for over {_MOST_MISSING_SHARE:.0%} of the rows",
    UNSCORED: "has no value for this measure, as when no row was scored or no change was found",
}


class Score(NamedTuple):
    """The value is NaN for a run with a flaw, and for one that has no result yet."""

    value: float
    flaw: str = ""


class Scoring:
    """`summary` is the one that was asked for, unless the results cannot give it. Then `remark` says why."""

    def __init__(self, trials: Iterable[Trial], results: Results, measure: str, summary: str) -> None:
        self._results, self.measure, self.summary, self.remark = results, measure, summary, ""
        self._trials = trials = list(trials)
        measured = [trial for trial in trials if measure in results.last(trial)]
        if summary == MEAN and any(_is_sparse(trial, results.curve(trial)) for trial in measured):
            self.summary = WHOLE
            self.remark = (
                f"A curve has fewer than {_FEWEST_SAMPLES} points, which miss most rows, so the score over the whole "
                "run stands in for its mean. A smaller -f gives more."
            )
        if self.summary == WHOLE and any(measure not in results.whole_run(trial) for trial in measured):
            self.summary = MEAN if summary == MEAN else LAST
            self.remark = "These results have no value of this measure over the whole run, so the table is not by that."

    def what(self) -> str:
        """Say what a score is."""
        task = self._trials[0].task
        widths = {trial.task.evaluator.values.get("width") for trial in self._trials}
        if isinstance(task, EvaluatePeriodicHeldOutTest):
            whole, last = "over the whole run, as the mean of all its tests", "in the last test of a run"
        else:
            whole, last = "over the whole run", "at the end of a run"
        if len(widths) == 1 and (width := widths.pop()):
            last += f", with a window of the last {width:,} rows"
        how = {WHOLE: whole, LAST: last, MEAN: "averaged along the curve"}[self.summary]
        return f"{self.measure[:1].upper()}{self.measure[1:]} {how}"

    def score(self, trial: Trial) -> Score:
        results = self._results
        if trial not in results:
            return Score(math.nan, FAILED * (trial in results.failures))
        if flaw := _flaw(results.whole_run(trial) or results.last(trial)):
            return Score(math.nan, flaw)
        if self.summary == MEAN:
            curve = results.curve(trial)
            value = mean_of_known(curve[self.measure]) if self.measure in curve.names else math.nan
        else:
            value = (results.whole_run if self.summary == WHOLE else results.last)(trial).get(self.measure, math.nan)
        return Score(value) if math.isfinite(value) else Score(math.nan, UNSCORED)

    def curve(self, trial: Trial) -> Curve:
        """Return the task's own curve. A single point of it, on the last few rows, would belie a whole run's score."""
        curve = self._results.curve(trial)
        return self._results.overall(trial) or curve if len(curve) == 1 and self.summary == WHOLE else curve


def _is_sparse(trial: Trial, curve: Curve) -> bool:
    task = trial.task
    if task.evaluator.overall or isinstance(task, EvaluatePeriodicHeldOutTest):
        return False
    return len(curve) < _FEWEST_SAMPLES and task.sample_frequency > task.evaluator.values.get("width", 0)


def _flaw(scores: Mapping[str, float]) -> str:
    """MOA lacks the counts of missing predictions: there, one turns the errors to NaN."""
    rows = scores.get("classified instances", scores.get("[avg] classified instances", math.nan))
    missing = scores.get(MISSING_PREDICTIONS, 0.0)
    if scores.get(ROWS_SINCE_A_PREDICTION, 0.0) > 1 or missing > max(_MOST_MISSING_SHARE * (rows + missing), 1):
        return ABSTAINED
    if rows == 0:
        return UNSCORED
    exploded = scores.get(RELATIVE_ROOT_MEAN_SQUARED_ERROR, 0.0) > _WORST_RELATIVE_ERROR
    return DIVERGED if exploded or not math.isfinite(scores.get(ROOT_MEAN_SQUARED_ERROR, 0.0)) else ""
