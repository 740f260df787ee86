"""The curves of the runs on show: one column, over a window and overall, side by side."""

import html
import math
import time

import numpy as np
from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QLabel, QPushButton, QWidget

from moapy.core.arrays import Floats
from moapy.evaluation.classification import ACCURACY
from moapy.experiments.drifts import true_drifts
from moapy.experiments.styles import style_of
from moapy_gui.curve_pane import CurvePane
from moapy_gui.outline import Outlines, Points
from moapy_gui.runs import OVERALL_PANE, WINDOW_PANE, Run, Runs
from moapy_gui.theme import run_colour
from moapy_gui.widgets import A_TURN_LATER, as_card, column, named, plain_label, row

_FALLBACK_COLUMNS = ("mean absolute error", ACCURACY)
_MOST_IN_LEGEND = 12
_SHARE_OF_TIME = 0.03  # for drawing live curves; the rest is the runs'
_NOTHING = np.empty(0), np.empty(0)


class Plots(QWidget):
    def __init__(self, runs: Runs) -> None:
        super().__init__()
        self._runs, self._zoomed, self._wanted_column = runs, False, ""
        self.points: dict[str, Points] = {}
        self._outlines = {title: Outlines() for title in (WINDOW_PANE, OVERALL_PANE)}
        self._x: float | None = None
        self.columns, self.log = named(QComboBox(), "Column"), QCheckBox("Log scale")
        self.columns.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.columns.setMinimumContentsLength(28)
        self.columns.setMaxVisibleItems(24)
        self.fit_button, self.export_button = QPushButton("Fit"), QPushButton("Export…")
        self.fit_button.setToolTip("Undo zooming. Drag the plot to pan, and scroll to zoom.")
        self.readout = plain_label(quiet=True)
        self.panes = {title: CurvePane(title) for title in (WINDOW_PANE, OVERALL_PANE)}
        self.legend = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignCenter)
        self.legend.setMinimumWidth(1)
        self._timer = QTimer(self, singleShot=True)
        self._next_drawing = 0.0
        self._lay_out()
        self._connect()

    @property
    def outdated(self) -> bool:
        return self._timer.isActive()

    def choose_column(self, name: str) -> None:
        self._wanted_column = name
        self.fit()

    def fit(self) -> None:
        self._zoomed = False
        self._timer.start(A_TURN_LATER)

    def redraw(self) -> None:
        began = time.perf_counter()
        shown = self._runs.shown()
        name = self._offer_columns(shown)
        self._runs.show_column(name)
        for title, pane in self.panes.items():
            curves = {run: run.rows(run.series[title], name).curve for run in shown if title in run.series}
            self.points[title] = {r: (c.values[:, 0], c[name]) for r, c in curves.items() if len(c) and name in c.names}
            if not self._outlines[title].follow(
                self.points[title], name, tuple(pane.viewRange()[0]) if self._zoomed else None
            ):
                self._timer.start(A_TURN_LATER)
            pane.setVisible(bool(curves))
        if not self._zoomed:
            self._fit_ranges()
        for title, pane in self.panes.items():
            emptied = {run: _NOTHING for run in shown if run in pane.curves}  # cheaper than making them again
            pane.draw(emptied | self._outlines[title].points, log=self.log.isChecked())
            self._mark_drifts(title, name)
        self.fit_button.setEnabled(self._zoomed)
        self._show_legend()
        QTimer.singleShot(0, self, lambda: self._note_cost(began))  # after the painting

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            for pane in self.panes.values():
                pane.apply_theme()
            self._timer.start(A_TURN_LATER)

    def _lay_out(self) -> None:
        card = as_card(QFrame())
        panes = row(*self.panes.values())
        card.setLayout(inside := column(panes, self.legend, grows=panes))
        inside.setContentsMargins(4, 4, 4, 6)
        controls = row(self.columns, self.log, self.readout, self.fit_button, self.export_button, grows=self.readout)
        self.readout.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(controls, card, grows=card))

    def _connect(self) -> None:
        self._timer.timeout.connect(self.redraw)
        self._runs.curves_changed.connect(self._redraw_soon)
        self.columns.textActivated.connect(self.choose_column)
        self.log.toggled.connect(self.fit)
        self.fit_button.clicked.connect(self.fit)
        for pane in self.panes.values():
            pane.pointed_at.connect(self._point_at)
            pane.getViewBox().sigRangeChangedManually.connect(lambda _, pane=pane: self._follow(pane))

    def _mark_drifts(self, title: str, column: str) -> None:
        points = self.points[title]
        true = {drift for run, (x, _) in points.items() for drift in true_drifts(run.task, x[-1])}
        detected = [(run.style, run.rows(run.series[title], column).detections()) for run in points]
        self.panes[title].marks.show_marks(sorted(true), [marks for marks in detected if len(marks[1])])

    def _redraw_soon(self) -> None:
        live = self._runs.loading or any(run.active for run in self._runs.shown())
        wait = max(int((self._next_drawing - time.perf_counter()) * 1000) * live, A_TURN_LATER)
        if not 0 <= self._timer.remainingTime() <= wait:
            self._timer.start(wait)

    def _note_cost(self, began: float) -> None:
        self._next_drawing = began + min((time.perf_counter() - began) / _SHARE_OF_TIME, 1.0)

    def _offer_columns(self, shown: list[Run]) -> str:
        loaded = [run.rows(series, self._runs.column) for run in shown for series in run.series.values()]
        names = list(dict.fromkeys(name for rows in loaded for name in rows.names[1:])) or [self._wanted_column]
        headlines = [run.headline for run in reversed(shown)]
        name = next((name for name in (self._wanted_column, *headlines, *_FALLBACK_COLUMNS) if name in names), names[0])
        with QSignalBlocker(self.columns):
            if names != [self.columns.itemText(i) for i in range(self.columns.count())]:
                self.columns.clear()
                self.columns.addItems(names)
            self.columns.setCurrentText(name)
        return name

    def _fit_ranges(self) -> None:
        """The first few points of a long curve are left out: they swing far, and say little."""
        ends, extremes = [1.0], []
        for run, (x, y) in (item for outlines in self._outlines.values() for item in outlines.points.items()):
            to_come = max(run.record.expected - run.record.done, 0) if run.record.expected else x[-1]
            ends.append(min(x[-1] + to_come, _round_up(x[-1])) if run.active else x[-1])
            settled = y[len(y) // 100 :]
            settled = settled[np.isfinite(settled) & (settled > 0 if self.log.isChecked() else True)]
            extremes += [settled.min(), settled.max()] if len(settled) else []
        low, high = (min(extremes), max(extremes)) if extremes else (1.0, 1.0)
        low, high = (math.log10(low), math.log10(high)) if self.log.isChecked() else (low, high)
        margin = (high - low) * 0.06 or abs(high) * 0.05 or 1.0
        for pane in self.panes.values():
            pane.setRange(xRange=(0, max(ends) * 1.05), yRange=(low - margin, high + margin), padding=0)

    def _follow(self, moved: CurvePane) -> None:
        self._zoomed = True
        x_range, y_range = moved.viewRange()
        for pane in self.panes.values():
            pane.setRange(xRange=x_range, yRange=y_range, padding=0)
        self._timer.start(0)

    def _point_at(self, x: float | None) -> None:
        self._x = x
        for pane in self.panes.values():
            pane.crosshair.setVisible(x is not None)
            pane.crosshair.setPos(x or 0)
        self.readout.setText("" if x is None else f"at {max(x, 0):,.0f} instances")
        self._show_legend()

    def _show_legend(self) -> None:
        """Each name is followed by the run's values under the crosshair, or else by its last."""
        runs = [run for run in self._runs.shown() if any(run in points for points in self.points.values())]
        entries = []
        for run in runs[:_MOST_IN_LEGEND]:
            values = " | ".join(self._value(*points[run]) for points in self.points.values() if run in points)
            stroke = "━━" if style_of(run.style)[1] == 0 else "╍╍"
            name = html.escape(run.name if len(run.name) <= 60 else f"{run.name[:59]}…")
            entries.append(
                f"<nobr><b style='color: {run_colour(run.style).name()}'>{stroke}</b> {name} <b>{values}</b></nobr>"
            )
        more = [f"and {len(runs) - _MOST_IN_LEGEND} more"] * (len(runs) > _MOST_IN_LEGEND)
        more += ["<nobr>┊ true drift</nobr>"] * any(pane.marks.true for pane in self.panes.values())
        more += ["<nobr>▲ detected change</nobr>"] * any(pane.marks.detected for pane in self.panes.values())
        self.legend.setText(" &nbsp;&nbsp; ".join(entries + more))

    def _value(self, x: Floats, y: Floats) -> str:
        index = -1 if self._x is None else min(int(np.searchsorted(x, self._x)), len(x) - 1)
        return "?" if math.isnan(y[index]) else f"{y[index]:,.0f}" if abs(y[index]) >= 1000 else f"{y[index]:#.4g}"


def _round_up(number: float) -> float:
    """An axis that grows in jumps is easier to read, and cheaper to draw."""
    unit = 10.0 ** math.floor(math.log10(max(number, 1)))
    return next(step * unit for step in (1, 2, 3, 5, 10) if step * unit >= number)
