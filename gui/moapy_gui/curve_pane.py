"""One set of axes with live curves."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGraphicsItem

from moapy.core.arrays import Floats
from moapy.experiments.styles import DASHES, count_text, style_of
from moapy_gui.drift_marks import DriftMarks
from moapy_gui.runs import Run
from moapy_gui.theme import colour, run_colour

_MOST_SMOOTH_INK = 140  # in heights of the pane: Qt draws thick, smooth lines far more slowly than thin ones


class _CountAxis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return list(map(count_text, values))


class _ValueAxis(pg.AxisItem):
    def logTickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{10**value:.3g}" for value in values]


class CurvePane(pg.PlotWidget):
    pointed_at = Signal(object)
    """The instance count under the pointer, or None."""

    def __init__(self, title: str) -> None:
        super().__init__(axisItems={"bottom": _CountAxis("bottom"), "left": _ValueAxis("left")}, enableMenu=False)
        self.title = title
        self.curves: dict[Run, Any] = {}
        self._drawn: dict[Run, tuple[Floats, object]] = {}
        self.setAccessibleName(f"{title} curves")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.hideButtons()
        self.disableAutoRange()
        self.showGrid(x=True, y=True, alpha=0.1)
        self.getPlotItem().setContentsMargins(2, 0, 14, 2)
        self.crosshair = pg.InfiniteLine()
        self.crosshair.hide()
        self.addItem(self.crosshair, ignoreBounds=True)
        self.marks = DriftMarks()
        self.addItem(self.marks, ignoreBounds=True)
        self.scene().sigMouseMoved.connect(self._point_at)
        self.apply_theme()

    def apply_theme(self) -> None:
        quiet = colour(QPalette.ColorRole.PlaceholderText)
        self.setBackground(colour(QPalette.ColorRole.Base))
        self.setTitle(self.title, color=colour(QPalette.ColorRole.Text))
        self.crosshair.setPen(pg.mkPen(quiet, style=Qt.PenStyle.DashLine))
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(quiet)
            axis.setTextPen(quiet)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=int(side == "left"))
        self.getAxis("bottom").setLabel("instances")
        self._drawn.clear()

    def draw(self, points: Mapping[Run, tuple[Floats, Floats]], *, log: bool) -> None:
        if log != self.getAxis("left").logMode:
            self.getAxis("left").setLogMode(log)
        for run in self.curves.keys() - points.keys():
            self.removeItem(self.curves.pop(run))
            self._drawn.pop(run, None)
        heights = {run: np.log10(np.where(y > 0, y, np.nan)) if log else y for run, (_, y) in points.items()}
        low, high = self.viewRange()[1]
        strokes = (np.abs(np.diff(y.clip(low, high))) / (high - low) + 0.01 for y in heights.values())
        smooth = float(sum(map(np.nansum, strokes))) <= _MOST_SMOOTH_INK
        for run, (x, y) in points.items():
            if run not in self.curves:
                self.curves[run] = self._new_curve()
            look, (drawn, drawn_look) = (run.style, smooth, log), self._drawn.get(run, (None, None))
            if drawn is not y or drawn_look != look:
                self._drawn[run] = y, look
                dashes = DASHES[style_of(run.style)[1]] or None
                pen = pg.mkPen(run_colour(run.style), width=1.6 if smooth else 1, dash=dashes)
                marks = {"symbol": "o" if 0 < len(x) < 20 else None, "symbolPen": None, "symbolBrush": pen.color()}
                self.curves[run].setData(x, heights[run], pen=pen, antialias=smooth, symbolSize=5, **marks)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed_at.emit(None)

    def _new_curve(self) -> Any:
        curve = self.plot(connect="finite", dynamicRangeLimit=None)
        curve.curve.setSegmentedLineMode("on")
        # Moving the crosshair, or one curve, then costs no drawing of the others.
        curve.curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        return curve

    def _point_at(self, position: QPointF) -> None:
        view = self.getViewBox()
        self.pointed_at.emit(view.mapSceneToView(position).x() if view.sceneBoundingRect().contains(position) else None)
