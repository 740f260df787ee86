"""Comparing self-training and co-training with their references, as Sousa and Gama do."""

from collections.abc import Mapping

import numpy as np

from moapy.core.arrays import Floats
from moapy.evaluation.regression import MEAN_RELATIVE_ERROR
from moapy.learners.semisupervised.co_training import CoTrainingRegressor
from moapy.learners.semisupervised.self_training import SelfTrainingRegressor
from moapy.learners.semisupervised.wrapper import UNLABELLED_USED, SemiSupervisedRegressor
from moapy.tasks.semi_supervised import UNLABELLED
from moapy.tasks.task import Task

Scores = Mapping[str, float]


def comparison(task: Task) -> list[Task]:
    """Return self-training and co-training of the task's regressor, each after its reference, with no output files."""
    task = task.with_files(lambda option, file: "" if option.output else file)
    learner = task.values["learner"]
    base = learner.base_learner if isinstance(learner, SemiSupervisedRegressor) else learner
    pair = learner if isinstance(learner, CoTrainingRegressor) else CoTrainingRegressor(base_learner=base)
    methods = [task.replace(learner=method) for method in (SelfTrainingRegressor(base_learner=base), pair)]
    return [each for method in methods for each in (reference_of(method), method) if each]


def reference_of(task: Task) -> Task | None:
    """Return the same method with no unlabelled row used, if the task's learner uses any."""
    learner = task.values.get("learner")
    if isinstance(learner, SelfTrainingRegressor):
        return task.replace(learner=learner.base_learner)
    if isinstance(learner, CoTrainingRegressor) and learner.threshold:
        return task.replace(learner=learner.replace(threshold=0))
    return None


def error_reduction(scores: Scores, reference: Scores) -> float | None:
    """Return the MRER in percent. Unlike the paper's, which is the best of a grid, it is negative for a loss."""
    before, after = reference.get(MEAN_RELATIVE_ERROR), scores.get(MEAN_RELATIVE_ERROR)
    return float(reduction(before, after)) if before and after is not None else None


def reduction(before: Floats | float, after: Floats | float) -> Floats:
    """Return by how many percent an error fell."""
    return 100 * np.subtract(before, after) / np.where(before, before, np.nan)


def percent_accepted(scores: Scores) -> float | None:
    return 100 * scores[UNLABELLED_USED] / scores[UNLABELLED] if scores.get(UNLABELLED) else None
