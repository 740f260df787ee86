"""The tasks that only train."""

from pathlib import Path
from typing import Any

import numpy as np

from moapy.core.errors import MoapyError
from moapy.core.workers import Workers
from moapy.evaluation.listing import Listing
from moapy.learners.learned import LearnedModel, Trained
from moapy.learners.learner import Classifier, Learner, Regressor
from moapy.learners.model_file import require_saveable
from moapy.learners.trees.fimtdd import FIMTDD
from moapy.options.kinds import File, Int
from moapy.tasks.learning_task import LearningTask
from moapy.tasks.monitor import Monitor


class ModelListing(Listing):
    model: LearnedModel

    def __str__(self) -> str:
        return f"Model type: {self.model.learner.moa_name}\n{super().__str__()}\nModel description:\n{self.model}"


class Training(LearningTask, Trained):  # type: ignore[misc]
    """Its `driver` is the task's: as a learner, it is replaced by the one that it trains before any is asked for."""

    max_instances = Int("maxInstances", "m", 10000000, "Stop each pass after this many rows.", 0)
    passes = Int("numPasses", "p", 1, "Times to go through the stream.", 1)
    memory_check_frequency = Int("memCheckFrequency", "q", 100000, "Has no effect, as in MOA.", 0).hidden()
    result_file = File("taskResultFile", "O", "Save the model here, for file:PATH.", extension="moa", output=True)

    def untrained(self) -> Learner:
        return self.learner.untrained() if isinstance(self.learner, Trained) else self.learner

    def learned(self, monitor: Any, threads: int | None) -> LearnedModel:
        result: Any = self.run(monitor, threads)
        return result.model

    def perform(self, monitor: Monitor, workers: Workers) -> ModelListing:
        if self.result_file:
            require_saveable(self.learner)
        with self.looping(monitor, workers, self.max_instances) as (model, loop):
            if self.max_instances and not loop.feed.has_more():
                raise MoapyError("the stream has no rows")
            for _ in loop.steps(None, train=True):
                monitor.progress(loop.rows, self.passes * (loop.feed.expected_rows or 0))
            rows = loop.rows
            for _ in range(1, self.passes if rows else 0):
                if monitor.should_stop():
                    break
                with self.feeding(workers, self.max_instances) as (_, feed):
                    for _ in loop.steps(None, train=True, feed=feed):
                        monitor.progress(loop.rows, self.passes * rows)
            if self.result_file and monitor.should_stop():
                raise MoapyError(f"stopped: {self.result_file} was not written")
            listing = ModelListing()
            measured = loop.driver.run(loop.feed.take(0), np.zeros(1, np.int64), test=False, train=False)[1]
        listing.extend(loop.driver.measurements, measured)
        listing.model = model
        return listing

    def save(self, result: Any, path: Path) -> None:
        result.model.save(path)


class LearnModel(Training, Classifier, name="LearnModel"):  # type: ignore[misc]
    """Trains a classifier, and prints it. It can stand in another task wherever a classifier does."""


class LearnModelRegression(Training, Regressor, name="LearnModelRegression"):  # type: ignore[misc]
    """Trains a regressor, and prints it. It can stand in another task wherever a regressor does."""

    family = "Regression"

    learner = LearningTask.learner.starting_at(FIMTDD(), Regressor)
