"""Telling when a regressor has run away from its targets."""

import math

from moapy.core.compiled import Compiled
from moapy.core.state import State
from moapy.core.state_steps import Stored

FEW_ROWS = 30
_MARGIN, _TIGHT_MARGIN = 4.0, 0.1  # times the width of the range
_EARLY_MARGIN = 100.0  # times the largest target, since the first few say little about the width


class TargetRange(Compiled):
    """An estimate is far if it is outside the targets seen by more than a margin.

    The margin is wide, so that it leaves a sound model alone. It becomes tight once the model has run away, or an
    input has woken: that one then lies many deviations out, which makes every step far too long.
    """

    __state__ = State(learned="rows low high margin is_tight")

    def __init__(self) -> None:
        self.rows, self.low, self.high, self.margin, self.is_tight = 0, 0.0, 0.0, math.inf, False

    def add(self, y: float) -> None:
        self.low, self.high = (min(self.low, y), max(self.high, y)) if self.rows else (y, y)
        self.rows += 1
        if self.rows > FEW_ROWS:
            self.margin = (_TIGHT_MARGIN if self.is_tight else _MARGIN) * (self.high - self.low)
        else:
            self.margin = _EARLY_MARGIN * max(-self.low, self.high)

    def tighten(self) -> None:
        self.is_tight = True

    def is_far(self, estimate: float) -> bool:
        return (estimate < self.low - self.margin) | (estimate > self.high + self.margin)

    def bounded(self, estimate: float) -> float:
        """Return the estimate or, if it is far, the nearest target seen."""
        return min(max(estimate, self.low), self.high) if self.is_far(estimate) else estimate

    def must_shorten(self, gain: float, weight: float, before: float, after: float) -> bool:
        """Judge a step of gradient descent that takes `gain` times a row's error off its estimate.

        Above 1 it overshoots, and above 2 the error grows. That happens now and then on ordinary data, and passes.
        """
        is_far = self.is_far(before) | self.is_far(after)
        self.is_tight |= is_far & (self.rows > FEW_ROWS)
        return gain > 1.0 and (is_far or self.is_tight or (gain > 2.0 and weight > 1.0))


def likely_range(moments: Stored) -> Stored:
    """Return a range for a stored model that kept only the moments of its targets."""
    mean, reach, rows = moments["mean"], 4.0 * moments["deviation"], math.ceil(moments["weight"])
    margin = _MARGIN * 2.0 * reach if rows > FEW_ROWS else math.inf
    return {"rows": rows, "low": mean - reach, "high": mean + reach, "margin": margin, "is_tight": False}
