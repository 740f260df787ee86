"""Evaluators for two classes, of which the second, the positive one, may be rare. They take no notice of weights."""

import math
import sys

import numpy as np

from moapy.core.arrays import Floats, fill, first_largest, record_type
from moapy.core.compiled import outlined
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Header
from moapy.evaluation.classification import ClassifierEvaluator
from moapy.evaluation.evaluator import Evaluator, Scores
from moapy.evaluation.ranking import Ranking
from moapy.options.kinds import Flag, Int

_BEFORE = ("classified instances", "AUC", "sAUC", "Accuracy", "Kappa")
_AFTER = ("Pos/Neg ratio", "G-Mean", "Recall", "KappaM")
_NO_NEGATIVES = sys.float_info.max
_ROW = record_type(score=np.float64, actual=np.uint8, predicted=np.uint8)


class AucEvaluator(ClassifierEvaluator):
    reference = "Brzezinski and Stefanowski, Prequential AUC, Knowledge and Information Systems 2017"
    headline = "AUC"

    def over_all_rows(self) -> Evaluator:
        return BasicAUCImbalancedPerformanceEvaluator(ranks=True)

    def scores(self) -> Scores:
        raise NotImplementedError

    def build(self, header: Header) -> Scores:
        if header.classes != 2:
            target = shorten(header.target.name)
            raise MoapyError(f"{self.short_name()} needs two classes, but '{target}' has {header.classes}")
        return self.scores()


class BasicAUCImbalancedPerformanceEvaluator(AucEvaluator, name="BasicAUCImbalancedPerformanceEvaluator"):
    """Scores for two imbalanced classes over all rows so far. The second class is the positive one."""

    overall = True

    ranks = Flag("calculateAUC", "a", "Keep a number for each row, to work out AUC and sAUC. Otherwise they are -1.")

    def counterpart(self) -> Evaluator:
        return WindowAUCImbalancedPerformanceEvaluator()

    def measurements(self, header: Header) -> tuple[str, ...]:
        return _BEFORE + _AFTER

    def scores(self) -> Scores:
        return OverallAucScores(self.ranks, -1.0)


class _WithoutAuc(BasicAUCImbalancedPerformanceEvaluator):
    def scores(self) -> Scores:
        return OverallAucScores(False, math.nan)


class WindowAUCImbalancedPerformanceEvaluator(AucEvaluator, name="WindowAUCImbalancedPerformanceEvaluator"):
    """AUC and other scores for two imbalanced classes, over the latest rows. The second class is the positive one.

    The hold-out AUC is that of the last whole window before the present one, and 0 until there is one.
    """

    width = Int("width", "w", 500, "Number of rows in the window.", 1)

    def counterpart(self) -> Evaluator:
        return _WithoutAuc()

    def measurements(self, header: Header) -> tuple[str, ...]:
        return (*_BEFORE, "Periodical holdout AUC", *_AFTER)

    def scores(self) -> Scores:
        return WindowAucScores(self.width)


class AucScores(Scores):
    """`counts[actual, predicted]` is of the rows that are remembered, and `majority_hits` of all, as in MOA."""

    def __init__(self, room: int) -> None:
        self.ranking, self.counts = Ranking(room), np.zeros((2, 2))
        self.rows = self.majority_hits = 0

    def remember(self, score: float, actual: int, predicted: int) -> None:
        raise NotImplementedError

    def add(self, votes: Floats, y: float, weight: float) -> None:
        if weight > 0.0 and not math.isnan(y):
            score, actual, predicted = votes[1] / (votes[0] + votes[1]), int(y), first_largest(votes)
            counts = self.counts
            self.remember(0.0 if math.isnan(score) else score, actual, predicted)
            counts[actual, predicted] += 1.0
            self.rows += 1
            self.majority_hits += (counts[1, 0] + counts[1, 1] > counts[0, 0] + counts[0, 1]) == actual

    def measure_counts(self, out: Floats) -> None:
        counts = self.counts
        negatives, positives = counts[0, 0] + counts[0, 1], counts[1, 0] + counts[1, 1]
        rows, called_positive = negatives + positives, counts[0, 1] + counts[1, 1]
        accuracy, majority = (counts[0, 0] + counts[1, 1]) / rows, self.majority_hits / self.rows
        chance = (rows - called_positive) / rows * (negatives / rows) + called_positive / rows * (positives / rows)
        recall = counts[1, 1] / positives
        out[0], out[3], out[4] = self.rows, accuracy, (accuracy - chance) / (1.0 - chance)
        out[-4], out[-3] = (
            positives / negatives if negatives else _NO_NEGATIVES,
            math.sqrt(recall * (counts[0, 0] / negatives)),
        )
        out[-2], out[-1] = recall, (accuracy - majority) / (1.0 - majority)

    def blank_unless_scored(self, out: Floats) -> None:
        if not self.rows:
            fill(out[1:], math.nan)


class OverallAucScores(AucScores):
    def __init__(self, ranks: bool, unknown: float) -> None:
        super().__init__(16)
        self.ranks, self.unknown = ranks, unknown

    def remember(self, score: float, actual: int, predicted: int) -> None:
        if self.ranks:
            self.ranking.add(score, actual == 1)

    @outlined
    def measure(self, out: Floats) -> None:
        self.measure_counts(out)
        out[1], out[2] = self.ranking.areas() if self.ranks else (self.unknown, self.unknown)
        self.blank_unless_scored(out)


class WindowAucScores(AucScores):
    """Ranks rows only when it is measured. Its ring holds two windows, which reaches back to the hold-out's start."""

    def __init__(self, width: int) -> None:
        super().__init__(16)
        self.width, self.ring, self.position = width, np.zeros(2 * width, _ROW), 0
        self.held_out_end, self.held_out_auc = 0, 0.0

    def remember(self, score: float, actual: int, predicted: int) -> None:
        new, old = self.ring[self.position], self.ring[self.position - self.width]
        self.counts[old.actual, old.predicted] -= self.rows >= self.width
        new.score, new.actual, new.predicted = score, actual, predicted
        self.position = self.position + 1 if self.position + 1 < len(self.ring) else 0

    @outlined
    def measure(self, out: Floats) -> None:
        self.measure_counts(out)
        out[1], out[2] = self.areas_before(self.rows)
        end = max(self.rows - 1, 0) // self.width * self.width
        if end != self.held_out_end:
            self.held_out_end, self.held_out_auc = end, self.areas_before(end)[0]
        out[5] = self.held_out_auc
        self.blank_unless_scored(out)

    def areas_before(self, end: int) -> tuple[float, float]:
        self.ranking.clear()
        for back in range(self.rows - end + 1, self.rows - max(end - self.width, 0) + 1):
            row = self.ring[self.position - back]
            self.ranking.add(row.score, row.actual == 1)
        return self.ranking.areas()
