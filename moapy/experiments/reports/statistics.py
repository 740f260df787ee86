"""Comparing methods over several problems, as Demšar (2006) recommends."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from moapy.core.arrays import Floats

ALPHA = 0.05


class Ranks:
    """`scores` has a row for each problem and a column for each method. Rank 1 is the highest, and ties share."""

    def __init__(self, scores: Floats) -> None:
        self.scores, (problems, self.methods) = scores, scores.shape
        self.ranks: Floats = stats.rankdata(-scores, axis=1)
        self.means: Floats = self.ranks.mean(axis=0)
        self._error = math.sqrt(self.methods * (self.methods + 1) / (6 * problems))

    def friedman(self) -> tuple[float, float]:
        """Return chi-square, corrected for ties, and its p-value. It needs three methods."""
        if (self.scores == self.scores[:, :1]).all():
            return 0.0, 1.0
        result = stats.friedmanchisquare(*self.scores.T)
        return float(result.statistic), float(result.pvalue)

    def critical_difference(self, alpha: float = ALPHA) -> float:
        """Return the least difference of mean ranks that Nemenyi's test finds significant."""
        return float(stats.studentized_range.ppf(1 - alpha, self.methods, math.inf)) / math.sqrt(2) * self._error

    def z(self, first: int, second: int) -> float:
        return abs(self.means[first] - self.means[second]) / self._error

    def nemenyi(self, first: int, second: int) -> float:
        return float(stats.studentized_range.sf(self.z(first, second) * math.sqrt(2), self.methods, math.inf))

    def holm(self, pairs: Sequence[tuple[int, int]]) -> Floats:
        """Return the p-values of these pairs' mean ranks, corrected for their number."""
        return holm_corrected(np.array([2 * stats.norm.sf(self.z(*pair)) for pair in pairs]))

    def wilcoxon(self, first: int, second: int) -> tuple[float, float]:
        """Return the smaller sum of signed ranks, and its p-value. The ranks of ties are split between the signs."""
        differences = self.scores[:, first] - self.scores[:, second]
        # Subtracting leaves noise in the last digits, which would part equal differences.
        differences /= np.abs(self.scores[:, [first, second]]).max() or 1.0
        differences.round(14, out=differences)
        result = stats.wilcoxon(differences, zero_method="zsplit")
        return float(result.statistic), float(result.pvalue) if differences.any() else 1.0


def holm_corrected(p_values: Floats) -> Floats:
    order, corrected = np.argsort(p_values), p_values.copy()
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1.0)
    return corrected


class Estimate(NamedTuple):
    mean: float
    margin: float
    """Half the width of Student's 95% confidence interval."""


def estimate(samples: Floats) -> Estimate:
    if len(samples) < 2:
        return Estimate(float(samples[0]) if len(samples) else math.nan, math.nan)
    error = samples.std(ddof=1) / math.sqrt(len(samples))
    return Estimate(float(samples.mean()), float(stats.t.ppf(1 - ALPHA / 2, len(samples) - 1) * error))
