import math

import numpy as np

from moapy.core.compiled import Compiled
from moapy.core.java_random import JavaRandom

_COMMON = 4


class Poisson(Compiled):
    """Draws by inversion, with one random number each. The mean must be under 100."""

    def __init__(self, mean: float, random: JavaRandom) -> None:
        self.random, self.scale = random, math.exp(mean)
        most = max(100, 10 * math.ceil(mean))
        self.sums = np.append(np.cumsum(np.cumprod([1.0, *(mean / k for k in range(1, most - 1))])), math.inf)

    def draw(self) -> int:
        threshold, count = self.random.next_double() * self.scale, 0
        for k in range(_COMMON):  # without jumps, which would be mispredicted
            count += self.sums[k] <= threshold
        while self.sums[count] <= threshold:
            count += 1
        return count
