"""True and detected drifts, drawn over a pane."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPalette, QPolygonF

from moapy.core.arrays import Floats
from moapy.streams.stream import Drift
from moapy_gui.theme import colour, run_colour

_SIZE = 7
_MOST_LANES = 8


class DriftMarks(pg.GraphicsObject):
    """A true drift is a dotted line in a band of its width. Each run's detections are a row of triangles."""

    def __init__(self) -> None:
        super().__init__()
        self.true: Sequence[Drift] = ()
        self.detected: Sequence[tuple[int, Floats]] = ()

    def show_marks(self, true: Sequence[Drift], detected: Sequence[tuple[int, Floats]]) -> None:
        """`detected` has the style of each run, and its instance counts."""
        if true or detected or self.true or self.detected:
            self.true, self.detected = true, detected[-_MOST_LANES:]
            self.update()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.transform()
        view, scale, shift = to_pixels.mapRect(self.boundingRect()), to_pixels.m11(), to_pixels.dx()
        painter.resetTransform()
        band = colour(QPalette.ColorRole.PlaceholderText)
        painter.setPen(pg.mkPen(band, style=Qt.PenStyle.DotLine))
        band.setAlpha(36)
        for centre, width in self.true:
            x = centre * scale + shift
            painter.fillRect(QRectF(x - width * scale / 2, view.top(), width * scale, view.height()) & view, band)
            painter.drawLine(QLineF(x, view.top(), x, view.bottom()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        triangle = QPolygonF([QPointF(0, -_SIZE), QPointF(_SIZE / 2, 0), QPointF(-_SIZE / 2, 0)])
        for lane, (style, rows) in enumerate(self.detected):
            painter.setBrush(run_colour(style))
            pixels = np.unique(np.round((rows * scale + shift) / 3) * 3)
            for x in pixels[(view.left() <= pixels) & (pixels <= view.right())].tolist():
                painter.drawPolygon(triangle.translated(x, view.bottom() - 1 - lane * (_SIZE + 1)))
