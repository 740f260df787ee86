import math
import time

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block
from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.evaluation.classification import ClassifierEvaluator
from moapy.evaluation.evaluator import Evaluator
from moapy.evaluation.regression import RegressionEvaluator
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.driver import NO_STOPS, Driver
from moapy.learners.learner import Classifier, Learner, Regressor
from moapy.options.errors import TaskError
from moapy.options.kinds import Int, Part
from moapy.tasks.prequential import TestThenTrain

_TIMES = tuple(f"average chunk {work} {figure}" for work in ("train", "test") for figure in ("time", "speed"))


class EvaluateInterleavedChunks(TestThenTrain, name="EvaluateInterleavedChunks"):
    """Tests a learner on a chunk of rows, and then trains it on that chunk. The first chunk is not tested.

    As in MOA, the run ends with a whole chunk, and the curve has a row where a chunk ends on a multiple of -f.
    The evaluator decides whether classes or numbers are predicted.
    """

    learner = Part("learner", "l", Learner, NaiveBayes(), "What learns.", package="moa.learners")
    evaluator = TestThenTrain.evaluator.starting_at(TestThenTrain.evaluator.default, Evaluator)
    chunk_size = Int("chunkSize", "c", 1000, "Rows in a chunk.", 1)
    max_memory = Int("maxMemory", "b", -1, "Has no effect, as in MOA.", -1).hidden()

    def learner_role(self) -> type[Learner]:
        role = Regressor if isinstance(self.evaluator, RegressionEvaluator) else Classifier
        if not isinstance(self.evaluator, ClassifierEvaluator | RegressionEvaluator):
            raise TaskError(f"{self.evaluator} belongs in EvaluateConceptDrift")
        if not isinstance(self.learner, role):
            raise TaskError(f"{self.evaluator} (-e) scores {role.described_role()}, and {self.learner} is not one")
        return role

    def row_limit(self) -> int | None:
        limit = super().row_limit()
        return limit and -(-limit // self.chunk_size) * self.chunk_size

    def curve_period(self) -> int:
        return math.lcm(self.sample_frequency, self.chunk_size)

    def unscored_rows(self) -> int:
        return self.chunk_size

    def time_columns(self) -> tuple[str, ...]:
        return _TIMES

    def driver(self, header: Header, workers: Workers) -> Driver:
        return _Chunked(super().driver(header, workers), self.chunk_size, self.curve_period())


class _Chunked(Driver):
    """Trains when a chunk is complete. Its times are averages over the chunks since the last row of the curve."""

    def __init__(self, inner: Driver, size: int, period: int) -> None:
        super().__init__(inner.model, inner.vote_count, inner.measurements + _TIMES)
        self._inner, self._size, self._period, self.most_rows = inner, size, period, inner.most_rows
        self._waiting: list[Block] = []
        self._rows, self._timed_from = 0, 0
        self._train_seconds = self._test_seconds = 0.0
        self._no_votes, self._unmeasured = np.empty((0, self.vote_count)), np.empty((0, len(inner.all_measurements)))

    def run_into(self, block: Block, weights: Floats, votes: Floats, stops: Ints, measured: Floats) -> None:
        if not len(block):
            self._inner.run_into(block, weights, votes, NO_STOPS, self._unmeasured)  # compiles
        start, nothing = 0, np.zeros(len(block))
        for number, stop in enumerate([*stops.tolist(), len(block)]):
            while start < stop:
                end = min(stop, start + self._size - self._rows % self._size)
                self._test(block[start:end], nothing[start:end], votes[start:end])
                start = end
            if number < len(stops):
                measured[number] = self._measure(block[:0])

    def finish(self) -> None:
        began = time.perf_counter()
        for part in self._waiting:
            self._inner.run_into(part, part.weights, self._no_votes, NO_STOPS, self._unmeasured)
        self._waiting.clear()
        self._train_seconds += time.perf_counter() - began

    def _test(self, part: Block, no_weights: Floats, votes: Floats) -> None:
        if self._rows % self._period == 0:
            self._timed_from, self._train_seconds, self._test_seconds = self._rows, 0.0, 0.0
        if len(votes):
            began = time.perf_counter()
            self._inner.run_into(part, no_weights, votes, NO_STOPS, self._unmeasured)
            self._test_seconds += time.perf_counter() - began
        self._waiting.append(part)
        self._rows += len(part)
        if self._rows % self._size == 0:
            self.finish()

    def _measure(self, no_rows: Block) -> Floats:
        model = self._inner.run(no_rows, np.zeros(1, np.int64), test=False, train=False)[1][0]
        rows = self._rows - self._timed_from
        times = [
            (seconds * self._size / rows, rows / seconds) if seconds and rows else (math.nan, math.nan)
            for seconds in (self._train_seconds, self._test_seconds)
        ]
        return np.hstack([model[: len(self.measurements) - len(_TIMES)], *times])
