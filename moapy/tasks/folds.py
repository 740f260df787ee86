"""The tasks that run several copies of a classifier, each on its own share of the rows."""

from dataclasses import replace

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block, rows_in_a_block
from moapy.core.compiled import Compiled
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.workers import Workers
from moapy.evaluation.classification import WindowClassificationPerformanceEvaluator
from moapy.evaluation.evaluator import Evaluator, Scorer
from moapy.learners.driver import Driver
from moapy.learners.meta.members import MAX_MEMBERS, member_measurements
from moapy.learners.meta.poisson import Poisson
from moapy.learners.model import COMMON_MEASUREMENTS
from moapy.options.kinds import Choice, Int
from moapy.tasks.backlog import DelayedDriver, PredictsFirst
from moapy.tasks.delayed import EvaluatePrequentialDelayed
from moapy.tasks.prequential import TestThenTrain

_METHODS = ("Cross-Validation", "Bootstrap-Validation", "Split-Validation")
_CROSS, _BOOTSTRAP, _SPLIT = range(len(_METHODS))


class EvaluatePrequentialCV(TestThenTrain, name="EvaluatePrequentialCV"):
    """Tests several copies of a classifier on every row, and reports the mean and the deviation of their scores.

    A row trains all copies but one (cross-validation), one copy (split), or each a Poisson(1) number of times
    (bootstrap). The copies run on all cores, with the same result as on one.
    """

    reference = "Bifet and others, Efficient online evaluation of big data stream classifiers, KDD 2015"
    headline = f"[avg] {TestThenTrain.headline}"

    evaluator = TestThenTrain.evaluator.starting_at(WindowClassificationPerformanceEvaluator())
    folds = Int("numFolds", "w", 10, "Number of copies.", 2, MAX_MEMBERS)
    method = Choice("validationMethodology", "a", _METHODS[_CROSS], _METHODS, "Which copies a row trains.")
    seed = Int("randomSeed", "r", 1, "Seed of the bootstrap.")

    def shares(self) -> "Shares":
        return Shares(self, first_turn=0, repeats=True)

    def uses_its_seed(self) -> bool:
        return self.method == _METHODS[_BOOTSTRAP]

    def copies(self) -> int:
        return self.folds

    def fold_driver(self, header: Header) -> Driver:
        return super().driver(header, Workers(1))

    def driver(self, header: Header, workers: Workers) -> Driver:
        return _Folds([self.fold_driver(header) for _ in range(self.folds)], self.shares(), workers)

    def scorer(self, evaluator: Evaluator, header: Header, workers: Workers) -> Scorer:
        return _FoldScorer(evaluator, header, self.folds, workers)

    def headline_column(self) -> str:
        return f"[avg] {super().headline_column()}"

    def hidden_columns(self) -> tuple[str, ...]:
        return COMMON_MEASUREMENTS


class EvaluatePrequentialDelayedCV(EvaluatePrequentialCV, name="EvaluatePrequentialDelayedCV"):
    """EvaluatePrequentialCV in which each copy trains on a row only some rows after it was tested on it.

    As in MOA, the bootstrap gives a row to a copy once or not at all.
    """

    reference = EvaluatePrequentialDelayed.reference

    delay = Int("delay", "k", 1000, "Rows of its own share by which a copy's training lags.", 1)

    def shares(self) -> "Shares":
        return Shares(self, first_turn=1, repeats=False)

    def fold_driver(self, header: Header) -> Driver:
        inner = super().fold_driver(header)
        return DelayedDriver(inner, PredictsFirst(inner.model, len(header.inputs), self.delay))


class Shares(Compiled):
    def __init__(self, options: EvaluatePrequentialCV, *, first_turn: int, repeats: bool) -> None:
        self.method, self.turn, self.repeats = _METHODS.index(options.method), first_turn, repeats
        self.poisson = Poisson(1.0, JavaRandom(options.seed))

    def deal(self, weights: Floats, dealt: Floats) -> None:
        """Write each row's weight for each fold."""
        for row in range(len(weights)):
            for fold in range(len(dealt)):
                if self.method == _BOOTSTRAP:
                    times = self.poisson.draw()
                    dealt[fold, row] = weights[row] * (times if self.repeats else min(times, 1))
                else:
                    dealt[fold, row] = weights[row] * ((fold == self.turn) == (self.method == _SPLIT))
            self.turn = self.turn + 1 if self.turn + 1 < len(dealt) else 0


class _Folds(Driver):
    """Its votes have a first axis for the folds. Its model is the first fold's, and its measurements are sums."""

    def __init__(self, folds: list[Driver], shares: Shares, workers: Workers) -> None:
        super().__init__(folds[0].model, folds[0].vote_count, COMMON_MEASUREMENTS)
        self._folds, self._shares, self._workers = folds, shares, workers
        self.most_rows = min(folds[0].most_rows, 2 * rows_in_a_block(len(folds) * (self.vote_count + 1)))

    def run(self, block: Block, stops: Ints, *, test: bool, train: bool) -> tuple[Floats, Floats]:
        count = len(self._folds)
        weights, votes = np.empty((count, len(block))), np.empty((count, len(block) * test, self.vote_count))
        measured = np.empty((count, len(stops), len(self._folds[0].all_measurements)))
        self._shares.deal(block.weights if train else np.zeros(len(block)), weights)

        def run_fold(i: int) -> None:
            self._folds[i].run_into(block, weights[i], votes[i], stops, measured[i])

        self._workers.for_each(run_fold, count if len(block) or len(stops) else 1)
        return votes, measured[:, :, : len(self.measurements)].sum(axis=0)


class _FoldScorer(Scorer):
    def __init__(self, evaluator: Evaluator, header: Header, folds: int, workers: Workers) -> None:
        self._folds, self._workers = [Scorer(evaluator, header) for _ in range(folds)], workers
        self.measurements = member_measurements(self._folds[0].measurements)

    def score(self, block: Block, votes: Floats, stops: Ints) -> Floats:
        scores = np.empty((len(stops), len(self._folds), len(self._folds[0].measurements)))

        def score_fold(i: int) -> None:
            scores[:, i] = self._folds[i].score(block, votes[i], stops)

        self._workers.for_each(score_fold, len(self._folds) if len(block) or len(stops) else 1)
        return _means_and_deviations(scores).reshape(len(stops), len(self.measurements))

    def add_confusions(self, block: Block, votes: Floats, matrix: Floats) -> None:
        shared = replace(block, weights=block.weights / len(self._folds))
        for scorer, own_votes in zip(self._folds, votes, strict=True):
            scorer.add_confusions(shared, own_votes, matrix)


def _means_and_deviations(scores: Floats) -> Floats:
    """Sum up the second axis, the folds, over those that have a score. Where none has, there is no mean."""
    known = np.isfinite(scores)
    folds = known.sum(axis=1)
    with np.errstate(all="ignore"):
        means = scores.sum(axis=1, where=known) / folds
        squares = np.square(scores - means[:, None]).sum(axis=1, where=known)
        return np.stack([means, np.where(folds > 1, np.sqrt(squares / (folds - 1)), np.nan)], axis=-1)
