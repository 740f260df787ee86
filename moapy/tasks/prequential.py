"""The tasks that test on each row and then train on it."""

import math
from contextlib import closing
from typing import Any

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.errors import MoapyError
from moapy.core.workers import Workers
from moapy.evaluation.classification import ClassificationEvaluator, WindowClassificationPerformanceEvaluator
from moapy.evaluation.curve import Curve
from moapy.evaluation.evaluator import Scorer
from moapy.options.kinds import File, Float, Int, Part
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.loop import Loop, Samples, multiples
from moapy.tasks.monitor import Monitor
from moapy.tasks.outputs import CurveDump, PredictionFile

_RUN_COLUMNS = ("learning evaluation instances", "evaluation time (cpu seconds)", "model cost (RAM-Hours)")
_BYTE_SECONDS_IN_A_RAM_HOUR = 2**30 * 3600


class TestThenTrain(EvaluationTask):
    instance_limit = Int("instanceLimit", "i", 100000000, "Stop after this many rows; -1 for never.", -1)
    time_limit = Int("timeLimit", "t", -1, "Stop after this many seconds; -1 for never.", -1)
    memory_check_frequency = Int("memCheckFrequency", "q", 100000, "Has no effect, as in MOA.", 0).hidden()

    def dump_constants(self) -> dict[str, str]:
        return {}

    def predictions_path(self) -> str:
        return ""

    def perform(self, monitor: Monitor, workers: Workers) -> Curve:
        limit = None if self.instance_limit < 0 else self.instance_limit
        seconds = math.inf if self.time_limit < 0 else self.time_limit
        with (
            self.looping(monitor, workers, limit) as (header, loop),
            closing(CurveDump(self.dump_file, self.dump_constants())) as dump,
            closing(PredictionFile(self.predictions_path(), header)) as predictions,
        ):
            if limit != 0 and not loop.feed.has_more():
                raise MoapyError("the stream has no rows")
            scorer = Scorer(self.evaluator, header)
            recorder = _Recorder(loop, scorer, self.sample_frequency, dump)
            for step in loop.steps(scorer, train=True, until_seconds=seconds, schedule=recorder.schedule):
                predictions.add(step.block, step.votes)
                recorder.add(step.samples)
                monitor.progress(loop.rows, loop.feed.expected_rows)
            recorder.finish()
        return recorder.curve


class _Recorder:
    """Samples for the task's curve and for the monitor's preview in one pass, and gives each its own rows."""

    def __init__(self, loop: Loop, scorer: Scorer, frequency: int, dump: CurveDump) -> None:
        self._loop, self._scorer, self._frequency, self._dump = loop, scorer, frequency, dump
        self._names = _RUN_COLUMNS + scorer.measurements + loop.driver.measurements
        self.curve = Curve(self._names)
        self._preview_period = 0
        self._seconds = self._ram_hours = 0.0

    def schedule(self, after: int, through: int) -> Ints:
        stops = multiples(self._frequency, after, through)
        if points := self._loop.monitor.preview_points:
            self._preview_period = max(1, max(self._loop.feed.expected_rows or 0, through) // points)
            return np.union1d(stops, multiples(self._preview_period, after, through))
        return stops

    def add(self, samples: Samples) -> None:
        if len(samples.rows):
            rows = self._table(samples)
            self._keep(rows[samples.rows % self._frequency == 0])
            if self._preview_period:
                self._loop.monitor.preview(self._names, rows[samples.rows % self._preview_period == 0])

    def finish(self) -> None:
        """End with a row for the last instance."""
        last = self._table(self._loop.sample(self._scorer))
        if self._loop.rows % self._frequency:
            self._keep(last)
        if self._preview_period and self._loop.rows % self._preview_period:
            self._loop.monitor.preview(self._names, last)

    def _keep(self, rows: Floats) -> None:
        self.curve.extend(self._names, rows)
        self._dump.add(self._names, rows)

    def _table(self, samples: Samples) -> Floats:
        byte_seconds = samples.model[:, 1] * np.diff(samples.seconds, prepend=self._seconds)
        ram_hours = self._ram_hours + np.cumsum(byte_seconds) / _BYTE_SECONDS_IN_A_RAM_HOUR
        self._seconds, self._ram_hours = samples.seconds[-1], ram_hours[-1]
        return np.column_stack([samples.rows, samples.seconds, ram_hours, samples.scores, samples.model])


class EvaluatePrequential(TestThenTrain, name="EvaluatePrequential"):
    """Tests a classifier on each row and then trains it on that row, scored by default over a sliding window."""

    reference = "Gama, Sebastiao and Rodrigues, Issues in evaluation of stream learning algorithms, KDD 2009"

    evaluator = Part(
        "evaluator",
        "e",
        ClassificationEvaluator,
        WindowClassificationPerformanceEvaluator(),
        "How predictions are scored.",
    )
    prediction_file = File(
        "outputPredictionFile", "o", "Append each prediction to this file.", extension="pred", output=True
    )
    width = Int("width", "w", 1000, "Moves into an evaluator that has a width.").hidden()
    alpha = Float("alpha", "a", 0.01, "Moves into an evaluator that has an alpha.").hidden()

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        for option in (EvaluatePrequential.width, EvaluatePrequential.alpha):
            if option in self.changed_options() and option.keyword in self.evaluator.values:
                evaluator = self.evaluator.replace(**{option.keyword: self.values[option.keyword]})
                self.values = {**self.values, "evaluator": evaluator, option.keyword: option.default}

    def predictions_path(self) -> str:
        return self.prediction_file


class EvaluateInterleavedTestThenTrain(TestThenTrain, name="EvaluateInterleavedTestThenTrain"):
    """Tests a classifier on each row and then trains it on that row, scored by default over all rows."""

    seed = Int("instanceRandomSeed", "r", 1, "Seed of the learner (not of the stream, despite its name).")

    def learner_seed(self) -> int:
        return self.seed

    def dump_constants(self) -> dict[str, str]:
        return {"Learner": str(self.learner), "stream": str(self.stream), "randomSeed": str(self.seed)}
