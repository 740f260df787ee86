"""Long curves, cut down to what a screen can show of them."""

import numpy as np

from moapy.core.arrays import Floats
from moapy_gui.runs import Run

Points = dict[Run, tuple[Floats, Floats]]
_STRIPS = 4000  # shared among the curves of a pane
_MOST_AT_ONCE = 5


class Outlines:
    """Those of one pane. Only a few change at a time, so that many curves never stall the window."""

    def __init__(self) -> None:
        self.points: Points = {}
        self._made_from: dict[Run, tuple[object, ...]] = {}

    def follow(self, curves: Points, column: str, between: tuple[float, float] | None) -> bool:
        """Say whether all are up to date now."""
        strips = max(_STRIPS // max(len(curves), 8), 100)
        self.points = {r: xy for r, xy in self.points.items() if r in curves and self._made_from[r][0] == column}
        wanted = {run: (column, len(x), strips, between) for run, (x, _) in curves.items()}
        stale = [run for run in curves if run not in self.points]
        stale += [run for run in self.points if self._made_from[run] != wanted[run]]  # the oldest first
        for run in stale[:_MOST_AT_ONCE]:
            self.points.pop(run, None)
            self.points[run], self._made_from[run] = _outline(*curves[run], strips, between), wanted[run]
        self._made_from = {run: self._made_from[run] for run in self.points}
        return len(stale) <= _MOST_AT_ONCE


def _outline(x: Floats, y: Floats, strips: int, between: tuple[float, float] | None) -> tuple[Floats, Floats]:
    """Keep the lowest and the highest value of each strip, so that no spike is lost, and the last point.

    pyqtgraph can do this too, but goes over every point several times at each change of the view.
    """
    if between:
        first, last = np.searchsorted(x, between)
        x, y = (values[max(first - 1, 0) : last + 1] for values in (x, y))
    if len(x) <= 4 * strips:
        return x.copy(), y.copy()
    starts = np.arange(strips) * len(x) // strips
    extremes = np.column_stack([np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)])
    return np.append(x[starts].repeat(2), x[-1]), np.append(extremes, y[-1])
