"""Work that several tasks have in common: a pass that feeds all their evaluators, or a warm-up."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.header import Header
from moapy.evaluation.classification import ClassificationEvaluator
from moapy.evaluation.curve import Curve
from moapy.evaluation.regression import RegressionEvaluator
from moapy.experiments.execution.warm_up import after_shared_warm_up
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.held_out import EvaluatePeriodicHeldOutTest
from moapy.tasks.prequential import EvaluateInterleavedTestThenTrain, EvaluatePrequential, EvaluatePrequentialRegression
from moapy.tasks.semi_supervised import EvaluatePrequentialSemiSupervised

_ONLY_READ_VOTES = (
    EvaluatePrequential,
    EvaluatePrequentialRegression,
    EvaluatePrequentialSemiSupervised,
    EvaluateInterleavedTestThenTrain,
    EvaluatePeriodicHeldOutTest,
)
_MARK = "\0"


def pass_of(task: EvaluationTask) -> EvaluationTask:
    """Return the same for all the tasks that can be scored in one pass."""
    usual = type(task).evaluator.default
    return task.replace(evaluator=usual) if type(task) in _ONLY_READ_VOTES and task.evaluator != usual else task


def run_together(tasks: Sequence[EvaluationTask], threads: int, *, shares_warm_up: bool) -> list[Curve]:
    """Each curve is the one that its task gives alone, but for the time, which is that of the whole pass."""
    task = tasks[0].replace(evaluator=_Several(tasks)) if len(tasks) > 1 else tasks[0]
    curve: Any = (after_shared_warm_up(task) if shares_warm_up else task).run(threads=threads)
    return [_own_columns(curve, number) for number in range(len(tasks))] if len(tasks) > 1 else [curve]


class _Several(ClassificationEvaluator, RegressionEvaluator):
    """The evaluators of these tasks. Each column is marked with the number of its own."""

    def __init__(self, tasks: Sequence[EvaluationTask]) -> None:
        super().__init__()
        self._evaluators = [task.evaluator for task in tasks]
        self.beyond_moa = _marked([evaluator.beyond_moa for evaluator in self._evaluators])

    def measurements(self, header: Header) -> tuple[str, ...]:
        return _marked([evaluator.measurements(header) for evaluator in self._evaluators])

    def build(self, header: Header) -> Any:
        return _SideBySide([(each.build(header), len(each.measurements(header))) for each in self._evaluators])


class _SideBySide:
    def __init__(self, scores_and_widths: list[tuple[Any, int]]) -> None:
        self._scores_and_widths = scores_and_widths

    def add_block(
        self, inputs: Floats, votes: Floats, targets: Floats, weights: Floats, stops: Ints, out: Floats
    ) -> None:
        parts = [np.empty((len(stops), width)) for _, width in self._scores_and_widths]
        for (scores, _), part in zip(self._scores_and_widths, parts, strict=True):
            scores.add_block(inputs, votes, targets, weights, stops, part)
        np.concatenate(parts, axis=1, out=out)


def _marked(groups: list[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(f"{name}{_MARK}{number}" for number, names in enumerate(groups) for name in names)


def _own_columns(curve: Curve, number: int) -> Curve:
    kept = [i for i, name in enumerate(curve.names) if name.partition(_MARK)[2] in ("", str(number))]
    own = Curve()
    own.extend([curve.names[i].partition(_MARK)[0] for i in kept], curve.values[:, kept])
    return own
