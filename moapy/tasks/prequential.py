"""The tasks that test on each row and then train on it."""

import math
from contextlib import closing
from functools import partial
from typing import Any

from moapy.core.errors import MoapyError
from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.evaluation.classification import WindowClassificationPerformanceEvaluator
from moapy.evaluation.curve import Curve
from moapy.evaluation.evaluator import Evaluator, Scorer
from moapy.evaluation.regression import MEAN_RELATIVE_ERROR, RegressionEvaluator, WindowRegressionPerformanceEvaluator
from moapy.learners.learner import Regressor
from moapy.learners.trees.fimtdd import FIMTDD
from moapy.options.kinds import File, Float, Int
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.loop import Loop
from moapy.tasks.monitor import Monitor
from moapy.tasks.outputs import CurveDump, PredictionFile
from moapy.tasks.recorder import Recorder


def instance_limit_option(default: int) -> Int:
    return Int("instanceLimit", "i", default, "Stop after this many rows; -1 for never.", -1)


class TestThenTrain(EvaluationTask):
    instance_limit = instance_limit_option(100000000)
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

    def time_columns(self) -> tuple[str, ...]:
        return ()

    def hidden_columns(self) -> tuple[str, ...]:
        return ()

    def curve_period(self) -> int:
        return self.sample_frequency

    def unscored_rows(self) -> int:
        """Return how many rows come before the first that is tested, and yet count in the curve's first column."""
        return 0

    def warm_up(self, loop: Loop) -> None:
        """Use any rows that come before the first one that is scored."""
        loop.warm_up(self.unscored_rows(), self.seconds_limit(), counted=True)

    def scorer(self, evaluator: Evaluator, header: Header, workers: Workers) -> Scorer:
        return Scorer(evaluator, header)

    def recorder(self, loop: Loop, header: Header, dump: CurveDump, workers: Workers) -> Recorder:
        return Recorder(
            loop,
            self.evaluator,
            header,
            self.curve_period(),
            dump,
            self.last_columns(),
            times=self.time_columns(),
            hidden=self.hidden_columns(),
            scorer=partial(self.scorer, workers=workers),
        )

    def perform(self, monitor: Monitor, workers: Workers) -> Curve:
        with (
            self.looping(monitor, workers, self.row_limit()) as (model, loop),
            closing(CurveDump(self.dump_file, self.dump_constants())) as dump,
            closing(PredictionFile(self.predictions_path(), model.header)) as predictions,
            closing(self.recorder(loop, model.header, dump, workers)) as recorder,
        ):
            self.warm_up(loop)
            for step in loop.steps(
                recorder.scorer, train=True, until_seconds=self.seconds_limit(), schedule=recorder.schedule
            ):
                predictions.add(step.block, step.votes)
                recorder.add(step)
                loop.report_progress()
            rows, unscored = loop.warm_up_rows + loop.rows, self.unscored_rows()
            if self.instance_limit and rows <= unscored and not loop.feed.has_more():
                none_tested = f"no row was tested: the run has {rows:,}, and the first {unscored:,} are only learned"
                raise MoapyError(none_tested if rows else "the stream has no rows")
            loop.driver.finish()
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
