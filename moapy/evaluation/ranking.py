"""How well scores rank the rows of a positive class above those of a negative one."""

import math

import numpy as np

from moapy.core.arrays import Floats, copy_into, with_room
from moapy.core.compiled import Compiled, allocates, kernel, outlined


class SortedScores(Compiled):
    """The first `ordered` of its `count` values are in falling order. The rest are sorted in when they are needed."""

    def __init__(self, room: int) -> None:
        self.values, self.scratch = np.empty(room), np.empty(room)
        self.count = self.ordered = 0

    def add(self, score: float) -> None:
        if self.count == len(self.values):
            self.grow()
        self.values[self.count] = score
        self.count += 1

    @allocates
    def grow(self) -> None:
        self.values, self.scratch = with_room(self.values, self.count + 1), with_room(self.scratch, self.count + 1)

    @outlined
    def sort(self) -> None:
        new, run = self.values[self.ordered : self.count], 1
        while run < len(new):
            for start in range(0, len(new) - run, 2 * run):
                _merge(new[start : start + 2 * run], run, self.scratch)
            run *= 2
        _merge(self.values[: self.count], self.ordered, self.scratch)
        self.ordered = self.count


@kernel
def _merge(values: Floats, middle: int, scratch: Floats) -> None:
    """Merge the falling runs before and after `middle`, from their ends, with no jump that depends on a value."""
    copy_into(scratch, values[middle:])
    left, right = middle - 1, len(values) - middle - 1
    while (left >= 0) & (right >= 0):
        earlier, later = values[np.uint64(left)], scratch[np.uint64(right)]
        values[np.uint64(left + right + 1)] = min(earlier, later)
        left, right = left - (earlier < later), right - (earlier >= later)
    copy_into(values, scratch[: right + 1])


class Ranking(Compiled):
    def __init__(self, room: int) -> None:
        self.positives, self.negatives = SortedScores(room), SortedScores(room)

    def add(self, score: float, positive: bool) -> None:
        (self.positives if positive else self.negatives).add(score)

    def clear(self) -> None:
        self.positives.count = self.positives.ordered = self.negatives.count = self.negatives.ordered = 0

    @outlined
    def areas(self) -> tuple[float, float]:
        """Return the AUC, and the scored AUC, in which a pair in the right order counts by the gap between its scores.

        Neither exists while a class is absent. As in MOA, the scored AUC takes off half the score of each tie.
        """
        if not self.positives.count or not self.negatives.count:
            return math.nan, math.nan
        self.positives.sort()
        self.negatives.sort()
        positives = self.positives.values[: self.positives.count]
        above = through = 0
        sum_above = sum_through = wins = gaps = 0.0
        for score in self.negatives.values[: self.negatives.count]:
            while above < len(positives) and positives[above] > score:
                above, sum_above = above + 1, sum_above + positives[above]
            if through < above:
                through, sum_through = above, sum_above
            while through < len(positives) and positives[through] == score:
                through, sum_through = through + 1, sum_through + score
            wins += 0.5 * (above + through)
            gaps += 0.5 * (sum_above + sum_through) - through * score
        pairs = float(len(positives)) * self.negatives.count
        return wins / pairs, gaps / pairs
