"""The tasks that only test."""

from typing import Any

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block
from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.evaluation.listing import Listing
from moapy.evaluation.regression import BasicRegressionPerformanceEvaluator, RegressionEvaluator
from moapy.learners.driver import Driver
from moapy.learners.learner import Classifier, Learner, Regressor
from moapy.options.kinds import JAVA_INT_MAX, Int, Part
from moapy.tasks.learn_model import LearnModel, LearnModelRegression
from moapy.tasks.monitor import Monitor
from moapy.tasks.prequential import EvaluatePrequentialRegression, Prequential, TestThenTrain
from moapy.tasks.recorder import RUN_COLUMNS

_MODEL = "A task that learns one, or file:PATH."


class Testing(TestThenTrain):
    dump_file = TestThenTrain.dump_file.fixed("")
    time_limit = TestThenTrain.time_limit.fixed(-1)
    memory_check_frequency = TestThenTrain.memory_check_frequency.fixed(0)
    prediction_file = Prequential.prediction_file

    def __init__(self, **values: Any) -> None:
        """It never trains, so a learner that has been fitted stands for its model."""
        if isinstance(learner := values.get("learner"), Learner) and learner.__sklearn_is_fitted__():
            values["learner"] = learner.model_
        super().__init__(**values)

    def predictions_path(self) -> str:
        return self.prediction_file

    def hidden_columns(self) -> tuple[str, ...]:
        return RUN_COLUMNS[1:]

    def driver(self, header: Header, workers: Workers) -> Driver:
        return _Frozen(super().driver(header, workers))


class EvaluateModel(Testing, name="EvaluateModel"):
    """Tests a trained classifier on each row, and never trains it."""

    learner: Part[Learner] = Part("model", "m", Classifier, LearnModel(), _MODEL)
    instance_limit = Int("maxInstances", "i", 100000000, "Stop after this many rows.", 0)


class EvaluateModelRegression(Testing, name="EvaluateModelRegression"):
    """Tests a trained regressor on each row, never trains it, and prints its scores at the end."""

    family = EvaluatePrequentialRegression.family
    headline = EvaluatePrequentialRegression.headline

    learner: Part[Learner] = Part("model", "m", Regressor, LearnModelRegression(), _MODEL)
    evaluator = TestThenTrain.evaluator.starting_at(BasicRegressionPerformanceEvaluator(), RegressionEvaluator)
    sample_frequency = TestThenTrain.sample_frequency.fixed(JAVA_INT_MAX)
    instance_limit = Int("maxInstances", "i", 1000000, "Stop after this many rows.", 0)

    def perform(self, monitor: Monitor, workers: Workers) -> Listing:
        curve, listing = super().perform(monitor, workers), Listing()
        listing.extend(curve.names[1:], curve.values[:, 1:])
        listing.model = curve.model
        return listing


class _Frozen(Driver):
    def __init__(self, inner: Driver) -> None:
        super().__init__(inner.model, inner.vote_count, inner.measurements)
        self._inner, self.most_rows = inner, inner.most_rows

    def run(self, block: Block, stops: Ints, *, test: bool, train: bool) -> tuple[Floats, Floats]:
        return self._inner.run(block, stops, test=test, train=False)
