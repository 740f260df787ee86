"""Poisson numbers as MOA draws them: by inversion with one random number, or from a normal one if the mean is large."""

import math

import numpy as np

from moapy.core.compiled import Compiled, kernel, outlined
from moapy.core.java_random import JavaRandom
from moapy.core.lanes import WIDTH, lane_sum, load, padded, splat, where
from moapy.core.state import State

_LARGE = 100.0
_MOST = 2.0**31 - 1.0


class Poisson(Compiled):
    """For a fixed mean, whose sums can be tabled."""

    __state__ = State(learned="random")

    def __init__(self, mean: float, random: JavaRandom) -> None:
        tabled = mean if mean < _LARGE else 0.0
        self.random, self.mean, self.scale = random, mean, math.exp(tabled)
        most = max(100, 10 * math.ceil(tabled))
        self.sums = np.append(np.cumsum(np.cumprod([1.0, *(tabled / k for k in range(1, most - 1))])), math.inf)
        self.common = padded(math.ceil(tabled + 3.0 * math.sqrt(tabled)))

    def draw(self) -> int:
        if self.mean >= _LARGE:
            return _nearly_poisson(self.mean, self.random)
        threshold, below = self.random.next_double() * self.scale, splat(0.0)
        for at in range(0, self.common, WIDTH):  # without jumps, which would be mispredicted
            below += where(load(self.sums, at) <= threshold, 1.0, 0.0)
        count = int(lane_sum(below))
        while self.sums[np.uint64(count)] <= threshold:
            count += 1
        return count


@kernel
def poisson(mean: float, random: JavaRandom) -> int:
    if not mean < _LARGE:
        return _nearly_poisson(mean, random)
    threshold, most = random.next_double() * math.exp(mean), max(100, 10 * math.ceil(mean)) - 1
    count, term, partial = 0, 1.0, 1.0
    while partial <= threshold and count < most:
        count += 1
        term *= mean / count
        partial += term
    return count


@outlined
def _nearly_poisson(mean: float, random: JavaRandom) -> int:
    value = mean + math.sqrt(mean) * random.next_gaussian()
    return int(min(value, _MOST)) if value > 0.0 else 0
