"""The task that hides some targets from a regressor."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block
from moapy.core.compiled import kernel
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.workers import Workers
from moapy.evaluation.regression import BasicRegressionPerformanceEvaluator
from moapy.learners.driver import Driver
from moapy.learners.semisupervised.co_training import CoTrainingRegressor
from moapy.learners.semisupervised.wrapper import UNLABELLED_USED
from moapy.options.errors import TaskError
from moapy.options.kinds import Float, Int
from moapy.streams.generators.formulas import FriedmanGenerator
from moapy.tasks.loop import Loop
from moapy.tasks.prequential import EvaluatePrequentialRegression

UNLABELLED = "unlabelled instances"


class EvaluatePrequentialSemiSupervised(EvaluatePrequentialRegression, name="EvaluatePrequentialSemiSupervised"):
    """Scores a regressor on each row after a labelled warm-up, and hides a share of the targets when it trains.

    A row whose target is missing is unlabelled for real: it is learned from as such, and not scored. A plain
    regressor ignores unlabelled rows. MOA has no such task.
    """

    family = "Semi-supervised"
    reference = CoTrainingRegressor.reference

    learner = EvaluatePrequentialRegression.learner.starting_at(CoTrainingRegressor())
    stream = EvaluatePrequentialRegression.stream.starting_at(FriedmanGenerator())
    evaluator = EvaluatePrequentialRegression.evaluator.starting_at(BasicRegressionPerformanceEvaluator())
    unlabelled_percent = Float("unlabelledPercentage", "z", 50.0, "Percent chance that a target is hidden.", 0.0, 100.0)
    warm_up_percent = Float(
        "warmUpPercentage",
        "D",
        30.0,
        "Percentage of the rows (of the file, or of -i) that come first, unscored.",
        0.0,
        100.0,
    )
    seed = Int("randomSeed", "r", 1, "Seed of the choice of hidden targets.")

    def uses_its_seed(self) -> bool:
        return 0 < self.unlabelled_percent < 100

    def last_columns(self) -> tuple[str, ...]:
        return (*super().last_columns(), UNLABELLED, UNLABELLED_USED)

    def driver(self, header: Header, workers: Workers) -> Driver:
        return self.hiding(super().driver(header, workers))

    def hiding(self, driver: Driver) -> Driver:
        return _Hiding(driver, self.unlabelled_percent / 100, self.seed)

    def warm_up(self, loop: Loop) -> None:
        rows = self.fitted_stream().count_rows(self.row_limit()) if self.warm_up_percent else 0
        if rows is None:
            raise TaskError("the warm-up (-D) is a share of the rows, so an endless stream needs a limit (-i)")
        loop.warm_up(self.rows_to_warm_up(rows), self.seconds_limit())

    def rows_to_warm_up(self, rows: int) -> int:
        return math.floor(rows * Fraction(repr(self.warm_up_percent)) / 100)


class _Hiding(Driver):
    """Takes targets out of the rows that are tested, before the learner sees them, and counts the rows with none."""

    def __init__(self, inner: Driver, share: float, seed: int) -> None:
        self._counts_use = UNLABELLED_USED in inner.measurements
        added = (UNLABELLED,) if self._counts_use else (UNLABELLED, UNLABELLED_USED)
        super().__init__(inner.model, inner.vote_count, inner.measurements + added)
        self._inner, self._share, self._random, self._unlabelled = inner, share, JavaRandom(seed), 0
        self.most_rows = inner.most_rows

    def run(self, block: Block, stops: Ints, *, test: bool, train: bool) -> tuple[Floats, Floats]:
        targets = block.targets.copy()
        if test:
            _hide(targets, self._share, self._random)
        votes, measured = self._inner.run(replace(block, targets=targets), stops, test=test, train=train)
        unlabelled = np.cumsum(np.append(self._unlabelled, ~np.isfinite(targets) & (block.weights > 0)))
        self._unlabelled = unlabelled[-1]
        return votes, np.column_stack([measured, unlabelled[stops], np.zeros((len(stops), int(not self._counts_use)))])


@kernel
def _hide(targets: Floats, share: float, random: JavaRandom) -> None:
    for row in range(len(targets)):
        if random.next_double() < share:
            targets[row] = math.nan
