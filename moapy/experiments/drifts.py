"""Where on a curve the stream drifts, and where the learner says that it does."""

import re
from collections.abc import Iterable

import numpy as np

from moapy.core.arrays import Floats
from moapy.evaluation.curve import Curve
from moapy.learners.learner import period_columns
from moapy.streams.stream import Drift
from moapy.tasks.learning_task import LearningTask
from moapy.tasks.monitor import CURVE
from moapy.tasks.semi_supervised import EvaluatePrequentialSemiSupervised
from moapy.tasks.task import Task

_COUNTS_CHANGES = re.compile(r"(\[avg\] |Avg |base )*(Change detected|detected changes|change detections)")
_MOST_DRIFTS = 200


def change_column(names: Iterable[str]) -> str:
    return next(filter(_COUNTS_CHANGES.fullmatch, names), "")


def detections(curve: Curve, series: str) -> Floats:
    """Return the instance counts of the rows by which the learner had found another change."""
    if not (column := change_column(curve.names)):
        return np.empty(0)
    counts = curve[column] if series == CURVE and period_columns([column]) else np.diff(curve[column], prepend=0.0)
    return curve.values[counts > 1e-9, 0]


def true_drifts(task: Task | None, last: float) -> list[Drift]:
    """Return the drifts up to the curve's last instance count, in the terms of that count. Too many say nothing."""
    if not isinstance(task, LearningTask):
        return []
    skipped = 0
    if isinstance(task, EvaluatePrequentialSemiSupervised) and task.warm_up_percent < 100:
        skipped = task.rows_to_warm_up(task.instance_limit) if task.stream.is_endless() else -1
        skipped = round(last * task.warm_up_percent / (100 - task.warm_up_percent)) if skipped < 0 else skipped
    drifts = [(row - skipped, width) for row, width in task.stream.true_drifts(int(last) + skipped) if row > skipped]
    return drifts if len(drifts) <= _MOST_DRIFTS else []
