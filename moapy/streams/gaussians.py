"""Java's normal numbers, many at a time."""

import math

import numpy as np

from moapy.core.compiled import Compiled
from moapy.core.java_random import JavaRandom
from moapy.core.strict_math import strict_log


class GaussianBatch(Compiled):
    """Gives what `next_gaussian` would, for a caller whose other draws do not depend on those numbers.

    `order` makes only the uniform draws, each in its turn. `collect` then takes all the logarithms in one loop, which
    vectorises.
    """

    def __init__(self, random: JavaRandom, most: int) -> None:
        self.random = random
        self.values, self.scales = np.empty(most + 4), np.empty(most // 2 + 2)
        self.ordered = self.pairs = 0
        self.spare = math.nan

    def order(self, count: int) -> None:
        self.ordered += count
        pairs, needed = self.pairs, (self.ordered + math.isnan(self.spare)) // 2
        while pairs < needed:
            u, v = 2.0 * self.random.next_double() - 1.0, 2.0 * self.random.next_double() - 1.0
            square = u * u + v * v
            self.values[2 * pairs + 1], self.values[2 * pairs + 2], self.scales[pairs] = u, v, square
            pairs += (square > 0.0) & (square < 1.0)
        self.pairs = pairs

    def collect(self) -> int:
        """Put the numbers ordered since the last call into `values`, and return the index of the first."""
        scales, drawn = self.scales[: self.pairs], self.values[1:]
        for i in range(len(scales)):
            scales[i] = math.sqrt(-2.0 * strict_log(scales[i]) / scales[i])
        for i in range(len(scales)):
            drawn[2 * i] *= scales[i]
            drawn[2 * i + 1] *= scales[i]
        self.values[0] = self.spare
        start = int(math.isnan(self.spare))
        end = start + self.ordered
        self.spare = self.values[end] if end == 2 * self.pairs else math.nan
        self.ordered = self.pairs = 0
        return start
