"""The task that trains for a while and then tests on rows that it never trains on."""

from contextlib import closing
from functools import partial

import numpy as np

from moapy.core.block import Block
from moapy.core.errors import MoapyError
from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.evaluation.confusion import confusion_matrix
from moapy.evaluation.curve import Curve
from moapy.evaluation.evaluator import Scorer
from moapy.learners.trees.hoeffding_tree import HoeffdingTree
from moapy.options.kinds import Flag, Int
from moapy.streams.feed import Feed
from moapy.streams.memory import MemorySource
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.loop import Loop, Samples
from moapy.tasks.monitor import CURVE, Monitor
from moapy.tasks.outputs import CurveDump

_RUN_COLUMNS = (
    "evaluation instances",
    "total train time",
    "total train speed",
    "last train time",
    "last train speed",
    "test time",
    "test speed",
)


class EvaluatePeriodicHeldOutTest(EvaluationTask, name="EvaluatePeriodicHeldOutTest"):
    """Trains a classifier on -f rows, tests it on -n others, and repeats.

    As in MOA, training goes in whole periods, and a period whose test the stream cannot finish gives no row.
    """

    learner = EvaluationTask.learner.starting_at(HoeffdingTree())
    test_size = Int("testSize", "n", 1000000, "Rows in each test.", 1)
    train_size = Int("trainSize", "i", 0, "Stop after training on this many rows; 0 for never.", 0)
    train_time = Int("trainTime", "t", 36000, "Stop after training for this many seconds.", 0)
    cache_test = Flag("cacheTest", "c", "Test on the first rows of the stream each time, not on the next ones.")

    def perform(self, monitor: Monitor, workers: Workers) -> Curve:
        with self.looping(monitor, workers, None) as (model, loop), closing(CurveDump(self.dump_file, {})) as dump:
            cached = self._first_rows(loop) if self.cache_test else None
            names = _RUN_COLUMNS + self.evaluator.measurements(model.header)
            curve, train_time = Curve(names + loop.driver.measurements), 0.0
            while not 0 < self.train_size <= loop.rows:
                last_time = self._train(loop, self.train_time - train_time)
                train_time += last_time
                began = loop.seconds
                if train_time >= self.train_time or not loop.feed.has_more():
                    break
                if (now := self._test(loop, model.header, cached)) is None:
                    break
                test_time = loop.seconds - began
                times = [train_time, loop.rows / train_time, last_time, self.sample_frequency / last_time]
                row = np.hstack([loop.rows, times, test_time, self.test_size / test_time, *now.scores, *now.model])
                for listener in (curve.extend, dump.add, partial(monitor.extend, CURVE)):
                    listener(names + loop.driver.measurements, row[None])
            if not len(curve) and not loop.feed.has_more():
                raise MoapyError(
                    f"the stream ended before the first test was complete: that takes {self.sample_frequency:,} rows "
                    f"to train on (-f) and {self.test_size:,} to test on (-n)"
                )
        curve.model = model
        return curve

    def _test(self, loop: Loop, header: Header, cached: list[Block] | None) -> Samples | None:
        """Return the scores of a whole test, or nothing if it was cut short."""
        scorer, tested = Scorer(self.evaluator, header), 0
        feed = Feed(MemorySource(header, cached), None, ahead=False) if cached else None
        matrix = confusion_matrix(header) if loop.monitor.preview_points else None
        for step in loop.steps(scorer, train=False, rows=self.test_size, feed=feed):
            tested += len(step.block)
            if matrix is not None:
                scorer.add_confusions(step.block, step.votes, matrix)
        if tested < self.test_size:
            return None
        if matrix is not None:
            loop.monitor.confusion(matrix)
        samples = loop.sample(scorer).samples
        loop.end_period()
        return samples

    def _first_rows(self, loop: Loop) -> list[Block]:
        blocks, missing = [loop.feed.take(0)], self.test_size
        while missing and loop.feed.has_more() and not loop.monitor.should_stop():
            blocks.append(loop.feed.take(missing))
            missing -= len(blocks[-1])
        return blocks

    def _train(self, loop: Loop, seconds: float) -> float:
        """Train for one period, and return how long it took."""
        began = loop.seconds
        for _ in loop.steps(None, train=True, rows=self.sample_frequency, until_seconds=began + seconds):
            loop.monitor.progress(loop.rows, self.train_size or None)
        return loop.seconds - began
