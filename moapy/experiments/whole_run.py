"""The scores of a run over all its rows, whatever its task's own evaluator remembers and however often it samples."""

from collections.abc import Callable, Sequence

import numpy as np

from moapy.core.arrays import Floats
from moapy.evaluation.curve import Curve
from moapy.evaluation.regression import MEAN_RELATIVE_ERROR
from moapy.learners.learner import period_columns
from moapy.learners.model import COMMON_MEASUREMENTS
from moapy.tasks.chunks import EvaluateInterleavedChunks
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.held_out import EvaluatePeriodicHeldOutTest
from moapy.tasks.prequential import TestThenTrain


def over_all_rows(task: EvaluationTask) -> EvaluationTask:
    return task.replace(evaluator=task.evaluator.over_all_rows())


def run_with_overall(
    tasks: Sequence[EvaluationTask], run_together: Callable[[Sequence[EvaluationTask]], list[Curve]]
) -> list[Curve]:
    """Run tasks that differ only in their evaluator. Each curve gets its `overall` one, unless it is that itself."""
    wanted = list(dict.fromkeys([*tasks, *map(over_all_rows, tasks)]))
    # That task tells classes from numbers by its evaluator, so it cannot have several.
    passes = [[task] for task in wanted] if isinstance(tasks[0], EvaluateInterleavedChunks) else [wanted]
    curves = dict(zip(wanted, (curve for each in passes for curve in run_together(each)), strict=True))
    for task in tasks:
        if (other := over_all_rows(task)) != task:
            curves[task].overall = curves[other]
    return [curves[task] for task in tasks]


def run_on_moa_with_overall(task: EvaluationTask, run: Callable[[EvaluationTask], Curve]) -> Curve:
    """MOA has one evaluator in a run, and may print no row at its end. Where either matters, it runs twice."""
    other = over_all_rows(task)
    if isinstance(task, TestThenTrain) and task.time_limit < 0 and "sample_frequency" in task.values:
        end = task.row_limit()
        if isinstance(task, EvaluateInterleavedChunks):  # the others print a row where the stream ends
            end = task.fitted_stream().count_rows(end)
        if end and end % task.sample_frequency:
            task = task.replace(sample_frequency=min(task.sample_frequency, end))
            other = other.replace(sample_frequency=end)
    curve = run(task)
    if other != task:
        curve.overall = run(other)
    return curve


def whole_run_scores(task: EvaluationTask, curve: Curve, overall: Curve) -> dict[str, float]:
    """Return each column's value for the whole run; or none, for a result stored without the means to tell them."""
    if not len(overall):
        if not len(curve) or not task.evaluator.overall:
            return {}
        overall = curve
    scores = dict(zip(overall.names, overall.values[-1].tolist(), strict=True))
    scores |= {name: float(overall[name].sum()) for name in period_columns(overall.names)}
    if isinstance(task, EvaluatePeriodicHeldOutTest):  # its tests are scored apart, and equally long
        scores |= {name: mean_of_known(overall[name]) for name in score_columns(overall.names)}
    return scores


def score_columns(names: Sequence[str]) -> list[str]:
    """MOA's scores come between the count of the rows scored and the model's columns. Ours comes after those."""
    counts = (i for i, name in enumerate(names) if name.endswith(("classified instances", "learned instances")))
    end = names.index(COMMON_MEASUREMENTS[0]) if COMMON_MEASUREMENTS[0] in names else len(names)
    return [*names[max(counts, default=end) + 1 : end], *{MEAN_RELATIVE_ERROR}.intersection(names[end:])]


def mean_of_known(values: Floats) -> float:
    """A point with no score is left out, but an infinite one counts."""
    known = values[~np.isnan(values)]
    with np.errstate(over="ignore", invalid="ignore"):
        return float(known.mean()) if len(known) else np.nan
