"""The tasks that test on each row and then train on it."""

import math
from contextlib import closing
from typing import Any

from moapy.core.errors import MoapyError
from moapy.core.workers import Workers
from moapy.evaluation.classification import WindowClassificationPerformanceEvaluator
from moapy.evaluation.curve import Curve
from moapy.evaluation.regression import MEAN_RELATIVE_ERROR, RegressionEvaluator, WindowRegressionPerformanceEvaluator
from moapy.learners.learner import Regressor
from moapy.learners.trees.fimtdd import FIMTDD
from moapy.options.kinds import File, Float, Int
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.loop import Loop
from moapy.tasks.monitor import Monitor
from moapy.tasks.outputs import CurveDump, PredictionFile
from moapy.tasks.recorder import Recorder


class TestThenTrain(EvaluationTask):
    instance_limit = Int("instanceLimit", "i", 100000000, "Stop after this many rows; -1 for never.", -1)
    time_limit = Int("timeLimit", "t", -1, "Stop after this many seconds; -1 for never.", -1)
    memory_check_frequency = Int("memCheckFrequency", "q", 100000, "Has no effect, as in MOA.", 0).hidden()

    def row_limit(self) -> int | None:
        return None if self.instance_limit < 0 else self.instance_limit

    def seconds_limit(self) -> float:
        return math.inf if self.time_limit < 0 else self.time_limit

    def dump_constants(self) -> dict[str, str]:
        return {}

    def predictions_path(self) -> str:
        return ""

    def last_columns(self) -> tuple[str, ...]:
        return self.evaluator.beyond_moa

    def warm_up(self, loop: Loop) -> None:
        """Use any rows that come before the first one that is scored."""

    def perform(self, monitor: Monitor, workers: Workers) -> Curve:
        with (
            self.looping(monitor, workers, self.row_limit()) as (model, loop),
            closing(CurveDump(self.dump_file, self.dump_constants())) as dump,
            closing(PredictionFile(self.predictions_path(), model.header)) as predictions,
            closing(
                Recorder(loop, self.evaluator, model.header, self.sample_frequency, dump, self.last_columns())
            ) as recorder,
        ):
            self.warm_up(loop)
            for step in loop.steps(
                recorder.scorer, train=True, until_seconds=self.seconds_limit(), schedule=recorder.schedule
            ):
                predictions.add(step.block, step.votes)
                recorder.add(step)
                loop.report_progress()
            if self.instance_limit and not loop.warm_up_rows + loop.rows and not loop.feed.has_more():
                raise MoapyError("the stream has no rows")
            recorder.finish()
        recorder.curve.model = model
        return recorder.curve


class Prequential(TestThenTrain):
    reference = "Gama, Sebastiao and Rodrigues, Issues in evaluation of stream learning algorithms, KDD 2009"

    prediction_file = File(
        "outputPredictionFile", "o", "Append each prediction to this file.", extension="pred", output=True
    )
    width = Int("width", "w", 1000, "Moves into an evaluator that has a width.").hidden()
    alpha = Float("alpha", "a", 0.01, "Moves into an evaluator that has an alpha.").hidden()

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        for option in (Prequential.width, Prequential.alpha):
            if option in self.changed_options() and option.keyword in self.evaluator.values:
                evaluator = self.evaluator.replace(**{option.keyword: self.values[option.keyword]})
                self.values = {**self.values, "evaluator": evaluator, option.keyword: option.default}

    def predictions_path(self) -> str:
        return self.prediction_file


class EvaluatePrequential(Prequential, name="EvaluatePrequential"):
    """Tests a classifier on each row and then trains it on that row, scored by default over a sliding window."""

    evaluator = EvaluationTask.evaluator.starting_at(WindowClassificationPerformanceEvaluator())


class EvaluatePrequentialRegression(Prequential, name="EvaluatePrequentialRegression"):
    """Tests a regressor on each row and then trains it on that row, scored by default over a sliding window."""

    family = "Regression"
    headline = MEAN_RELATIVE_ERROR

    learner = EvaluationTask.learner.starting_at(FIMTDD(), Regressor)
    evaluator = EvaluationTask.evaluator.starting_at(WindowRegressionPerformanceEvaluator(), RegressionEvaluator)


class EvaluateInterleavedTestThenTrain(TestThenTrain, name="EvaluateInterleavedTestThenTrain"):
    """Tests a classifier on each row and then trains it on that row, scored by default over all rows."""

    seed = Int("instanceRandomSeed", "r", 1, "Seed of the learner (not of the stream, despite its name).")

    def learner_seed(self) -> int:
        return self.seed

    def dump_constants(self) -> dict[str, str]:
        return {"Learner": str(self.learner), "stream": str(self.stream), "randomSeed": str(self.seed)}
