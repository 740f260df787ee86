"""The live curves."""

import html

import pyqtgraph as pg
from PySide6.QtGui import QPalette

from moapy.tasks.evaluation_task import EvaluationTask
from moapy_gui.colours import run_colour
from moapy_gui.runs import Run


class _RowAxis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value / 1e6:g}M" if spacing >= 1e5 and value else f"{value:,.0f}" for value in values]


class CurvePlot(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(axisItems={"bottom": _RowAxis("bottom")})
        self.setAccessibleName("Learning curves")
        self.curves: dict[Run, pg.PlotDataItem] = {}
        self.headline = EvaluationTask.headline  # that of the latest run
        text, base = (self.palette().color(role) for role in (QPalette.ColorRole.Text, QPalette.ColorRole.Base))
        self.setBackground(base)
        for side, label in (("left", EvaluationTask.headline), ("bottom", "instances")):
            axis = self.getAxis(side)
            axis.setPen(text)
            axis.setTextPen(text)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(label)
            axis.setStyle(maxTickLevel=1)
        self.showGrid(x=True, y=True, alpha=0.12)
        self.setMenuEnabled(False)
        self.getPlotItem().setContentsMargins(6, 12, 18, 6)
        self.legend = self.addLegend(offset=(-12, -12), labelTextColor=text, brush=pg.mkBrush(*base.getRgb()[:3], 220))

    def show_run(self, run: Run) -> None:
        if not isinstance(run.task, EvaluationTask) or not len(run.curve):
            return
        self.headline = run.task.headline if run not in self.curves else self.headline
        name = html.escape(run.name)  # pyqtgraph takes labels as markup
        if run not in self.curves:
            self.curves[run] = self.plot(name=name, pen=pg.mkPen(run_colour(run.number), width=2), connect="finite")
        self.legend.getLabel(self.curves[run]).setText(name)
        self.getAxis("left").setLabel(self.headline)
        for other, curve in self.curves.items():
            curve.setVisible(self.headline in other.curve.names)
        self.legend.updateSize()
        self.curves[run].setData(
            run.curve.values[:, 0], run.curve[run.task.headline], symbol="o" if len(run.curve) < 2 else None
        )
