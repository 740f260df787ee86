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
from moapy_gui.runs import Run
from moapy_gui.theme import colour, run_colour

_MOST_SMOOTH_POINTS = 4000  # Qt draws thick, smooth lines some thirty times as slowly as thin ones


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
        self._drawn: dict[Run, object] = {}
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
            axis.setStyle(maxTickLevel=int(side == "left"), hideOverlappingLabels=side == "left")
        self.getAxis("bottom").setLabel("instances")
        self._drawn.clear()

    def draw(self, points: Mapping[Run, tuple[Floats, Floats]], column: str, *, log: bool) -> None:
        if log != self.getAxis("left").logMode:
            self.setLogMode(y=log)
            self.disableAutoRange()
        for run in self.curves.keys() - points.keys():
            self.removeItem(self.curves.pop(run))
            self._drawn.pop(run, None)
        smooth = sum(min(len(x), 1200) for x, _ in points.values()) <= _MOST_SMOOTH_POINTS
        for run, (x, y) in points.items():
            if run not in self.curves:
                self.curves[run] = self._new_curve()
            if self._drawn.get(run) != (look := (len(x), column, run.style, smooth)):
                self._drawn[run] = look
                pen = pg.mkPen(
                    run_colour(run.style), width=1.6 if smooth else 1, dash=DASHES[style_of(run.style)[1]] or None
                )
                marks = {
                    "symbol": "o" if len(x) < 20 else None,
                    "symbolSize": 5,
                    "symbolPen": None,
                    "symbolBrush": pen.color(),
                }
                self.curves[run].setData(
                    np.ascontiguousarray(x), np.ascontiguousarray(y), pen=pen, antialias=smooth, **marks
                )

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed_at.emit(None)

    def _new_curve(self) -> Any:
        curve = self.plot(connect="finite", autoDownsampleFactor=0.5)
        curve.setDownsampling(auto=True, method="peak")
        curve.setClipToView(True)
        curve.curve.setSegmentedLineMode("on")
        # Moving the crosshair, or one curve, then costs no drawing of the others.
        curve.curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        return curve

    def _point_at(self, position: QPointF) -> None:
        view = self.getViewBox()
        self.pointed_at.emit(view.mapSceneToView(position).x() if view.sceneBoundingRect().contains(position) else None)
