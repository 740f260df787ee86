"""Choosing among the best splits of several inputs."""

import math

from moapy.core.compiled import kernel

Ranking = tuple[int, int, float, float]
"""The number of splits on offer, the input of the best, its merit, and the merit of the next."""
NO_RANKING: Ranking = (0, -1, -math.inf, -math.inf)


@kernel
def ranked(ranking: Ranking, position: int, merit: float) -> Ranking:
    """Take in one more split. As in Java's sort, the later of two equals ranks higher, and NaN above all."""
    count, best, first, second = ranking
    if merit >= first or math.isnan(merit):
        return count + 1, position, merit, first
    return count + 1, best, first, merit if merit >= second else second


@kernel
def hoeffding_bound(value_range: float, confidence: float, weight: float) -> float:
    return math.sqrt(value_range * value_range * math.log(1.0 / confidence) / (2.0 * weight))
